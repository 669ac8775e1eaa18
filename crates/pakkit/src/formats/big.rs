//! Electronic Arts' BIG, also named VIV.
//!
//! ```text
//! header   "BIGF", "BIG4" or "BIGH", u32 file size, u32 count, u32 length of header and directory
//! record   u32 offset, u32 size, name with backslashes and a NUL
//! ```
//!
//! Numbers are big-endian, but most games have the file size the other way round. The directory's
//! length is unreliable. A tag such as `L253` may follow the records. Nothing marks the contents
//! that are compressed with RefPack, which games tell by their first bytes, so they stay as they are.

use super::records::{Records, cstr, past_padding, put_cstr};
use super::spelling::{BACKSLASHES, SPELLING};
use crate::archive::writer::{Outline, Review, Rules, Sink, Unframed, Writer};
use crate::archive::{
    Archive, Attribute, Domain, Entry, Handler, Index, Info, Place, Probe, Role, Source,
};
use crate::base::{Fields, Match, Result};

pub(super) const FORMATS: &[&dyn Handler] = &[&Big];

const HEADER_LEN: u64 = 16;
const SHORTEST_RECORD: u64 = 9;
const SIGNATURES: &[&str] = &["BIGF", "BIG4", "BIGH"];
const WIDEST_ALIGNMENT: u64 = 4096;

static KIND: Attribute = bookkeeping("big.kind", Domain::OneOf(SIGNATURES)).usually("BIGF");
/// The byte order of the file size.
static ORDER: Attribute = bookkeeping("big.order", Domain::OneOf(&["little", "big"]));
static TAG: Attribute = bookkeeping("big.tag", Domain::Text { max_len: 4 });
static ALIGNMENT: Attribute =
    bookkeeping("big.alignment", Domain::Integer { min: 1, max: WIDEST_ALIGNMENT as i64 });

const fn bookkeeping(key: &'static str, domain: Domain) -> Attribute {
    Attribute::new(key, domain).role(Role::Incidental)
}

static INFO: Info = Info {
    id: "big",
    title: "EA BIG",
    extensions: &["big", "viv"],
    ignores_case: true,
    archive_attributes: &[&KIND, &ORDER, &TAG, &ALIGNMENT],
    entry_attributes: &[&SPELLING],
    ..Info::FOLDER
};

struct Big;

/// The file size as if it were big-endian, and the count.
fn header(bytes: &[u8]) -> Result<(u32, u64)> {
    let mut fields = Fields::new(bytes, 0).big_endian(true);
    fields.skip(4)?;
    Ok((fields.u32()?, fields.wide_u32()?))
}

/// The least power of two that explains where the contents lie, if that takes more than 1.
fn alignment(directory_end: u64, mut ranges: Vec<(u64, u64)>) -> Option<u64> {
    ranges.sort_unstable();
    let ends = || [directory_end].into_iter().chain(ranges.iter().map(|(_, end)| *end));
    let explains = |step: &u64| {
        ranges.iter().zip(ends()).all(|((start, _), end)| *start == end.next_multiple_of(*step))
    };
    let mut steps = (0..=WIDEST_ALIGNMENT.ilog2()).map(|power| 1 << power);
    steps.find(explains).filter(|step| *step > 1)
}

impl Handler for Big {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let signature = SIGNATURES.iter().find(|own| probe.head.starts_with(own.as_bytes()))?;
        let (_, count) = header(&probe.head).ok()?;
        // In a text such as "BIGFOOT WAS HERE", the count is letters.
        let fits = HEADER_LEN + count * SHORTEST_RECORD <= probe.len();
        (count < 1 << 24).then(|| Match::by_signature(signature, fits))?
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let head = source.read("the header", 0, HEADER_LEN)?;
        let (len, count) = header(&head)?;
        let kind = SIGNATURES.iter().find(|own| head.starts_with(own.as_bytes()));
        index.attributes.set_text(&KIND, kind.unwrap_or(&SIGNATURES[0]).as_bytes());
        let (mut records, mut ranges) = (Records::new(source, HEADER_LEN), Vec::new());
        records.list(index, count, SHORTEST_RECORD, |fields, index| {
            *fields = fields.clone().big_endian(true);
            let (offset, size) = (fields.wide_u32()?, fields.wide_u32()?);
            let entry = Entry::plain(cstr(fields)?, offset, size);
            ranges.extend(
                matches!(entry.place, Place::Range { .. }).then_some((offset, offset + size)),
            );
            index.push(BACKSLASHES.list(entry))
        })?;

        let first = ranges.iter().map(|(start, _)| *start).min().unwrap_or(source.len());
        let mut directory_end = records.offset;
        if let Ok(tag @ [b'L', b'0'..=b'9', ..]) = records.next(|fields| fields.array::<4>())
            && records.offset <= first
        {
            index.attributes.set_text(&TAG, &tag);
            directory_end = first.min(directory_end + 8);
        }
        let end = ranges.iter().map(|(_, end)| *end).fold(directory_end, u64::max);
        if u64::from(len).abs_diff(end) < u64::from(len.swap_bytes()).abs_diff(end) {
            index.attributes.set_text(&ORDER, b"big");
        }
        let step = alignment(directory_end, ranges);
        step.into_iter().for_each(|step| index.attributes.set_integer(&ALIGNMENT, step as i64));
        index.end = Some(past_padding(source, end, step.unwrap_or(1)));
        Ok(())
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

impl Writer for Big {
    fn rules(&self) -> Rules {
        Rules {
            max_file_size: u32::MAX.into(),
            max_entries: (1 << 24) - 1,
            header_len: HEADER_LEN,
            record_len: SHORTEST_RECORD,
            ..Rules::OPEN
        }
    }

    fn prepare(&self, outline: &mut Outline, _: &mut Review) {
        BACKSLASHES.prepare(outline);
        if outline.attributes.bytes(&KIND).is_none() {
            outline.attributes.set_text(&KIND, SIGNATURES[0].as_bytes());
        }
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        let (entries, attributes) = (archive.entries(), archive.attributes());
        let tag = attributes.bytes(&TAG).unwrap_or_default();
        let records_len: u64 =
            entries.iter().map(|entry| SHORTEST_RECORD + entry.name.len() as u64).sum();
        let directory_end = HEADER_LEN + records_len + if tag.is_empty() { 0 } else { 8 };
        sink.reserve(directory_end)?;
        let alignment = attributes.integer(&ALIGNMENT).map_or(1, i64::cast_unsigned);
        let bodies = sink.put_entries(archive, entries, &Unframed { alignment })?;

        // The sink has seen to it that these fit 32 bits.
        let word = |number: u64| (number as u32).to_be_bytes();
        let mut len = word(sink.position());
        if attributes.bytes(&ORDER) != Some(b"big") {
            len.reverse();
        }
        let kind = attributes.bytes(&KIND).unwrap_or_default();
        let mut header = [kind, &len, &word(entries.len() as u64), &word(directory_end)].concat();
        for (entry, body) in entries.iter().zip(bodies) {
            header.extend([body.offset, body.len].map(word).as_flattened());
            put_cstr(&mut header, BACKSLASHES.stored(entry).as_bytes());
        }
        header.extend(tag);
        sink.put_header(header)
    }
}
