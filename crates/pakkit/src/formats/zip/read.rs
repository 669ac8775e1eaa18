//! Listing a ZIP from its directory, or from its local headers when the directory is gone.

use super::record;
use super::record::{CENTRAL_LEN, LOCAL_LEN, Record};
use crate::archive::source::BUFFER;
use crate::archive::{Archive, COMMENT, Entry, Index, Locator, Piece, Source, Stored, Window};
use crate::base::{Error, Fields, Result};

const END_LEN: usize = 22;
const END64_LEN: u64 = 56;
const END64_LOCATOR_LEN: u64 = 20;

/// What the end records say.
pub(super) struct Directory {
    pub count: u64,
    pub ends_the_file: bool,
    offset: u64,
    len: u64,
    /// The length of data before the ZIP that its offsets do not count, as in a self-extractor.
    shift: u64,
    comment: Vec<u8>,
    is_zip64: bool,
}

impl Directory {
    pub fn find(source: &Source) -> Result<Self> {
        // The comment may hold anything, so a signature counts only if its directory is there.
        let tail_len = source.len().min((END_LEN + usize::from(u16::MAX)) as u64);
        let tail_start = source.len() - tail_len;
        let tail = source.read("the end record", tail_start, tail_len)?;
        let candidates = (0..tail.len())
            .rev()
            .filter(|&at| tail[at] == b'P' && tail[at..].starts_with(record::END));
        let mut fallback = Err(Error::damaged("the ZIP directory is missing")
            .at(source.len())
            .advise("the file is cut short, so copy or download it again"));
        for (tried, at) in candidates.take(16).enumerate() {
            match Self::parse(source, Fields::new(&tail[at..], tail_start + at as u64)) {
                Ok(directory) if directory.ends_the_file => return Ok(directory),
                outcome if tried == 0 || (outcome.is_ok() && fallback.is_err()) => {
                    fallback = outcome
                }
                _ => {}
            }
        }
        fallback
    }

    fn parse(source: &Source, mut end: Fields) -> Result<Self> {
        let mut directory_end = end.offset();
        end.skip(4)?;
        let (disk, _, _, count) = (end.u16()?, end.u16()?, end.u16()?, end.u16()?);
        let (mut count, mut len, mut offset) = (u64::from(count), end.wide_u32()?, end.wide_u32()?);
        let comment_len = usize::from(end.u16()?);
        let wide_start = directory_end.checked_sub(END64_LEN + END64_LOCATOR_LEN);
        let wide = wide_start
            .map(|start| source.read("the Zip64 end record", start, END64_LEN + END64_LOCATOR_LEN))
            .transpose()?;
        let wide = wide.filter(|wide| {
            wide.starts_with(record::END64)
                && wide[END64_LEN as usize..].starts_with(record::END64_LOCATOR)
        });
        if let Some(wide) = &wide {
            directory_end -= wide.len() as u64;
            let mut fields = Fields::new(&wide[32..], directory_end + 32);
            (count, len, offset) = (fields.u64()?, fields.u64()?, fields.u64()?);
        } else if disk != 0 {
            return Err(Error::unsupported("this is one part of a split ZIP")
                .advise("join the parts with `zip -s 0`"));
        }
        let misplaced = || {
            Error::damaged("the ZIP directory is not where the end record says")
                .at(directory_end)
                .advise("copy or download the file again")
        };
        let start = directory_end.checked_sub(len).ok_or_else(misplaced)?;
        let is_directory = |at: u64| {
            len == 0
                || source
                    .read("the directory", at, 4)
                    .is_ok_and(|signature| signature == record::CENTRAL)
        };
        let real_offset = [start, offset]
            .into_iter()
            .find(|&at| (offset..=start).contains(&at) && is_directory(at))
            .ok_or_else(misplaced)?;
        if count > len / CENTRAL_LEN as u64 {
            return Err(Error::damaged(format!("the end record claims {count} entries, which a directory of {len} bytes cannot hold")).at(directory_end));
        }
        let comment = end.rest()[..comment_len.min(end.rest().len())].into();
        let ends_the_file = comment_len == end.rest().len();
        Ok(Self {
            count,
            ends_the_file,
            offset: real_offset,
            len,
            shift: real_offset - offset,
            comment,
            is_zip64: wide.is_some(),
        })
    }

