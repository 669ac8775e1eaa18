//! Going through an archive's entries once, without holding them all.

use std::path::Path;

use super::{Opener, names_an_entry};
use crate::archive::{Archive, Entry, Index};
use crate::base::{Error, Result};

/// What [`Opener::scan`] found beside the entries.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scanned {
    /// As [`Archive::problems`].
    pub problems: Vec<Error>,
    /// As [`Archive::warnings`].
    pub warnings: Vec<String>,
}

impl Opener {
    /// Calls `visit` with each entry that [`open`](Self::open) would list. For a large PAK, ZIP or
    /// `.pkit` this is faster and takes far less memory, since no list is kept.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # std::fs::write(folder.path().join("a.txt"), "hello")?;
    /// # let path = folder.path();
    /// let mut size = 0;
    /// let scanned = pakkit::Opener::new().scan(path, |entry| size += entry.size())?;
    /// assert!(size == 5 && scanned.problems.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn scan(
        &self,
        address: impl AsRef<Path>,
        mut visit: impl FnMut(&Entry),
    ) -> Result<Scanned> {
        let path = address.as_ref();
        if names_an_entry(path) || path.is_dir() {
            let archive = self.open(path)?;
            archive.entries().iter().for_each(visit);
            return Ok(Scanned::of(archive.index()));
        }
        self.allowed_roots.check(path)?;
        let (mut index, _) = self.start_index(path)?;
        Ok(Scanned::of(&Archive::scan_as(self.format_for(&mut index)?, index, &mut visit)?))
    }
}

impl Scanned {
    fn of(index: &Index) -> Self {
        Self { problems: index.problems.clone(), warnings: index.warnings.clone() }
    }
}
