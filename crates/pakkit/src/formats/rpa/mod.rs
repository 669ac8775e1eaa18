//! Ren'Py's archive.
//!
//! ```text
//! header   "RPA-3.0 ", the index's offset in 16 hexadecimal digits, " ", a key in 8, "\n"
//!          "RPA-2.0 " has no key
//! index    zlib of a Python pickle: { name: [(offset ^ key, length ^ key, prefix), ...] }
//! ```
//!
//! The contents are each segment's prefix, which is optional, and then its bytes in the file.
//! The header's fields are read by width, since some files end it with a space.

mod pickle;

use std::io::{Read, Write};

use flate2::{Compression, bufread::ZlibDecoder, write::ZlibEncoder};

use crate::archive::writer::{Alphabet, Outline, Review, Rules, Sink, Unframed, Writer};
use crate::archive::{
    Archive, Attribute, Entry, Handler, Index, Info, Locator, Piece, Place, Probe, Role, Source,
    Stored, Window, Winner,
};
use crate::base::{Error, ErrorKind, Match, Result};
use crate::codecs::deflate::ZLIB;
use pickle::{Pickle, Value};

pub(super) const FORMATS: &[&dyn Handler] = &[&Rpa];

const LONGEST_HEADER: u64 = 34;
/// Enough for about a million entries.
const LONGEST_INDEX: u64 = 64 << 20;
const USUAL_KEY: i64 = 0x4242_4242;

static VERSION: Attribute =
    Attribute::integer("rpa.version", 2, 3).role(Role::Incidental).usually("3");
/// What the numbers in the index are masked with, if it is not Ren'Py's own choice.
static KEY: Attribute = Attribute::integer("rpa.key", 0, u32::MAX as i64).role(Role::Incidental);

static INFO: Info = Info {
    id: "rpa",
    title: "Ren'Py archive",
    extensions: &["rpa"],
    winner: Winner::Last,
    archive_attributes: &[&VERSION, &KEY],
    ..Info::FOLDER
};

struct Rpa;

struct Header {
    index: u64,
    /// Version 2 has none.
    key: Option<u64>,
}

impl Header {
    fn parse(head: &[u8]) -> Result<Self> {
        let number = |at: usize, width: usize| {
            let digits = head.get(at..at + width).and_then(|digits| str::from_utf8(digits).ok());
            digits.and_then(|digits| u64::from_str_radix(digits, 16).ok()).ok_or_else(|| {
                Error::damaged("the header has no hexadecimal number here")
                    .at(at as u64)
                    .advise("the file is cut short or damaged, so copy or download it again")
            })
        };
        match head.get(..8) {
            Some(b"RPA-2.0 ") => Ok(Self { index: number(8, 16)?, key: None }),
            Some(b"RPA-3.0 ") => Ok(Self { index: number(8, 16)?, key: Some(number(25, 8)?) }),
            _ => Err(Error::unsupported("this is not version 2.0 or 3.0 of a Ren'Py archive")
                .advise("unrpa opens the variants that some games use")),
        }
    }
}

/// The pickle, and where its compressed form ends in the file.
fn inflate(source: &Source, offset: u64) -> Result<(Vec<u8>, u64)> {
    source.require("the index", offset, 1)?;
    let mut decoder = ZlibDecoder::new(source.slice(offset, source.len() - offset)?.input());
    let mut bytes = Vec::new();
    let outcome = decoder.by_ref().take(LONGEST_INDEX + 1).read_to_end(&mut bytes);
    if outcome.map_err(|error| ZLIB.blame(error).at(offset))? as u64 > LONGEST_INDEX {
        return Err(Error::new(ErrorKind::Limit, "the index takes more than 64 MiB")
            .advise("unpack the archive with unrpa"));
    }
    Ok((bytes, offset + decoder.total_in()))
}

struct Segment {
    prefix: Vec<u8>,
    offset: u64,
    len: u64,
}

/// Reads a list of segments, or gives `None` if it is something else. A pickle can refer to one
/// value many times, so all that is copied out of it is taken from `budget`.
fn segments(pickle: &Pickle, list: usize, key: u64, budget: &mut usize) -> Option<Vec<Segment>> {
    let number = |id: &usize| match pickle.value(*id) {
        Value::Integer(number) => Some(number ^ key),
        _ => None,
    };
    let segment = |id: &usize| {
        let [offset, len, rest @ ..] = pickle.items(*id)? else { return None };
        let prefix = match rest {
            [] => Vec::new(),
            [prefix] => pickle.bytes(*prefix)?,
            _ => return None,
        };
        *budget = budget.checked_sub(prefix.len() + 4)?;
        Some(Segment { prefix, offset: number(offset)?, len: number(len)? })
    };
    pickle.items(list)?.iter().map(segment).collect()
}

/// The entries that are more than one run of the file.
#[derive(Default)]
struct Joined(Vec<Vec<Segment>>);

