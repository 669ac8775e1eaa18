//! Amiga disk images with the old (OFS) or the fast (FFS) file system, plain or in gzip (`.adz`).
//!
//! ```text
//! boot block   "DOS", u8 flavour: odd for FFS
//! header       i32 2; count at 8, 72 pointers at 24, protection at 320, size at 324, comment at
//!              328, time at 420, name at 432, link at 468, next at 496, parent at 500,
//!              extension at 504, kind at 508
//! OFS data     i32 8, header, number, size, next, checksum, then 488 bytes
//! ```
//!
//! Blocks have 512 bytes, numbers are big-endian, and the root is the middle block. A folder's
//! pointers are a hash table of chains. A file's are its data blocks, the last slot first.
//! Names are Latin-1, and are listed in UTF-8. Many game disks say `DOS` but have no file system.

use std::io::{Cursor, Read};

use foldhash::HashSet;

use super::views::{Runs, Views};
use super::walk::{LONGEST_PATH, Paths, damage, folder_record, survive};
use crate::archive::{
    Attribute, COMMENT, Entry, Handler, Index, Info, Kind, LINK, MTIME, Probe, Role, Source,
};
use crate::base::name::until_nul;
use crate::base::text::charsets::from_latin1;
use crate::base::{Error, Match, Result};
use crate::codecs::deflate::GZIP;

pub(super) const FORMATS: &[&dyn Handler] = &[&Adf];

const BLOCK: u64 = 512;
/// The blocks of a double-density and a high-density disk.
const FLOPPIES: [u64; 2] = [1760, 3520];
const GZIP_SIGNATURE: &[u8] = b"\x1F\x8B\x08";

static LABEL: Attribute = Attribute::text("adf.label", 60).role(Role::Incidental);
static FILE_SYSTEM: Attribute = Attribute::text("adf.file_system", 3).role(Role::Derived);
static PROTECTION: Attribute =
    Attribute::integer("adf.protection", 0, u32::MAX as i64).role(Role::Incidental);

static INFO: Info = Info {
    id: "adf",
    title: "Amiga disk",
    extensions: &["adf", "adz"],
    ignores_case: true,
    archive_attributes: &[&LABEL, &FILE_SYSTEM],
    entry_attributes: &[&MTIME, &COMMENT, &LINK, &PROTECTION],
    ..Info::FOLDER
};

struct Adf;

/// A block whose type and checksum are right.
struct Block([u8; BLOCK as usize]);

impl Block {
    const HEADER: u32 = 2;
    const DATA: u32 = 8;
    const EXTENSION: u32 = 16;

    const ROOT: i32 = 1;
    const FOLDER: i32 = 2;
    const FILE: i32 = -3;
    const SOFT_LINK: i32 = 3;
    const HARD_LINKS: [i32; 2] = [4, -4];

    fn read(disk: &Source, number: u32, wanted: u32) -> Result<Self> {
        let (mut block, offset) = (Self([0; BLOCK as usize]), u64::from(number) * BLOCK);
        disk.require("a block", offset, BLOCK)?;
        disk.read_into(offset, &mut block.0)?;
        let sum =
            (0..BLOCK as usize).step_by(4).map(|at| block.word(at)).fold(0, u32::wrapping_add);
        match (block.word(0) == wanted, sum) {
            (true, 0) => Ok(block),
            (true, _) => Err(damage(format!("block {number} fails its checksum")).at(offset)),
            (false, _) => Err(damage(format!("block {number} is of the wrong type")).at(offset)),
        }
    }

    fn word(&self, at: usize) -> u32 {
        u32::from_be_bytes(self.0.as_chunks().0[at / 4])
    }

    fn kind(&self) -> i32 {
        self.word(508).cast_signed()
    }

    fn pointers(&self) -> impl DoubleEndedIterator<Item = u32> {
        (0..72).map(|slot| self.word(24 + 4 * slot))
    }

    /// Text that follows its length.
    fn text(&self, at: usize, longest: u8) -> Vec<u8> {
        from_latin1(&self.0[at + 1..][..self.0[at].min(longest).into()]).into()
    }

    fn name(&self) -> Vec<u8> {
        self.text(432, 30)
    }

    fn describe(&self, entry: &mut Entry) {
        const YEAR_1978: i64 = 252_460_800;
        let [days, minutes, ticks] = [420, 424, 428].map(|at| i64::from(self.word(at)));
        if days > 0 {
            let time = YEAR_1978 + days * 86_400 + minutes * 60 + ticks / 50;
            entry.attributes.set_integer(&MTIME, time);
        }
        if let bits @ 1.. = self.word(320) {
            entry.attributes.set_integer(&PROTECTION, bits);
        }
        entry.attributes.set_text(&COMMENT, &self.text(328, 79));
    }
}

fn flavour(head: &[u8]) -> Option<u8> {
    head.strip_prefix(b"DOS")?.first().copied().filter(|flavour| *flavour <= 7)
}

/// A floppy's image may be cut short or have spare tracks, which moves its middle.
fn root(disk: &Source) -> Option<Block> {
    let sizes = [disk.len() / BLOCK].into_iter().chain(FLOPPIES);
    let middles = sizes.filter_map(|blocks| u32::try_from(blocks.div_ceil(2)).ok());
    let mut blocks = middles.filter_map(|number| Block::read(disk, number, Block::HEADER).ok());
    blocks.find(|block| block.kind() == Block::ROOT)
}

