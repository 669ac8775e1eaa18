//! The fields that a local header and a directory record share.

use super::method::Method;
use super::{ENCODING, EXTRA, LEGACY_NAME, SYMLINK, extra};
use crate::archive::{COMMENT, Checksum, Entry, Kind, MODE, MTIME, Place};
use crate::base::{Error, Fields, Result};
use crate::formats::dos_time;

pub const LOCAL: &[u8] = b"PK\x03\x04";
pub const CENTRAL: &[u8] = b"PK\x01\x02";
pub const DESCRIPTOR: &[u8] = b"PK\x07\x08";
pub const END: &[u8] = b"PK\x05\x06";
pub const END64: &[u8] = b"PK\x06\x06";
pub const END64_LOCATOR: &[u8] = b"PK\x06\x07";
/// What comes first in a ZIP that was to be split, but fitted one part.
pub const SPANNING_MARKS: [&[u8]; 2] = [DESCRIPTOR, b"PK00"];

pub const LOCAL_LEN: usize = 30;
pub const CENTRAL_LEN: usize = 46;

pub const IS_ENCRYPTED: u16 = 1;
pub const HAS_DESCRIPTOR: u16 = 1 << 3;
pub const IS_UTF8: u16 = 1 << 11;

/// In a 32-bit field: the value is in the Zip64 extra field.
pub const OVERFLOW: u64 = u32::MAX as u64;

pub const MADE_ON_DOS: u8 = 0;
pub const MADE_ON_UNIX: u8 = 3;
pub const UNIX_FILE: u32 = 0o100_000;
pub const UNIX_FOLDER: u32 = 0o040_000;
pub const UNIX_LINK: u32 = 0o120_000;

pub fn usual_mode(kind: Kind) -> u32 {
    if kind == Kind::Folder { 0o755 } else { 0o644 }
}

/// What made an entry, and the attributes that it gave it. Only the directory has these.
#[derive(Clone, Copy, Default)]
pub struct Maker {
    pub version: u8,
    pub system: u8,
    pub internal: u16,
    pub external: u32,
}

/// How to decode an entry, and its time, in the order of the headers.
#[derive(Clone, Copy, Default)]
pub struct Coding {
    pub needed_version: u16,
    pub flags: u16,
    pub method: u16,
    pub time: u16,
    pub date: u16,
}

#[derive(Default)]
pub struct Record<'a> {
    pub maker: Maker,
    pub coding: Coding,
    pub crc32: u32,
    pub len: u64,
    pub size: u64,
    pub name_len: usize,
    pub extra_len: usize,
    pub name: &'a [u8],
    pub extra: &'a [u8],
    pub comment: &'a [u8],
    pub header_offset: u64,
    pub is_zip64: bool,
}

impl<'a> Record<'a> {
    /// Reads from the needed version up to the length of the extra fields.
    pub fn parse(fields: &mut Fields) -> Result<Self> {
        let mut fields = Fields::new(fields.bytes(26)?, 0);
        Ok(Self {
            coding: Coding {
                needed_version: fields.u16()?,
                flags: fields.u16()?,
                method: fields.u16()?,
                time: fields.u16()?,
                date: fields.u16()?,
            },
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
        if let Some(field) = extra::find(self.extra, extra::ZIP64) {
            let mut wide = Fields::new(field, offset);
            self.is_zip64 = true;
            for value in [&mut self.size, &mut self.len, &mut self.header_offset] {
                if *value == OVERFLOW {
                    *value = wide.u64()?;
                }
            }
        }
        Ok(())
    }

    pub fn is_folder(&self) -> bool {
        self.size == 0 && matches!(self.entry_name().last(), Some(b'/' | b'\\'))
    }

    pub fn entry_name(&self) -> &'a [u8] {
        let is_utf8 = self.coding.flags & IS_UTF8 != 0;
        extra::unicode_name(self.extra, self.name).filter(|_| !is_utf8).unwrap_or(self.name)
    }

    pub fn to_entry(&self) -> Entry {
        let kind = if self.is_folder() { Kind::Folder } else { Kind::File };
        let mut entry = Entry::bare(self.entry_name(), kind);
        if kind == Kind::File {
            (entry.size, entry.checksum) = (self.size, Some(Checksum::Crc32(self.crc32)));
            let unreadable = |cause: String| {
                Place::Broken(
                    Error::unsupported(cause).advise("unpack it with a ZIP tool such as 7-Zip"),
                )
            };
            let Coding { method, flags, .. } = self.coding;
            // Some writers name a method for an empty entry, but give it no stream.
            let is_stored = method == 0 || (self.size, self.len) == (0, 0);
            entry.codec = Method::numbered(method, flags).filter(|_| !is_stored).map(|it| it.codec);
            entry.place = match entry.codec {
                _ if flags & IS_ENCRYPTED != 0 => unreadable("the entry is encrypted".into()),
                None if !is_stored => {
                    unreadable(format!("the entry uses compression method {method}"))
                }
                _ => Place::Located { key: self.header_offset, len: self.len },
            };
        }
        self.set_attributes(&mut entry);
        entry
    }

    fn set_attributes(&self, entry: &mut Entry) {
        let (attributes, Coding { flags, time, date, .. }) = (&mut entry.attributes, self.coding);
        let rough_time = dos_time::to_unix(date, time);
        if let Some(time) = extra::exact_time(self.extra, rough_time).or(rough_time) {
            attributes.set_integer(&MTIME, time);
        }
        if let (MADE_ON_UNIX, unix_mode @ 1..) = (self.maker.system, self.maker.external >> 16) {
            if unix_mode & 0o7777 != usual_mode(entry.kind) {
                attributes.set_integer(&MODE, unix_mode & 0o7777);
            }
            if unix_mode & 0o170_000 == UNIX_LINK {
                attributes.set_integer(&SYMLINK, 1);
            }
        }
        if flags & IS_UTF8 == 0 && !self.name.is_ascii() {
            match str::from_utf8(self.name) {
                Ok(_) => attributes.set_text(&ENCODING, b"legacy"),
                Err(_) if self.maker.system == MADE_ON_DOS => {
                    attributes.set_text(&ENCODING, b"dos")
                }
                Err(_) => {}
            }
        }
        if entry.name.as_bytes() != self.name {
            attributes.set_text(&LEGACY_NAME, self.name);
        }
        attributes.set_text(&COMMENT, self.comment);
        attributes
            .set_bytes(&EXTRA, &extra::without(self.extra, &[extra::ZIP64, extra::UNICODE_PATH]));
    }
}
