//! Listing a ZIP from its directory, or from its local headers when the directory is gone.

use super::directory::Directory;
use super::record;
use super::record::{LOCAL_LEN, Record};
use crate::archive::{Archive, COMMENT, Entry, Index, Locator, Piece, Source, Stored, Window};
use crate::base::{Error, Fields, Result};

pub(super) fn index(
    source: &Source,
    index: &mut Index,
    mut put: impl FnMut(&mut Index, Entry) -> Result<()>,
) -> Result<()> {
    index.locator = Some(Box::new(LocalHeaders));
    let directory = match Directory::find(source) {
        Ok(directory) if directory.shift == 0 || !starts_with_entry(source) => directory,
        // In a cut-off file, the last end record may be that of a ZIP stored inside it.
        Ok(_) => {
            return salvage(
                source,
                index,
                put,
                Error::damaged("the ZIP directory does not describe the whole file").advise(
                    "the file is cut short or joined to another, so copy or download it again",
                ),
            );
        }
        Err(error) if error.kind() == crate::base::ErrorKind::Damaged => {
            return salvage(source, index, put, error);
        }
        Err(error) => return Err(error),
    };
    index.expect(directory.count)?;
    index.attributes.set_text(&COMMENT, &directory.comment);
    index.end = Some(directory.end_records.end);
    let mut start = directory.offset;
    let walked = directory.each_record(source, |record| {
        start = start.min(record.header_offset);
        put(index, record.to_entry())
    });
    match walked {
        Err(error) if error.kind() == crate::base::ErrorKind::Damaged => {
            index.report(error.advise("copy or download the file again"))
        }
        outcome => _ = outcome?,
    }
    if start > 0 && !starts_with_entry(source) {
        note_preamble(source, start, index)?;
    }
    Ok(())
}

/// An edit keeps a program that comes first. Other data may state the ZIP's length, as a map does.
fn note_preamble(source: &Source, len: u64, index: &mut Index) -> Result<()> {
    let head = source.read("the start", 0, len.min(4))?;
    if len == 4 && record::SPANNING_MARKS.contains(&&head[..]) {
        return Ok(());
    }
    index.warnings.push(format!("{len} bytes come before the ZIP, and belong to no entry"));
    if !is_program(&head) {
        index.read_only = Some("other data comes before the ZIP, and may depend on it".into());
    }
    Ok(())
}

pub(super) fn is_program(head: &[u8]) -> bool {
    matches!(head, [b'M', b'Z', ..] | [0x7F, b'E', b'L', b'F', ..] | [b'#', b'!', ..])
}

pub(super) fn starts_with_entry(source: &Source) -> bool {
    source.read("the first header", 0, 4).is_ok_and(|signature| signature == record::LOCAL)
}

/// Lists the entries from the front of a file whose directory is unusable because of `cause`.
fn salvage(
    source: &Source,
    index: &mut Index,
    mut put: impl FnMut(&mut Index, Entry) -> Result<()>,
    cause: Error,
) -> Result<()> {
    let (mut at, mut window) = (0, Window::default());
    while let Ok((entry, next)) = local_entry(source, at, &mut window) {
        put(index, entry)?;
        at = next;
    }
    if at == 0 {
        return Err(cause);
    }
    index.report(cause);
    Ok(())
}

/// The entry whose local header is at `at`, and the offset after it.
fn local_entry(source: &Source, at: u64, window: &mut Window) -> Result<(Entry, u64)> {
    let mut record = local_header(source, at, window)?;
    let tail = source.read(
        "the header",
        at + LOCAL_LEN as u64,
        (record.name_len + record.extra_len) as u64,
    )?;
    record.parse_tail(&mut Fields::new(&tail, at))?;
    record.header_offset = at;
    let data = at + (LOCAL_LEN + tail.len()) as u64;
    let next = if record.coding.flags & record::HAS_DESCRIPTOR == 0 {
        data.saturating_add(record.len)
    } else {
        read_descriptor(source, data, &mut record, window)?
    };
    let mut entry = record.to_entry();
    if let Err(error) = source.require("the entry", data, record.len) {
        entry.place = crate::archive::Place::Broken(error);
    }
    Ok((entry, next))
}

/// A streaming writer states the sizes after the data. Finds the descriptor whose length field
/// equals its distance from `data`, fills in `record` and returns the offset after it.
fn read_descriptor(
    source: &Source,
    data: u64,
    record: &mut Record,
    window: &mut Window,
) -> Result<u64> {
    let len = if record.is_zip64 { 24 } else { 16 };
    for at in data.. {
        let mut fields = Fields::new(window.read(source, at, len)?, at);
        if fields.bytes(4)? == record::DESCRIPTOR {
            record.crc32 = fields.u32()?;
            (record.len, record.size) = if record.is_zip64 {
                (fields.u64()?, fields.u64()?)
            } else {
                (fields.wide_u32()?, fields.wide_u32()?)
            };
            if record.len == at - data {
                break;
            }
        }
    }
    Ok(data + record.len + len as u64)
}

pub(super) fn local_header<'a>(
    source: &Source,
    at: u64,
    window: &mut Window,
) -> Result<Record<'a>> {
    source.require("the entry's header", at, LOCAL_LEN as u64)?;
    let mut fields = Fields::new(window.read(source, at, LOCAL_LEN)?, at);
    if fields.bytes(4)? != record::LOCAL {
        return Err(Error::damaged("the entry's header is missing")
            .at(at)
            .advise("the file is damaged, so copy or download it again"));
    }
    Record::parse(&mut fields)
}

/// Only the local header says where the data begins.
struct LocalHeaders;

impl Locator for LocalHeaders {
    fn locate<'a>(
        &'a self,
        archive: &'a Archive,
        entry: &Entry,
        key: u64,
        window: &mut Window,
    ) -> Result<Stored<'a>> {
        let source = &archive.index().source;
        let header = local_header(source, key, window)?;
        let data = key + (LOCAL_LEN + header.name_len + header.extra_len) as u64;
        Ok(Piece::of(source, data, entry.stored_size()).coded(entry.codec).into())
    }
}

/// Whether a ZIP ends in Zip64's records, so that an older reader does not find its directory.
pub(crate) fn ends_in_zip64(archive: &Archive) -> bool {
    Directory::find(&archive.index().source).is_ok_and(|directory| directory.is_zip64)
}

/// Whether a ZIP needs a reader that knows Zip64, which Quake 3 does not.
pub(crate) fn uses_zip64(archive: &Archive) -> bool {
    let source = &archive.index().source;
    Directory::find(source).is_ok_and(|directory| {
        let mut found = directory.is_zip64;
        let _ = directory.each_record(source, |record| {
            found |= record.is_zip64;
            Ok(())
        });
        found
    })
}
