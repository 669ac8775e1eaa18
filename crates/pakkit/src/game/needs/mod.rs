//! What maps and models need, and where the engine finds it.

mod bundle;
mod choose;
mod lint;
mod stock;
mod walk;

use std::fmt;

pub use bundle::BundleOptions;
pub(super) use lint::findings;
use walk::{Graph, Row};

use super::loaded::Game;
use super::references::{Class, Files, Standing, Stock, Subject, Target};
use super::search::CopyId;
use crate::base::{Error, ErrorKind, Job, Name, Result, object, parallel};

/// What some maps and models refer to, followed to the end.
///
/// ```
/// use pakkit::game::{Engine, Game, Launch, Stock};
/// # let folder = tempfile::tempdir()?;
/// # let quake = folder.path();
/// # std::fs::create_dir_all(quake.join("id1/maps"))?;
/// # std::fs::write(quake.join("id1/maps/a.map"), r#"{ "classname" "worldspawn" "wad" "a.wad" }"#)?;
///
/// let game = Game::open(quake, &Launch::new(Engine::by_id("quake")?))?;
/// let report = game.needs(&["maps/a.map"], &Stock::default(), &pakkit::Job::new())?;
/// let missing: Vec<_> = report.needs.iter().filter(|need| need.is_missing()).collect();
/// assert_eq!(missing[0].path.to_text(), "a.wad");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Needs<'a> {
    /// The maps and models themselves, and then the strongest class first.
    pub needs: Vec<Need>,
    /// The patterns that chose no map or model.
    pub unmatched: Vec<String>,
    /// Faults in the maps, and what was not followed.
    pub warnings: Vec<String>,
    /// What could not be read. The list lacks what that refers to.
    pub problems: Vec<Error>,
    files: Files<'a>,
    graph: Graph,
    chosen: Vec<CopyId>,
    /// Nothing was named, so all maps and models were chosen.
    is_of_all: bool,
    /// One for each of `needs`, as they were first.
    rows: Vec<Row>,
}

/// One file that a map or a model refers to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Need {
    /// The file that the engine would open or, if there is none, the name that it asks for.
    pub path: Name,
    /// How much depends on it.
    pub class: Class,
    /// The pack or the folder that has it.
    pub source: Option<String>,
    /// Whether a clean install has it.
    pub is_stock: bool,
    /// Whether a clean install has other contents under its name.
    pub overrides_stock: bool,
    /// From the map to the file that names it.
    pub via: Vec<Name>,
}

/// A file of the game that nothing refers to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unused {
    /// As the engine would ask for it.
    pub path: Name,
    /// The pack or the folder that has it.
    pub source: String,
    /// In bytes.
    pub size: u64,
}

object!(Needs<'_>, |report| {
    "needs": report.needs,
    "warnings": report.warnings,
    "problems": report.problems,
});

object!(Need, |need| {
    "path": need.path,
    "class": need.class.as_str(),
    "source": need.source,
    "stock": need.is_stock,
    "overrides_stock": need.overrides_stock,
    "via": need.via,
});

object!(Unused, |file| { "path": file.path, "source": file.source, "size": file.size });

impl Need {
    /// Whether a player would lack it: it is neither in the game nor known to be stock, and it is
    /// more than an editor's.
    pub fn is_missing(&self) -> bool {
        self.source.is_none() && !self.is_stock && self.class != Class::SourceOnly
    }

    fn of(files: &Files, Row { reference, .. }: &Row) -> Self {
        let source = match reference.target {
            Target::File(copy) => Some(files.stack.source(files.stack.followed(copy)).into()),
            Target::Within(copy) => {
                Some(format!("{}::{}", files.stack.source(copy), files.name(copy)))
            }
            Target::Absent => None,
        };
        Self {
            path: reference.path.clone(),
            class: reference.class,
            source,
            is_stock: reference.standing == Some(Standing::Stock),
            overrides_stock: reference.standing == Some(Standing::Override),
            via: reference.through.clone(),
        }
    }
}

