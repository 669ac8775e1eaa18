//! CP/M's standard disk: the 8-inch IBM 3740, with 77 tracks of 26 sectors of 128 bytes.
//!
//! ```text
//! record   u8 user, name[8], type[3], u8 extent, u8 bytes in the last sector, u8 extent / 32,
//!          u8 sectors, 16 block numbers
//! ```
//!
//! A disk has no signature and does not state its geometry, so no other is read. Two tracks are
//! reserved; then come blocks of 1024 bytes, the first two with the 64 records. A file is all the
//! records of one user and name, and is listed as `USER/NAME.TYPE`. Images may stop early.

use std::collections::BTreeMap;

use super::views::{Runs, Views};
use super::walk::damage;
use crate::archive::{Attribute, Entry, Handler, Index, Info, Probe, Role, Source};
use crate::base::{Error, Match, Result};

pub(super) const FORMATS: &[&dyn Handler] = &[&Cpm];

const SECTOR: u64 = 128;
const DISK_LEN: u64 = 77 * 26 * SECTOR;
/// Where each sector of a track lies, so that the next comes round when the last is dealt with.
const SKEW: [u64; 26] =
    [0, 6, 12, 18, 24, 4, 10, 16, 22, 2, 8, 14, 20, 1, 7, 13, 19, 25, 5, 11, 17, 23, 3, 9, 15, 21];
const SECTORS_PER_BLOCK: u64 = 8;
const SECTORS_PER_EXTENT: u64 = 128;
const DIRECTORY_SECTORS: u64 = 16;
const DATA_BLOCKS: std::ops::Range<u8> = 2..243;
const FREE: u8 = 0xE5;

/// The high bits of the type: `r` for read-only, `s` for system and `a` for archived.
static FLAGS: Attribute = Attribute::text("cpm.flags", 3).role(Role::Incidental);

static INFO: Info = Info {
    id: "cpm",
    title: "CP/M 8-inch disk",
    extensions: &["cpm", "dsk"],
    entry_attributes: &[&FLAGS],
    ..Info::FOLDER
};

struct Cpm;

/// `sector` counts from the first block.
fn offset_of(sector: u64) -> u64 {
    ((2 + sector / 26) * 26 + SKEW[(sector % 26) as usize]) * SECTOR
}

#[derive(Clone, Copy)]
struct Record([u8; 32]);

impl Record {
    fn in_sector(source: &Source, sector: u64) -> Result<Vec<Self>> {
        let bytes = source.read("the directory", offset_of(sector), SECTOR)?;
        Ok(bytes.as_chunks().0.iter().copied().map(Self).collect())
    }

    /// Higher user numbers are passwords, labels and times.
    fn is_file(&self) -> bool {
        self.0[0] < 16
    }

    fn is_sound(&self) -> bool {
        let is_printable = |byte: &u8| matches!(byte & 0x7F, b' '..=b'~');
        match self.0[0] {
            FREE | 0x21 => true,
            16..=0x20 => self.0[1..12].iter().all(is_printable),
            0..16 => {
                self.0[1] & 0x7F != b' '
                    && self.0[1..12].iter().all(is_printable)
                    && self.0[12] < 32
                    && u64::from(self.0[15]) <= SECTORS_PER_EXTENT
                    && self.blocks().iter().all(|block| *block == 0 || DATA_BLOCKS.contains(block))
            }
            _ => false,
        }
    }

    fn path(&self) -> Vec<u8> {
        let plain = self.0.map(|byte| byte & 0x7F);
        let (name, kind) = (plain[1..9].trim_ascii_end(), plain[9..12].trim_ascii_end());
        let dot: &[u8] = if kind.is_empty() { b"" } else { b"." };
        [format!("{}/", self.0[0]).as_bytes(), name, dot, kind].concat()
    }

    fn flags(&self) -> Vec<u8> {
        let flags = self.0[9..12].iter().zip(b"rsa");
        flags.filter(|(byte, _)| **byte >= 0x80).map(|(_, flag)| *flag).collect()
    }

