//! What a format gets to see of a file when it is asked whether the file is its own.

use super::Source;
use super::parts::Neighbourhood;
use crate::base::Result;

/// What every format gets to look at. A probe may read a little more from `source`.
pub(crate) struct Probe<'a> {
    pub source: &'a Source,
    /// Up to 4 KiB from the start.
    pub head: Vec<u8>,
    /// Up to 4 KiB from the end.
    pub tail: Vec<u8>,
    pub file_name: &'a str,
    /// The files beside this one.
    pub neighbourhood: &'a Neighbourhood,
}

impl<'a> Probe<'a> {
    pub fn new(
        source: &'a Source,
        file_name: &'a str,
        neighbourhood: &'a Neighbourhood,
    ) -> Result<Self> {
        let len = source.len().min(4096);
        let head = source.read("the start", 0, len)?;
        let tail = source.read("the end", source.len() - len, len)?;
        Ok(Self { source, head, tail, file_name, neighbourhood })
    }

    pub fn len(&self) -> u64 {
        self.source.len()
    }

    pub fn has_extension(&self, extension: &str) -> bool {
        self.file_name.rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(extension))
    }
}

/// Git's packfiles begin with `PACK` too, and then a big-endian version.
pub(crate) fn is_git_packfile(head: &[u8]) -> bool {
    matches!(head, [b'P', b'A', b'C', b'K', 0, 0, 0, 2 | 3, ..])
}
