//! Reading and writing the fields of binary records, with every bound checked.

use super::{Error, Name, Result};

/// Methods that each read one number, in the cursor's byte order.
macro_rules! numbers {
    ($($type:ident)*) => {$(
        #[inline]
        pub fn $type(&mut self) -> Result<$type> {
            let from = if self.is_big_endian { $type::from_be_bytes } else { $type::from_le_bytes };
            self.array().map(from)
        }
    )*};
}

/// A cursor over a record. Numbers are little-endian unless it is told otherwise. Errors carry
/// the offset in the file.
#[derive(Clone)]
pub(crate) struct Fields<'a> {
    all: &'a [u8],
    /// Where `all` begins in the file.
    start: u64,
    rest: &'a [u8],
    offset: u64,
    is_big_endian: bool,
    /// What is being read, for errors.
    part: Option<&'static str>,
}

impl<'a> Fields<'a> {
    /// `offset` is where `bytes` begin in the file.
    pub fn new(bytes: &'a [u8], offset: u64) -> Self {
        Self { all: bytes, start: offset, rest: bytes, offset, is_big_endian: false, part: None }
    }

    /// A cursor over a whole file, at its header.
    pub fn of_file(bytes: &'a [u8]) -> Self {
        Self { part: Some("the header"), ..Self::new(bytes, 0) }
    }

    /// Another cursor, at a part that lies `position` bytes into the record.
    pub fn at(&self, position: usize, part: &'static str) -> Self {
        let rest = self.all.get(position..).unwrap_or_default();
        Self { rest, offset: self.start.saturating_add(position as u64), part: Some(part), ..*self }
    }

    /// Names what is read from here on.
    pub fn part(&mut self, part: &'static str) -> &mut Self {
        self.part = Some(part);
        self
    }

    /// The position of the next field in the record.
    pub fn position(&self) -> usize {
        (self.offset - self.start) as usize
    }

    /// Sets the byte order of the numbers that follow.
    #[allow(dead_code, reason = "only some families of formats are big-endian")]
    pub fn big_endian(self, is_big_endian: bool) -> Self {
        Self { is_big_endian, ..self }
    }

    /// The position of the next field in the file.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// The bytes not yet read.
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// An error at the position of the next field.
    pub fn damaged(&self, cause: impl Into<String>) -> Error {
        Error::damaged(cause).at(self.offset)
    }

    #[inline]
    pub fn bytes(&mut self, len: usize) -> Result<&'a [u8]> {
        let (field, rest) = self.rest.split_at_checked(len).ok_or_else(|| self.ends_early(len))?;
        (self.rest, self.offset) = (rest, self.offset.saturating_add(len as u64));
        Ok(field)
    }

    #[cold]
    fn ends_early(&self, wanted: usize) -> Error {
        if let Some(part) = self.part {
            return self.damaged(format!("the file ends before the end of {part}"));
        }
        self.damaged(format!("a record ends {} bytes early", wanted - self.rest.len()))
            .advise("the file is cut short or damaged, so copy or download it again")
    }

    #[inline]
    pub fn skip(&mut self, len: usize) -> Result<()> {
        self.bytes(len).map(drop)
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let mut array = [0; N];
        array.copy_from_slice(self.bytes(N)?);
        Ok(array)
    }

    /// Skips `len` bytes, on the way to the next field.
    #[inline]
    pub fn after(&mut self, len: usize) -> Result<&mut Self> {
        self.skip(len).map(|()| self)
    }

    /// Fails unless `count` records of `len` bytes follow.
    pub fn require(&self, count: usize, len: usize) -> Result<()> {
        self.clone().skip(count.saturating_mul(len))
    }

    pub fn signature(&mut self, expected: &[u8]) -> Result<()> {
        if !self.rest.starts_with(expected) {
            let expected = expected.escape_ascii();
            return Err(Error::damaged(format!("it does not begin with \"{expected}\"")));
        }
        self.skip(expected.len())
    }

    numbers!(u8 u16 u32 u64 i16 i32);

    /// A 16-bit size, count or position within data that is in memory.
    #[inline]
    pub fn size16(&mut self) -> Result<usize> {
        self.u16().map(usize::from)
    }

    /// Like [`size16`](Self::size16), with 32 bits.
    #[inline]
    pub fn size32(&mut self) -> Result<usize> {
        self.u32().map(|size| size as usize)
    }

    /// Like [`name`](Self::name), without a copy.
    pub fn raw_name(&mut self, width: usize) -> Result<&'a [u8]> {
        Ok(self.bytes(width)?.split(|byte| *byte == 0).next().unwrap_or_default())
    }

    /// A 32-bit size or offset, widened so that sums cannot overflow.
    #[inline]
    pub fn wide_u32(&mut self) -> Result<u64> {
        self.u32().map(u64::from)
    }

    /// A name in a field of `width` bytes, which ends at the first NUL or fills the field.
    #[inline]
    pub fn name(&mut self, width: usize) -> Result<Name> {
        self.bytes(width).map(Name::from_field)
    }
}

/// Appends fields to a record. Numbers are little-endian, and one that does not fit is an error.
pub(crate) trait PutFields {
    fn put_u16(&mut self, number: impl TryInto<u16>) -> Result<()>;
    fn put_u32(&mut self, number: impl TryInto<u32>) -> Result<()>;
    fn put_u64(&mut self, number: u64);
    /// Appends `bytes` and zeros up to `width`.
    fn put_padded(&mut self, bytes: &[u8], width: usize) -> Result<()>;
}

impl PutFields for Vec<u8> {
    fn put_u16(&mut self, number: impl TryInto<u16>) -> Result<()> {
        self.extend(number.try_into().map_err(|_| too_large(2))?.to_le_bytes());
        Ok(())
    }

    fn put_u32(&mut self, number: impl TryInto<u32>) -> Result<()> {
        self.extend(number.try_into().map_err(|_| too_large(4))?.to_le_bytes());
        Ok(())
    }

    fn put_u64(&mut self, number: u64) {
        self.extend(number.to_le_bytes());
    }

    fn put_padded(&mut self, bytes: &[u8], width: usize) -> Result<()> {
        let padding = width.checked_sub(bytes.len()).ok_or_else(|| too_large(width))?;
        self.extend_from_slice(bytes);
        self.resize(self.len() + padding, 0);
        Ok(())
    }
}

fn too_large(width: usize) -> Error {
    Error::refused(format!("a value does not fit the format's {width}-byte field"))
        .advise("choose another format")
}