    fn extent(&self) -> u64 {
        u64::from(self.0[14] & 0x3F) * 32 + u64::from(self.0[12])
    }

    /// The size of the file, if this is its last extent.
    fn file_size(&self) -> u64 {
        let sectors = self.extent() * SECTORS_PER_EXTENT + u64::from(self.0[15]);
        match u64::from(self.0[13]) {
            used @ 1..SECTOR if sectors > 0 => (sectors - 1) * SECTOR + used,
            _ => sectors * SECTOR,
        }
    }

    fn blocks(&self) -> &[u8] {
        &self.0[16..]
    }
}

/// Block 0 and an absent extent are holes, which a program that writes at random leaves.
fn gather(extents: &BTreeMap<u64, Record>, size: u64, runs: &mut Runs) -> Result<()> {
    for (extent, record) in extents {
        runs.push_hole((extent * SECTORS_PER_EXTENT * SECTOR).min(size) - runs.len())?;
        for block in record.blocks().iter().copied().map(u64::from) {
            for sector in block * SECTORS_PER_BLOCK..(block + 1) * SECTORS_PER_BLOCK {
                let len = SECTOR.min(size - runs.len());
                if block == 0 { runs.push_hole(len) } else { runs.push(offset_of(sector), len) }?;
            }
        }
    }
    Ok(())
}

impl Handler for Cpm {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        if probe.len() > DISK_LEN || !probe.len().is_multiple_of(SECTOR) {
            return None;
        }
        let mut blocks = Vec::new();
        for sector in 0..DIRECTORY_SECTORS {
            for record in Record::in_sector(probe.source, sector).ok()? {
                record.is_sound().then_some(())?;
                blocks.extend(record.blocks().iter().filter(|it| record.is_file() && **it != 0));
            }
        }
        let count = blocks.len();
        let is_unshared = blocks.into_iter().collect::<foldhash::HashSet<u8>>().len() == count;
        match (probe.len() == DISK_LEN, count > 0 && is_unshared) {
            (true, true) => Match::likely("it has the size and directory of an 8-inch CP/M disk"),
            (false, true) => Match::possible("it begins like an 8-inch CP/M disk, but is shorter"),
            (true, false) => Match::possible("it has the size of an 8-inch CP/M disk"),
            (false, false) => None,
        }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let other_geometry = |cause: &str| {
            Error::unsupported(format!("{cause}, and pakkit reads no other CP/M disk"))
                .advise("cpmtools reads those, given their geometry")
        };
        if source.len() > DISK_LEN {
            return Err(other_geometry("this is larger than the standard 8-inch disk"));
        }
        let mut records = Vec::new();
        for sector in 0..DIRECTORY_SECTORS {
            records.extend(Record::in_sector(source, sector)?);
        }
        let (sound, unsound): (Vec<Record>, Vec<_>) = records.iter().partition(|it| it.is_sound());
        match unsound.len() {
            0 => {}
            count @ 1..4 => index.report(damage(format!("{count} of its records make no sense"))),
            _ => return Err(other_geometry("the directory is not that of the 8-inch disk")),
        }
        let mut files: Vec<(Vec<u8>, BTreeMap<u64, Record>)> = Vec::new();
        for record in sound.into_iter().filter(Record::is_file) {
            let path = record.path();
            match files.iter_mut().find(|(other, _)| *other == path) {
                Some((_, extents)) => _ = extents.entry(record.extent()).or_insert(record),
                None => files.push((path, [(record.extent(), record)].into())),
            }
        }
        let mut views = Views::new(source);
        for (path, extents) in files {
            let size = extents.values().next_back().map_or(0, Record::file_size);
            let entry = views.gather(path, source, |runs| gather(&extents, size, runs));
            let mut entry = Entry { size, ..entry };
            let flags = extents.values().next().map(Record::flags).unwrap_or_default();
            entry.attributes.set_text(&FLAGS, &flags);
            index.push(entry)?;
        }
        index.locator = Some(Box::new(views));
        Ok(())
    }
}
