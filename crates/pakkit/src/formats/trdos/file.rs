//! One TR-DOS file: from a catalogue record and sectors to an entry, and back.
//!
//! ```text
//! record   name[8] padded with spaces, type, then
//!          u16 length, u16 length without variables     for type B
//!          u16 start, u16 length                        for any other
//! ```
//!
//! After a BASIC program, and outside its length, may come `80 AA` and a u16 autostart line.

use super::{AUTOSTART, PROGRAM_LENGTH, SECTOR, SECTORS, SLACK, START, STATED_LENGTH, TAIL};
use crate::archive::{Archive, Attribute, Entry, Place};
use crate::base::{Error, Name, PutFields, Result};

pub const NAME_WIDTH: usize = 8;
pub const BASIC: u8 = b'B';
const AUTOSTART_MARK: [u8; 2] = [0x80, 0xAA];
const AUTOSTART_LEN: usize = 4;

/// The 13 bytes that all three formats store alike, and the count of sectors.
#[derive(Clone, Copy)]
pub struct Record {
    pub fields: [u8; 13],
    pub sectors: u8,
}

impl Record {
    /// A record as disks and SCL store it.
    pub fn from_bytes([fields @ .., sectors]: [u8; 14]) -> Self {
        Self { fields, sectors }
    }

    pub fn to_bytes(self) -> [u8; 14] {
        let mut bytes = [self.sectors; 14];
        bytes[..13].copy_from_slice(&self.fields);
        bytes
    }

    /// The bytes in the file's sectors.
    pub fn allocation(&self) -> usize {
        usize::from(self.sectors) * SECTOR
    }

    fn is_basic(&self) -> bool {
        self.fields[NAME_WIDTH] == BASIC
    }

    fn words(&self) -> [u16; 2] {
        [9, 11].map(|at| u16::from_le_bytes([self.fields[at], self.fields[at + 1]]))
    }

    pub fn stated_len(&self) -> u16 {
        self.words()[usize::from(!self.is_basic())]
    }

    fn name(&self) -> Name {
        [trim_end(&self.fields[..NAME_WIDTH], b' '), b".", &[self.fields[NAME_WIDTH]]]
            .concat()
            .into()
    }

    /// The entry for this record, whose sectors begin at `offset` in `image`.
    pub fn to_entry(self, image: &[u8], offset: usize) -> Entry {
        let ([first, second], stated) = (self.words(), self.stated_len());
        let size = usize::from(stated).min(self.allocation());
        let mut entry = Entry::plain(self.name(), offset as u64, size as u64);
        let attributes = &mut entry.attributes;
        attributes.set_integer(&SECTORS, self.sectors);
        if !self.is_basic() {
            attributes.set_integer(&START, first);
        } else if second != first {
            attributes.set_integer(&PROGRAM_LENGTH, second);
        }
        if usize::from(stated) > size {
            attributes.set_integer(&STATED_LENGTH, stated);
        }
        let end = offset + self.allocation();
        let Some(mut rest) = image.get(offset + size..end) else {
            if self.sectors > 0 {
                let error = Error::cut_short("the last sector", (end - image.len()) as u64);
                entry.place = Place::Broken(error.at(offset as u64));
            }
            return entry;
        };
        if self.is_basic()
            && let Some([low, high, after @ ..]) = rest.strip_prefix(&AUTOSTART_MARK)
        {
            attributes.set_integer(&AUTOSTART, u16::from_le_bytes([*low, *high]));
            rest = after;
        }
        let (slack, tail) = rest.split_at(rest.len() % SECTOR);
        attributes.set_bytes(&SLACK, trim_end(slack, 0));
        attributes.set_bytes(&TAIL, tail);
        entry
    }
}

pub fn trim_end(bytes: &[u8], padding: u8) -> &[u8] {
    &bytes[..bytes.iter().rposition(|byte| *byte != padding).map_or(0, |last| last + 1)]
}

/// The name proper and the type, if `name` has the form `hello.B`.
pub fn split_name(name: &Name) -> Option<(&[u8], u8)> {
    match name.as_bytes() {
        [stem @ .., b'.', kind] => Some((stem, *kind)),
        _ => None,
    }
}

/// The bytes that the contents and the autostart line take.
pub fn used_len(entry: &Entry) -> u64 {
    let has_autostart = entry.attributes.integer(&AUTOSTART).is_some();
    entry.size.saturating_add(if has_autostart { AUTOSTART_LEN as u64 } else { 0 })
}

pub fn tail_sectors(entry: &Entry) -> u64 {
    entry.attributes.bytes(&TAIL).map_or(0, |tail| tail.len().div_ceil(SECTOR) as u64)
}

/// The sectors that an entry takes when it is written.
pub fn sectors(entry: &Entry) -> u64 {
    used_len(entry).div_ceil(SECTOR as u64) + tail_sectors(entry)
}

/// The record and the sectors of an entry that has been prepared.
pub fn encode(archive: &Archive, entry: &Entry) -> Result<(Record, Vec<u8>)> {
    let number = |attribute: &Attribute| entry.attributes.integer(attribute);
    let bytes = |attribute: &Attribute| entry.attributes.bytes(attribute).unwrap_or_default();
    let unfit = || Error::refused("this is no TR-DOS file").in_entry(&entry.name);

    let mut data = archive.read_entry(entry)?;
    if let Some(line) = number(&AUTOSTART) {
        data.extend(AUTOSTART_MARK);
        data.put_u16(line)?;
    }
    data.put_padded(bytes(&SLACK), data.len().next_multiple_of(SECTOR) - data.len())?;
    data.put_padded(bytes(&TAIL), bytes(&TAIL).len().next_multiple_of(SECTOR))?;

    let (stem, kind) = split_name(&entry.name).ok_or_else(unfit)?;
    let len = number(&STATED_LENGTH).unwrap_or(entry.size.cast_signed());
    let words = match kind {
        BASIC => [len, number(&PROGRAM_LENGTH).unwrap_or(len)],
        _ => [number(&START).unwrap_or(0), len],
    };
    let mut fields = Vec::from(stem);
    fields.resize(NAME_WIDTH, b' ');
    fields.push(kind);
    words.into_iter().try_for_each(|word| fields.put_u16(word))?;
    let fields = fields.try_into().map_err(|_| unfit())?;
    let sectors = (data.len() / SECTOR).try_into().map_err(|_| unfit())?;
    Ok((Record { fields, sectors }, data))
}
