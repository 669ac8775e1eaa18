//! Morrowind's BSA, which shares only its extension with the later ones.
//!
//! ```text
//! header   u32 0x100, u32 offset of the hashes from the header's end, u32 count
//! tables   u32 size and offset of each; u32 offset of each name; names with NULs; u64 hashes
//! ```
//!
//! The contents' offsets count from the end of the hashes.

use crate::archive::{Entry, Index, Probe, Source};
use crate::base::name::until_nul;
use crate::base::{Error, Fields, Match, Result};
use crate::formats::spelling::BACKSLASHES;

pub(super) const SIGNATURE: &[u8] = b"\0\x01\0\0";
const HEADER_LEN: u64 = 12;
/// Windows' own limit, which the game shares.
const LONGEST_NAME: usize = 260;

struct Header {
    count: u64,
    tables_len: u64,
}

impl Header {
    fn parse(head: &[u8]) -> Result<Self> {
        let mut fields = Fields::new(head, 0);
        fields.skip(SIGNATURE.len())?;
        let (tables_len, count) = (fields.wide_u32()?, fields.wide_u32()?);
        if !(13 * count..=(13 + LONGEST_NAME as u64) * count).contains(&tables_len) {
            return Err(Error::damaged(format!("{count} entries cannot take {tables_len} bytes"))
                .advise("the file is damaged, so copy or download it again"));
        }
        Ok(Self { count, tables_len })
    }

    fn contents(&self) -> u64 {
        HEADER_LEN + self.tables_len + 8 * self.count
    }
}

/// Four such bytes begin many files, so the first name must be where the header says.
pub(super) fn probe(probe: &Probe) -> Option<Match> {
    let header = Header::parse(&probe.head).ok()?;
    let names = HEADER_LEN + 12 * header.count;
    let len = (header.tables_len - 12 * header.count).min(LONGEST_NAME as u64 + 1);
    let first = probe.source.read("the names", names, len).ok()?;
    let name = until_nul(&first);
    let is_name = (3..first.len()).contains(&name.len()) && !name.iter().any(u8::is_ascii_control);
    let is_first = probe.source.read("", names - 4 * header.count, 4).is_ok_and(|at| at == [0; 4]);
    if is_name && is_first && header.contents() <= probe.len() {
        Match::likely("its tables are laid out as those of Morrowind's BSA")
    } else {
        probe.has_extension("bsa").then(|| Match::possible("it begins as Morrowind's BSA does"))?
    }
}

pub(super) fn index(source: &Source, index: &mut Index) -> Result<()> {
    let header = Header::parse(&source.read("the header", 0, HEADER_LEN)?)?;
    index.limits.allow_entries(header.count)?;
    let tables = source.read("the directory", HEADER_LEN, header.tables_len)?;
    let (name_offsets, names) =
        tables[8 * header.count as usize..].split_at(4 * header.count as usize);
    let (mut places, mut name_offsets) =
        (Fields::new(&tables, HEADER_LEN), Fields::new(name_offsets, 0));
    index.expect(header.count)?;
    for _ in 0..header.count {
        let (size, offset) = (places.wide_u32()?, places.wide_u32()?);
        let name = names
            .get(name_offsets.u32()? as usize..)
            .ok_or_else(|| places.damaged("a name lies outside the directory"))?;
        let name = until_nul(&name[..name.len().min(LONGEST_NAME)]);
        index.push(Entry::plain((BACKSLASHES.listed)(name), header.contents() + offset, size))?;
    }
    Ok(())
}
