//! The first bytes of a pack.

use super::{
    Contents, LINK_UNIT, MAX_ALIGNMENT, REMOVAL, Record, SIGNATURE, SLOT_LEN, field, fill,
};
use crate::Error;
use crate::hash::hash;

const VERSION: u16 = 1;
/// The one feature bit.
const HAS_REMOVALS: u32 = 1;
const CHECK_AT: usize = Header::LEN - 4;

#[derive(Clone, Copy, Debug)]
pub struct Header {
    pub alignment: u16,
    /// Records of removals follow those of the entries, up to the directory's end.
    pub has_removals: bool,
    pub directory_offset: u64,
    pub directory_len: u64,
    pub entry_count: u32,
    pub slot_count: u32,
    pub directory_crc32: u32,
}

impl Header {
    pub const LEN: usize = 48;

    /// Reads the header at the start of `bytes`. Whether the directory fits is the caller's to see.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        if !bytes.starts_with(SIGNATURE) {
            return Err(Error::NotAPack);
        }
        let bytes: &[u8; Self::LEN] = bytes.first_chunk().ok_or(Error::CutShort)?;
        // A later version may lay out the rest differently, its check included.
        match u16::from_le_bytes(field(bytes, 8)) {
            VERSION => {}
            other => return Err(Error::UnknownVersion(other)),
        }
        if hash(&bytes[..CHECK_AT]) != u32::from_le_bytes(field(bytes, CHECK_AT)) {
            return Err(Error::DamagedHeader);
        }
        let features = u32::from_le_bytes(field(bytes, 12));
        if let unknown @ 1.. = features & !HAS_REMOVALS {
            return Err(Error::UnknownFeatures(unknown));
        }
        let header = Self {
            alignment: u16::from_le_bytes(field(bytes, 10)),
            has_removals: features == HAS_REMOVALS,
            directory_offset: u64::from_le_bytes(field(bytes, 16)),
            directory_len: u64::from_le_bytes(field(bytes, 24)),
            entry_count: u32::from_le_bytes(field(bytes, 32)),
            slot_count: u32::from_le_bytes(field(bytes, 36)),
            directory_crc32: u32::from_le_bytes(field(bytes, 40)),
        };
        header.is_consistent().then_some(header).ok_or(Error::DamagedHeader)
    }

    fn is_consistent(&self) -> bool {
        let least_len = self.table_len() + u64::from(self.entry_count) * Record::len_for(0) as u64;
        self.alignment.is_power_of_two()
            && self.alignment <= MAX_ALIGNMENT
            && self.slot_count > 0
            && self.directory_len >= least_len
            && self.directory_offset >= Self::LEN as u64
            && self.directory_offset.is_multiple_of(LINK_UNIT)
            && self.directory_offset.checked_add(self.directory_len).is_some()
    }

    /// The length of the slots, which is where the records start in the directory.
    pub fn table_len(&self) -> u64 {
        u64::from(self.slot_count) * SLOT_LEN
    }

    /// Whether a record with these contents removes its name.
    #[inline]
    pub fn is_removal(&self, contents: &Contents) -> bool {
        self.has_removals && contents.method == REMOVAL
    }

    pub fn to_bytes(&self) -> [u8; Self::LEN] {
        let features = if self.has_removals { HAS_REMOVALS } else { 0 };
        let mut bytes = [0; Self::LEN];
        let fields: [&[u8]; _] = [
            SIGNATURE,
            &VERSION.to_le_bytes(),
            &self.alignment.to_le_bytes(),
            &features.to_le_bytes(),
            &self.directory_offset.to_le_bytes(),
            &self.directory_len.to_le_bytes(),
            &self.entry_count.to_le_bytes(),
            &self.slot_count.to_le_bytes(),
            &self.directory_crc32.to_le_bytes(),
        ];
        fill(&mut bytes, &fields);
        let check = hash(&bytes[..CHECK_AT]);
        bytes[CHECK_AT..].copy_from_slice(&check.to_le_bytes());
        bytes
    }
}
