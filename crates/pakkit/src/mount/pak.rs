//! A mounted PAK. Only a hash of each name stays in memory, and a lookup reads the record again,
//! which makes mounting several times faster than listing the pack.

use super::File;
use super::layer::{Add, Layer, SortedNames, has_same_case};
use crate::archive::Source;
use crate::archive::lookup::{Likeness, NameHasher};
use crate::archive::source::BUFFER;
use crate::base::name::same_when_folded;
use crate::base::{Limits, Result};
use crate::formats::pak::Table;
use crate::open::Opener;

pub(super) struct Pak {
    source: Source,
    label: String,
    table: Table,
    hasher: NameHasher,
    /// For each bucket, its last record's number plus one, or zero.
    last: Vec<u32>,
    /// For each record, the one before it in its bucket likewise, and the top of its name's hash.
    links: Vec<(u32, u32)>,
    names: SortedNames,
}

impl Pak {
    pub fn new(source: Source, table: Table, label: &str) -> Result<Self> {
        Limits::default().allow_entries(table.count)?;
        let (hasher, count) = (NameHasher::default(), table.count as usize);
        let (mut last, mut links) =
            (vec![0; (count + 1).next_power_of_two()], Vec::with_capacity(count));
        let mut buffer = vec![0; BUFFER / 4];
        while links.len() < count {
            let len = buffer.len().min((count - links.len()) * table.width);
            source.read_into(table.offset_of(links.len()), &mut buffer[..len])?;
            for record in buffer[..len].chunks_exact(table.width) {
                let hash = hasher.hash(table.name(record));
                let (bucket, link) = (hash as usize & (last.len() - 1), links.len() as u32 + 1);
                links.push((std::mem::replace(&mut last[bucket], link), (hash >> 32) as u32));
            }
        }
        Ok(Self {
            source,
            label: label.into(),
            table,
            hasher,
            last,
            links,
            names: SortedNames::default(),
        })
    }

    /// The offset and size under the closest spelling of `path`, and of equals the first.
    fn find(&self, path: &[u8]) -> Result<Option<(u64, u64)>> {
        let hash = self.hasher.hash(path);
        let (mut link, mut best) = (self.last[hash as usize & (self.last.len() - 1)], None);
        let mut buffer = [0; Table::WIDEST];
        while let Some(number) = (link as usize).checked_sub(1) {
            let (previous, top) = self.links[number];
            link = previous;
            if top != (hash >> 32) as u32 {
                continue;
            }
            let record = &mut buffer[..self.table.width];
            self.source.read_into(self.table.offset_of(number), record)?;
            let name = self.table.name(record);
            let likeness = Likeness::of(name, path);
            if same_when_folded(name, path)
                && has_same_case(name, path)
                && best.is_none_or(|(closest, _)| likeness <= closest)
            {
                best = Some((likeness, self.table.range(record)?));
            }
        }
        Ok(best.map(|(_, range)| range))
    }
}

impl Layer for Pak {
    fn label(&self) -> &str {
        &self.label
    }

    fn size(&self, path: &[u8]) -> Result<Option<u64>> {
        Ok(self.find(path)?.map(|(_, size)| size))
    }

    fn read(&self, path: &[u8]) -> Result<Option<Vec<u8>>> {
        self.find(path)?
            .map(|(offset, size)| self.source.read("the entry", offset, size))
            .transpose()
    }

    fn open(&self, path: &[u8]) -> Result<Option<File>> {
        let open = |(offset, size)| match size {
            ..=File::SMALL => self.source.read("the entry", offset, size).map(File::of_bytes),
            _ => self.source.slice(offset, size).map(File::of_source),
        };
        self.find(path)?.map(open).transpose()
    }

    fn list(&self, folder: &[u8], add: Add) -> Result<()> {
        self.names.list(|| Opener::new().open_source(self.source.clone(), &self.label), folder, add)
    }
}
