//! Writing an image: the old one or a blank one first, and then all that changes.

use super::Fat;
use super::geometry::Geometry;
use super::layout::Layout;
use crate::archive::source::BUFFER;
use crate::archive::writer::{Alphabet, Outline, Review, Rules, Sink, Writer};
use crate::archive::{Archive, Buffers, Window};
use crate::base::Result;
use crate::formats::tree::{self, Order, Tree};
use crate::formats::walk::LONGEST_PATH;

impl Writer for Fat {
    fn rules(&self) -> Rules {
        Rules {
            max_name: LONGEST_PATH,
            alphabet: Alphabet::Anything,
            keeps_folder_records: true,
            max_entry_size: u32::MAX.into(),
            ..Rules::OPEN
        }
    }

    fn prepare(&self, outline: &mut Outline, review: &mut Review) {
        tree::arrange(outline, Order::AsMentioned, review);
        let (tree, original) = (Tree::of(outline.entries.iter()), outline.original.as_ref());
        if let Err(error) = Layout::of(&tree, &outline.attributes, original, review) {
            review.violation(None, error.to_string());
        }
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        let tree = Tree::of(archive.records().map(|(_, entry)| entry));
        let layout =
            Layout::of(&tree, archive.attributes(), sink.original(), &mut Review::default())?;
        let (geometry, progress) = (&layout.geometry, &sink.settings().progress);
        match sink.original().filter(|_| layout.base.is_some()) {
            Some(disk) => {
                let (image, mut window) = (&disk.index().source, Window::default());
                for offset in (0..image.len()).step_by(BUFFER) {
                    progress.advance(0)?;
                    let len = (image.len() - offset).min(BUFFER as u64) as usize;
                    sink.put(window.read(image, offset, len)?)?;
                }
            }
            None => sink.extend_to(geometry.len)?,
        }
        let start = layout.base.as_ref().map_or(0, |volume| volume.start);
        let mut disk = Disk { sink, start, geometry };
        disk.put_system_area(&layout)?;
        let blank = vec![0; geometry.cluster_len as usize];
        layout.freed.iter().try_for_each(|cluster| disk.fill(&[*cluster], 0, &blank))?;
        for (folder, bytes) in &layout.directories {
            match &layout.chains[*folder][..] {
                [] => disk.put(geometry.root_offset(), bytes)?,
                chain => disk.fill(chain, 0, bytes)?,
            }
        }
        let mut buffers = Buffers::default();
        for (node, chain) in tree.nodes.iter().zip(&layout.chains) {
            let Some((_, entry)) = node.record.filter(|_| !node.is_folder) else { continue };
            if chain.is_empty() {
                progress.advance(entry.size)?;
                continue;
            }
            let mut position = 0;
            archive.stream(entry, &mut buffers, |bytes| {
                disk.fill(chain, position, bytes)?;
                position += bytes.len() as u64;
                progress.advance(bytes.len() as u64)
            })?;
            if layout.base.is_some() {
                let slack = position.next_multiple_of(geometry.cluster_len) - position;
                disk.fill(chain, position, &blank[..slack as usize])?;
            }
        }
        Ok(())
    }
}

struct Disk<'a, 's> {
    sink: &'a mut Sink<'s>,
    start: u64,
    geometry: &'a Geometry,
}

impl Disk<'_, '_> {
    fn put(&mut self, offset: u64, bytes: &[u8]) -> Result<()> {
        self.sink.patch(self.start + offset, bytes)
    }

    fn put_system_area(&mut self, layout: &Layout) -> Result<()> {
        let geometry = self.geometry;
        if layout.base.as_ref().is_none_or(|volume| volume.boot != layout.boot) {
            [0].into_iter()
                .chain(geometry.boot_copy)
                .try_for_each(|at| self.put(at, &layout.boot))?;
        }
        geometry.table_offsets().try_for_each(|offset| self.put(offset, &layout.table.bytes))?;
        let Some(offset) = geometry.free_count else { return Ok(()) };
        const NO_HINT: [u8; 4] = [0xFF; 4];
        let count = (layout.table.free_clusters().count() as u32).to_le_bytes();
        self.put(offset, b"RRaA")?;
        self.put(offset + 484, &[*b"rrAa", count, NO_HINT].concat())?;
        self.put(offset + 510, &[0x55, 0xAA])
    }

    /// Puts `bytes` at a position in the file that has the clusters of `chain`.
    fn fill(&mut self, chain: &[u32], mut position: u64, mut bytes: &[u8]) -> Result<()> {
        let cluster_len = self.geometry.cluster_len;
        while !bytes.is_empty() {
            let (first, skip) = ((position / cluster_len) as usize, position % cluster_len);
            let most = (skip + bytes.len() as u64).div_ceil(cluster_len) as usize;
            let ahead = chain[first..].iter().take(most).zip(chain[first]..);
            let run = ahead.take_while(|(cluster, adjacent)| *cluster == adjacent).count() as u64;
            let (part, rest) = bytes.split_at(bytes.len().min((run * cluster_len - skip) as usize));
            self.put(self.geometry.cluster_offset(chain[first]) + skip, part)?;
            (position, bytes) = (position + part.len() as u64, rest);
        }
        Ok(())
    }
}
