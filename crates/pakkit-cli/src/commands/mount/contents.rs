//! Reading a stretch of an entry. No byte is given out before the whole entry has been checked.

use std::collections::VecDeque;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use pakkit::{Archive, Source};

/// The memory that decoded entries may take in all.
const BUDGET: u64 = 128 << 20;
/// What one of them counts for at least, which keeps the list short.
const LEAST_COST: u64 = 1 << 20;
/// A larger entry is decoded to a temporary file.
const GREATEST_COST: u64 = 16 << 20;

/// Filled by the first thread that needs the entry, while the others wait.
type Decoded = Arc<OnceLock<pakkit::Result<Source>>>;

pub struct Contents {
    pub archive: Archive,
    /// The entries that are being read in pieces, the last used first.
    recent: Mutex<VecDeque<(usize, Decoded)>>,
}

impl Contents {
    pub fn new(archive: Archive) -> Self {
        Self { archive, recent: Mutex::default() }
    }

    /// Up to `len` bytes of the entry at `index`, from `offset` on.
    pub fn read(&self, index: usize, offset: u64, len: u64) -> io::Result<Vec<u8>> {
        let size = self.archive.entries()[index].size();
        let len = len.min(size.saturating_sub(offset));
        if len == size {
            return Ok(self.archive.read(index)?);
        }
        let decoded = self.recall(index);
        let source = decoded.get_or_init(|| self.archive.source(index)).as_ref();
        let (mut reader, mut bytes) =
            (source.map_err(Clone::clone)?.reader(), vec![0; len as usize]);
        reader.seek(SeekFrom::Start(offset))?;
        reader.read_exact(&mut bytes)?;
        // A stored entry is read in place, and this fails if the pack has been written to since.
        self.archive.reader(index)?;
        Ok(bytes)
    }

    fn recall(&self, index: usize) -> Decoded {
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let known = recent.iter().position(|(held, _)| *held == index);
        let (_, decoded) = known.and_then(|at| recent.remove(at)).unwrap_or_default();
        recent.push_front((index, decoded.clone()));
        let mut room = BUDGET;
        recent.retain(|(held, _)| {
            let cost = self.archive.entries()[*held].size().clamp(LEAST_COST, GREATEST_COST);
            room = room.saturating_sub(cost);
            room > 0
        });
        decoded
    }
}
