//! A game's files, as references reach them. Only names are compared, so none leads outside.

use std::any::Any;
use std::sync::OnceLock;

use super::{Conventions, Reference, Stock, Target};
use crate::archive::{Archive, Entry, Format, Origin};
use crate::base::{Error, Limits, Name, Result};
use crate::game::checks::is_utf16;
use crate::game::search::{CopyId, Matches, Matching, Stack};

pub(crate) struct Files<'a> {
    pub stack: &'a Stack,
    pub conventions: &'static Conventions,
    pub(super) stock: Stock,
    find: fn(&Stack, &[u8]) -> Matches,
    /// Every entry under its name in lower case, sorted.
    sorted: OnceLock<Vec<(Vec<u8>, CopyId)>>,
    tables: OnceLock<Box<dyn Any + Send + Sync>>,
}

/// The copy that a reference leads to.
pub(crate) struct Found {
    pub copy: CopyId,
    /// The spelling that was asked for, if Linux would not find the copy under that.
    pub miscased: Option<Name>,
}

impl<'a> Files<'a> {
    pub fn new(
        stack: &'a Stack,
        find: fn(&Stack, &[u8]) -> Matches,
        conventions: &'static Conventions,
        stock: Stock,
    ) -> Self {
        Self { stack, conventions, stock, find, sorted: OnceLock::new(), tables: OnceLock::new() }
    }

    pub fn matches(&self, path: &[u8]) -> Matches {
        (self.find)(self.stack, &self.stack.profile.as_request(path))
    }

    pub fn winner(&self, path: &[u8]) -> Option<CopyId> {
        self.first_of(&[path]).map(|found| found.copy)
    }

    /// The first of these that the engine finds, or else that it would find on Windows.
    pub fn first_of(&self, paths: &[impl AsRef<[u8]>]) -> Option<Found> {
        let mut alike = None;
        for path in paths {
            let request = self.stack.profile.as_request(path.as_ref());
            let matches = self.matches(path.as_ref());
            let found = |copy| {
                let miscased = self.is_miscased(copy, &request).then(|| request[..].into());
                Found { copy, miscased }
            };
            if let Some(copy) = matches.found.first() {
                return Some(found(*copy));
            }
            let is_allowed = (self.stack.profile.refuses)(&request).is_none();
            let seen = matches.ignored.iter().map(|(copy, _)| *copy);
            let seen = seen.filter(|copy| is_allowed && self.stack.why_unseen(*copy).is_none());
            alike = alike.or_else(|| seen.map(found).find(|found| found.miscased.is_some()));
        }
        alike
    }

    fn is_miscased(&self, copy: CopyId, request: &[u8]) -> bool {
        let (profile, name) = (self.stack.profile, self.stack.request_for(copy));
        // Even where the engine overlooks case on disk, a web server that offers its files does not.
        let ignores_case =
            profile.in_packs.ignores_case && !self.stack.layers[copy.layer].is_loose();
        !ignores_case && *name != *request && name.eq_ignore_ascii_case(request)
    }

    /// The winners among the files that begin and end so, in the order that an engine lists them.
    pub fn list(&self, start: &[u8], end: &str) -> Vec<CopyId> {
        let fold = |name: &[u8]| Matching::ANY_CASE_OR_SLASH.fold(name.into()).into_owned();
        let sorted = self.sorted.get_or_init(|| {
            let mut all = Vec::new();
            for (layer, own) in self.stack.layers.iter().enumerate() {
                let entries = own.archive.entries().iter().enumerate();
                all.extend(
                    entries.map(|(index, it)| (fold(it.name.as_bytes()), CopyId { layer, index })),
                );
            }
            all.sort_unstable();
            all
        });
        let start = fold(start);
        let rest = &sorted[sorted.partition_point(|(name, _)| *name < start)..];
        let run = &rest[..rest.partition_point(|(name, _)| name.starts_with(&start))];
        let firsts = run.chunk_by(|a, b| a.0 == b.0).map(|copies| &copies[0]);
        let mut firsts: Vec<CopyId> =
            firsts.filter(|(name, _)| name.ends_with(end.as_bytes())).map(|it| it.1).collect();
        firsts.sort_unstable();
        firsts.into_iter().filter_map(|copy| self.winner(&self.stack.request_for(copy))).collect()
    }

    pub fn name(&self, copy: CopyId) -> Name {
        self.stack.request_for(copy)[..].into()
    }

    pub fn read(&self, copy: CopyId) -> Result<Vec<u8>> {
        let copy = self.stack.followed(copy);
        crate::assets::read(&self.stack.layers[copy.layer].archive, copy.index)
    }

    /// Reads a text that the engine takes byte by byte.
    pub fn read_text(&self, copy: CopyId) -> Result<Vec<u8>> {
        let text = self.read(copy)?;
        if is_utf16(&text) {
            let (name, source) = (self.name(copy), self.stack.source(copy));
            return Err(Error::damaged(format!(
                "{name} in {source} is UTF-16, which the engine cannot read; save it as UTF-8"
            )));
        }
        Ok(text)
    }

    /// Opens a file as the archive that it is.
    pub fn open(&self, copy: CopyId) -> Result<Archive> {
        let copy = self.stack.followed(copy);
        self.stack.layers[copy.layer].archive.open_nested(copy.index)
    }

    /// What an engine works out once for a whole game. Each engine has one such type.
    pub fn tables<T: Any + Send + Sync>(&self, read: fn(&Self) -> T) -> &T {
        let tables = self.tables.get_or_init(|| Box::new(read(self)));
        tables.downcast_ref().expect("an engine has one type of tables")
    }

    pub fn lend(&self, copy: CopyId) -> Entry {
        let copy = self.stack.followed(copy);
        self.stack.layers[copy.layer].archive.lend(copy.index)
    }

    /// The files that these lead to, sorted by the names that they are asked for under.
    pub fn lend_all(&self, references: &[&Reference]) -> Vec<Entry> {
        let lend = |reference: &&Reference| match reference.target {
            Target::File(copy) => {
                Some(Entry { name: reference.spelling().clone(), ..self.lend(copy) })
            }
            _ => None,
        };
        let mut entries: Vec<Entry> = references.iter().filter_map(lend).collect();
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        entries
    }

    /// An archive of these entries, which keep the ways of the format `like`.
    pub fn gather(&self, entries: Vec<Entry>, like: Option<Format>) -> Archive {
        let limits = self.stack.layers.first().map_or(Limits::default(), |it| *it.archive.limits());
        Archive::new(
            Archive::gather("the bundle".into(), limits, entries),
            None,
            Origin::Game { like },
        )
    }
}
