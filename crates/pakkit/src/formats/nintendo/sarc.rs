//! SARC, the archive of the 3DS, the Wii U and the Switch.
//!
//! ```text
//! header   "SARC", u16 20, byte order mark, u32 size, data offset, 4 more bytes
//! table    "SFAT", u16 12, u16 count, u32 multiplier of the hash
//! record   u32 hash of the name, u32 name word, u32 start, end
//! names    "SFNT", 4 more bytes, then the names, each at a multiple of 4
//! ```
//!
//! A name word of 0 means that only the hash is stored, and the file is listed under that.

use super::yaz0::{self, WRAPPER};
use crate::archive::{Entry, Handler, Index, Info, Place, Probe, Source};
use crate::base::{Fields, Match, Result};
use crate::formats::walk::{damage, name_at};

const TABLE: u64 = 32;
const RECORD_LEN: u64 = 16;

static INFO: Info = Info {
    id: "sarc",
    title: "Nintendo SARC",
    extensions: &["sarc", "pack", "szs"],
    archive_attributes: &[&WRAPPER, &yaz0::SPARE],
    ..Info::FOLDER
};

pub struct Sarc;

pub fn begins(head: &[u8]) -> bool {
    head.starts_with(b"SARC\0\x14\xFE\xFF") || head.starts_with(b"SARC\x14\0\xFF\xFE")
}

/// A file between two offsets from `data`.
pub fn between(name: &[u8], data: u64, fields: &mut Fields) -> Result<Entry> {
    let (start, end) = (fields.wide_u32()?, fields.wide_u32()?);
    Ok(match end.checked_sub(start) {
        Some(size) => Entry::plain(name, data + start, size),
        None => Entry::new(name, 0, Place::Broken(damage("it ends before it begins"))),
    })
}

impl Handler for Sarc {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        super::claim(probe, "a SARC archive", begins)
    }

    fn index(&self, _source: &Source, index: &mut Index) -> Result<()> {
        let source = yaz0::unwrap(index)?;
        let header = source.read("the header", 0, TABLE)?;
        let is_big_endian = header[6] == 0xFE;
        let mut fields = Fields::new(&header, 0).big_endian(is_big_endian);
        fields.skip(12)?;
        let data = fields.wide_u32()?;
        fields.skip(4)?;
        if fields.array()? != *b"SFAT" {
            return Err(damage("the table of files is missing"));
        }
        let (_header_len, count) = (fields.u16()?, u64::from(fields.u16()?));
        let start = TABLE + count * RECORD_LEN + 8;
        // Padding up to the data may be long, and no more than this can be pointed at.
        let len = data.min(source.len()).saturating_sub(start).min(65 << 20);
        let names = source.read("the table of names", start, len)?;
        index.read_table(TABLE, count, RECORD_LEN as usize, |fields| {
            let mut fields = fields.big_endian(is_big_endian);
            match (fields.u32()?, fields.wide_u32()?) {
                (hash, 0) => between(format!("{hash:08x}").as_bytes(), data, &mut fields),
                (_, word) => between(name_at(&names, (word & 0xFF_FFFF) * 4)?, data, &mut fields),
            }
        })
    }
}
