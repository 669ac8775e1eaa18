//! The FAR of The Sims.
//!
//! ```text
//! header      "FAR!byAZ", u32 version, directory offset
//! directory   u32 count, records
//! record      u32 size, stored size, offset, then the name's length and the name
//! ```
//!
//! That length has four bytes in The Sims (1a) and two in The Sims Online (1b), and both say
//! version 1. Version 3 is another format.

use super::records::Records;
use super::spelling::{BACKSLASHES, SPELLING};
use crate::archive::writer::{Outline, Review, Rules, Sink, Unframed, Writer};
use crate::archive::{
    Archive, Attribute, Domain, Entry, Handler, Index, Info, Place, Probe, Role, Source,
};
use crate::base::{Error, Fields, Match, PutFields, Result};

pub(super) const FORMATS: &[&dyn Handler] = &[&Far];

const SIGNATURE: &str = "FAR!byAZ";
const HEADER_LEN: u64 = 16;

static VERSION: Attribute = Attribute::new("far.version", Domain::OneOf(&["1a", "1b"]))
    .role(Role::Incidental)
    .usually("1a");

static INFO: Info = Info {
    id: "far",
    title: "The Sims FAR",
    extensions: &["far"],
    ignores_case: true,
    archive_attributes: &[&VERSION],
    entry_attributes: &[&SPELLING],
    ..Info::FOLDER
};

struct Far;

/// The version, and the directory's offset.
fn header(head: &[u8]) -> Result<(u32, u64)> {
    let mut fields = Fields::new(head, 0);
    fields.skip(SIGNATURE.len())?;
    Ok((fields.u32()?, fields.wide_u32()?))
}

fn record(fields: &mut Fields, is_online: bool) -> Result<Entry> {
    let (size, stored, offset) = (fields.wide_u32()?, fields.wide_u32()?, fields.wide_u32()?);
    let len = if is_online { fields.u16()?.into() } else { fields.u32()? };
    let mut entry = Entry::plain(fields.bytes(len as usize)?, offset, size);
    if stored != size {
        let cause =
            format!("it has {size} bytes but takes {stored}, and version 1 compresses nothing");
        entry.place = Place::Broken(super::walk::damage(cause));
    }
    Ok(BACKSLASHES.list(entry))
}

impl Handler for Far {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let fits = header(&probe.head).is_ok_and(|(_, offset)| offset + 4 <= probe.len());
        probe
            .head
            .starts_with(SIGNATURE.as_bytes())
            .then(|| Match::by_signature(SIGNATURE, fits))?
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let (version, offset) = header(&source.read("the header", 0, HEADER_LEN)?)?;
        if version != 1 {
            let cause = format!("this is FAR version {version}, and pakkit reads version 1");
            return Err(Error::unsupported(cause).advise("FreeSO's tools open version 3"));
        }
        let mut records = Records::new(source, offset);
        let count = records.next(|fields| fields.wide_u32())?;
        // These are the high bytes of the first name's length in 1a, and its first letters in 1b.
        let is_online =
            count > 0 && source.read("the name", offset + 18, 1).is_ok_and(|byte| byte != [0]);
        index.attributes.set_text(&VERSION, if is_online { b"1b" } else { b"1a" });
        records.list(index, count, 14, |fields, index| index.push(record(fields, is_online)?))?;
        index.lay_out(HEADER_LEN, offset, records.offset - offset);
        Ok(())
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

impl Writer for Far {
    fn rules(&self) -> Rules {
        Rules {
            max_file_size: i32::MAX as u64,
            header_len: HEADER_LEN + 4,
            record_len: 16,
            ..Rules::OPEN
        }
    }

    fn prepare(&self, outline: &mut Outline, _review: &mut Review) {
        BACKSLASHES.prepare(outline);
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        let is_online = archive.attributes().bytes(&VERSION) == Some(b"1b");
        sink.reserve_header(HEADER_LEN)?;
        let bodies = sink.put_entries(archive, archive.entries(), &Unframed { alignment: 1 })?;
        let mut header = SIGNATURE.as_bytes().to_vec();
        header.put_u32(1)?;
        header.put_u32(sink.position())?;
        sink.put_record(|count| count.put_u32(bodies.len()))?;
        for (entry, body) in archive.entries().iter().zip(bodies) {
            let name = BACKSLASHES.stored(entry);
            sink.put_record(|record| {
                [body.len, body.len, body.offset]
                    .into_iter()
                    .try_for_each(|it| record.put_u32(it))?;
                if is_online { record.put_u16(name.len()) } else { record.put_u32(name.len()) }?;
                record.extend(name.as_bytes());
                Ok(())
            })?;
        }
        sink.put_header(header)
    }
}
