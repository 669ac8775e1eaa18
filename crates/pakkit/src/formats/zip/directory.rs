//! Finding the directory from the records at the end of the file, and walking it.

use std::ops::Range;

use super::record;
use super::record::{CENTRAL_LEN, Maker, Record};
use crate::archive::source::BUFFER;
use crate::archive::{Source, Window};
use crate::base::{Error, Fields, Result};

const END_LEN: usize = 22;
const END64_LEN: u64 = 56;
const END64_LOCATOR_LEN: u64 = 20;

/// What the end records say.
pub(super) struct Directory {
    pub count: u64,
    pub ends_the_file: bool,
    pub offset: u64,
    len: u64,
    /// Where the end records lie, with the comment.
    pub end_records: Range<u64>,
    /// The length of data before the ZIP that its offsets do not count, as in a self-extractor.
    pub shift: u64,
    pub comment: Vec<u8>,
    pub is_zip64: bool,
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
        let wide = zip64_end(source, directory_end);
        if let Some((start, wide)) = &wide {
            directory_end = *start;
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
        let comment = end.rest()[..comment_len.min(end.rest().len())].to_vec();
        let ends_the_file = comment_len == end.rest().len();
        Ok(Self {
            count,
            ends_the_file,
            offset: real_offset,
            len,
            end_records: directory_end..end.offset() + comment.len() as u64,
            shift: real_offset - offset,
            comment,
            is_zip64: wide.is_some(),
        })
    }

    /// Calls `visit` with each record. The stated count wraps at 65,536 in some writers' files,
    /// so the directory's length decides where it ends. Returns the offset after the last.
    pub fn each_record(
        &self,
        source: &Source,
        mut visit: impl FnMut(&Record) -> Result<()>,
    ) -> Result<u64> {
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
                        Ok(fields.offset())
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
            Ok(end)
        }
    }
}

/// The offset and the fixed part of the Zip64 end record, if the plain one at `end` has one.
fn zip64_end(source: &Source, end: u64) -> Option<(u64, Vec<u8>)> {
    let at = end.checked_sub(END64_LOCATOR_LEN)?;
    let locator = source.read("the Zip64 locator", at, END64_LOCATOR_LEN).ok()?;
    let stated = Fields::new(&locator.strip_prefix(record::END64_LOCATOR)?[4..], at).u64().ok()?;
    // The stated offset misses data before the ZIP, and the usual one misses a record's extension.
    let usual = at.checked_sub(END64_LEN)?;
    [usual, stated.min(usual)].into_iter().find_map(|start| {
        let bytes = source.read("the Zip64 end record", start, END64_LEN).ok()?;
        bytes.starts_with(record::END64).then_some((start, bytes))
    })
}

fn central_record<'a>(fields: &mut Fields<'a>) -> Result<Record<'a>> {
    let [.., version, system] = fields.array::<6>()?;
    let mut record = Record::parse(fields)?;
    let comment_len = fields.u16()?.into();
    fields.skip(2)?;
    record.maker = Maker { version, system, internal: fields.u16()?, external: fields.u32()? };
    record.header_offset = fields.wide_u32()?;
    record.parse_tail(fields)?;
    record.comment = fields.bytes(comment_len)?;
    Ok(record)
}
