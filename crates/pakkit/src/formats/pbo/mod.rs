//! Bohemia Interactive's PBO, of Operation Flashpoint, Arma and DayZ.
//!
//! ```text
//! record   name with backslashes and a NUL, u32 method, size, spare, time, stored size
//! ```
//!
//! There is no signature. The first record may have no name and the method `sreV`: then keys and
//! values follow it, up to an empty key. Any other record without a name ends the directory. The
//! contents follow in order, and since Arma a NUL and the SHA-1 of all before it.
//! Exported missions have no `sreV` record, and a stored entry may give its size as 0.

mod lzss;
mod prefix_file;
mod write;

use std::sync::OnceLock;

use sha1::Sha1;

use super::digests::{confirm, digest_of};
use super::records::{Records, cstr};
use super::spelling::{BACKSLASHES, SPELLING};
use crate::archive::codec::Decoder;
use crate::archive::writer::Writer;
use crate::archive::{
    Archive, Attribute, Checks, Codec, Entry, Handler, Index, Info, Locator, MTIME, Piece, Place,
    Probe, Role, Source, Stored, Window,
};
use crate::base::{Error, Fields, Match, Name, Result};

pub(super) const FORMATS: &[&dyn Handler] = &[&Pbo];

const STORED: [u8; 4] = [0; 4];
const PACKED: [u8; 4] = *b"srpC";
const ENCRYPTED: [u8; 4] = *b"rcnE";
const HAS_PROPERTIES: [u8; 4] = *b"sreV";
const TRAILER_LEN: u64 = 21;
const LONGEST_PROPERTIES: usize = 60_000;

/// Where the game mounts the files.
static PREFIX: Attribute = Attribute::text("pbo.prefix", 4096);
/// The other properties, a `key=value` on each line.
static PROPERTIES: Attribute = Attribute::text("pbo.properties", LONGEST_PROPERTIES);
/// 0 if there is no record for properties.
static HEADER: Attribute = Attribute::integer("pbo.header", 0, 1).role(Role::Incidental);
/// 0 if the file ends without a SHA-1.
static CHECKSUM: Attribute = Attribute::integer("pbo.checksum", 0, 1).role(Role::Incidental);

static LZSS: Codec = Codec::named("lzss");

static INFO: Info = Info {
    id: "pbo",
    title: "Bohemia PBO",
    extensions: &["pbo"],
    ignores_case: true,
    archive_attributes: &[&PREFIX, &PROPERTIES, &HEADER, &CHECKSUM],
    entry_attributes: &[&MTIME, &SPELLING],
    ..Info::FOLDER
};

struct Pbo;

struct Record {
    name: Name,
    method: [u8; 4],
    size: u64,
    time: u32,
    len: u64,
}

impl Record {
    fn read(fields: &mut Fields) -> Result<Self> {
        let (name, method, size) = (cstr(fields)?.into(), fields.array()?, fields.wide_u32()?);
        fields.skip(4)?;
        Ok(Self { name, method, size, time: fields.u32()?, len: fields.wide_u32()? })
    }

    fn is_plausible(&self) -> bool {
        let has_sound_size = match self.method {
            STORED => [0, self.len].contains(&self.size),
            method => method == PACKED,
        };
        has_sound_size && !self.name.as_bytes().iter().any(u8::is_ascii_control)
    }
}

#[derive(Default)]
struct Directory {
    properties: Option<Vec<(Name, Name)>>,
    records: Vec<Record>,
    /// Of the contents.
    start: u64,
}

impl Directory {
    /// `allow` is asked about each record and its number, and may end the walk with an error.
    fn read(source: &Source, allow: impl Fn(&Record, u64) -> Result<()>) -> Result<Self> {
        let (mut records, mut directory) = (Records::new(source, 0), Self::default());
        loop {
            let record = records.next(Record::read)?;
            if record.name.len() > 0 {
                allow(&record, directory.records.len() as u64 + 1)?;
                directory.records.push(record);
            } else if record.method == HAS_PROPERTIES && directory.properties.is_none() {
                directory.properties = Some(records.next(read_properties)?);
            } else {
                return Ok(Self { start: records.offset, ..directory });
            }
        }
    }

    /// Of the contents.
    fn end(&self) -> u64 {
        self.start + self.records.iter().map(|record| record.len).sum::<u64>()
    }
}

fn read_properties(fields: &mut Fields) -> Result<Vec<(Name, Name)>> {
    let mut properties = Vec::new();
    while let key @ [_, ..] = cstr(fields)? {
        properties.push((key.into(), cstr(fields)?.into()));
    }
    Ok(properties)
}

fn set_properties(properties: &[(Name, Name)], index: &mut Index) {
    let mut lines = Vec::new();
    for (key, value) in properties.iter().map(|(key, value)| (key.as_bytes(), value.as_bytes())) {
        if key == b"prefix" && !value.is_empty() && index.attributes.bytes(&PREFIX).is_none() {
            index.attributes.set_text(&PREFIX, value);
            continue;
        }
        if key.contains(&b'=') || key.contains(&b'\n') || value.contains(&b'\n') {
            index.read_only = Some("a property of this PBO cannot be kept as it is".into());
        }
        lines.push([key, b"=", value].concat());
    }
    index.attributes.set_text(&PROPERTIES, &lines.join(&b'\n'));
}

