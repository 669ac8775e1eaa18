//! What a format module provides. The core does everything else.

use super::Probe;
use super::writer::Writer;
use super::{Archive, Attribute, Entry, Index, Source, Visit};
use crate::base::Match;
use crate::base::{Name, Result};

/// Turns a file's bytes into a list of entries.
pub(crate) trait Handler: Sync {
    fn info(&self) -> &Info;

    /// Says whether a file is in this format. Once a signature matches, the format owns the file
    /// and its errors: a broken pack is reported as damaged, never as unknown.
    fn probe(&self, probe: &Probe) -> Option<Match>;

    /// The id of a format that this one is a special case of, and whose claim it overrules.
    fn built_on(&self) -> Option<&'static str> {
        None
    }

    /// Lists the entries. Failing makes the whole archive unreadable, so damage that spares
    /// other entries goes into a broken entry or `Index::report` instead.
    fn index(&self, source: &Source, index: &mut Index) -> Result<()>;

    /// Like `index`, for a caller that looks at each entry once. A format that is used for huge
    /// archives can spare the memory of the list, with `Index::pass`.
    fn scan(&self, source: &Source, index: &mut Index, visit: Visit) -> Result<()> {
        index.passed = None;
        self.index(source, index)?;
        std::mem::take(&mut index.entries).iter().for_each(visit);
        Ok(())
    }

    /// Checks whatever covers the archive as a whole. Entries are checked by reading them.
    fn check(&self, _archive: &Archive, _checks: &mut Checks) {}

    /// Files that extraction writes beside the entries, for attributes with the sidecar role.
    fn sidecars(&self, _archive: &Archive) -> Vec<(Name, Vec<u8>)> {
        Vec::new()
    }

    /// Whether a folder with these files asks for this format, among those with its extension.
    fn claims_folder(&self, _entries: &[Entry]) -> bool {
        false
    }

    /// Whether entries lie in groups, as a Doom WAD's do in maps and between markers.
    fn has_groups(&self) -> bool {
        false
    }

    /// How many entries, from the first on, only work together, so that its name means them all.
    fn unit_len(&self, _entries: &[Entry]) -> Option<usize> {
        None
    }

    fn writer(&self) -> Option<&dyn Writer> {
        None
    }
}

/// Which of two entries with one name a reader finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Winner {
    First,
    Last,
}

/// The facts about a format that the core acts on.
pub(crate) struct Info {
    pub id: &'static str,
    pub title: &'static str,
    /// Lower case, without the dot. Of the writable formats that share one, the first in the
    /// registry is the usual one.
    pub extensions: &'static [&'static str],
    /// Whether slashes in names stand for folders.
    pub has_folders: bool,
    /// Whether the format itself takes two letter cases of a name for one name.
    pub ignores_case: bool,
    pub winner: Winner,
    pub archive_attributes: &'static [&'static Attribute],
    pub entry_attributes: &'static [&'static Attribute],
}

impl Info {
    /// The rules of a plain folder, and the values that a format starts from.
    pub const FOLDER: Self = Self {
        id: "folder",
        title: "folder",
        extensions: &[],
        has_folders: true,
        ignores_case: false,
        winner: Winner::First,
        archive_attributes: &[],
        entry_attributes: &[],
    };
}

/// The outcome of a format's checks of a whole archive.
#[derive(Default)]
pub(crate) struct Checks {
    /// How many threads the checks may use.
    pub threads: usize,
    /// How many checksums matched.
    pub passed: usize,
    pub failures: Vec<crate::base::Error>,
    /// Oddities that engines accept.
    pub notes: Vec<String>,
}

impl Checks {
    /// Records the comparison of one checksum.
    pub fn record(&mut self, outcome: Result<()>) {
        match outcome {
            Ok(()) => self.passed += 1,
            Err(error) => self.failures.push(error),
        }
    }
}
