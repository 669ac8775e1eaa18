//! Walking a tar's headers.

use std::ops::Range;

use ::tar::Header;

use super::pax::Overrides;
use super::{BLOCK, LONGEST_EXTENSION, is_header, sparse};
use crate::archive::{Source, Window};
use crate::base::{Error, ErrorKind, Name, Result};

/// What GNU tar pads a file to.
const RECORD: u64 = 20 * BLOCK;
const LONGEST_NAME: usize = u16::MAX as usize;

/// A header, with what its extensions say.
pub struct Member {
    pub header: Header,
    pub overrides: Overrides,
    /// From its first extension to the end of its padding.
    pub span: Range<u64>,
    pub data: u64,
    pub len: u64,
}

pub enum Item {
    Member(Box<Member>),
    /// The records of a global pax header.
    Global(Vec<u8>),
    /// The end mark, with the offset after the zeros that follow it.
    End(u64),
}

pub struct Walk<'a> {
    source: &'a Source,
    window: Window,
    /// Of the next header.
    pub at: u64,
    /// What the global headers so far say, apart from their other records.
    globals: Overrides,
}

pub fn damaged(cause: &str) -> Error {
    Error::damaged(cause).advise("the file is damaged, so copy or download it again")
}

/// A numeric field: octal, which may be blank, or two's complement after a first bit that is set.
pub fn number(field: &[u8]) -> Option<i64> {
    if let [first @ 0x80..=0xFF, rest @ ..] = field {
        let top = i64::from((first << 1).cast_signed() >> 1);
        return rest
            .iter()
            .try_fold(top, |sum, byte| sum.checked_mul(256)?.checked_add((*byte).into()));
    }
    let digits = field.strip_prefix(b"\0").unwrap_or(field).trim_ascii_start();
    let digits = digits.split(|byte| matches!(byte, 0 | b' ')).next()?;
    let append = |sum: i64, digit: &u8| Some(sum * 8 + i64::from(char::from(*digit).to_digit(8)?));
    digits.iter().try_fold(0, append)
}

impl Member {
    pub fn kind(&self) -> u8 {
        self.header.as_old().linkflag[0]
    }

    pub fn name(&self) -> Name {
        let Overrides { sparse, path, .. } = &self.overrides;
        match sparse.as_ref().and_then(|sparse| sparse.name.as_ref()).or(path.as_ref()) {
            Some(name) => name[..].into(),
            None => self.header.path_bytes()[..].into(),
        }
    }

    pub fn link(&self) -> Name {
        match &self.overrides.link {
            Some(link) => link[..].into(),
            None => Name::from_field(&self.header.as_old().linkname),
        }
    }

    /// Whether it is a second name for an earlier member's bytes. In pax it may bring its own.
    pub fn is_hard_link(&self) -> bool {
        self.kind() == b'1' && self.len == 0
    }
}

impl<'a> Walk<'a> {
    pub fn new(source: &'a Source, at: u64) -> Self {
        Self { source, window: Window::default(), at, globals: Overrides::default() }
    }

    pub fn next(&mut self) -> Result<Item> {
        let (start, mut overrides) = (self.at, self.globals.clone());
        loop {
            self.source.require("the next header", self.at, BLOCK)?;
            let block = self.window.read(self.source, self.at, BLOCK as usize)?;
            if !is_header(block) {
                return match block.iter().all(|byte| *byte == 0) {
                    true => self.end(),
                    false => Err(damaged("a header's checksum is wrong")),
                };
            }
            let header = Header::from_byte_slice(block).clone();
            let len = number(&header.as_old().size).and_then(|len| u64::try_from(len).ok());
            let len = len.ok_or_else(|| damaged("a header's size is not a number"))?;
            let malformed = || damaged("a pax header is malformed");
            let text = |bytes: Vec<u8>| Some(Name::from_field(&bytes).as_bytes().into());
            match header.as_old().linkflag[0] {
                b'L' => overrides.path = text(self.extension(len)?),
                b'K' => overrides.link = text(self.extension(len)?),
                // Solaris has the capital.
                b'x' | b'X' => overrides.take(&self.extension(len)?).ok_or_else(malformed)?,
                // Solaris's access list for the next member.
                b'A' => _ = self.extension(len)?,
                b'g' => {
                    let is_alone = self.at == start;
                    let records = self.extension(len)?;
                    self.globals.take(&records).ok_or_else(malformed)?;
                    (self.globals.other_records, self.globals.sparse) = Default::default();
                    limit_names(&self.globals)?;
                    if is_alone {
                        return Ok(Item::Global(records));
                    }
                }
                _ => return self.member(header, overrides, start, len),
            }
            if self.at - start > 2 * LONGEST_EXTENSION {
                return Err(too_long(
                    "one entry's extended headers",
                    self.at - start,
                    2 * LONGEST_EXTENSION,
                ));
            }
        }
    }

