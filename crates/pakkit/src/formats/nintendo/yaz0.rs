//! Yaz0 as a file of one entry, and as the wrapper around an archive.
//!
//! It stores no name, so the entry is named after the file.

use std::io::{Cursor, Read};

use super::{narc, rarc, sarc, wii_u8};
use crate::archive::writer::{Outline, Review, Rules, Sink, Unframed, Writer};
use crate::archive::{
    Archive, Attribute, Attributes, Domain, Entry, Handler, Index, Info, Place, Probe, Role,
    Source, Window,
};
use crate::base::{Fields, Limits, Match, PutFields, Result};
use crate::codecs::yaz0::{SIGNATURE, YAZ0, encode, end_of_stream};
use crate::formats::walk::own_stem;

const HEADER_LEN: u64 = 16;

/// The header's last eight bytes, less the zeros at their end. Later games keep an alignment there.
pub static SPARE: Attribute = Attribute::bytes("yaz0.spare", 8).role(Role::Incidental);
pub static WRAPPER: Attribute =
    Attribute::new("nintendo.wrapper", Domain::OneOf(&["yaz0", "none"])).role(Role::Incidental);

static INFO: Info = Info {
    id: "yaz0",
    title: "Nintendo Yaz0",
    extensions: &["yaz0"],
    archive_attributes: &[&SPARE],
    ..Info::FOLDER
};

pub struct Yaz0;

/// The first bytes that a Yaz0 file decodes to.
pub fn decoded_start(probe: &Probe) -> Option<[u8; 16]> {
    let head =
        probe.head.starts_with(SIGNATURE).then(|| &probe.head[..probe.head.len().min(80)])?;
    let mut start = [0; 16];
    YAZ0.decoder(Box::new(Cursor::new(head.to_vec()))).ok()?.read_exact(&mut start).ok()?;
    Some(start)
}

/// Returns the decoded size.
fn read_header(source: &Source, attributes: &mut Attributes) -> Result<u64> {
    let header = source.read("the header", 0, HEADER_LEN)?;
    let spare = header[8..].iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1);
    attributes.set_bytes(&SPARE, &header[8..][..spare]);
    Fields::new(&header[4..], 4).big_endian(true).wide_u32()
}

/// Says what follows the stream, unless that is padding.
fn tail_of(packed: &Source) -> Option<String> {
    let tail = end_of_stream(packed).ok()?..packed.len();
    let count = tail.end - tail.start;
    (!packed.is_zeros(tail, &mut Window::default()).ok()?)
        .then(|| format!("{count} bytes follow the compressed data, and a save leaves them out"))
}

/// The bytes of an archive, which become the index's source if they were in Yaz0.
pub fn unwrap(index: &mut Index) -> Result<Source> {
    let source = index.source.clone();
    if source.read("the header", 0, 4)? == SIGNATURE {
        index.limits.allow_decoded(read_header(&source, &mut index.attributes)?)?;
        let (decoded, failure) = Source::spool(YAZ0.decoder(source.input())?, &index.limits)?;
        failure.into_iter().for_each(|failure| index.report(YAZ0.blame(failure)));
        index.attributes.set_text(&WRAPPER, b"yaz0");
        index.warnings.extend(tail_of(&source));
        index.source = decoded;
    }
    Ok(index.source.clone())
}

/// Compresses all that has been written.
pub fn wrap(attributes: &Attributes, sink: &mut Sink) -> Result<()> {
    let limits = Limits { max_decoded_size: u64::MAX, ..Limits::default() };
    let (plain, failure) = Source::spool(sink.written()?.reader(), &limits)?;
    failure.map_or(Ok(()), Err)?;
    sink.rewind(0)?;
    sink.put_record(|header| {
        header.extend(SIGNATURE);
        header.put_u32(plain.len())?;
        header[4..].reverse();
        header.put_padded(attributes.bytes(&SPARE).unwrap_or_default(), 8)
    })?;
    let progress = &sink.settings().progress;
    encode(&plain, progress.threads, |bytes| progress.advance(0).and_then(|()| sink.put(bytes)))
}

impl Handler for Yaz0 {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let size = Fields::new(probe.head.strip_prefix(SIGNATURE)?, 4).big_endian(true).wide_u32();
        let archives = [wii_u8::begins, rarc::begins, sarc::begins, narc::begins];
        match decoded_start(probe) {
            Some(start) if archives.iter().any(|begins| begins(&start)) => {
                Match::possible("it is an archive compressed with Yaz0")
            }
            // No copy gives more than 91 bytes for each of its own.
            _ if size.is_ok_and(|size| size / 91 <= probe.len()) => {
                Match::certain("it begins with Yaz0 and a size that fits")
            }
            _ => probe.head[4..].contains(&0).then(|| {
                Match::likely("it begins with Yaz0, but is too short for its stated size")
            })?,
        }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let size = read_header(source, &mut index.attributes)?;
        let place = Place::Range { offset: 0, len: source.len() };
        index.push(Entry { codec: Some(&YAZ0), ..Entry::new(own_stem(index), size, place) })
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

impl Writer for Yaz0 {
    fn rules(&self) -> Rules {
        Rules { max_entries: 1, max_entry_size: u32::MAX.into(), keeps_names: false, ..Rules::OPEN }
    }

    fn prepare(&self, outline: &mut Outline, review: &mut Review) {
        if let Some(tail) = outline.original.as_ref().and_then(|it| tail_of(&it.index().source)) {
            review.warning(None, tail);
        }
        match &outline.entries[..] {
            [] => review.violation(None, "Yaz0 holds exactly one file; add one"),
            [entry] if !entry.established => {
                review.warning(&entry.name, "Yaz0 stores no name, so it takes that of the file");
            }
            _ => {}
        }
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        sink.put_entries(archive, archive.entries(), &Unframed { alignment: 1 })?;
        wrap(archive.attributes(), sink)
    }
}
