//! Some maps, with all that they need and a clean install lacks.

use super::Needs;
use crate::archive::{Archive, Entry, Origin};
use crate::base::{Error, Name, Remedy, Result};
use crate::game::references::{Class, Reference, Standing, Subject, Target};
use crate::game::search::first_few;

/// What goes into a [bundle](Needs::bundle), and what stops one.
#[derive(Clone, Copy, Debug, Default)]
pub struct BundleOptions {
    allows_missing: bool,
    has_download_list: bool,
}

impl BundleOptions {
    /// No download list, and nothing needed may be missing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes a needed file that is missing a warning.
    pub fn allow_missing(self, allows_missing: bool) -> Self {
        Self { allows_missing, ..self }
    }

    /// Adds for each map the list that has a server send its files, such as GoldSrc's `.res`.
    pub fn download_list(self, has_download_list: bool) -> Self {
        Self { has_download_list, ..self }
    }
}

impl Needs<'_> {
    /// The maps and models with all that they refer to, less stock and what only editors read.
    /// Save it through [`Draft::copy_of`](crate::Draft::copy_of), or extract it. Its
    /// [`warnings`](Archive::warnings) say what is missing and what overrides stock.
    pub fn bundle(&self, options: BundleOptions) -> Result<Archive> {
        self.check(options)?;
        let bundled: Vec<&Reference> = self.bundled().collect();
        if bundled.is_empty() {
            let cause = "every map and model here is stock, so there is nothing to bundle";
            return Err(Error::refused(cause).advise("name those that you want"));
        }
        let assembled = (self.files.conventions.assemble)(&self.files, &bundled)?;
        let (like, limits) = (assembled.native_format(), *assembled.limits());
        let (mut entries, mut warnings) = (assembled.entries().to_vec(), self.remarks(&bundled));
        for (list, doubts) in self.download_lists(options)? {
            let is_rival =
                |old: &Entry| old.name.as_bytes().eq_ignore_ascii_case(list.name.as_bytes());
            entries.retain(|old| !is_rival(old));
            entries.insert(entries.partition_point(|other| other.name < list.name), list);
            warnings.extend(doubts);
        }
        let mut index = Archive::gather(assembled.label().into(), limits, entries);
        index.warnings = warnings;
        Ok(Archive::new(index, None, Origin::Game { like }))
    }

    /// The extension of the kind of pack that the engine's players expect a bundle in.
    pub fn bundle_extension(&self) -> &'static str {
        self.files.conventions.bundle_extension
    }

    /// Whether the engine knows a [`download_list`](BundleOptions::download_list).
    pub fn has_download_list(&self) -> bool {
        self.files.conventions.download_list.is_some()
    }

    /// A stock map goes in only if it was named.
    fn bundled(&self) -> impl Iterator<Item = &Reference> {
        let rows = self.rows.iter().filter(|row| {
            let Reference { class, target, standing, .. } = row.reference;
            let is_own = class != Class::SourceOnly && standing != Some(Standing::Stock);
            target != Target::Absent && (is_own || row.is_chosen && !self.is_of_all)
        });
        rows.map(|row| &row.reference)
    }

    fn check(&self, options: BundleOptions) -> Result<()> {
        if let Some(problem) = self.problems.first() {
            return Err(problem.clone());
        }
        if let Some(pattern) = self.unmatched.first() {
            return Err(Error::refused(format!("no map or model matches \"{pattern}\"")));
        }
        if self.chosen.is_empty() {
            return Err(Error::refused("there is no map or model to bundle"));
        }
        let missing =
            self.needs.iter().filter(|need| need.class == Class::Needed && need.is_missing());
        let paths: Vec<String> = missing.map(|need| need.path.to_string()).collect();
        if options.allows_missing || paths.is_empty() {
            return Ok(());
        }
        let cause =
            format!("nothing was written, since needed files are missing: {}", first_few(paths));
        Err(Error::refused(cause).suggest(Remedy::Use("allow-missing"), "add them, or {}"))
    }

    fn remarks(&self, bundled: &[&Reference]) -> Vec<String> {
        let (title, stock) = (self.files.stack.profile.title, Remedy::Setting("stock"));
        let no_stock = (!self.files.has_stock()).then(|| {
            format!("no pack that {title} ships with is here, so nothing is left out as stock; name a clean install with {stock}")
        });
        let missing = self.needs.iter().filter(|need| need.is_missing());
        let missing =
            missing.map(|need| format!("{} is missing ({})", need.path, need.class.as_str()));
        let changes = bundled.iter().filter_map(
            |Reference { path, standing, miscased, .. }| match miscased {
                _ if *standing == Some(Standing::Override) => {
                    Some(format!("{path} overrides the stock file of that name"))
                }
                Some(asked) => {
                    Some(format!("{path} is packed as {asked}, the name that is asked for"))
                }
                None => None,
            },
        );
        no_stock.into_iter().chain(changes).chain(missing).collect()
    }

    fn download_lists(&self, options: BundleOptions) -> Result<Vec<(Entry, Vec<String>)>> {
        let (files, conventions) = (&self.files, self.files.conventions);
        let write = match conventions.download_list {
            _ if !options.has_download_list => return Ok(Vec::new()),
            Some(write) => write,
            None => {
                let cause =
                    format!("{} has no list of files to download", files.stack.profile.title);
                return Err(Error::refused(cause).suggest(Remedy::Setting("res"), "leave out {}"));
            }
        };
        let names: foldhash::HashMap<Target, &Name> =
            self.bundled().map(|it| (it.target, it.spelling())).collect();
        let chosen = self.chosen.iter().filter(|it| names.contains_key(&Target::File(**it)));
        let maps =
            chosen.filter(|it| (conventions.subject)(files.stack, **it) == Some(Subject::Map));
        let list = |map| {
            let rows = self.graph.rows(files, &[map]).into_iter().map(|row| row.reference);
            let rows = rows.filter(|reference| reference.class != Class::SourceOnly);
            let own: Vec<&Name> = rows.filter_map(|it| names.get(&it.target).copied()).collect();
            write(&files.name(map), &own)
        };
        Ok(maps.copied().map(list).collect())
    }
}
