//! Aids for walking a directory that is a tree, or whose names lie in a table of their own.

use crate::archive::{Entry, Index, Kind, Source};
use crate::base::name::until_nul;
use crate::base::{Error, ErrorKind, Result};

/// In bytes. No system that these formats come from has paths half as long.
pub(super) const LONGEST_PATH: usize = 4096;

/// Spells out paths. A few bytes of directory can stand for a long one, so their sum is capped.
pub(super) struct Paths {
    allowance: u64,
}

impl Paths {
    pub fn new(source: &Source) -> Self {
        Self { allowance: source.len().saturating_mul(16).saturating_add(4 << 20) }
    }

    /// `folder` is empty, or ends with a slash.
    pub fn file(&mut self, folder: &[u8], step: &[u8]) -> Result<Vec<u8>> {
        self.join(&[folder, step])
    }

    /// The path with its closing slash.
    pub fn folder(&mut self, folder: &[u8], step: &[u8]) -> Result<Vec<u8>> {
        self.join(&[folder, step, b"/"])
    }

    fn join(&mut self, pieces: &[&[u8]]) -> Result<Vec<u8>> {
        let len = pieces.iter().map(|piece| piece.len()).sum::<usize>();
        if len > LONGEST_PATH || len as u64 > self.allowance {
            return Err(damage("its paths are longer than those of any real archive"));
        }
        self.allowance -= len as u64;
        Ok(pieces.concat())
    }
}

pub(super) fn folder_record(path: &[u8]) -> Entry {
    Entry::bare(path, Kind::Folder)
}

/// The name that begins at `offset` in a table of names, each of which a NUL ends.
pub(super) fn name_at(table: &[u8], offset: u64) -> Result<&[u8]> {
    let rest = usize::try_from(offset).ok().and_then(|at| table.get(at..)).unwrap_or_default();
    let field = &rest[..rest.len().min(LONGEST_PATH + 1)];
    let name = until_nul(field);
    if name.len() == field.len() {
        return Err(damage("a name does not end within the table of names"));
    }
    Ok(name)
}

pub(super) fn damage(cause: impl Into<String>) -> Error {
    Error::damaged(cause).advise("restore it from another copy")
}

/// Lets a walk go on past damage, which is reported. Any other failure ends it.
pub(super) fn survive(index: &mut Index, outcome: Result<()>) -> Result<()> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::Damaged => index.report(error),
        outcome => outcome?,
    }
    index.job.check()
}

/// The name for the one entry of a format that stores none: the file's own, less its extension.
pub(super) fn own_stem(index: &Index) -> String {
    let file_name = index.file_name();
    let stem = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem);
    if stem.is_empty() { "data" } else { stem }.into()
}