    /// Calls `visit` with each record. The stated count wraps at 65,536 in some writers' files,
    /// so the directory's length decides where it ends.
    fn each_record(
        &self,
        source: &Source,
        mut visit: impl FnMut(&Record) -> Result<()>,
    ) -> Result<()> {
        const LONGEST_RECORD: usize = CENTRAL_LEN + 3 * u16::MAX as usize;
        let (mut at, end, mut window, mut seen) =
            (self.offset, self.offset + self.len, Window::default(), 0);
        while at < end {
            let stretch = window.read(source, at, (end - at).min(4 * BUFFER as u64) as usize)?;
            let spare = if at + stretch.len() as u64 == end { 0 } else { LONGEST_RECORD };
            let mut fields = Fields::new(stretch, at);
            while fields.rest().len() > spare {
                if !fields.rest().starts_with(record::CENTRAL) {
                    // A digital signature may follow the last record.
                    return if seen >= self.count {
                        Ok(())
                    } else {
                        Err(fields.damaged("a directory record is damaged"))
                    };
                }
                let mut record = central_record(&mut fields)?;
                record.header_offset = record.header_offset.saturating_add(self.shift);
                visit(&record)?;
                seen += 1;
            }
            at = fields.offset();
        }
        if seen < self.count {
            Err(Error::damaged(format!("the directory holds {seen} of its {} entries", self.count))
                .at(end))
        } else {
            Ok(())
        }
    }
}

fn central_record<'a>(fields: &mut Fields<'a>) -> Result<Record<'a>> {
    let [.., made_on] = fields.array::<6>()?;
    let mut record = Record::parse(fields)?;
    let comment_len = fields.u16()?.into();
    fields.skip(4)?;
    let external = fields.u32()?;
    record.unix_mode = if made_on == record::MADE_ON_UNIX { external >> 16 } else { 0 };
    record.header_offset = fields.wide_u32()?;
    record.parse_tail(fields)?;
    record.comment = fields.bytes(comment_len)?;
    Ok(record)
}

pub(super) fn index(source: &Source, index: &mut Index) -> Result<()> {
    index.locator = Some(Box::new(LocalHeaders));
    let directory = match Directory::find(source) {
        Ok(directory) if directory.shift == 0 || !starts_with_entry(source) => directory,
        // In a cut-off file, the last end record may be that of a ZIP stored inside it.
        Ok(_) => {
            return salvage(
                source,
                index,
                Error::damaged("the ZIP directory does not describe the whole file").advise(
                    "the file is cut short or joined to another, so copy or download it again",
                ),
            );
        }
        Err(error) if error.kind() == crate::base::ErrorKind::Damaged => {
            return salvage(source, index, error);
        }
        Err(error) => return Err(error),
    };
    index.expect(directory.count)?;
    index.attributes.set_text(&COMMENT, &directory.comment);
    if directory.count > 0 && !starts_with_entry(source) {
        index.read_only = Some("other data comes before the ZIP, and saving would drop it".into());
    }
    match directory.each_record(source, |record| index.push(record.to_entry())) {
        Err(error) if error.kind() == crate::base::ErrorKind::Damaged => {
            index.report(error.advise("copy or download the file again"))
        }
        outcome => outcome?,
    }
    Ok(())
}

fn starts_with_entry(source: &Source) -> bool {
    source.read("the first header", 0, 4).is_ok_and(|signature| signature == record::LOCAL)
}

/// Lists the entries from the front of a file whose directory is unusable because of `cause`.
fn salvage(source: &Source, index: &mut Index, cause: Error) -> Result<()> {
    let (mut at, mut window) = (0, Window::default());
    while let Ok((entry, next)) = local_entry(source, at, &mut window) {
        index.push(entry)?;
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
    let next = if record.flags & record::HAS_DESCRIPTOR == 0 {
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

fn local_header<'a>(source: &Source, at: u64, window: &mut Window) -> Result<Record<'a>> {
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
