//! A mounted pack whose directory has been read whole.

use super::File;
use super::layer::{Add, Layer, SortedNames, has_same_case, removed_by};
use crate::archive::{Archive, Entry, Kind};
use crate::base::Result;

pub(super) struct Listed {
    archive: Archive,
    names: SortedNames,
    removals: Vec<Box<[u8]>>,
}

impl Listed {
    /// Refuses a pack that has lost entries, since older files would show through the gaps.
    pub fn new(archive: Archive) -> Result<Self> {
        if let Some(problem) = archive.problems().first() {
            return Err(problem.clone());
        }
        // Made now, so that no reader ever waits for it.
        archive.lookup();
        Ok(Self { removals: removed_by(&archive), archive, names: SortedNames::default() })
    }

    /// Links and devices are not files to a game.
    pub fn serves(entry: &Entry) -> bool {
        entry.kind != Kind::Special
    }

    fn find(&self, path: &[u8]) -> Option<usize> {
        self.archive.find(path).filter(|&at| {
            let entry = &self.archive.entries()[at];
            Self::serves(entry)
                && (self.archive.info().ignores_case || has_same_case(entry.name.as_bytes(), path))
        })
    }
}

impl Layer for Listed {
    fn label(&self) -> &str {
        self.archive.label()
    }

    fn size(&self, path: &[u8]) -> Result<Option<u64>> {
        Ok(self.find(path).map(|at| self.archive.entries()[at].size))
    }

    fn read(&self, path: &[u8]) -> Result<Option<Vec<u8>>> {
        self.find(path).map(|at| self.archive.read(at)).transpose()
    }

    fn open(&self, path: &[u8]) -> Result<Option<File>> {
        self.find(path).map(|at| File::of_entry(&self.archive, at)).transpose()
    }

    fn removals(&self) -> Result<&[Box<[u8]>]> {
        Ok(&self.removals)
    }

    fn list(&self, folder: &[u8], add: Add) -> Result<()> {
        self.names.list(|| Ok(self.archive.clone()), folder, add)
    }
}
