//! A disk image: 256-byte sectors, 16 to a track, with the catalogue in track 0.
//!
//! ```text
//! 0x000   128 slots: a file's record, u8 sectors, u8 first sector, u8 first track
//! 0x8E1   first free sector and track, geometry, slots in use, u16 free sectors, 0x10
//! 0x8EA   password[9]
//! 0x8F4   count of deleted files, label[8]
//! ```
//!
//! Images often stop after the last sector in use, and tools disagree about the counters, so the
//! catalogue alone is trusted.

use std::ops::Range;

use super::file::Record;
use super::{MAX_FILES, SECTOR};
use crate::archive::Source;
use crate::base::{Error, Remedy, Result};

pub const SECTORS_PER_TRACK: usize = 16;
pub const SLOT_LEN: usize = 16;
/// The catalogue and the sector that describes the disk.
pub const SYSTEM_LEN: usize = 9 * SECTOR;
/// Tracks are numbered in one byte.
pub const MAX_LEN: usize = 256 * SECTORS_PER_TRACK * SECTOR;

pub const FIRST_FREE: usize = 0x8E1;
pub const GEOMETRY: usize = 0x8E3;
pub const SLOTS_IN_USE: usize = 0x8E4;
pub const FREE_SECTORS: usize = 0x8E5;
pub const SIGNATURE_AT: usize = 0x8E7;
pub const SIGNATURE: u8 = 0x10;
pub const PASSWORD: Range<usize> = 0x8EA..0x8F3;
pub const DELETED_FILES: usize = 0x8F4;
pub const LABEL: Range<usize> = 0x8F5..0x8FD;

/// First bytes of a slot.
pub const END_MARK: u8 = 0;
pub const DELETED_MARK: u8 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Geometry {
    /// Cylinders by sides.
    pub name: &'static str,
    pub code: u8,
    tracks: usize,
}

impl Geometry {
    pub const USUAL: Self = Self { name: "80x2", code: 0x16, tracks: 160 };
    pub const ALL: [Self; 4] = [
        Self::USUAL,
        Self { name: "40x2", code: 0x17, tracks: 80 },
        Self { name: "80x1", code: 0x18, tracks: 80 },
        Self { name: "40x1", code: 0x19, tracks: 40 },
    ];

    pub fn by_code(code: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|geometry| geometry.code == code)
    }

    pub const fn sectors(self) -> usize {
        self.tracks * SECTORS_PER_TRACK
    }
}

/// A line of the catalogue.
#[derive(Clone, Copy)]
pub struct Slot {
    pub record: Record,
    pub sector: u8,
    pub track: u8,
}

impl Slot {
    pub fn is_deleted(&self) -> bool {
        self.record.fields[0] == DELETED_MARK
    }

    /// Counted from the start of the disk.
    pub fn sectors(&self) -> Range<usize> {
        let first = sector_number(self.sector, self.track);
        first..first + usize::from(self.record.sectors)
    }
}

fn sector_number(sector: u8, track: u8) -> usize {
    usize::from(track) * SECTORS_PER_TRACK + usize::from(sector)
}

pub struct Disk {
    /// At least `SYSTEM_LEN` bytes.
    pub image: Vec<u8>,
    pub slots: Vec<Slot>,
}

impl Disk {
    pub fn read(source: &Source) -> Result<Self> {
        if source.len() > MAX_LEN as u64 {
            return Err(Error::damaged(format!("a TR-DOS disk has {MAX_LEN} bytes at most"))
                .suggest(Remedy::Action("identify"), "{} says what the file is"));
        }
        source.read("the catalogue", 0, source.len().max(SYSTEM_LEN as u64)).map(Self::of)
    }

    pub fn of(image: Vec<u8>) -> Self {
        let lines = image.as_chunks::<SLOT_LEN>().0.iter().take(MAX_FILES);
        let slots =
            lines.take_while(|line| line[0] != END_MARK).map(|&[record @ .., sector, track]| {
                Slot { record: Record::from_bytes(record), sector, track }
            });
        Self { slots: slots.collect(), image }
    }

    pub fn geometry(&self) -> Geometry {
        Geometry::by_code(self.image[GEOMETRY]).unwrap_or(Geometry::USUAL)
    }

    /// In sectors. Some drives reach a few cylinders more than the geometry says.
    pub fn capacity(&self) -> usize {
        self.geometry().sectors().max(self.image.len() / SECTOR)
    }

    /// The sector after the last file, deleted ones included.
    pub fn end_of_files(&self) -> usize {
        self.slots.iter().map(|slot| slot.sectors().end).fold(SECTORS_PER_TRACK, usize::max)
    }

    pub fn stated_first_free(&self) -> usize {
        sector_number(self.image[FIRST_FREE], self.image[FIRST_FREE + 1])
    }

    /// Where TR-DOS would put the next file. Programs reserve sectors by raising the stated one.
    pub fn first_free(&self) -> usize {
        let stated = Some(self.stated_first_free()).filter(|stated| *stated <= self.capacity());
        self.end_of_files().max(stated.unwrap_or(0))
    }

    /// The sectors that hold data although no file has them. Formatting leaves one byte repeated.
    pub fn stray_sectors(&self) -> Vec<usize> {
        let is_filler = |bytes: &[u8]| bytes.iter().all(|byte| *byte == bytes[0]);
        let is_stray = |&(number, bytes): &(usize, &[u8])| {
            // Some tools keep a folder tree in the unused start of the disk's own sector.
            let bytes = if (number + 1) * SECTOR == SYSTEM_LEN {
                &bytes[1..FIRST_FREE % SECTOR]
            } else {
                bytes
            };
            !is_filler(bytes) && self.slots.iter().all(|slot| !slot.sectors().contains(&number))
        };
        let sectors = self.image.chunks(SECTOR).enumerate().skip(SYSTEM_LEN / SECTOR - 1);
        sectors.filter(is_stray).map(|(number, _)| number).collect()
    }
}
