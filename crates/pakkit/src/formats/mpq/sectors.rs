//! A file's block, which is cut into sectors that are compressed and encrypted one by one.
//!
//! A compressed block that is not a single unit begins with the offsets of its sectors and of
//! their end. With `HAS_SUMS`, one more offset ends a list of their Adler-32 sums.

use std::io;

use super::cipher::{decrypt, keys_between};
use super::methods::{self, IMPLODED};
use crate::archive::codec::Step;
use crate::archive::source::BUFFER;
use crate::archive::{Checksum, Source, Window};
use crate::base::{Error, Result};

pub(super) const IS_IMPLODED: u32 = 0x100;
pub(super) const IS_COMPRESSED: u32 = 0x200;
pub(super) const IS_ENCRYPTED: u32 = 0x1_0000;
pub(super) const HAS_ADJUSTED_KEY: u32 = 0x2_0000;
pub(super) const IS_PATCH: u32 = 0x10_0000;
pub(super) const IS_ONE_UNIT: u32 = 0x100_0000;
pub(super) const IS_DELETION: u32 = 0x200_0000;
pub(super) const HAS_SUMS: u32 = 0x400_0000;
pub(super) const EXISTS: u32 = 0x8000_0000;

#[derive(Clone, Copy, Default)]
pub(super) struct Block {
    /// From the header.
    pub offset: u64,
    /// Protected maps lie about this, so it is used only where nothing else tells.
    pub len: u32,
    pub size: u32,
    pub flags: u32,
    /// Made from the file's name, if that is known.
    pub name_key: Option<u32>,
    /// These two come from `(attributes)`, and are zero if they were not computed.
    pub crc32: u32,
    pub md5: [u8; 16],
}

impl Block {
    pub fn has(&self, flags: u32) -> bool {
        self.flags & flags != 0
    }

    pub fn is_packed(&self) -> bool {
        self.has(IS_IMPLODED | IS_COMPRESSED)
    }

    pub fn has_offsets(&self) -> bool {
        self.is_packed() && !self.has(IS_ONE_UNIT) && self.size > 0
    }

    pub fn key(&self) -> Option<u32> {
        let key = self.name_key.filter(|_| self.has(IS_ENCRYPTED))?;
        let adjusted = key.wrapping_add(self.offset as u32) ^ self.size;
        Some(if self.has(HAS_ADJUSTED_KEY) { adjusted } else { key })
    }

    /// How many decoded bytes go into each sector.
    pub fn step(&self, sector_size: u64) -> u64 {
        if self.has(IS_ONE_UNIT) { self.size.max(1).into() } else { sector_size }
    }
}

pub(super) fn key_is_lost() -> Error {
    Error::unsupported("the entry is encrypted with its name, which the archive does not list")
        .advise("ask for it by that name")
}

pub(super) fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

pub(super) struct Sectors {
    /// From the block's start to the end of the file.
    source: Source,
    window: Window,
    block: Block,
    step: u64,
    key: Option<u32>,
    /// Empty for a block that needs none.
    offsets: Vec<u32>,
    sums: Vec<u32>,
    next: usize,
    stored: Vec<u8>,
    /// Of the decoded bytes so far, if one is stated.
    crc32: Option<Checksum>,
    /// The bytes so far differ from those that were packed, so no stated sum can match them.
    pub is_lossy: bool,
}

impl Sectors {
    pub fn open(source: Source, block: Block, sector_size: u64) -> Result<Self> {
        let mut sectors = Self {
            source,
            window: Window::default(),
            block,
            step: block.step(sector_size),
            key: block.key(),
            offsets: Vec::new(),
            sums: Vec::new(),
            next: 0,
            stored: Vec::new(),
            crc32: (block.crc32 != 0).then_some(Checksum::Crc32(0)),
            is_lossy: false,
        };
        // Most blocks come in with this one read.
        let len = sectors.source.len().min(block.len.min(block.size).into()).min(BUFFER as u64);
        sectors.window.read(&sectors.source, 0, len as usize)?;
        if block.has_offsets() {
            sectors.read_offsets()?;
            sectors.sums = sectors.read_sums().unwrap_or_default();
        }
        if block.has(IS_ENCRYPTED) && sectors.key.is_none() {
            return Err(key_is_lost());
        }
        Ok(sectors)
    }

    pub fn count(&self) -> usize {
        u64::from(self.block.size).div_ceil(self.step) as usize
    }