impl Handler for Adf {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        if probe.head.starts_with(GZIP_SIGNATURE) {
            // A gzip file ends with its decoded size, which spares other files the decoder.
            let size = u64::from(u32::from_le_bytes(*probe.tail.last_chunk()?));
            FLOPPIES.iter().find(|blocks| **blocks * BLOCK == size)?;
            let (mut start, head) = ([0; 4], Box::new(Cursor::new(probe.head.clone())));
            GZIP.decoder(head).ok()?.read_exact(&mut start).ok()?;
            return flavour(&start).and(Match::likely("it is an Amiga disk compressed with gzip"));
        }
        flavour(&probe.head)?;
        if root(probe.source).is_some() {
            return Match::certain("it begins with DOS, and has the root block of an Amiga disk");
        }
        let is_floppy = FLOPPIES.iter().any(|blocks| blocks * BLOCK == probe.len());
        (is_floppy || probe.has_extension("adf"))
            .then(|| Match::possible("it begins like an Amiga disk, but has no file system"))?
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        if source.read("the boot block", 0, 3)? == GZIP_SIGNATURE {
            let (decoded, failure) = Source::spool(GZIP.decoder(source.input())?, &index.limits)?;
            failure.into_iter().for_each(|failure| index.report(GZIP.blame(failure)));
            index.source = decoded;
        }
        let disk = index.source.clone();
        let flavour = flavour(&disk.read("the boot block", 0, 4)?);
        let (Some(flavour), Some(root)) = (flavour, root(&disk)) else {
            return Err(Error::damaged("this Amiga disk has no sound root block").advise(
                "many games load raw tracks and have no files; otherwise it is cut short or damaged",
            ));
        };
        if flavour > 5 {
            return Err(Error::unsupported("this disk has the long names of AmigaOS 3.2")
                .advise("amitools reads it"));
        }
        let is_fast = flavour % 2 == 1;
        index.attributes.set_text(&LABEL, &root.name());
        index.attributes.set_text(&FILE_SYSTEM, if is_fast { b"FFS" } else { b"OFS" });
        let mut views = Views::new(&disk);
        views.is_verified = !is_fast;
        let (paths, visited) = (Paths::new(&disk), HashSet::default());
        let mut walk = Walk { disk, is_fast, views, paths, visited, pending: vec![(vec![], root)] };
        while let Some((path, folder)) = walk.pending.pop() {
            for first in folder.pointers() {
                let outcome = walk.list_chain(&path, first, index);
                survive(index, outcome)?;
            }
        }
        index.locator = Some(Box::new(walk.views));
        Ok(())
    }
}

struct Walk {
    disk: Source,
    is_fast: bool,
    views: Views,
    paths: Paths,
    visited: HashSet<u32>,
    /// The folders that are yet to be listed.
    pending: Vec<(Vec<u8>, Block)>,
}

impl Walk {
    fn list_chain(&mut self, folder: &[u8], mut next: u32, index: &mut Index) -> Result<()> {
        while next != 0 {
            if !self.visited.insert(next) {
                return Err(damage(format!("the folders lead to block {next} twice")));
            }
            let header = Block::read(&self.disk, next, Block::HEADER)?;
            let mut entry = match header.kind() {
                Block::FOLDER => folder_record(&self.paths.folder(folder, &header.name())?),
                _ => self.member(folder, &header)?,
            };
            header.describe(&mut entry);
            next = header.word(496);
            if entry.kind == Kind::Folder {
                self.pending.push((entry.name.as_bytes().into(), header));
            }
            index.push(entry)?;
        }
        Ok(())
    }

    fn member(&mut self, folder: &[u8], header: &Block) -> Result<Entry> {
        let path = self.paths.file(folder, &header.name())?;
        let target = match header.kind() {
            Block::FILE => {
                let (disk, is_fast) = (&self.disk, self.is_fast);
                let entry = self.views.gather(path, disk, |runs| data(disk, header, is_fast, runs));
                return Ok(Entry { size: header.word(324).into(), ..entry });
            }
            Block::SOFT_LINK => from_latin1(until_nul(&header.0[24..312])).into(),
            kind if Block::HARD_LINKS.contains(&kind) => self.path_of(header.word(468)),
            kind => return Err(damage(format!("an entry is of the unknown kind {kind}"))),
        };
        let mut link = Entry::bare(path, Kind::Special);
        link.attributes.set_text(&LINK, &target);
        Ok(link)
    }

    /// The path of a header from the root, which AmigaDOS spells with a colon.
    fn path_of(&self, mut number: u32) -> Vec<u8> {
        let mut steps = Vec::new();
        while let Ok(header) = Block::read(&self.disk, number, Block::HEADER)
            && header.kind() != Block::ROOT
            && steps.len() < LONGEST_PATH / 64
        {
            steps.insert(0, header.name());
            number = header.word(500);
        }
        [b":".to_vec(), steps.join(&b'/')].concat()
    }
}

fn data(disk: &Source, header: &Block, is_fast: bool, runs: &mut Runs) -> Result<()> {
    const OFS_HEADER: u64 = 24;
    let size = u64::from(header.word(324));
    let (mut extension, mut visited) = (None, HashSet::default());
    loop {
        let table = extension.as_ref().unwrap_or(header);
        for number in table.pointers().rev().take(table.word(8) as usize) {
            let (offset, left) = (u64::from(number) * BLOCK, size - runs.len());
            match left {
                0 => break,
                _ if number < 2 => return Err(damage("one of its blocks is missing")),
                _ if is_fast => runs.push(offset, left.min(BLOCK))?,
                _ => {
                    let used = u64::from(Block::read(disk, number, Block::DATA)?.word(12));
                    runs.push(offset + OFS_HEADER, left.min(used).min(BLOCK - OFS_HEADER))?;
                }
            }
        }
        match table.word(504) {
            _ if runs.len() == size => return Ok(()),
            next if next == 0 || table.word(8) == 0 || !visited.insert(next) => {
                return Err(damage("its blocks end before its stated size"));
            }
            next => extension = Some(Block::read(disk, next, Block::EXTENSION)?),
        }
    }
}
