//! Writing entries' contents, and noting for the tree where each one went.

use crate::archive::writer::{Framing, Sink};
use crate::archive::{Archive, Buffers, Entry};
use crate::base::Result;
use crate::formats::vpk::tree::Record;
use crate::formats::vpk::{PRELOAD, tree};

pub fn preload_len(entry: &Entry) -> u64 {
    entry.attributes.integer(&PRELOAD).map_or(0, i64::unsigned_abs).min(entry.size)
}

/// The bytes of an entry that lie outside the tree.
pub fn body_len(entry: &Entry) -> u64 {
    entry.size - preload_len(entry)
}

struct Summed;

impl Framing for Summed {
    fn needs_crc32(&self) -> bool {
        true
    }
}

pub struct Contents<'a> {
    pub archive: &'a Archive,
    /// By entry: its record and its preload bytes, which have their full length from the start.
    leaves: Vec<(Record, Vec<u8>)>,
}

impl<'a> Contents<'a> {
    pub fn new(archive: &'a Archive) -> Self {
        let blank = |entry| (Record::EMPTY, vec![0; preload_len(entry) as usize]);
        Self { archive, leaves: archive.entries().iter().map(blank).collect() }
    }

    /// The tree as it stands. Its length is final before any contents are written.
    pub fn tree(&self) -> Result<Vec<u8>> {
        let leaves = self.archive.entries().iter().zip(&self.leaves);
        tree::build(leaves.map(|(entry, (record, preload))| (&entry.name, *record, &preload[..])))
    }

    /// Notes an entry that lies in a part already.
    pub fn keep(&mut self, position: usize, record: Record, preload: Vec<u8>) {
        self.leaves[position] = (record, preload);
    }

    pub fn renumber(&mut self, positions: &[usize], part: u16) {
        positions.iter().for_each(|at| self.leaves[*at].0.part = part);
    }

    /// Writes the entries at `positions` as the data of `part`.
    pub fn put(&mut self, positions: &[usize], part: u16, sink: &mut Sink) -> Result<()> {
        let (entries, start) = (self.archive.entries(), sink.position());
        let record = |crc32, offset: u64, len| match len {
            0 => Record { crc32, ..Record::EMPTY },
            _ => Record { crc32, part, offset: offset - start, len },
        };
        let has_preload = |at: &usize| preload_len(&entries[*at]) > 0;
        let mut buffers = Buffers::default();
        for run in positions.chunk_by(|a, b| !has_preload(a) && !has_preload(b)) {
            if let [at] = run
                && has_preload(at)
            {
                let offset = sink.position();
                let crc32 = self.put_with_preload(*at, &mut buffers, sink)?;
                self.leaves[*at].0 = record(crc32, offset, sink.position() - offset);
                continue;
            }
            let chosen: Vec<&Entry> = run.iter().map(|at| &entries[*at]).collect();
            for (at, body) in run.iter().zip(sink.put_entries(self.archive, &chosen, &Summed)?) {
                self.leaves[*at].0 = record(body.crc32, body.offset, body.len);
            }
        }
        Ok(())
    }

    /// Holds an entry's first bytes back for the tree, and writes the rest. Returns its CRC.
    fn put_with_preload(
        &mut self,
        at: usize,
        buffers: &mut Buffers,
        sink: &mut Sink,
    ) -> Result<u32> {
        let (preload, mut sum) = (&mut self.leaves[at].1, crc32fast::Hasher::new());
        let wanted = preload.len();
        preload.clear();
        self.archive.stream(&self.archive.entries()[at], buffers, |bytes| {
            sum.update(bytes);
            let (head, body) = bytes.split_at((wanted - preload.len()).min(bytes.len()));
            preload.extend_from_slice(head);
            sink.put(body)
        })?;
        Ok(sum.finalize())
    }
}