impl Joined {
    fn entry(&mut self, name: &[u8], segments: Vec<Segment>, source: &Source) -> Entry {
        match &segments[..] {
            [] => return Entry::plain(name, 0, 0),
            [only] if only.prefix.is_empty() => return Entry::plain(name, only.offset, only.len),
            _ => {}
        }
        let size = segments.iter().fold(0, |sum: u64, segment| {
            sum.saturating_add(segment.len).saturating_add(segment.prefix.len() as u64)
        });
        let key = self.0.len() as u64;
        let is_inside =
            |segment: &Segment| source.require("the entry", segment.offset, segment.len);
        let place = segments.iter().try_for_each(is_inside);
        self.0.push(segments);
        Entry::new(
            name,
            size,
            place.map_or_else(Place::Broken, |()| Place::Located { key, len: size }),
        )
    }
}

impl Locator for Joined {
    fn locate<'a>(
        &'a self,
        archive: &'a Archive,
        _: &Entry,
        key: u64,
        _: &mut Window,
    ) -> Result<Stored<'a>> {
        let source = &archive.index().source;
        let pieces = |Segment { prefix, offset, len }: &Segment| {
            [Piece::whole(Source::from_bytes(prefix.clone())), Piece::of(source, *offset, *len)]
        };
        let rest = self.0[key as usize].iter().flat_map(pieces).collect();
        Ok(Stored { rest, ..Piece::of(source, 0, 0).into() })
    }
}

impl Handler for Rpa {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let [b'R', b'P', b'A', b'-', b'2'..=b'4', b'.', _, b' ', b'0', ..] = probe.head[..] else {
            return None;
        };
        let fits = Header::parse(&probe.head).is_ok_and(|header| header.index < probe.len());
        Match::by_signature("RPA", fits)
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let header =
            Header::parse(&source.read("the header", 0, source.len().min(LONGEST_HEADER))?)?;
        index.attributes.set_integer(&VERSION, if header.key.is_some() { 3 } else { 2 });
        if let Some(key) = header.key.map(u64::cast_signed).filter(|key| *key != USUAL_KEY) {
            index.attributes.set_integer(&KEY, key);
        }
        let (bytes, end) = inflate(source, header.index)?;
        index.end = Some(end);
        let pickle = Pickle::read(&bytes).map_err(|error| error.at(header.index))?;
        let malformed = || {
            Error::damaged("the index is not a dictionary of names and places")
                .at(header.index)
                .advise("the file is damaged, so copy or download it again")
        };
        let Value::Dictionary(pairs) = pickle.value(pickle.root) else { return Err(malformed()) };
        index.expect(pairs.len() as u64 / 2)?;
        let (mut joined, mut budget) = (Joined::default(), 2 * bytes.len());
        for [name, list] in pairs.as_chunks().0 {
            let (Value::Text(name) | Value::Bytes(name)) = pickle.value(*name) else {
                return Err(malformed());
            };
            budget = budget.checked_sub(name.len()).ok_or_else(malformed)?;
            let segments = segments(&pickle, *list, header.key.unwrap_or(0), &mut budget);
            index.push(joined.entry(name, segments.ok_or_else(malformed)?, source))?;
        }
        index.locator = Some(Box::new(joined));
        Ok(())
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

impl Writer for Rpa {
    fn rules(&self) -> Rules {
        Rules { alphabet: Alphabet::Utf8, allows_repeats: false, ..Rules::OPEN }
    }

    fn prepare(&self, outline: &mut Outline, review: &mut Review) {
        let record_len = |entry: &Entry| pickle::RECORD_LEN + entry.name.len() as u64;
        if outline.entries.iter().map(record_len).sum::<u64>() > LONGEST_INDEX {
            review.violation(
                None,
                "the index would take over 64 MiB; split the files between two archives",
            );
        }
        let version = outline.attributes.integer(&VERSION).unwrap_or(3);
        outline.attributes.set_integer(&VERSION, version);
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        let (entries, attributes) = (archive.entries(), archive.attributes());
        let key = (attributes.integer(&VERSION) != Some(2))
            .then(|| attributes.integer(&KEY).unwrap_or(USUAL_KEY).cast_unsigned());
        let header = |offset: u64| match key {
            Some(key) => format!("RPA-3.0 {offset:016x} {key:08x}\n"),
            None => format!("RPA-2.0 {offset:016x}\n"),
        };
        sink.reserve(header(0).len() as u64)?;
        let bodies = sink.put_entries(archive, entries, &Unframed { alignment: 1 })?;
        let records = entries.iter().zip(bodies).map(|(entry, body)| {
            (entry.name.as_bytes(), [body.offset, body.len].map(|n| n ^ key.unwrap_or(0)))
        });
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(&pickle::index(records)?)?;
        sink.put_header(header(sink.position()).into())?;
        sink.put(&encoder.finish()?)
    }
}
