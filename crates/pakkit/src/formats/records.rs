//! Directories whose records vary in length, and that do not say where they end.

use crate::archive::{Index, Source, Window};
use crate::base::{ErrorKind, Fields, Result};

/// Room for the longest name and the fields around it.
const LONGEST_RECORD: u64 = 66_000;

/// A cursor over a file, which hands out one record at a time.
pub(super) struct Records<'a> {
    source: &'a Source,
    window: Window,
    pub offset: u64,
}

impl<'a> Records<'a> {
    pub fn new(source: &'a Source, offset: u64) -> Self {
        Self { source, window: Window::default(), offset }
    }

    /// Moves on by as much as `parse` reads.
    pub fn next<T>(&mut self, parse: impl FnOnce(&mut Fields) -> Result<T>) -> Result<T> {
        self.source.require("the directory", self.offset, 0)?;
        let len = (self.source.len() - self.offset).min(LONGEST_RECORD) as usize;
        let mut fields = Fields::new(self.window.read(self.source, self.offset, len)?, self.offset);
        let record = parse(&mut fields)?;
        self.offset = fields.offset();
        Ok(record)
    }

    /// Lets `list` add the entry for each of `count` records of at least `shortest` bytes.
    ///
    /// If the file ends among them, the whole records before that are still listed.
    pub fn list(
        &mut self,
        index: &mut Index,
        count: u64,
        shortest: u64,
        mut list: impl FnMut(&mut Fields, &mut Index) -> Result<()>,
    ) -> Result<()> {
        index.expect(count.min(self.source.len().saturating_sub(self.offset) / shortest))?;
        for number in 0..count {
            index.job.check()?;
            match self.next(|fields| list(fields, index)) {
                Ok(()) => {}
                Err(error) if number > 0 && error.kind() == ErrorKind::Damaged => {
                    index.report(error);
                    break;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

/// Where the zeros end that bring `offset` to a multiple of `alignment`, if they are there.
pub(super) fn past_padding(source: &Source, offset: u64, alignment: u64) -> u64 {
    let len = (alignment - offset % alignment) % alignment;
    let padding = source.read("the padding", offset, len);
    if padding.is_ok_and(|bytes| bytes.iter().all(|byte| *byte == 0)) {
        offset + len
    } else {
        offset
    }
}

/// The text up to the next NUL, which is passed over.
pub(super) fn cstr<'a>(fields: &mut Fields<'a>) -> Result<&'a [u8]> {
    let len = crate::base::name::until_nul(fields.rest()).len();
    fields.bytes(len + 1).map(|text| &text[..len])
}

/// Appends `text` and a NUL.
pub(super) fn put_cstr(out: &mut Vec<u8>, text: &[u8]) {
    out.extend_from_slice(text);
    out.push(0);
}
