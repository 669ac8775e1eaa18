//! Sparse files, of which only some runs are stored, one after another. The rest is zeros.
//!
//! GNU tar has kept the offset and length of each run in four ways:
//!
//! ```text
//! type S    4 in the header, then 21 in each further block for as long as a flag says so
//! pax 0.0   in the records GNU.sparse.offset and GNU.sparse.numbytes, repeated
//! pax 0.1   in the record GNU.sparse.map, with commas
//! pax 1.0   before the data: their count and then the numbers, one to a line, padded to a block
//! ```

use std::io::{BufRead, Read};

use super::walk::{Member, damaged, number};
use super::{BLOCK, LONGEST_EXTENSION, pax};
use crate::archive::{Source, Window};
use crate::base::Result;

/// As many as the longest extension could state.
const MOST_NUMBERS: usize = LONGEST_EXTENSION as usize / 2;

/// What the headers say of a sparse file.
#[derive(Clone, Default)]
pub struct Stated {
    /// The headers themselves hold a made-up name, for readers that know no better.
    pub name: Option<Vec<u8>>,
    pub size: u64,
    /// Offsets and lengths in turn.
    numbers: Vec<u64>,
    has_map_in_data: bool,
}

fn unsigned(text: &[u8]) -> Option<u64> {
    pax::number(text)?.try_into().ok()
}

impl Stated {
    /// Takes in a pax record, whose key is given without `GNU.sparse.`.
    pub fn take(&mut self, key: &[u8], value: &[u8]) -> Option<()> {
        match key {
            b"name" => self.name = Some(value.into()),
            b"size" | b"realsize" => self.size = unsigned(value)?,
            b"major" => self.has_map_in_data = unsigned(value).filter(|major| *major <= 1)? == 1,
            b"offset" | b"numbytes" => self.numbers.push(unsigned(value)?),
            b"map" if !value.is_empty() => {
                let numbers = value.split(|byte| *byte == b',');
                self.numbers = numbers.map(unsigned).collect::<Option<_>>()?;
            }
            _ => {}
        }
        (self.numbers.len() <= MOST_NUMBERS).then_some(())
    }

    /// Reads the map of a header of type S, and moves `next` past the blocks that go on with it.
    pub fn of_header(
        header: &[u8],
        source: &Source,
        next: &mut u64,
        window: &mut Window,
    ) -> Result<Self> {
        let field = |bytes: &[u8]| number(bytes)?.try_into().ok();
        let mut stated =
            Self { size: field(&header[483..495]).ok_or_else(bad_map)?, ..Self::default() };
        let (mut fields, mut goes_on) = (&header[386..482], header[482]);
        loop {
            for bytes in fields.chunks(12).take_while(|bytes| bytes[0] != 0) {
                stated.numbers.push(field(bytes).ok_or_else(bad_map)?);
            }
            if goes_on == 0 {
                return Ok(stated);
            }
            if stated.numbers.len() > MOST_NUMBERS {
                return Err(bad_map());
            }
            let block = window.read(source, *next, BLOCK as usize)?;
            (fields, goes_on, *next) = (&block[..504], block[504], *next + BLOCK);
        }
    }
}

fn bad_map() -> crate::base::Error {
    damaged("the map of a sparse file makes no sense")
}

/// A stored run: where it lies in the file and in the tar's data, and its length.
struct Run {
    start: u64,
    stored_at: u64,
    len: u64,
}

/// The contents of a sparse member.
pub fn expand(source: &Source, member: Member) -> Result<Source> {
    let Stated { size, mut numbers, has_map_in_data, .. } =
        member.overrides.sparse.unwrap_or_default();
    let (data, mut stored_at) = (source.slice(member.data, member.len)?, 0);
    if has_map_in_data {
        (numbers, stored_at) = read_map(&data).ok_or_else(bad_map)?;
    }
    let (pairs, []) = numbers.as_chunks() else { return Err(bad_map()) };
    let (mut runs, mut reached) = (Vec::new(), 0);
    for &[start, len] in pairs.iter().filter(|[_, len]| *len > 0) {
        data.require("a run of the sparse file", stored_at, len)?;
        if start < reached || start.saturating_add(len) > size {
            return Err(bad_map());
        }
        runs.push(Run { start, stored_at, len });
        (reached, stored_at) = (start + len, stored_at + len);
    }
    if stored_at.div_ceil(BLOCK) != data.len().div_ceil(BLOCK) {
        return Err(bad_map());
    }
    Ok(Source::from_reader(size, move |offset, buffer| {
        buffer.fill(0);
        let end = offset + buffer.len() as u64;
        let ahead = &runs[runs.partition_point(|run| run.start + run.len <= offset)..];
        for run in ahead.iter().take_while(|run| run.start < end) {
            let (from, to) = (run.start.max(offset), end.min(run.start + run.len));
            let part = &mut buffer[(from - offset) as usize..(to - offset) as usize];
            data.read_into(run.stored_at + from - run.start, part)?;
        }
        Ok(())
    }))
}

/// The numbers before the data, and the offset after their padding.
fn read_map(data: &Source) -> Option<(Vec<u64>, u64)> {
    let mut input = data.input().take(LONGEST_EXTENSION);
    let lines = input.by_ref().split(b'\n').map(|line| line.ok());
    let mut numbers = lines.filter(|line| line.as_ref().is_none_or(|it| !it.starts_with(b"#")));
    let mut next = || unsigned(&numbers.next()??);
    let numbers = (0..next()?.checked_mul(2)?).map(|_| next()).collect::<Option<_>>()?;
    Some((numbers, (LONGEST_EXTENSION - input.limit()).next_multiple_of(BLOCK)))
}