    /// Reads the data of the header at hand, and steps past it.
    fn extension(&mut self, len: u64) -> Result<Vec<u8>> {
        self.source.require("an extended header", self.at + BLOCK, len)?;
        if len > LONGEST_EXTENSION {
            return Err(too_long("an extended header", len, LONGEST_EXTENSION));
        }
        let bytes = self.window.read(self.source, self.at + BLOCK, len as usize)?.into();
        self.at += BLOCK + len.next_multiple_of(BLOCK);
        Ok(bytes)
    }

    fn member(
        &mut self,
        header: Header,
        mut overrides: Overrides,
        start: u64,
        len: u64,
    ) -> Result<Item> {
        let (kind, mut data) = (header.as_old().linkflag[0], self.at + BLOCK);
        if kind == b'S' {
            let (source, window) = (self.source, &mut self.window);
            overrides.sparse =
                Some(sparse::Stated::of_header(header.as_bytes(), source, &mut data, window)?);
        }
        let stated = overrides.size.map(i64::unsigned_abs);
        let len = match kind {
            b'1' => stated.unwrap_or(0),
            // Links, devices and folders have no data, whatever size they state.
            b'2'..=b'6' => 0,
            _ => stated.unwrap_or(len),
        };
        limit_names(&overrides)?;
        self.at = data.saturating_add(len.div_ceil(BLOCK).saturating_mul(BLOCK));
        Ok(Item::Member(Box::new(Member { header, overrides, span: start..self.at, data, len })))
    }

    /// Steps over the zeros that end the file. A single block of them may be a header that was
    /// wiped, unless what follows is too short to hold more than a writer's stale buffer.
    fn end(&mut self) -> Result<Item> {
        const MOST_PADDING: u64 = 16 << 20;
        let (source, mut end) = (self.source, self.at);
        let mut is_zeros =
            |at: u64| source.is_zeros(at..source.len().min(at + BLOCK), &mut self.window);
        while end < source.len().min(self.at + MOST_PADDING) && is_zeros(end)? {
            end = source.len().min(end + BLOCK);
        }
        let is_lone = end == self.at + BLOCK && end < source.len();
        if is_lone
            && (source.len() - end >= RECORD || is_zeros(source.len().saturating_sub(BLOCK))?)
        {
            return Err(damaged("a header is all zeros, but more follows"));
        }
        Ok(Item::End(end))
    }
}

fn limit_names(Overrides { path, link, user, group, sparse, .. }: &Overrides) -> Result<()> {
    let texts = [path, link, user, group].into_iter().chain(sparse.iter().map(|it| &it.name));
    match texts.flatten().find(|text| text.len() > LONGEST_NAME) {
        Some(text) => Err(too_long("a name", text.len() as u64, LONGEST_NAME as u64)),
        None => Ok(()),
    }
}

pub fn too_long(what: &str, len: u64, limit: u64) -> Error {
    Error::new(
        ErrorKind::Limit,
        format!("{len} bytes in {what} are more than the limit of {limit}"),
    )
    .advise("if you trust the file, unpack it with GNU tar")
}
