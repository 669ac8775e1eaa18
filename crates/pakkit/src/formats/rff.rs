//! The RFF of Blood.
//!
//! ```text
//! header   "RFF\x1A", u16 version, 2 spare, u32 directory offset, count, 16 spare
//! record   16 spare, u32 offset, size, 4 spare, u32 time, u8 flags, type[3], name[8], u32 id
//! ```
//!
//! From version 3 the directory is XORed with a count that starts at its own offset, and so are
//! the first 256 bytes of a file with flag 0x10, from zero. The count goes up every second byte.

use std::io::{Cursor, Read};

use crate::archive::{Attribute, Codec, Entry, Handler, Index, Info, MTIME, Probe, Role, Source};
use crate::base::{Error, Fields, Match, Name, Result};

pub(super) const FORMATS: &[&dyn Handler] = &[&Rff];

const SIGNATURE: &[u8] = b"RFF\x1A";
const RECORD_LEN: usize = 48;
const SCRAMBLED: u8 = 0x10;

static VERSION: Attribute = Attribute::text("rff.version", 3).role(Role::Derived);
/// Maps refer to sounds and animations by this number.
static ID: Attribute = Attribute::integer("rff.id", 0, u32::MAX as i64).role(Role::Incidental);

static XOR: Codec = Codec::decoding("xor", |mut input| {
    let mut start = Vec::new();
    input.by_ref().take(256).read_to_end(&mut start)?;
    unscramble(&mut start, 0);
    Ok(Box::new(Cursor::new(start).chain(input)))
});

static INFO: Info = Info {
    id: "rff",
    title: "Blood RFF",
    extensions: &["rff"],
    has_folders: false,
    ignores_case: true,
    archive_attributes: &[&VERSION],
    entry_attributes: &[&MTIME, &ID],
    ..Info::FOLDER
};

struct Rff;

/// `halves` is twice the count at the first byte.
fn unscramble(bytes: &mut [u8], halves: u64) {
    bytes.iter_mut().zip(halves..).for_each(|(byte, halves)| *byte ^= (halves / 2) as u8);
}

/// The version, and the directory's offset and count.
fn header(head: &[u8]) -> Result<(u16, u64, u64)> {
    let mut fields = Fields::new(head, 0);
    let (_signature, version, _spare) = (fields.u32()?, fields.u16()?, fields.u16()?);
    Ok((version, fields.wide_u32()?, fields.wide_u32()?))
}

fn record(mut fields: Fields) -> Result<Entry> {
    fields.skip(16)?;
    let (offset, size, _spare) = (fields.wide_u32()?, fields.wide_u32()?, fields.u32()?);
    let (time, flags, kind, stem) = (fields.u32()?, fields.u8()?, fields.name(3)?, fields.name(8)?);
    let dot: &[u8] = if kind.as_bytes().is_empty() { b"" } else { b"." };
    let mut entry =
        Entry::plain(Name::joined(&[stem.as_bytes(), dot, kind.as_bytes()]), offset, size);
    entry.codec = (flags & SCRAMBLED != 0).then_some(&XOR);
    for (attribute, value) in [(&MTIME, time), (&ID, fields.u32()?)] {
        if value != 0 {
            entry.attributes.set_integer(attribute, value);
        }
    }
    Ok(entry)
}

impl Handler for Rff {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let fits = header(&probe.head)
            .is_ok_and(|(_, offset, count)| offset + count * RECORD_LEN as u64 <= probe.len());
        probe.head.starts_with(SIGNATURE).then(|| Match::by_signature("RFF", fits))?
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let (version, offset, count) = header(&source.read("the header", 0, 32)?)?;
        let [major, minor] = version.to_be_bytes();
        // Version 3.0 steps one byte earlier.
        let lead = match version {
            0x200..0x300 => None,
            0x300 => Some(1),
            0x301 => Some(0),
            _ => {
                return Err(Error::unsupported(format!("this is RFF version {major}.{minor}"))
                    .advise("pakkit reads 2.0, 3.0 and 3.1"));
            }
        };
        index.attributes.set_text(&VERSION, format!("{major}.{minor}").as_bytes());
        index.read_table(offset, count, RECORD_LEN, |mut fields| {
            let position = fields.offset();
            let mut bytes = fields.array::<RECORD_LEN>()?;
            if let Some(lead) = lead {
                unscramble(&mut bytes, offset + position + lead);
            }
            record(Fields::new(&bytes, position))
        })
    }
}
