//! One entry's record in the directory.

use super::{Header, LINK_UNIT, MAX_NAME, STORED, field, fill};
use crate::Error;
use crate::hash::hash;

const NAME_LEN_AT: usize = 42;
const NAME_AT: usize = 44;

/// Where an entry's bytes lie and what they decode to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contents {
    pub crc32: u32,
    pub offset: u64,
    pub stored_size: u64,
    pub size: u64,
    pub method: u16,
}

#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    pub contents: Contents,
    /// Links to the records of this slot that sort before and after this one.
    pub children: [u32; 2],
    pub name: &'a [u8],
}

impl<'a> Record<'a> {
    /// The length of a record whose name has this many bytes.
    #[inline]
    pub const fn len_for(name_len: usize) -> usize {
        NAME_AT + name_len.next_multiple_of(LINK_UNIT as usize)
    }

    /// The length that the record at the start of `bytes` claims to have.
    #[inline]
    pub(super) fn stated_len(bytes: &[u8]) -> Result<usize, Error> {
        let fixed: &[u8; NAME_AT] = bytes.first_chunk().ok_or(Error::DamagedDirectory)?;
        match u16::from_le_bytes(field(fixed, NAME_LEN_AT)).into() {
            name_len @ ..=MAX_NAME => Ok(Self::len_for(name_len)),
            _ => Err(Error::DamagedDirectory),
        }
    }

    /// Reads and checks the record at the start of `bytes`.
    #[inline]
    pub fn parse(bytes: &'a [u8]) -> Result<Self, Error> {
        let bytes = bytes.get(..Self::stated_len(bytes)?).ok_or(Error::DamagedDirectory)?;
        let contents = Contents {
            crc32: u32::from_le_bytes(field(bytes, 4)),
            offset: u64::from_le_bytes(field(bytes, 8)),
            stored_size: u64::from_le_bytes(field(bytes, 16)),
            size: u64::from_le_bytes(field(bytes, 24)),
            method: u16::from_le_bytes(field(bytes, 40)),
        };
        if hash(&bytes[4..]) != u32::from_le_bytes(field(bytes, 0))
            || (contents.method == STORED && contents.stored_size != contents.size)
        {
            return Err(Error::DamagedDirectory);
        }
        Ok(Self {
            contents,
            children: [32, 36].map(|at| u32::from_le_bytes(field(bytes, at))),
            name: &bytes[NAME_AT..][..u16::from_le_bytes(field(bytes, NAME_LEN_AT)).into()],
        })
    }

    /// Writes the record over the zeros at the start of `out`. The name must be within the limit.
    pub fn write(&self, out: &mut [u8]) {
        let (check, rest) = out[..Self::len_for(self.name.len())].split_at_mut(4);
        let fields: [&[u8]; _] = [
            &self.contents.crc32.to_le_bytes(),
            &self.contents.offset.to_le_bytes(),
            &self.contents.stored_size.to_le_bytes(),
            &self.contents.size.to_le_bytes(),
            &self.children[0].to_le_bytes(),
            &self.children[1].to_le_bytes(),
            &self.contents.method.to_le_bytes(),
            &(self.name.len() as u16).to_le_bytes(),
            self.name,
        ];
        fill(rest, &fields);
        check.copy_from_slice(&hash(rest).to_le_bytes());
    }
}

/// The records in stored order, each with its offset in the directory.
///
/// A damaged record is stepped over by its stated length, which is usually still right.
#[derive(Clone)]
pub struct Records<'a> {
    directory: &'a [u8],
    offset: usize,
    remaining: u32,
}

impl<'a> Records<'a> {
    pub fn new(header: &Header, directory: &'a [u8]) -> Self {
        let offset = header.table_len().try_into().unwrap_or(usize::MAX);
        Self { directory, offset, remaining: header.entry_count }
    }

    /// The records that follow those of the entries.
    pub fn removals(
        header: &Header,
        directory: &'a [u8],
    ) -> impl Iterator<Item = <Self as Iterator>::Item> + use<'a> {
        let remaining = if header.has_removals { u32::MAX } else { 0 };
        let all = Self { remaining, ..Self::new(header, directory) };
        all.skip(header.entry_count as usize)
            .take_while(|(offset, _)| *offset < directory.len() as u64)
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = (u64, Result<Record<'a>, Error>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.remaining = self.remaining.checked_sub(1)?;
        let offset = self.offset as u64;
        let bytes = self.directory.get(self.offset..).unwrap_or_default();
        let record = Record::parse(bytes);
        match Record::stated_len(bytes) {
            Ok(len) => self.offset += len,
            Err(_) => self.remaining = 0,
        }
        let is_text =
            |record: &Record| record.name.is_ascii() || str::from_utf8(record.name).is_ok();
        Some((offset, record.ok().filter(is_text).ok_or(Error::DamagedDirectory)))
    }
}