/// The SHA-1 that follows the contents, which end at `end`.
fn stated_sha1(source: &Source, end: u64) -> Option<Vec<u8>> {
    source.read("the checksum", end, TRAILER_LEN).ok()?.strip_prefix(&[0]).map(Vec::from)
}

/// Compares the SHA-1 of the whole file, if it has one.
fn check_file(archive: &Archive) -> Option<Result<()>> {
    let (source, layout) = (&archive.index().source, archive.locator::<Layout>()?);
    let stated = stated_sha1(source, layout.end).filter(|sha1| *sha1 != [0; 20])?;
    let covered = source.slice(0, layout.end).ok()?;
    let found = layout.sha1.get_or_init(|| digest_of::<Sha1>(&covered, &mut Window::default()));
    Some(found.clone().and_then(|found| confirm("the SHA-1 of the whole PBO", &stated, &found)))
}

impl Handler for Pbo {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        if probe.head.strip_prefix(&[0]).is_some_and(|rest| rest.starts_with(&HAS_PROPERTIES)) {
            return Match::certain("it begins with the properties of a PBO");
        }
        let first = Record::read(&mut Fields::new(&probe.head, 0)).ok()?;
        if first.name.len() == 0 || !first.is_plausible() {
            return None;
        }
        let allow = |record: &Record, number| match record.is_plausible() && number < 1 << 20 {
            true => Ok(()),
            false => Err(Error::damaged("this is no record")),
        };
        let directory = Directory::read(probe.source, allow).ok()?;
        let end = directory.end();
        let is_whole = end == probe.len()
            || (end + TRAILER_LEN == probe.len() && stated_sha1(probe.source, end).is_some());
        if is_whole && end > directory.start {
            Match::likely("its sizes add up as those of a PBO do")
        } else {
            probe.has_extension("pbo").then(|| Match::possible("it begins as a PBO does"))?
        }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let allow = |_: &Record, number| index.job.check().and(index.limits.allow_entries(number));
        let directory = Directory::read(source, allow)?;
        let mut layout = Layout { packed: Vec::new(), end: directory.end(), sha1: OnceLock::new() };
        match &directory.properties {
            Some(properties) => set_properties(properties, index),
            None => index.attributes.set_integer(&HEADER, 0),
        }
        index.end = Some(layout.end + TRAILER_LEN);
        if stated_sha1(source, layout.end).is_none() {
            index.attributes.set_integer(&CHECKSUM, 0);
            index.end = Some(layout.end);
        }
        index.expect(directory.records.len() as u64)?;
        let mut offset = directory.start;
        for record in directory.records {
            let (time, len) = (record.time, record.len);
            let mut entry = layout.entry(record, offset, source);
            if time != 0 {
                entry.attributes.set_integer(&MTIME, time);
            }
            index.push(BACKSLASHES.list(entry))?;
            offset += len;
        }
        index.locator = Some(Box::new(layout));
        Ok(())
    }

    fn check(&self, archive: &Archive, checks: &mut Checks) {
        check_file(archive).into_iter().for_each(|outcome| checks.record(outcome));
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

struct Layout {
    /// The offset and the size of each compressed entry.
    packed: Vec<(u64, u64)>,
    /// Of the contents.
    end: u64,
    /// Of all before that. Each plan of an edit asks for it.
    sha1: OnceLock<Result<Vec<u8>>>,
}

impl Layout {
    fn entry(&mut self, record: Record, offset: u64, source: &Source) -> Entry {
        let Record { name, method, size, len, .. } = record;
        if method == ENCRYPTED {
            let locked = Error::unsupported("the entry is encrypted")
                .advise("only the game that it was made for reads it");
            return Entry::new(name, size.max(len), Place::Broken(locked));
        }
        // Some packers mark every entry, and store those that did not shrink.
        if method != PACKED || [0, len].contains(&size) || len == 0 {
            return Entry::plain(name, offset, len);
        }
        let key = self.packed.len() as u64;
        self.packed.push((offset, size));
        let place = source.require("the entry", offset, len);
        let place = place.map_or_else(Place::Broken, |()| Place::Located { key, len });
        Entry { codec: Some(&LZSS), ..Entry::new(name, size, place) }
    }
}

impl Locator for Layout {
    fn locate<'a>(
        &'a self,
        archive: &'a Archive,
        entry: &Entry,
        key: u64,
        _: &mut Window,
    ) -> Result<Stored<'a>> {
        let (offset, _) = self.packed[key as usize];
        let piece = Piece::of(&archive.index().source, offset, entry.stored_size());
        Ok(Stored { is_verified: true, ..piece.coded(entry.codec).into() })
    }

    fn decoder(&self, key: u64, _: usize, stored: &Source) -> Option<Result<Decoder>> {
        Some(lzss::decoder(stored, self.packed[key as usize].1))
    }
}
