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
//!
//! The tracks of a one-sided disk follow each other in Fuse's images. Unreal Speccy's always have
//! room for two sides, so there every other track belongs to the disk.

use std::ops::Range;

use super::file::Record;
use super::{MAX_FILES, SECTOR};
use crate::archive::Source;
use crate::base::{Error, Remedy, Result};

pub const SECTORS_PER_TRACK: usize = 16;
const TRACK: usize = SECTORS_PER_TRACK * SECTOR;
/// How far past its last cylinder a drive can step.
const MOST_EXTRA_CYLINDERS: usize = 6;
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
    pub cylinders: usize,
    pub sides: usize,
    /// Beyond those that the name and the code state.
    pub extra_cylinders: usize,
}

impl Geometry {
    pub const USUAL: Self = Self::new("80x2", 0x16, 80, 2);
    pub const ALL: [Self; 4] = [
        Self::USUAL,
        Self::new("40x2", 0x17, 40, 2),
        Self::new("80x1", 0x18, 80, 1),
        Self::new("40x1", 0x19, 40, 1),
    ];

    const fn new(name: &'static str, code: u8, cylinders: usize, sides: usize) -> Self {
        Self { name, code, cylinders, sides, extra_cylinders: 0 }
    }

    pub fn by_code(code: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|geometry| geometry.code == code)
    }

    pub fn sectors(self) -> usize {
        ((self.cylinders + self.extra_cylinders) * self.cylinder_sectors()).min(MAX_LEN / SECTOR)
    }

    fn cylinder_sectors(self) -> usize {
        self.sides * SECTORS_PER_TRACK
    }

    fn most_sectors(self) -> usize {
        Self { extra_cylinders: MOST_EXTRA_CYLINDERS, ..self }.sectors()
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
    /// For a one-sided disk in a two-sided image: the tracks that are no part of it.
    pub other_side: Option<Vec<u8>>,
}

impl Disk {
    pub fn read(source: &Source) -> Result<Self> {
        if source.len() > MAX_LEN as u64 {
            return Err(Error::damaged(format!("a TR-DOS disk has {MAX_LEN} bytes at most"))
                .suggest(Remedy::Action("identify"), "{} says what the file is"));
        }
        let disk =
            Self::of(source.read("the catalogue", 0, source.len().max(SYSTEM_LEN as u64))?);
        if !disk.has_unused_side() {
            return Ok(disk);
        }
        let side =
            |side| disk.image.chunks(TRACK).skip(side).step_by(2).flatten().copied().collect();
        Ok(Self { other_side: Some(side(1)), ..Self::of(side(0)) })
    }

    /// No field says so. The signs are the image's length, blank tracks in turn, and data where
    /// the files would have ended if their tracks followed each other.
    fn has_unused_side(&self) -> bool {
        let (geometry, end) = (self.stated_geometry(), self.end_of_files());
        if geometry.sides == 2 || end > geometry.most_sectors() {
            return false;
        }
        let is_long = self.image.len() / SECTOR > geometry.most_sectors();
        let has_blank_side = self.image.chunks(TRACK).skip(1).step_by(2).all(is_blank);
        let has_late_data = !is_blank(self.image.get(end * SECTOR..).unwrap_or_default());
        [is_long, has_blank_side, has_late_data].into_iter().filter(|sign| *sign).count() >= 2
    }

    pub fn of(image: Vec<u8>) -> Self {
        let lines = image.as_chunks::<SLOT_LEN>().0.iter().take(MAX_FILES);
        let slots =
            lines.take_while(|line| line[0] != END_MARK).map(|&[record @ .., sector, track]| {
                Slot { record: Record::from_bytes(record), sector, track }
            });
        Self { slots: slots.collect(), image, other_side: None }
    }

    fn stated_geometry(&self) -> Geometry {
        Geometry::by_code(self.image[GEOMETRY]).unwrap_or(Geometry::USUAL)
    }

    /// Most drives reach a few cylinders more than the code can state. The image's length tells
    /// of them or, if the image is short, the counters do.
    pub fn geometry(&self) -> Geometry {
        let stated = self.stated_geometry();
        let per_cylinder = stated.cylinder_sectors();
        let free = u16::from_le_bytes([self.image[FREE_SECTORS], self.image[FREE_SECTORS + 1]]);
        let counted = Some(self.stated_first_free() + usize::from(free))
            .filter(|total| total.is_multiple_of(per_cylinder) && *total <= stated.most_sectors());
        let present = self.image.len() / SECTOR;
        let in_use = self.end_of_files().min(present).next_multiple_of(per_cylinder);
        let cylinders = present.max(in_use).max(counted.unwrap_or(0)) / per_cylinder;
        Geometry { extra_cylinders: cylinders.saturating_sub(stated.cylinders), ..stated }
    }

    /// In sectors.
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

    /// The sectors that hold data although no file has them.
    pub fn stray_sectors(&self) -> Vec<usize> {
        let is_stray = |&(number, bytes): &(usize, &[u8])| {
            // Some tools keep a folder tree in the unused start of the disk's own sector.
            let bytes = if (number + 1) * SECTOR == SYSTEM_LEN {
                &bytes[1..FIRST_FREE % SECTOR]
            } else {
                bytes
            };
            !is_blank(bytes) && self.slots.iter().all(|slot| !slot.sectors().contains(&number))
        };
        let sectors = self.image.chunks(SECTOR).enumerate().skip(SYSTEM_LEN / SECTOR - 1);
        sectors.filter(is_stray).map(|(number, _)| number).collect()
    }
}

/// Formatting leaves one byte repeated in each sector.
pub fn is_blank(sectors: &[u8]) -> bool {
    sectors.chunks(SECTOR).all(|sector| sector.iter().all(|byte| *byte == sector[0]))
}

/// The two-sided image of a one-sided disk.
pub fn interleave(disk: &[u8], mut other_side: Vec<u8>) -> Vec<u8> {
    other_side.resize(disk.len(), 0);
    disk.chunks(TRACK).zip(other_side.chunks(TRACK)).flat_map(|(a, b)| [a, b].concat()).collect()
}
