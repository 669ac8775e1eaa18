//! Walking one of a disc's trees.

use foldhash::HashSet;

use super::SECTOR_SIZE;
use super::record::{Extent, Record};
use super::rock_ridge::RockRidge;
use super::sectors::{Image, SECTOR};
use super::zisofs::ZISOFS;
use crate::archive::{Entry, Index, Kind, LINK, MODE, MTIME, Place, Window};
use crate::base::text::charsets::from_utf16;
use crate::base::{Error, Result};
use crate::formats::views::Views;
use crate::formats::walk::{Paths, damage, folder_record, survive};

#[derive(Clone, Copy)]
pub enum Names {
    Plain,
    Joliet,
    /// Its fields begin `skip` bytes into each system area.
    RockRidge {
        skip: usize,
    },
}

impl Names {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Joliet => "joliet",
            Self::RockRidge { .. } => "rock-ridge",
        }
    }

    /// A record's own name, without the version and the dot of an empty extension.
    fn spell(self, stored: &[u8]) -> Vec<u8> {
        let mut name = match self {
            Self::Joliet => {
                from_utf16(stored.as_chunks().0.iter().copied().map(u16::from_be_bytes)).into()
            }
            _ => stored.to_vec(),
        };
        for ending in [&b";1"[..], b"."] {
            if name.len() > ending.len() && name.ends_with(ending) {
                name.truncate(name.len() - ending.len());
            }
        }
        name
    }
}

pub struct Volume<'a> {
    pub image: &'a Image,
    /// The unit that records count in.
    pub block: u64,
    pub root: Extent,
    pub names: Names,
    pub is_high_sierra: bool,
}

impl Volume<'_> {
    /// The root's first record says whether there is Rock Ridge. CD-ROM XA's own 14 bytes may
    /// come before that.
    pub fn rock_ridge_skip(&self) -> Option<usize> {
        let bytes = self.first_record(self.root.offset).ok()?;
        let area = Record::parse(&bytes, 0, self.is_high_sierra).ok()?.system_area;
        [0, 14].into_iter().find_map(|start| match area.get(start..)? {
            [b'S', b'P', 7, 1, 0xBE, 0xEF, skip, ..] => Some(start.max(usize::from(*skip))),
            _ => None,
        })
    }

    fn first_record(&self, offset: u64) -> Result<Vec<u8>> {
        let len = self.image.data.read("the folder", offset, 1)?[0];
        self.image.data.read("the folder", offset, len.into())
    }

    pub fn list(&self, index: &mut Index) -> Result<()> {
        let mut walk = Walk {
            volume: self,
            views: Views::new(&index.source),
            paths: Paths::new(&index.source),
            visited: HashSet::default(),
            pending: vec![(folder_record(b""), self.root)],
            unfinished: Vec::new(),
            window: Window::default(),
        };
        while let Some((folder, extent)) = walk.pending.pop() {
            let (name, waiting) = (folder.name.clone(), walk.pending.len());
            let outcome = walk.list_folder(folder, extent, index);
            let is_root = name.as_bytes().is_empty();
            survive(index, outcome.map_err(|it| if is_root { it } else { it.in_entry(&name) }))?;
            walk.pending[waiting..].reverse();
        }
        index.locator = Some(Box::new(walk.views));
        Ok(())
    }
}

struct Walk<'a> {
    volume: &'a Volume<'a>,
    views: Views,
    paths: Paths,
    /// The offsets of the directory sectors so far.
    visited: HashSet<u64>,
    /// The folders that are yet to be listed, the next one last.
    pending: Vec<(Entry, Extent)>,
    /// The extents so far of a file that has several.
    unfinished: Vec<Extent>,
    /// For Rock Ridge's further fields.
    window: Window,
}

