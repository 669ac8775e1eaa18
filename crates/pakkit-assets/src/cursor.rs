//! Reading little-endian fields, with every read checked.

use crate::error::{Error, Result};

/// A position in an asset's bytes. `what` names the part being read, for errors.
#[derive(Clone)]
pub(crate) struct Cursor<'a> {
    bytes: &'a [u8],
    position: usize,
    what: &'static str,
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0, what: "the header" }
    }

    /// Another cursor, `offset` bytes from the start.
    pub fn at(&self, offset: usize, what: &'static str) -> Self {
        Self { position: offset, what, ..*self }
    }

    /// Names what is read from here on.
    pub fn part(&mut self, what: &'static str) -> &mut Self {
        self.what = what;
        self
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.position..).unwrap_or_default()
    }

    pub fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        let taken = self.rest().get(..len).ok_or_else(|| self.cut_short())?;
        self.position += len;
        Ok(taken)
    }

    /// Fails unless `count` records of `len` bytes follow.
    pub fn require(&self, count: usize, len: usize) -> Result<()> {
        self.clone().take(count.saturating_mul(len)).map(drop)
    }

    pub fn skip(&mut self, len: usize) -> Result<&mut Self> {
        self.take(len)?;
        Ok(self)
    }

    pub fn signature(&mut self, expected: &[u8]) -> Result<()> {
        if !self.rest().starts_with(expected) {
            return Err(Error::damaged(format!(
                "it does not begin with \"{}\"",
                expected.escape_ascii()
            )));
        }
        self.skip(expected.len()).map(drop)
    }

    /// A name in a field of `len` bytes, which ends at a zero if there is one.
    pub fn name(&mut self, len: usize) -> Result<&'a [u8]> {
        Ok(self.take(len)?.split(|byte| *byte == 0).next().unwrap_or_default())
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let array = *self.rest().first_chunk().ok_or_else(|| self.cut_short())?;
        self.position += N;
        Ok(array)
    }

    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    // Unsigned fields are sizes, counts and offsets, and signed ones are coordinates.

    pub fn u16(&mut self) -> Result<usize> {
        self.array().map(|bytes| u16::from_le_bytes(bytes).into())
    }

    pub fn u32(&mut self) -> Result<usize> {
        self.array().map(|bytes| u32::from_le_bytes(bytes) as usize)
    }

    pub fn i16(&mut self) -> Result<i32> {
        self.array().map(|bytes| i16::from_le_bytes(bytes).into())
    }

    pub fn i32(&mut self) -> Result<i32> {
        self.array().map(i32::from_le_bytes)
    }

    #[cold]
    fn cut_short(&self) -> Error {
        Error::damaged(format!("the file ends before the end of {}", self.what)).at(self.position)
    }
}
