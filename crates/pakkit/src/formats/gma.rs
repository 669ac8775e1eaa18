//! Garry's Mod's addon.
//!
//! ```text
//! header   "GMAD", u8 version, u64 Steam id, u64 time
//!          from version 2: required content, as texts up to an empty one
//!          title, description, author, i32 revision
//! record   u32 number from 1, name, i64 size, u32 CRC-32; the number 0 ends the list
//! ```
//!
//! Texts end with a NUL. The contents follow in order, and then the CRC-32 of all before it, which
//! may be absent. A CRC of 0 was not computed. The Workshop compresses the whole file with LZMA.

use std::io::Read;

use super::digests::{confirm, read_through, report_stale};
use super::records::{Records, cstr, put_cstr};
use crate::archive::writer::{Framing, Outline, Review, Rules, Sink, Writer};
use crate::archive::{
    Archive, Attribute, Attributes, Checks, Checksum, Entry, Handler, Index, Info, Place, Probe,
    Role, Source, Window,
};
use crate::base::{Error, Fields, Match, PutFields, Result};
use crate::codecs::lzma::LZMA_ALONE;

pub(super) const FORMATS: &[&dyn Handler] = &[&Gma];

const SIGNATURE: &[u8] = b"GMAD";
const LATEST_VERSION: u8 = 3;
/// The properties and the start of the dictionary size that every usual encoder chooses.
const LZMA_START: &[u8] = b"\x5D\0";
const LONGEST_TEXT: usize = 65_535;

static VERSION: Attribute = Attribute::integer("gma.version", 1, 3).usually("3");
static STEAM_ID: Attribute = bookkeeping("gma.steam_id", i64::MIN, i64::MAX).usually("0");
static TIME: Attribute = bookkeeping("gma.time", i64::MIN, i64::MAX).usually("0");
static REVISION: Attribute = bookkeeping("gma.revision", 0, u32::MAX as i64).usually("1");
/// One name on each line.
static REQUIRES: Attribute = Attribute::text("gma.requires", LONGEST_TEXT);
static TITLE: Attribute = Attribute::text("gma.title", LONGEST_TEXT);
/// Usually JSON, with the addon's type and tags.
static DESCRIPTION: Attribute = Attribute::text("gma.description", LONGEST_TEXT);
static AUTHOR: Attribute = Attribute::text("gma.author", LONGEST_TEXT).role(Role::Incidental);
static TEXTS: [&Attribute; 3] = [&TITLE, &DESCRIPTION, &AUTHOR];

const fn bookkeeping(key: &'static str, min: i64, max: i64) -> Attribute {
    Attribute::integer(key, min, max).role(Role::Incidental)
}

static INFO: Info = Info {
    id: "gma",
    title: "Garry's Mod addon",
    extensions: &["gma"],
    ignores_case: true,
    archive_attributes: &[
        &VERSION,
        &STEAM_ID,
        &TIME,
        &REQUIRES,
        &TITLE,
        &DESCRIPTION,
        &AUTHOR,
        &REVISION,
    ],
    ..Info::FOLDER
};

struct Gma;

fn read_header(records: &mut Records, attributes: &mut Attributes) -> Result<()> {
    let version = records.next(|fields| {
        fields.skip(SIGNATURE.len())?;
        let version = fields.u8()?;
        attributes.set_integer(&STEAM_ID, fields.u64()?.cast_signed());
        attributes.set_integer(&TIME, fields.u64()?.cast_signed());
        Ok(version)
    })?;
    if !(1..=LATEST_VERSION).contains(&version) {
        return Err(
            Error::unsupported(format!("this addon has version {version}")).advise("update pakkit")
        );
    }
    attributes.set_integer(&VERSION, version);
    if version > 1 {
        records.next(|fields| {
            let mut required = Vec::new();
            while let name @ [_, ..] = cstr(fields)? {
                required.push(name);
            }
            attributes.set_text(&REQUIRES, &required.join(&b'\n'));
            Ok(())
        })?;
    }
    for attribute in TEXTS {
        records.next(|fields| cstr(fields).map(|text| attributes.set_text(attribute, text)))?;
    }
    attributes.set_integer(&REVISION, records.next(|fields| fields.u32())?);
    Ok(())
}

/// An entry that has no place yet, or `None` at the end of the list.
fn record(fields: &mut Fields) -> Result<Option<Entry>> {
    if fields.u32()? == 0 {
        return Ok(None);
    }
    let (name, size, crc32) = (cstr(fields)?, fields.u64()?, fields.u32()?);
    let checksum = (crc32 != 0).then_some(Checksum::Crc32(crc32));
    Ok(Some(Entry { checksum, ..Entry::new(name, size, Place::Empty) }))
}

/// Reads the directory, hands out each entry, and says where the contents begin.
fn walk(
    source: &Source,
    attributes: &mut Attributes,
    mut take: impl FnMut(Entry) -> Result<()>,
) -> Result<u64> {
    let mut records = Records::new(source, 0);
    read_header(&mut records, attributes)?;
    while let Some(entry) = records.next(record)? {
        take(entry)?;
    }
    Ok(records.offset)
}

/// Replaces a download from the Workshop with the addon in it.
fn decompress(index: &mut Index) -> Result<()> {
    let (addon, failure) = Source::spool(LZMA_ALONE.decoder(index.source.input())?, &index.limits)?;
    failure.into_iter().for_each(|failure| index.report(LZMA_ALONE.blame(failure)));
    index.source = addon;
    index.read_only =
        Some("pakkit reads an addon compressed with LZMA but does not write one".into());
    Ok(())
}