impl Walk<'_> {
    fn list_folder(&mut self, folder: Entry, extent: Extent, index: &mut Index) -> Result<()> {
        let (path, end) = (folder.name.clone(), extent.offset + extent.len);
        // Its record waits for a member, since the folder that only holds moved ones is hidden.
        let (mut waiting, mut has_moved) = ((path.len() > 0).then_some(folder), false);
        let mut offset = extent.offset;
        self.unfinished.clear();
        while offset < end {
            if !self.visited.insert(offset) {
                return Err(damage("two folders share a directory").at(offset));
            }
            let len = SECTOR - offset % SECTOR;
            let sector = self.volume.image.data.read("the folder", offset, len)?;
            let mut at = 0;
            // A length of 0 leads on to the next sector.
            while let Some(&len @ 1..) = sector.get(at).filter(|_| offset + (at as u64) < end) {
                let bytes = &sector[at..sector.len().min(at + usize::from(len))];
                let record = Record::parse(bytes, offset + at as u64, self.volume.is_high_sierra)?;
                at += usize::from(len);
                if record.is_dot() {
                    continue;
                }
                let unix = self.rock_ridge(&record)?;
                has_moved |= unix.is_moved;
                if !unix.is_moved {
                    waiting.take().map_or(Ok(()), |folder| index.push(folder))?;
                    self.take(path.as_bytes(), &record, unix, index)?;
                }
            }
            offset += len;
        }
        if !self.unfinished.is_empty() {
            return Err(damage("the last part of a file is missing from its folder"));
        }
        waiting.filter(|_| !has_moved).map_or(Ok(()), |folder| index.push(folder))
    }

    fn rock_ridge(&mut self, record: &Record) -> Result<RockRidge> {
        let Names::RockRidge { skip } = self.volume.names else { return Ok(RockRidge::default()) };
        let area = record.system_area.get(skip..).unwrap_or_default();
        RockRidge::read(area, &self.volume.image.data, self.volume.block, &mut self.window)
    }

    fn take(
        &mut self,
        folder: &[u8],
        record: &Record,
        unix: RockRidge,
        index: &mut Index,
    ) -> Result<()> {
        let volume = self.volume;
        let mut extent = record.extent(volume.block);
        let is_folder = record.is_folder() || unix.moved_to.is_some();
        if record.is_continued() && !is_folder {
            self.unfinished.push(extent);
            return Ok(());
        }
        let mut name =
            if unix.name.is_empty() { volume.names.spell(record.name) } else { unix.name.clone() };
        if record.is_associated() {
            name.extend(b".associated");
        }
        let mut entry = if is_folder {
            folder_record(&self.paths.folder(folder, &name)?)
        } else {
            let path = self.paths.file(folder, &name)?;
            self.unfinished.push(extent);
            self.file(path, record, &unix)
        };
        if let Some(time) = unix.time.or(record.time) {
            entry.attributes.set_integer(&MTIME, time);
        }
        let usual_mode = if is_folder { 0o755 } else { 0o644 };
        if let Some(mode) = unix.mode.map(|mode| mode & 0o7777).filter(|mode| *mode != usual_mode) {
            entry.attributes.set_integer(&MODE, mode);
        }
        if !is_folder {
            return index.push(entry);
        }
        if let Some(block) = unix.moved_to {
            let own = volume.first_record(block * volume.block)?;
            extent = Record::parse(&own, block * volume.block, false)?.extent(volume.block);
        }
        index.limits.allow_entries(self.pending.len() as u64)?;
        self.pending.push((entry, extent));
        Ok(())
    }

    fn file(&mut self, path: Vec<u8>, record: &Record, unix: &RockRidge) -> Entry {
        let extents = std::mem::take(&mut self.unfinished);
        if unix.is_special() {
            let mut entry = Entry::bare(path, Kind::Special);
            entry.attributes.set_text(&LINK, &unix.link);
            return entry;
        }
        let (data, width) = self.volume.image.view_for(extents[0], record.has_streams());
        let widen = |Extent { offset, len }| match width {
            SECTOR => (offset, len),
            _ => (offset / SECTOR * width, len.div_ceil(SECTOR) * width),
        };
        let runs = extents.iter().copied().map(widen);
        let mut entry = self.views.gather(path, data, |file| {
            runs.clone().try_for_each(|(offset, len)| file.push(offset, len))
        });
        entry.size = runs.map(|(_, len)| len).sum();
        if width != SECTOR {
            entry.attributes.set_integer(&SECTOR_SIZE, width as i64);
        }
        let refuse = |what: &str| {
            Place::Broken(Error::unsupported(format!("this file is {what}")).advise("try xorriso"))
        };
        match unix.compression {
            Some(([b'p', b'z'], size)) => (entry.codec, entry.size) = (Some(&ZISOFS), size),
            Some(_) => entry.place = refuse("compressed with zisofs2"),
            None if record.is_interleaved => entry.place = refuse("interleaved with another"),
            None => {}
        }
        entry
    }
}
