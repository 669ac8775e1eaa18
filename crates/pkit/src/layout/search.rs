//! Finding a name: one slot, then a path down its tree.

use core::cmp::Ordering;

use super::{Contents, Header, Key, LINK_UNIT, Record, SLOT_LEN, field};
use crate::Error;
use crate::hash::hash;

/// The height of a balanced tree that holds every entry there can be.
const MAX_DEPTH: usize = 32;
/// A first read of this many bytes nearly always takes in the whole record.
const USUAL_RECORD: usize = 256;

/// The bytes of the slot with this number, when it holds `link`.
#[inline]
pub fn slot(number: u32, link: u32) -> [u8; SLOT_LEN as usize] {
    let pair = |low: u32, high: u32| (u64::from(low) | u64::from(high) << 32).to_le_bytes();
    pair(link, hash(&pair(link, number)))
}

/// A record that a search has led to, and checked.
#[derive(Clone, Copy, Debug)]
pub struct Found<Bytes> {
    pub contents: Contents,
    /// The name is the very one that was sought, not merely one with the same key.
    pub is_exact: bool,
    /// Of the record in the directory.
    pub offset: u64,
    /// The record's bytes, and perhaps more.
    pub bytes: Bytes,
    name_len: usize,
}

impl<Bytes> Found<Bytes> {
    /// Where the name lies in `bytes`.
    pub fn name_range(&self) -> core::ops::Range<usize> {
        Record::len_for(0)..Record::len_for(0) + self.name_len
    }
}

impl Header {
    /// Finds the record named `name` or, failing that, one with the same key.
    ///
    /// `read` fetches a range of the directory, and is only asked for what lies within it.
    #[inline]
    pub fn search<Bytes: AsRef<[u8]>, E: From<Error>>(
        &self,
        name: &[u8],
        mut read: impl FnMut(u64, usize) -> Result<Bytes, E>,
    ) -> Result<Option<Found<Bytes>>, E> {
        let key = Key::of(name);
        let number = key.slot(self.slot_count);
        let stored = read(u64::from(number) * SLOT_LEN, SLOT_LEN as usize)?;
        let mut link = u32::from_le_bytes(field(stored.as_ref(), 0));
        if field(stored.as_ref(), 0) != slot(number, link) {
            return Err(Error::DamagedDirectory.into());
        }
        let mut alike = None;
        for _ in 0..=MAX_DEPTH {
            if link == 0 {
                return Ok(alike);
            }
            let offset = u64::from(link) * LINK_UNIT;
            let bytes = self.read_record(offset, &mut read)?;
            let Record { contents, children, name: own } = Record::parse(bytes.as_ref())?;
            let name_len = own.len();
            if own == name {
                return Ok(Some(Found { contents, is_exact: true, offset, bytes, name_len }));
            }
            let by_key = key.compare(Key::of(own));
            link = children[usize::from(by_key.then_with(|| name.cmp(own)) == Ordering::Greater)];
            if by_key == Ordering::Equal {
                alike = Some(Found { contents, is_exact: false, offset, bytes, name_len });
            }
        }
        Err(Error::DamagedDirectory.into())
    }

    #[inline]
    fn read_record<Bytes: AsRef<[u8]>, E: From<Error>>(
        &self,
        offset: u64,
        read: &mut impl FnMut(u64, usize) -> Result<Bytes, E>,
    ) -> Result<Bytes, E> {
        if !(self.table_len()..self.directory_len).contains(&offset) {
            return Err(Error::DamagedDirectory.into());
        }
        let at_most = |len: usize| (self.directory_len - offset).min(len as u64) as usize;
        let bytes = read(offset, at_most(USUAL_RECORD))?;
        match Record::stated_len(bytes.as_ref())? {
            ..=USUAL_RECORD => Ok(bytes),
            len => read(offset, at_most(len)),
        }
    }
}
