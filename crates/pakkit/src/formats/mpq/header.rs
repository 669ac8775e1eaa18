//! Finding and reading the header and the two tables.

use std::ops::Range;

use super::cipher::{decrypt, key_of};
use super::methods;
use crate::archive::{Source, Window};
use crate::base::{Fields, Result};

pub(super) const SIGNATURE: &[u8] = b"MPQ\x1A";
pub(super) const USER_DATA: &[u8] = b"MPQ\x1B";
/// The header lies at a multiple of this.
pub(super) const STEP: u64 = 512;
/// By version.
pub(super) const HEADER_LENS: [u64; 4] = [32, 44, 68, 208];
pub(super) const RECORD_LEN: u64 = 16;
pub(super) const HASH_TABLE: &[u8] = b"(hash table)";
pub(super) const BLOCK_TABLE: &[u8] = b"(block table)";

/// Where the header is, if it begins within `reach` bytes or user data there points at it.
pub(super) fn find(source: &Source, reach: u64) -> Option<u64> {
    let mut window = Window::default();
    (0..reach.min(source.len())).step_by(STEP as usize).find_map(|offset| {
        let mut fields = Fields::new(window.read(source, offset, 12).ok()?, offset);
        match (fields.bytes(4).ok()?, fields.u32().ok()?, fields.wide_u32().ok()?) {
            (SIGNATURE, ..) => Some(offset),
            (USER_DATA, _, step) => {
                (source.read("", offset + step, 4).ok()? == SIGNATURE).then_some(offset + step)
            }
            _ => None,
        }
    })
}

#[derive(Default)]
pub(super) struct Table {
    /// In the file.
    pub offset: u64,
    pub count: u64,
    /// Less than the records take, if they are compressed.
    pub len: u64,
}

#[derive(Default)]
pub(super) struct Header {
    pub start: u64,
    pub version: u16,
    pub sector_size: u64,
    pub hashes: Table,
    pub blocks: Table,
    /// These two have no count, and an offset of 0 if they are absent.
    pub het: Table,
    pub bet: Table,
    /// The high halves of the blocks' offsets, in an archive of 4 GiB or more.
    pub high_offsets: Option<u64>,
    /// As the header states it.
    pub end: u64,
    /// Version 3's: what each covers, that run of the file, and the MD5.
    pub digests: Vec<(&'static str, Range<u64>, [u8; 16])>,
}

impl Header {
    pub fn read(source: &Source, start: u64) -> Result<Self> {
        source.require("the header", start, HEADER_LENS[0])?;
        let bytes = source.read("the header", start, (source.len() - start).min(HEADER_LENS[3]))?;
        let mut fields = Fields::new(&bytes, start);
        fields.skip(SIGNATURE.len())?;
        let (len, size, version) = (fields.wide_u32()?, fields.wide_u32()?, fields.u16()?);
        // Warcraft III knows only version 0, so map protectors fill these two fields with junk.
        // Version 2 may do without the fields that it adds.
        let is_known = HEADER_LENS.get(usize::from(version)) == Some(&len);
        let version = if is_known || (version, len) == (2, HEADER_LENS[1]) { version } else { 0 };
        let shift = fields.u16()? & 0xFF;
        if shift > 22 {
            return Err(fields.damaged("the sector size is beyond all reason"));
        }
        let mut header = Self {
            start,
            version,
            sector_size: STEP << shift,
            end: start + size,
            ..Self::default()
        };
        let [mut hashes, mut blocks] = [fields.wide_u32()?, fields.wide_u32()?];
        (header.hashes.count, header.blocks.count) =
            (fields.wide_u32()? & 0x0FFF_FFFF, fields.wide_u32()?);
        if version >= 1 {
            header.high_offsets = Some(fields.u64()?).filter(|at| *at > 0).map(|at| header.at(at));
            hashes |= u64::from(fields.u16()?) << 32;
            blocks |= u64::from(fields.u16()?) << 32;
        }
        (header.hashes.offset, header.blocks.offset) = (header.at(hashes), header.at(blocks));
        for table in [&mut header.hashes, &mut header.blocks] {
            table.len = table.count * RECORD_LEN;
        }
        if version >= 2 && is_known {
            header.end = header.at(fields.u64()?);
            let mut place = || fields.u64().map(|at| if at > 0 { header.at(at) } else { 0 });
            (header.bet.offset, header.het.offset) = (place()?, place()?);
        }
        match version {
            0 => {}
            1 | 2 => header.measure_tables(),
            _ => header.read_lens_and_digests(fields)?,
        }
        Ok(header)
    }

    /// Before version 3, only the lack of room shows that a table is compressed.
    fn measure_tables(&mut self) {
        let Self { hashes, blocks, het, bet, high_offsets, end, .. } = self;
        let high = high_offsets.unwrap_or(0);
        let bounds = [hashes.offset, blocks.offset, het.offset, bet.offset, high, *end];
        (het.len, bet.len) = (u64::MAX, u64::MAX);
        for table in [hashes, blocks, het, bet] {
            let rooms = bounds.iter().map(|bound| bound.saturating_sub(table.offset));
            table.len = rooms.filter(|room| *room > 0).fold(table.len, u64::min);
        }
    }

    fn read_lens_and_digests(&mut self, mut fields: Fields) -> Result<()> {
        (self.hashes.len, self.blocks.len) = (fields.u64()?, fields.u64()?);
        let high_len = fields.u64()?;
        (self.het.len, self.bet.len) = (fields.u64()?, fields.u64()?);
        fields.skip(4)?;
        let covered = [
            ("the block table", self.blocks.offset, self.blocks.len),
            ("the hash table", self.hashes.offset, self.hashes.len),
            ("the high offsets", self.high_offsets.unwrap_or(0), high_len),
            ("the BET table", self.bet.offset, self.bet.len),
            ("the HET table", self.het.offset, self.het.len),
            ("the header", self.start, HEADER_LENS[3] - 16),
        ];
        for (what, offset, len) in covered {
            let md5 = fields.array()?;
            if len > 0 && md5 != [0; 16] {
                self.digests.push((what, offset..offset.saturating_add(len), md5));
            }
        }
        Ok(())
    }

    pub fn has_only_packed_tables(&self) -> bool {
        self.hashes.count == 0 && self.het.offset > 0
    }

    /// The place in the file for an offset from the header. In version 0 these wrap around.
    pub fn at(&self, offset: u64) -> u64 {
        let sum = self.start.saturating_add(offset);
        if self.version == 0 { sum & 0xFFFF_FFFF } else { sum }
    }
}

impl Table {
    /// The plain records, as far as the file holds them.
    pub fn read(&self, source: &Source, name: &[u8]) -> Result<Vec<u8>> {
        let (size, present) = (self.count * RECORD_LEN, source.len().saturating_sub(self.offset));
        if size == 0 {
            return Ok(Vec::new());
        }
        source.require("a table", self.offset, RECORD_LEN)?;
        let mut bytes = source.read("a table", self.offset, self.len.min(size).min(present))?;
        decrypt(&mut bytes, key_of(name));
        if self.len >= size { Ok(bytes) } else { methods::decode_table(&bytes, size, self.offset) }
    }
}