impl Game {
    /// Follows the references of the maps and models that match `patterns`, which are globs or a
    /// map's bare name. With none it takes them all, or the file that the game was opened
    /// [around](Self::around).
    pub fn needs(
        &self,
        patterns: &[impl AsRef<[u8]>],
        stock: &Stock,
        job: &Job,
    ) -> Result<Needs<'_>> {
        let files = self.files(stock)?;
        let patterns: Vec<&[u8]> = patterns.iter().map(AsRef::as_ref).collect();
        let (chosen, unmatched) = match self.own_file.filter(|_| patterns.is_empty()) {
            Some(copy) => (vec![copy], Vec::new()),
            None => choose::by_patterns(&files, &patterns)?,
        };
        let graph = Graph::read(&files, &chosen, job)?;
        let mut rows = graph.rows(&files, &chosen);
        let standings = parallel::map(job.thread_count(), &rows, |(), Row { reference, .. }| {
            match reference.target {
                Target::File(copy) if reference.standing.is_none() => Some(files.standing(copy)),
                _ => reference.standing,
            }
        });
        rows.iter_mut()
            .zip(standings)
            .for_each(|(row, standing)| row.reference.standing = standing);
        let needs = rows.iter().map(|row| Need::of(&files, row)).collect();
        let (warnings, problems) = (self.warnings(), self.problems().to_vec());
        let is_of_all = patterns.is_empty() && self.own_file.is_none();
        let mut report =
            Needs { needs, unmatched, warnings, problems, files, graph, chosen, is_of_all, rows };
        report.warnings.extend(self.doubt_about_files.clone());
        report.take_in_doubts();
        Ok(report)
    }

    fn files(&self, stock: &Stock) -> Result<Files<'_>> {
        let (rules, title) = (self.rules(), self.engine().title());
        let unknown = || Error::unsupported(format!("references are not followed for {title}"));
        let conventions = rules.references.ok_or_else(|| unknown().in_file(self.label()))?;
        Ok(Files::new(&self.stack, rules.namespace.find, conventions, stock.clone()))
    }
}

impl Needs<'_> {
    /// Whether a needed file is missing.
    pub fn lacks_needed(&self) -> bool {
        self.needs.iter().any(|need| need.class == Class::Needed && need.is_missing())
    }

    /// The game's files that none of these maps and models refers to, sorted. Stock counts only if
    /// one of them is stock itself. The game's code loads further files, which cannot be known.
    pub fn unused(&self) -> Vec<Unused> {
        let (files, stack) = (&self.files, self.files.stack);
        let used = self.rows.iter().filter_map(|row| match row.reference.target {
            Target::File(copy) | Target::Within(copy) => Some([copy, stack.followed(copy)]),
            Target::Absent => None,
        });
        let used: foldhash::HashSet<CopyId> = used.flatten().collect();
        let is_stock = |row: &Row| row.is_chosen && row.reference.standing == Some(Standing::Stock);
        let counts_stock = self.rows.iter().any(is_stock);
        let idle =
            stack.files().into_iter().filter(|copies| !copies.iter().any(|it| used.contains(it)));
        let idle = idle.map(|copies| copies[0]);
        let describe = |copy| {
            let size = stack.unit(copy).iter().map(|entry| entry.size).fold(0, u64::saturating_add);
            Unused { path: files.name(copy), source: stack.source(copy).into(), size }
        };
        let mut unused: Vec<Unused> = idle
            .filter(|copy| counts_stock || files.standing(*copy) != Standing::Stock)
            .map(describe)
            .collect();
        unused.sort_by(|a, b| a.path.cmp(&b.path));
        unused
    }

    /// The names of all the game's maps, whether or not they were chosen.
    pub fn all_maps(&self) -> Vec<Name> {
        choose::maps(&self.files).into_iter().map(|copy| self.files.name(copy)).collect()
    }

    fn take_in_doubts(&mut self) {
        let scans = self.rows.iter().filter_map(|row| match row.reference.target {
            Target::File(copy) => self.graph.scans.get(&copy),
            _ => None,
        });
        let (mut seen, mut doubts) = (foldhash::HashSet::default(), Vec::new());
        for scanned in scans {
            doubts.extend(
                scanned.findings.iter().map(ToString::to_string).chain(scanned.notes.clone()),
            );
        }
        for (copy, error) in &self.graph.failures {
            // Ports load other formats under a model's name, which is no fault.
            let is_map =
                (self.files.conventions.subject)(self.files.stack, *copy) == Some(Subject::Map);
            let was_meant = self.chosen == [*copy] || is_map && self.chosen.contains(copy);
            match error.kind() == ErrorKind::UnknownFormat && !was_meant {
                true => doubts.push(format!("{error}, so what it refers to is not listed")),
                false => self.problems.push(error.clone()),
            }
        }
        self.warnings.extend(doubts.into_iter().filter(|doubt| seen.insert(doubt.clone())));
    }
}

impl fmt::Debug for Needs<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Needs").field(&self.needs).finish()
    }
}
