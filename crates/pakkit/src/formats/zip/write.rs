//! Writing a ZIP. Zip64 appears only where a value needs it, since older engines lack it.

use super::record::OVERFLOW;
use super::{CODECS, ENCODING, EXTRA, METHODS, SYMLINK, Zip, record};
use crate::archive::writer::{Body, Framing, Rules, Sink, Writer};
use crate::archive::{Archive, COMMENT, Entry, Kind, MODE, MTIME};
use crate::base::{PutFields, Result};
use crate::formats::dos_time;

const PLAIN_VERSION: u16 = 20;
const ZIP64_VERSION: u16 = 45;

impl Writer for Zip {
    fn rules(&self) -> Rules {
        Rules { keeps_folder_records: true, codecs: &CODECS, ..Rules::OPEN }
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        let records: Vec<&Entry> = archive.records().map(|(_, entry)| entry).collect();
        let bodies = sink.put_entries(archive, &records, self)?;
        let offset = sink.position();
        let mut header_offset = 0;
        for (entry, body) in records.iter().zip(&bodies) {
            sink.put_record(|out| put_central_record(entry, body, header_offset, out))?;
            header_offset = body.offset + body.len;
        }
        let (len, comment) =
            (sink.position() - offset, archive.attributes().bytes(&COMMENT).unwrap_or_default());
        sink.put_record(|out| put_end(records.len() as u64, offset, len, comment, out))
    }
}

impl Framing for Zip {
    fn needs_crc32(&self) -> bool {
        true
    }

    fn header(&self, entry: &Entry, body: &Body, out: &mut Vec<u8>) -> Result<()> {
        let extra = zip64_field(&wide_sizes(entry, body))?;
        out.extend(record::LOCAL);
        put_shared_fields(entry, body, !extra.is_empty(), extra.len(), out)?;
        out.extend_from_slice(entry.name.as_bytes());
        out.extend(extra);
        Ok(())
    }
}

/// The sizes for the Zip64 field, if they need one. This must not depend on how well the
/// contents compress, since the header is written first.
fn wide_sizes(entry: &Entry, body: &Body) -> Vec<u64> {
    if is_large(entry) { vec![entry.size, body.len] } else { Vec::new() }
}

fn is_large(entry: &Entry) -> bool {
    entry.size.max(entry.stored_size()) >= OVERFLOW
}

fn zip64_field(values: &[u64]) -> Result<Vec<u8>> {
    let mut field = Vec::new();
    if !values.is_empty() {
        field.put_u16(record::ZIP64_FIELD)?;
        field.put_u16(size_of_val(values))?;
        values.iter().for_each(|value| field.put_u64(*value));
    }
    Ok(field)
}

fn put_shared_fields(
    entry: &Entry,
    body: &Body,
    is_zip64: bool,
    extra_len: usize,
    out: &mut Vec<u8>,
) -> Result<()> {
    let is_utf8 = entry.name.as_str().is_some_and(|name| !name.is_ascii())
        && entry.attributes.bytes(&ENCODING).is_none();
    let method = body
        .codec
        .and_then(|codec| CODECS.iter().position(|own| own.id == codec.id))
        .map_or(0, |at| METHODS[at]);
    let (date, time) = dos_time::from_unix(entry.attributes.integer(&MTIME));
    let version = if is_zip64 { ZIP64_VERSION } else { PLAIN_VERSION };
    for word in [version, if is_utf8 { record::IS_UTF8 } else { 0 }, method, time, date] {
        out.put_u16(word)?;
    }
    out.put_u32(body.crc32)?;
    for size in [body.len, entry.size] {
        out.put_u32(if is_large(entry) { OVERFLOW } else { size })?;
    }
    out.put_u16(entry.name.len())?;
    out.put_u16(extra_len)
}

fn put_central_record(
    entry: &Entry,
    body: &Body,
    header_offset: u64,
    out: &mut Vec<u8>,
) -> Result<()> {
    const DOS_FOLDER: u32 = 0x10;
    let mut wide = wide_sizes(entry, body);
    wide.extend(Some(header_offset).filter(|offset| *offset >= OVERFLOW));
    let extra = [&zip64_field(&wide)?, entry.attributes.bytes(&EXTRA).unwrap_or_default()].concat();
    let comment = entry.attributes.bytes(&COMMENT).unwrap_or_default();
    let mode =
        entry.attributes.integer(&MODE).map_or(record::usual_mode(entry.kind), |mode| mode as u32);
    let external = match entry.kind {
        Kind::Folder => (record::UNIX_FOLDER | mode) << 16 | DOS_FOLDER,
        _ if entry.attributes.integer(&SYMLINK).is_some() => (record::UNIX_LINK | mode) << 16,
        _ => (record::UNIX_FILE | mode) << 16,
    };
    out.extend(record::CENTRAL);
    out.extend([ZIP64_VERSION as u8, record::MADE_ON_UNIX]);
    put_shared_fields(entry, body, !wide.is_empty(), extra.len(), out)?;
    out.put_u16(comment.len())?;
    out.extend([0; 4]);
    out.put_u32(external)?;
    out.put_u32(header_offset.min(OVERFLOW))?;
    [entry.name.as_bytes(), &extra, comment].iter().for_each(|bytes| out.extend_from_slice(bytes));
    Ok(())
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
