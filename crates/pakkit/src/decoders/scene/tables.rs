//! Maps and models are tables of fixed-width records that point at each other by position.

use crate::base::{Error, Fields, Result};

/// Records that are known to lie within the file.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    what: &'static str,
    bytes: &'a [u8],
    offset: u64,
    width: usize,
}

impl<'a> Table<'a> {
    /// `count` records of `width` bytes, from `offset` in `file`. `what` names them in errors.
    pub fn new(
        file: &'a [u8],
        what: &'static str,
        (offset, count): (usize, usize),
        width: usize,
    ) -> Result<Self> {
        let len = count.saturating_mul(width);
        // The offset of an empty table is often rubbish.
        let bytes = if len == 0 { &[] } else { span(file, what, offset, len)? };
        Ok(Self { what, bytes, offset: offset as u64, width: width.max(1) })
    }

    pub fn len(&self) -> usize {
        self.bytes.len() / self.width
    }

    pub fn get(&self, position: usize) -> Result<Fields<'a>> {
        Ok(self.part(position, 1)?.record(0))
    }

    /// The `count` records from `first` on.
    pub fn part(&self, first: usize, count: usize) -> Result<Self> {
        let (end, len) = (first.saturating_add(count), self.len());
        if count == 0 {
            return Ok(Self { bytes: &[], ..*self });
        }
        if end > len {
            let cause = format!("{} has {len} records, but number {} is used", self.what, end - 1);
            return Err(Error::damaged(cause).at(self.offset));
        }
        let start = first * self.width;
        let bytes = &self.bytes[start..end * self.width];
        Ok(Self { bytes, offset: self.offset + start as u64, ..*self })
    }

    pub fn records(self) -> impl Iterator<Item = Fields<'a>> {
        (0..self.len()).map(move |position| self.record(position))
    }

    /// What `read` makes of each record.
    pub fn read<T>(self, mut read: impl FnMut(&mut Fields<'a>) -> Result<T>) -> Result<Vec<T>> {
        self.records().map(|mut record| read(&mut record)).collect()
    }

    fn record(&self, position: usize) -> Fields<'a> {
        let start = position * self.width;
        Fields::new(&self.bytes[start..start + self.width], self.offset + start as u64)
    }
}

/// `len` bytes from `offset` in `file`.
pub(crate) fn span<'a>(file: &'a [u8], what: &str, offset: usize, len: usize) -> Result<&'a [u8]> {
    let end = offset.saturating_add(len);
    file.get(offset..end)
        .ok_or_else(|| Error::cut_short(what, (end - file.len()) as u64).at(offset as u64))
}

/// The fields that these formats are made of.
pub(crate) trait Record {
    /// A cursor at a position in the record.
    fn field(&self, position: usize) -> Self;
    /// A count and then an offset, as [`Table::new`] takes them.
    fn count_and_offset(&mut self) -> Result<(usize, usize)>;
    fn floats<const N: usize>(&mut self) -> Result<[f32; N]>;
}

impl Record for Fields<'_> {
    fn field(&self, position: usize) -> Self {
        self.at(position, "a record")
    }

    fn count_and_offset(&mut self) -> Result<(usize, usize)> {
        let count = self.size32()?;
        Ok((self.size32()?, count))
    }

    fn floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        let (words, _) = self.bytes(4 * N)?.as_chunks();
        Ok(std::array::from_fn(|at| f32::from_le_bytes(words[at])))
    }
}
