//! The record that describes an entry, in the index and again before its data.
//!
//! ```text
//! u64 offset, u64 stored size, u64 size, u32 method, u64 time (1), SHA-1[20]
//! from version 3: if compressed, u32 count and that many (u64 start, u64 end) blocks;
//!                 u8 flags, u32 block size
//! ```

use super::{Footer, Sealed, encrypted};
use crate::archive::{Archive, Entry, Locator, Piece, Place, Source, Stored, Window};
use crate::base::{Error, Fields, Name, Result};

const BLOCK_LEN: u64 = 16;
/// The most that a record takes up to its list of blocks, and after it.
const HEAD_LEN: u64 = 56;
const TAIL_LEN: u64 = 5;

const ENCRYPTED: u8 = 1;
const DELETED: u8 = 2;

/// What the index says of an entry.
#[derive(Clone, Copy)]
pub(super) struct Record {
    offset: u64,
    stored_size: u64,
    size: u64,
    method: u32,
    flags: u8,
}

/// A record up to its list of blocks.
struct Head {
    record: Record,
    sha1: [u8; 20],
    block_count: u64,
}

impl Head {
    fn read(fields: &mut Fields, footer: &Footer) -> Result<Self> {
        let (offset, stored_size, size) = (fields.u64()?, fields.u64()?, fields.u64()?);
        let method =
            if footer.has_narrow_methods() { fields.u8()?.into() } else { fields.u32()? };
        fields.skip(if footer.version == 1 { 8 } else { 0 })?;
        let sha1 = fields.array()?;
        let block_count = if footer.version >= 3 && method != 0 { fields.wide_u32()? } else { 0 };
        Ok(Self {
            record: Record { offset, stored_size, size, method, flags: 0 },
            sha1,
            block_count,
        })
    }
}

impl Record {
    pub fn read(fields: &mut Fields, footer: &Footer) -> Result<Self> {
        let Head { mut record, block_count, .. } = Head::read(fields, footer)?;
        if footer.version >= 3 {
            fields.skip(usize::try_from(block_count * BLOCK_LEN).unwrap_or(usize::MAX))?;
            record.flags = fields.u8()?;
            fields.skip(4)?;
        }
        Ok(record)
    }

    /// Reads the short form of version 10, whose first word says which fields follow:
    /// bits 0-5 block size, 22 encrypted, 23-28 method, 29-31 which numbers take only 32 bits.
    pub fn read_encoded(fields: &mut Fields) -> Result<Self> {
        let bits = fields.u32()?;
        fields.skip(if bits & 0x3F == 0x3F { 4 } else { 0 })?;
        let mut number =
            |bit: u8| if bits >> bit & 1 == 1 { fields.wide_u32() } else { fields.u64() };
        let (offset, size, method) = (number(31)?, number(30)?, bits >> 23 & 0x3F);
        let stored_size = if method == 0 { size } else { number(29)? };
        Ok(Self { offset, stored_size, size, method, flags: (bits >> 22) as u8 & ENCRYPTED })
    }

    pub fn is_deleted(&self) -> bool {
        self.flags & DELETED != 0
    }

    pub fn entry(&self, name: Name, source: &Source, footer: &Footer) -> Entry {
        let codec = if self.flags & ENCRYPTED == 0 {
            source
                .require("the entry", self.offset, self.stored_size)
                .and_then(|()| footer.codec(self.method))
        } else {
            Err(encrypted("the entry"))
        };
        let (codec, place) = match codec {
            Ok(codec) => (codec, Place::Located { key: self.offset, len: self.stored_size }),
            Err(error) => (None, Place::Broken(error.at(self.offset))),
        };
        Entry { codec, ..Entry::new(name, self.size, place) }
    }
}

/// Whether a file begins with a record of version 3 or later, as a pak that is cut short does.
pub(super) fn begins_file(head: &[u8]) -> bool {
    let is_record = |mut fields: Fields| {
        let (stored_size, size, method) = (fields.u64()?, fields.u64()?, fields.u32()?);
        let is_hash = fields.bytes(20)?.iter().filter(|byte| **byte == 0).count() < 4;
        let fits = match method {
            0 => stored_size == size && fields.u8()? <= ENCRYPTED,
            _ => fields.wide_u32()? * BLOCK_LEN + TAIL_LEN + fields.offset() == fields.u64()?,
        };
        Ok::<_, Error>(is_hash && fits && (1..1 << 40).contains(&size))
    };
    head.strip_prefix(&[0; 8]).is_some_and(|rest| is_record(Fields::new(rest, 8)).unwrap_or(false))
}

impl Locator for Footer {
    fn locate<'a>(
        &'a self,
        archive: &'a Archive,
        entry: &Entry,
        offset: u64,
        window: &mut Window,
    ) -> Result<Stored<'a>> {
        let source = &archive.index().source;
        let damaged = |cause: &str| {
            Error::damaged(cause).at(offset).advise("restore the file from another copy")
        };
        let head = window.read(source, offset, (source.len() - offset).min(HEAD_LEN) as usize)?;
        let mut fields = Fields::new(head, offset);
        let Head { record, sha1, block_count } = Head::read(&mut fields, self)?;
        if (record.size, record.stored_size) != (entry.size, entry.stored_size()) {
            return Err(damaged("the entry's record disagrees with the index"));
        }
        let (blocks_at, blocks_len) = (fields.offset(), block_count * BLOCK_LEN);
        let start = blocks_at + blocks_len + if self.version >= 3 { TAIL_LEN } else { 0 };
        source.require("the entry", start, record.stored_size)?;
        let end = start + record.stored_size;

        let base = if self.version >= 5 { offset } else { 0 };
        let mut fields =
            Fields::new(window.read(source, blocks_at, blocks_len as usize)?, blocks_at);
        let (mut pieces, mut reached) = (Vec::new(), start);
        for _ in 0..block_count {
            let (from, to) =
                (fields.u64()?.saturating_add(base), fields.u64()?.saturating_add(base));
            if ![reached, from, to, end].is_sorted() {
                return Err(damaged("a compressed block lies outside the entry"));
            }
            pieces.push(Piece::of(source, from, to - from).coded(entry.codec));
            reached = to;
        }

        let data = Sealed { offset: start, len: record.stored_size, sha1 };
        let is_verified = data.confirm("the entry", source, window)?;
        let mut pieces = pieces.into_iter();
        let first = pieces.next().unwrap_or_else(|| {
            Piece::of(source, start, data.len).coded(entry.codec.filter(|_| data.len > 0))
        });
        Ok(Stored { first, rest: pieces.collect(), is_verified })
    }
}
