//! Entries whose bytes are not one run of the file: chains of sectors, and decoded stretches.

use crate::archive::{Archive, Entry, Locator, Piece, Place, Source, Stored, Window};
use crate::base::{Error, Name, Result};

/// Makes such entries, and finds their bytes once it is the index's locator.
pub(super) struct Views {
    /// The archive's own file.
    own: Source,
    views: Vec<Source>,
    /// How many more runs may be gathered. Files may share a chain, but not without end.
    allowance: u64,
    /// The format has compared each run with a checksum.
    pub is_verified: bool,
}

/// The runs of a source that make up one file.
pub(super) struct Runs<'a> {
    source: &'a Source,
    runs: Vec<Run>,
    len: u64,
    allowance: &'a mut u64,
}

struct Run {
    /// Where it begins in the file. It ends where the next begins.
    start: u64,
    /// Where it lies in the source. A hole lies nowhere, and reads as zeros.
    offset: Option<u64>,
}

impl Views {
    pub fn new(own: &Source) -> Self {
        let allowance = (1 << 20) + own.len() / 256;
        Self { own: own.clone(), views: Vec::new(), allowance, is_verified: false }
    }

    /// An entry made of the runs of `source` that `fill` names. If that fails, it is broken.
    pub fn gather(
        &mut self,
        name: impl Into<Name>,
        source: &Source,
        fill: impl FnOnce(&mut Runs) -> Result<()>,
    ) -> Entry {
        let mut runs = Runs { source, runs: Vec::new(), len: 0, allowance: &mut self.allowance };
        let outcome = fill(&mut runs);
        let Runs { runs, len, .. } = runs;
        let is_direct = source.is_same(&self.own) && !self.is_verified;
        let view = match (outcome, &runs[..]) {
            (Err(error), _) => return Entry::new(name, len, Place::Broken(error)),
            (_, []) => return Entry::plain(name, 0, 0),
            (_, [Run { offset: Some(offset), .. }]) if is_direct => {
                return Entry::plain(name, *offset, len);
            }
            _ => joined(source.clone(), runs, len),
        };
        self.views.push(view);
        Entry::new(name, len, Place::Located { key: self.views.len() as u64 - 1, len })
    }
}

impl Runs<'_> {
    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn push(&mut self, offset: u64, len: u64) -> Result<()> {
        if len > 0 {
            self.source.require("the entry", offset, len)?;
        }
        self.add(Some(offset), len)
    }

    pub fn push_hole(&mut self, len: u64) -> Result<()> {
        self.add(None, len)
    }

    fn add(&mut self, offset: Option<u64>, len: u64) -> Result<()> {
        *self.allowance = self.allowance.checked_sub(1).ok_or_else(|| {
            Error::damaged("the files claim far more sectors than the disk has")
                .advise("restore it from another copy")
        })?;
        let follows = |last: &Run| last.offset.map(|at| at + self.len - last.start) == offset;
        if len > 0 && !self.runs.last().is_some_and(follows) {
            self.runs.push(Run { start: self.len, offset });
        }
        self.len += len;
        Ok(())
    }
}

fn joined(source: Source, runs: Vec<Run>, len: u64) -> Source {
    Source::from_reader(len, move |mut position, mut buffer| {
        let mut at = runs.partition_point(|run| run.start <= position) - 1;
        while !buffer.is_empty() {
            let end = runs.get(at + 1).map_or(len, |next| next.start);
            let (part, rest) =
                buffer.split_at_mut((end - position).min(buffer.len() as u64) as usize);
            match runs[at].offset {
                Some(offset) => source.read_into(offset + position - runs[at].start, part)?,
                None => part.fill(0),
            }
            (buffer, position, at) = (rest, end, at + 1);
        }
        Ok(())
    })
}

impl Locator for Views {
    fn locate<'a>(
        &'a self,
        _archive: &'a Archive,
        entry: &Entry,
        key: u64,
        _window: &mut Window,
    ) -> Result<Stored<'a>> {
        let view = &self.views[key as usize];
        let piece = Piece::of(view, 0, view.len()).coded(entry.codec);
        Ok(Stored { is_verified: self.is_verified, ..piece.into() })
    }
}