    fn read_offsets(&mut self) -> Result<()> {
        let len = 4 * (self.count() + 1 + usize::from(self.block.has(HAS_SUMS)));
        let table = self.window.read(&self.source, 0, len)?;
        let plain = |key: Option<u32>| {
            let mut table = table.to_vec();
            key.into_iter().for_each(|key| decrypt(&mut table, key.wrapping_sub(1)));
            words(&table)
        };
        if self.block.has(IS_ENCRYPTED) && self.key.is_none() {
            // The first offset is the table's own length, which leaves few keys to try.
            let is_sector =
                |ends: &[u32]| ends[0] <= ends[1] && u64::from(ends[1] - ends[0]) <= self.step;
            let keys =
                keys_between(words(&table[..4])[0], len as u32).map(|key| key.wrapping_add(1));
            self.key = { keys }.find(|key| plain(Some(*key)).windows(2).take(64).all(is_sector));
        }
        self.offsets = plain(self.key);
        Ok(())
    }

    /// The sums as they are stored, which is without encryption. Many blocks have the flag only.
    pub fn stored_sums(&self) -> Option<Vec<u8>> {
        let [start, end] = self.offsets.get(self.count()..)?.try_into().ok()?;
        let len = u32::checked_sub(end, start).filter(|len| *len as usize <= 4 * self.count())?;
        let is_usual = self.offsets[0] as usize == 4 * self.offsets.len();
        is_usual.then(|| self.source.read("the sums", start.into(), len.into()).ok())?
    }

    fn read_sums(&self) -> Option<Vec<u32>> {
        let (stored, size, mut plain) = (self.stored_sums()?, 4 * self.count(), Vec::new());
        if stored.len() == size {
            return Some(words(&stored));
        }
        methods::decode(&stored, size as u64, &mut plain).ok().map(|()| words(&plain))
    }

    fn size_of(&self, number: usize) -> u64 {
        (u64::from(self.block.size) - number as u64 * self.step).min(self.step)
    }

    /// A sector, decrypted but still compressed.
    pub fn stored(&mut self, number: usize) -> Result<&[u8]> {
        let size = self.size_of(number);
        let (offset, len) = match self.offsets.get(number..number + 2) {
            Some(&[start, end]) if start <= end => (start.into(), u64::from(end - start)),
            Some(_) => {
                return Err(Error::damaged("the offsets of the sectors are out of order")
                    .advise("the entry is damaged, so restore it from another copy"));
            }
            None if self.block.is_packed() => (0, self.block.len.into()),
            None => (number as u64 * self.step, size),
        };
        methods::require_room(size)?;
        self.stored.clear();
        let bytes = self.window.read(&self.source, offset, len.min(size) as usize)?;
        methods::append(&mut self.stored, bytes)?;
        if let Some(key) = self.key {
            decrypt(&mut self.stored, key.wrapping_add(number as u32));
        }
        // Neither of these two was computed.
        match self.sums.get(number).filter(|sum| ![0, u32::MAX].contains(sum)) {
            Some(&stated) if stated != adler32_from_zero(&self.stored) => {
                Err(Error::damaged(format!("the checksum of sector {number} is wrong"))
                    .advise("the entry is damaged, so restore it from another copy"))
            }
            _ => Ok(&self.stored),
        }
    }

    /// The methods that the first sector was compressed with.
    pub fn first_methods(&mut self) -> Option<u8> {
        let (size, is_imploded) = (self.size_of(0), !self.block.has(IS_COMPRESSED));
        let first = self.stored(0).ok().filter(|stored| (stored.len() as u64) < size)?.first()?;
        Some(if is_imploded { IMPLODED } else { *first })
    }

    /// Appends the next sector, and says whether there are more.
    pub fn decode_next(&mut self, out: &mut Vec<u8>) -> Result<bool> {
        let (number, start) = (self.next, out.len());
        let size = self.size_of(number);
        self.stored(number)?;
        if self.stored.len() as u64 == size {
            methods::append(out, &self.stored)?;
        } else if self.block.has(IS_COMPRESSED) {
            self.is_lossy |= methods::is_lossy(&self.stored);
            methods::decode(&self.stored, size, out)?;
        } else {
            methods::decode_with(IMPLODED, &self.stored, size, out)?;
        }
        self.crc32 = self.crc32.map(|sum| sum.extended(&out[start..]));
        self.next += 1;
        let has_more = self.next < self.count();
        let found = self.crc32.filter(|_| !has_more && !self.is_lossy);
        found.map_or(Ok(()), |found| Checksum::Crc32(self.block.crc32).confirm(found))?;
        Ok(has_more)
    }
}

impl Step for Sectors {
    fn step(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        Ok(self.decode_next(out)?)
    }
}

/// Adler-32 starts from 1, but Blizzard's starts from 0.
fn adler32_from_zero(bytes: &[u8]) -> u32 {
    const MODULUS: u32 = 65_521;
    let (sum, len) = (libdeflater::adler32(bytes), bytes.len() as u32 % MODULUS);
    (((sum >> 16) + MODULUS - len) % MODULUS) << 16 | (((sum & 0xFFFF) + MODULUS - 1) % MODULUS)
}
