//! Writing a ZIP. Zip64 appears only where a value needs it, since older engines lack it.

use std::borrow::Cow;

use super::method::{CODECS, Method};
use super::original::{Original, Spelling};
use super::record::{Coding, Maker, OVERFLOW};
use super::{ENCODING, EXTRA, LEGACY_NAME, SYMLINK, Zip, extra, record};
use crate::archive::writer::{Body, Framing, Outline, Review, Rules, Sink, Writer};
use crate::archive::{Archive, COMMENT, Entry, Kind, MODE, MTIME, Place};
use crate::base::{PutFields, Result};
use crate::formats::dos_time;

const PLAIN_VERSION: u16 = 20;
const ZIP64_VERSION: u16 = 45;

impl Writer for Zip {
    fn rules(&self) -> Rules {
        Rules { keeps_folder_records: true, codecs: &CODECS, ..Rules::OPEN }
    }

    fn prepare(&self, outline: &mut Outline, review: &mut Review) {
        outline.entries.iter_mut().for_each(settle_attributes);
        let original = outline.original.as_ref().and_then(Original::read);
        if let Some(len @ 1..) = original.map(|original| original.stray_bytes) {
            let what = "that belong to no entry, such as a signature or a deleted file,";
            review.loss(None, format!("{len} bytes {what} would be left out"));
        }
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        let lender = archive
            .entries()
            .iter()
            .map(|entry| archive.home(entry).0)
            .find(|home| home.format() == archive.format() && !home.is_same(archive));
        let original = sink.original().or(lender).and_then(Original::read);
        let edited = original.as_ref().filter(|_| sink.original().is_some());
        let shift = edited.map_or(Ok(0), |edited| edited.put_preamble(sink))?;
        let mut header_offset = sink.position();

        let headers = Headers { original };
        let records: Vec<&Entry> = archive.records().map(|(_, entry)| entry).collect();
        let bodies = sink.put_entries(archive, &records, &headers)?;
        let offset = sink.position();
        for (entry, body) in records.iter().zip(&bodies) {
            sink.put_record(|out| {
                headers.of(entry, body)?.put_central(header_offset - shift, out)
            })?;
            header_offset = body.offset + body.len;
        }
        let (len, comment) =
            (sink.position() - offset, archive.attributes().bytes(&COMMENT).unwrap_or_default());
        sink.put_record(|out| put_end(records.len() as u64, offset - shift, len, comment, out))
    }
}

/// Drops what speaks of a name or a time that the entry no longer has.
fn settle_attributes(entry: &mut Entry) {
    let is_renamed = matches!(&entry.place,
        Place::Borrowed { archive, index } if archive.entries()[*index].name != entry.name);
    let is_new_name = is_renamed || !entry.established;
    entry.attributes.retain(|attribute, _| match attribute.key {
        key if key == ENCODING.key => !is_renamed,
        key => key != LEGACY_NAME.key || !is_new_name,
    });
    let Some(fields) = entry.attributes.bytes(&EXTRA) else { return };
    let time = entry.attributes.integer(&MTIME);
    let has_old_time =
        time.is_some() && extra::exact_time(fields, time).is_some_and(|own| Some(own) != time);
    if !has_old_time && extra::find(fields, extra::UNICODE_PATH).is_none() {
        return;
    }
    // Manifests of version 0.1.0 have the Unicode Path here, and the legacy name as the name.
    let unicode = extra::unicode_name(fields, entry.name.as_bytes()).map(Into::into);
    let times = if has_old_time { &extra::TIMES[..] } else { &[] };
    let fields = extra::without(fields, &[times, &[extra::UNICODE_PATH]].concat());
    entry.attributes.retain(|attribute, _| attribute.key != EXTRA.key);
    entry.attributes.set_bytes(&EXTRA, &fields);
    if let Some(legacy) = unicode.map(|name| std::mem::replace(&mut entry.name, name)) {
        entry.attributes.set_text(&LEGACY_NAME, legacy.as_bytes());
    }
}

struct Headers {
    original: Option<Original>,
}

impl Headers {
    fn of<'a>(&'a self, entry: &'a Entry, body: &'a Body) -> Result<Header<'a>> {
        let kept = self.original.as_ref().and_then(|original| original.spelling(entry, body));
        Ok(Header { entry, body, spelling: kept.map_or_else(|| spell(entry, body), Ok)? })
    }
}

impl Framing for Headers {
    fn needs_crc32(&self) -> bool {
        true
    }

    fn header(&self, entry: &Entry, body: &Body, out: &mut Vec<u8>) -> Result<()> {
        self.of(entry, body)?.put_local(out)
    }
}

