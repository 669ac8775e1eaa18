//! The fields that a local header and a directory record share.

use super::{CODECS, ENCODING, EXTRA, METHODS, SYMLINK};
use crate::archive::{COMMENT, Checksum, Entry, Kind, MODE, MTIME, Place, Value};
use crate::base::{Error, Fields, Result};
use crate::formats::dos_time;

pub const LOCAL: &[u8] = b"PK\x03\x04";
pub const CENTRAL: &[u8] = b"PK\x01\x02";
pub const DESCRIPTOR: &[u8] = b"PK\x07\x08";
pub const END: &[u8] = b"PK\x05\x06";
pub const END64: &[u8] = b"PK\x06\x06";
pub const END64_LOCATOR: &[u8] = b"PK\x06\x07";

pub const LOCAL_LEN: usize = 30;
pub const CENTRAL_LEN: usize = 46;

pub const IS_ENCRYPTED: u16 = 1;
pub const HAS_DESCRIPTOR: u16 = 1 << 3;
pub const IS_UTF8: u16 = 1 << 11;

pub const ZIP64_FIELD: u16 = 1;
/// A second spelling of the name. It would go stale in a rename, and readers would then drop it.
const UNICODE_PATH_FIELD: u16 = 0x7075;
/// In a 32-bit field: the value is in the Zip64 extra field.
pub const OVERFLOW: u64 = u32::MAX as u64;

pub const MADE_ON_UNIX: u8 = 3;
pub const UNIX_FILE: u32 = 0o100_000;
pub const UNIX_FOLDER: u32 = 0o040_000;
pub const UNIX_LINK: u32 = 0o120_000;

pub fn usual_mode(kind: Kind) -> u32 {
    if kind == Kind::Folder { 0o755 } else { 0o644 }
}

#[derive(Default)]
pub struct Record<'a> {
    pub flags: u16,
    method: u16,
    time: u16,
    date: u16,
    pub crc32: u32,
    pub len: u64,
    pub size: u64,
    pub name_len: usize,
    pub extra_len: usize,
    pub name: &'a [u8],
    pub extra: &'a [u8],
    pub comment: &'a [u8],
    pub unix_mode: u32,
    pub header_offset: u64,
    pub is_zip64: bool,
}

impl<'a> Record<'a> {
    /// Reads from the needed version up to the length of the extra fields.
    pub fn parse(fields: &mut Fields) -> Result<Self> {
        let mut fields = Fields::new(fields.bytes(26)?, 0);
        fields.skip(2)?;
        Ok(Self {
            flags: fields.u16()?,
            method: fields.u16()?,
            time: fields.u16()?,
            date: fields.u16()?,
            crc32: fields.u32()?,
            len: fields.wide_u32()?,
            size: fields.wide_u32()?,
            name_len: fields.u16()?.into(),
            extra_len: fields.u16()?.into(),
            ..Self::default()
        })
    }

    /// Reads the name and the extra fields, and takes from those any values that overflowed.
    pub fn parse_tail(&mut self, fields: &mut Fields<'a>) -> Result<()> {
        self.name = fields.bytes(self.name_len)?;
        let offset = fields.offset();
        self.extra = fields.bytes(self.extra_len)?;
        if let Some((_, field)) = extra_fields(self.extra).find(|(id, _)| *id == ZIP64_FIELD) {
            let mut wide = Fields::new(&field[4..], offset);
            self.is_zip64 = true;
            for value in [&mut self.size, &mut self.len, &mut self.header_offset] {
                if *value == OVERFLOW {
                    *value = wide.u64()?;
                }
            }
        }
        Ok(())
    }

    pub fn to_entry(&self) -> Entry {
        let is_folder = self.size == 0 && matches!(self.name.last(), Some(b'/' | b'\\'));
        let mut entry = Entry::bare(self.name, if is_folder { Kind::Folder } else { Kind::File });
        if !is_folder {
            entry.codec =
                METHODS.iter().position(|method| *method == self.method).map(|at| CODECS[at]);
            (entry.size, entry.checksum) = (self.size, Some(Checksum::Crc32(self.crc32)));
            let unreadable = |cause: String| {
                Place::Broken(
                    Error::unsupported(cause).advise("unpack it with a ZIP tool such as 7-Zip"),
                )
            };
            entry.place = match entry.codec {
                _ if self.flags & IS_ENCRYPTED != 0 => unreadable("the entry is encrypted".into()),
                None if self.method != 0 => {
                    unreadable(format!("the entry uses compression method {}", self.method))
                }
                _ => Place::Located { key: self.header_offset, len: self.len },
            };
        }
        self.set_attributes(&mut entry);
        entry
    }

    fn set_attributes(&self, entry: &mut Entry) {
        let attributes = &mut entry.attributes;
        dos_time::to_unix(self.date, self.time)
            .into_iter()
            .for_each(|time| attributes.set_integer(&MTIME, time));
        let mode = self.unix_mode & 0o7777;
        if self.unix_mode != 0 && mode != usual_mode(entry.kind) {
            attributes.set_integer(&MODE, mode);
        }
        if self.unix_mode & 0o170_000 == UNIX_LINK {
            attributes.set_integer(&SYMLINK, 1);
        }
        if self.flags & IS_UTF8 == 0
            && !self.name.is_ascii()
            && std::str::from_utf8(self.name).is_ok()
        {
            attributes.set(&ENCODING, Value::Text("legacy".into()));
        }
        attributes.set_text(&COMMENT, self.comment);
        let is_kept = |id: u16| {
            id != ZIP64_FIELD
                && (id != UNICODE_PATH_FIELD || std::str::from_utf8(self.name).is_err())
        };
        let kept: Vec<&[u8]> = extra_fields(self.extra)
            .filter(|(id, _)| is_kept(*id))
            .map(|(_, field)| field)
            .collect();
        attributes.set_bytes(&EXTRA, &kept.concat());
    }
}

/// Each whole extra field with its id. Aligning tools leave loose padding, which ends the list.
fn extra_fields(mut extra: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let [id_low, id_high, len_low, len_high, ..] = *extra else { return None };
        let field = extra.split_off(..4 + usize::from(u16::from_le_bytes([len_low, len_high])))?;
        Some((u16::from_le_bytes([id_low, id_high]), field))
    })
}