fn crc32_of(source: &Source) -> Result<u32> {
    let mut hasher = crc32fast::Hasher::new();
    read_through(source, 0..source.len(), &mut Window::default(), |bytes| hasher.update(bytes))?;
    Ok(hasher.finalize())
}

/// Compares the CRC at the end of the file, if there is one.
fn check_file(archive: &Archive) -> Option<Result<()>> {
    let source = &archive.index().source;
    let start = walk(source, &mut Attributes::default(), |_| Ok(())).ok()?;
    let end = start.saturating_add(archive.total_size());
    let stated = source.read("the checksum", end, 4).ok()?;
    let stated = Fields::new(&stated, end).u32().ok().filter(|crc32| *crc32 != 0)?.to_be_bytes();
    let found = crc32_of(&source.slice(0, end).ok()?).map(u32::to_be_bytes);
    Some(found.and_then(|found| confirm("the CRC of the whole addon", &stated, &found)))
}

impl Handler for Gma {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        if probe.head.starts_with(LZMA_START) {
            let mut start = [0; SIGNATURE.len()];
            LZMA_ALONE.decoder(probe.source.input()).ok()?.read_exact(&mut start).ok()?;
            let reason = "it is an addon compressed with LZMA";
            return (start == SIGNATURE).then(|| Match::certain(reason))?;
        }
        match probe.head.strip_prefix(SIGNATURE)? {
            [1..=LATEST_VERSION, ..] => Match::certain("it begins with GMAD and a version"),
            [..b'\t', ..] | [] => Match::likely("it begins with GMAD"),
            _ => None,
        }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        if source.read("the header", 0, LZMA_START.len() as u64)? == LZMA_START {
            decompress(index)?;
        }
        let (source, mut entries) = (index.source.clone(), Vec::new());
        let mut offset = walk(&source, &mut index.attributes, |entry| {
            entries.push(entry);
            index.job.check().and(index.limits.allow_entries(entries.len() as u64))
        })?;
        index.expect(entries.len() as u64)?;
        for Entry { name, size, checksum, .. } in entries {
            index.push(Entry { checksum, ..Entry::plain(name, offset, size) })?;
            offset = offset.saturating_add(size);
        }
        index.end = Some(offset.saturating_add(4).min(source.len()));
        Ok(())
    }

    fn check(&self, archive: &Archive, checks: &mut Checks) {
        check_file(archive).into_iter().for_each(|outcome| checks.record(outcome));
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

impl Framing for Gma {
    fn needs_crc32(&self) -> bool {
        true
    }
}

impl Writer for Gma {
    fn rules(&self) -> Rules {
        Rules::OPEN
    }

    fn prepare(&self, outline: &mut Outline, review: &mut Review) {
        report_stale(outline.original.as_ref().and_then(check_file), review);
        let attributes = &mut outline.attributes;
        for (attribute, usual) in [(&VERSION, 3), (&STEAM_ID, 0), (&TIME, 0), (&REVISION, 1)] {
            attributes.set_integer(attribute, attributes.integer(attribute).unwrap_or(usual));
        }
        for attribute in TEXTS.into_iter().chain([&REQUIRES]) {
            if attributes.bytes(attribute).is_some_and(|text| text.contains(&0)) {
                review.violation(None, format!("{} cannot hold a NUL", attribute.key));
            }
        }
        if attributes.integer(&VERSION) == Some(1) && attributes.bytes(&REQUIRES).is_some() {
            review.violation(None, "version 1 has no place for gma.requires; choose version 3");
        }
        for entry in outline.entries.iter().filter(|entry| !entry.established) {
            if entry.name.as_bytes().iter().any(u8::is_ascii_uppercase) {
                review.warning(&entry.name, "the game expects names in lower case; rename it");
            }
        }
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        let (entries, mut header) = (archive.entries(), header(archive.attributes())?);
        let records_len: usize = entries.iter().map(|entry| entry.name.len() + 17).sum();
        sink.reserve((header.len() + records_len + 4) as u64)?;
        let bodies = sink.put_entries(archive, entries, self)?;
        for ((entry, body), number) in entries.iter().zip(bodies).zip(1u64..) {
            header.put_u32(number)?;
            put_cstr(&mut header, entry.name.as_bytes());
            header.put_u64(body.len);
            header.put_u32(body.crc32)?;
        }
        sink.put_header(header)?;
        let crc32 = crc32_of(&sink.written()?)?;
        sink.put(&crc32.to_le_bytes())
    }
}

fn header(attributes: &Attributes) -> Result<Vec<u8>> {
    let number = |attribute| attributes.integer(attribute).unwrap_or_default();
    let text = |attribute| attributes.bytes(attribute).unwrap_or_default();
    let mut header = [SIGNATURE, &[number(&VERSION) as u8]].concat();
    header.put_u64(number(&STEAM_ID).cast_unsigned());
    header.put_u64(number(&TIME).cast_unsigned());
    if number(&VERSION) > 1 {
        let required = text(&REQUIRES).split(|byte| *byte == b'\n').filter(|name| !name.is_empty());
        required.chain([&b""[..]]).for_each(|name| put_cstr(&mut header, name));
    }
    TEXTS.into_iter().for_each(|attribute| put_cstr(&mut header, text(attribute)));
    header.put_u32(number(&REVISION))?;
    Ok(header)
}