/// The headers of an entry that is new or changed.
fn spell<'a>(entry: &'a Entry, body: &Body) -> Result<Spelling<'a>> {
    const DOS_FOLDER: u32 = 0x10;
    let attributes = &entry.attributes;
    let (encoding, legacy_name) = (attributes.bytes(&ENCODING), attributes.bytes(&LEGACY_NAME));
    let is_utf8 = entry.name.as_str().is_some_and(|name| !name.is_ascii())
        && encoding.or(legacy_name).is_none();
    let (date, time) = dos_time::from_unix(attributes.integer(&MTIME));
    let flags = if is_utf8 { record::IS_UTF8 } else { 0 };
    let coding = Coding { needed_version: PLAIN_VERSION, flags, method: 0, time, date };

    let (mode, is_link) = (attributes.integer(&MODE), attributes.integer(&SYMLINK).is_some());
    let is_dos = encoding == Some(b"dos") && mode.is_none() && !is_link;
    let system = if is_dos { record::MADE_ON_DOS } else { record::MADE_ON_UNIX };
    let mode = mode.map_or(record::usual_mode(entry.kind), |mode| mode as u32);
    let external = match entry.kind {
        Kind::Folder => (record::UNIX_FOLDER | mode) << 16 | DOS_FOLDER,
        _ if is_link => (record::UNIX_LINK | mode) << 16,
        _ => (record::UNIX_FILE | mode) << 16,
    };

    let (mut local_extra, mut central_extra) =
        (Vec::new(), Cow::from(attributes.bytes(&EXTRA).unwrap_or_default()));
    if let Some(legacy_name) = legacy_name {
        extra::put_unicode_name(&mut local_extra, entry.name.as_bytes(), legacy_name)?;
        central_extra.to_mut().extend(&local_extra);
    }
    // Readers take the time from the local header, whose fields no attribute holds.
    if let Some(time) = extra::exact_time(&central_extra, attributes.integer(&MTIME)) {
        extra::put_time(&mut local_extra, time)?;
    }
    Ok(Spelling {
        maker: Maker { version: ZIP64_VERSION as u8, system, internal: 0, external },
        coding: Method::apply(body.codec, coding),
        local_extra: local_extra.into(),
        central_extra,
        empty_stream: &[],
    })
}

struct Header<'a> {
    entry: &'a Entry,
    body: &'a Body,
    spelling: Spelling<'a>,
}

impl Header<'_> {
    fn name(&self) -> &[u8] {
        self.entry.attributes.bytes(&LEGACY_NAME).unwrap_or(self.entry.name.as_bytes())
    }

    /// The sizes for the Zip64 field, if they need one. This must not depend on how well the
    /// contents compress, since the header is written first.
    fn wide_sizes(&self) -> Vec<u64> {
        if self.is_large() { vec![self.entry.size, self.body.len] } else { Vec::new() }
    }

    fn is_large(&self) -> bool {
        self.entry.size.max(self.entry.stored_size()) >= OVERFLOW
    }

    fn put_shared_fields(&self, is_zip64: bool, extra_len: usize, out: &mut Vec<u8>) -> Result<()> {
        let Coding { needed_version, flags, method, time, date } = self.spelling.coding;
        let version = needed_version.max(if is_zip64 { ZIP64_VERSION } else { 0 });
        [version, flags, method, time, date].into_iter().try_for_each(|word| out.put_u16(word))?;
        out.put_u32(self.body.crc32)?;
        for size in [self.body.len + self.spelling.empty_stream.len() as u64, self.entry.size] {
            out.put_u32(if self.is_large() { OVERFLOW } else { size })?;
        }
        out.put_u16(self.name().len())?;
        out.put_u16(extra_len)
    }

    fn put_local(&self, out: &mut Vec<u8>) -> Result<()> {
        let (wide, extra) = (extra::zip64_field(&self.wide_sizes())?, &*self.spelling.local_extra);
        out.extend(record::LOCAL);
        self.put_shared_fields(!wide.is_empty(), wide.len() + extra.len(), out)?;
        for bytes in [self.name(), &wide, extra, self.spelling.empty_stream] {
            out.extend_from_slice(bytes);
        }
        Ok(())
    }

    fn put_central(&self, header_offset: u64, out: &mut Vec<u8>) -> Result<()> {
        let mut wide = self.wide_sizes();
        wide.extend(Some(header_offset).filter(|offset| *offset >= OVERFLOW));
        let (wide, extra) = (extra::zip64_field(&wide)?, &*self.spelling.central_extra);
        let comment = self.entry.attributes.bytes(&COMMENT).unwrap_or_default();
        let Maker { version, system, internal, external } = self.spelling.maker;
        out.extend(record::CENTRAL);
        out.extend([version, system]);
        self.put_shared_fields(!wide.is_empty(), wide.len() + extra.len(), out)?;
        out.put_u16(comment.len())?;
        out.put_u16(0)?;
        out.put_u16(internal)?;
        out.put_u32(external)?;
        out.put_u32(header_offset.min(OVERFLOW))?;
        [self.name(), &wide, extra, comment].iter().for_each(|bytes| out.extend_from_slice(bytes));
        Ok(())
    }
}

fn put_end(count: u64, offset: u64, len: u64, comment: &[u8], out: &mut Vec<u8>) -> Result<()> {
    let most = u64::from(u16::MAX);
    if count >= most || offset.max(len) >= OVERFLOW {
        const REST_OF_RECORD: u64 = 44;
        out.extend(record::END64);
        out.put_u64(REST_OF_RECORD);
        out.put_u16(ZIP64_VERSION)?;
        out.put_u16(ZIP64_VERSION)?;
        // Two disk numbers, the entries on this disk and in all, and the directory.
        [0, count, count, len, offset].into_iter().for_each(|value| out.put_u64(value));
        out.extend(record::END64_LOCATOR);
        out.put_u32(0)?;
        out.put_u64(offset + len);
        out.put_u32(1)?;
    }
    out.extend(record::END);
    for word in [0, 0, count.min(most), count.min(most)] {
        out.put_u16(word)?;
    }
    out.put_u32(len.min(OVERFLOW))?;
    out.put_u32(offset.min(OVERFLOW))?;
    out.put_u16(comment.len())?;
    out.extend_from_slice(comment);
    Ok(())
}
