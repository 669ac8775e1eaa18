//! The files of a split VPK: `x_dir.vpk`, and the parts `x_000.vpk`, `x_001.vpk` and so on.

use std::collections::BTreeMap;
use std::fmt;

use super::header::Header;
use super::tree;
use super::tree::Record;
use crate::archive::parts::Neighbourhood;
use crate::base::Name;

/// What Valve's own packer uses.
pub const USUAL_PART_SIZE: u64 = 200 << 20;

/// The names in a set, as the name of its directory file gives them.
pub struct SetName {
    stem: Vec<u8>,
    pub ends_in_dir: bool,
}

impl SetName {
    pub fn of(file_name: &[u8]) -> Self {
        let dot = file_name.iter().rposition(|byte| *byte == b'.');
        let stem = &file_name[..dot.unwrap_or(file_name.len())];
        let shorter = without_suffix(stem, b"_dir");
        Self { stem: shorter.unwrap_or(stem).into(), ends_in_dir: shorter.is_some() }
    }

    pub fn part(&self, number: u16) -> Name {
        self.with(&format!("_{number:03}.vpk"))
    }

    /// The two names that a directory file of these parts can have, the usual one first.
    pub fn directories(&self) -> [Name; 2] {
        [self.with("_dir.vpk"), self.with(".vpk")]
    }

    fn with(&self, ending: &str) -> Name {
        Name::joined(&[&self.stem, ending.as_bytes()])
    }
}

fn without_suffix<'a>(name: &'a [u8], suffix: &[u8]) -> Option<&'a [u8]> {
    let (rest, end) = name.split_at(name.len().checked_sub(suffix.len())?);
    end.eq_ignore_ascii_case(suffix).then_some(rest)
}

/// The parts that the directory file of this name uses, if there is such a file.
pub fn parts_listed_in(directory: &Name, neighbourhood: &Neighbourhood) -> Option<Vec<u16>> {
    let source = neighbourhood.open(directory).ok()?;
    let mut parts = Vec::new();
    // A damaged tree still speaks for the parts that come before the damage.
    let _ = tree::walk(&source, &Header::read(&source).ok()?, |leaf| {
        parts.extend(leaf.record.needed_part());
        Ok(())
    });
    parts.sort_unstable();
    parts.dedup();
    Some(parts)
}

/// A file that is named like a part.
pub struct NumberedPart {
    number: u16,
    directory: Name,
    /// The directory file is there, and has entries in this part.
    pub is_listed: bool,
}

impl NumberedPart {
    pub fn named(file_name: &str, neighbourhood: &Neighbourhood) -> Option<Self> {
        let rest = std::str::from_utf8(without_suffix(file_name.as_bytes(), b".vpk")?).ok()?;
        let (stem, digits) = rest.rsplit_once('_')?;
        let number: u16 = digits.parse().ok().filter(|number| format!("{number:03}") == digits)?;
        let directories = SetName { stem: stem.into(), ends_in_dir: true }.directories();
        let listing = directories.iter().position(|directory| {
            parts_listed_in(directory, neighbourhood).is_some_and(|parts| parts.contains(&number))
        });
        let directory = directories[listing.unwrap_or(0)].clone();
        Some(Self { number, directory, is_listed: listing.is_some() })
    }

    pub fn advice(&self) -> String {
        format!("open {}, which lists the entries", self.directory)
    }
}

impl fmt::Display for NumberedPart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is = if self.is_listed { "is" } else { "is named like" };
        write!(f, "this {is} part {} of a split VPK", self.number)
    }
}

/// How the entries fill one part.
#[derive(Default)]
pub struct Filling {
    pub entries: usize,
    pub end: u64,
    first_len: u64,
}

/// The parts that these records use, by number.
pub fn fillings(records: impl Iterator<Item = Record>) -> BTreeMap<u16, Filling> {
    let mut parts = BTreeMap::<u16, Filling>::new();
    for record in records.filter(|record| record.needed_part().is_some()) {
        let part = parts.entry(record.part).or_default();
        part.entries += 1;
        part.end = part.end.max(record.offset + record.len);
        if record.offset == 0 {
            part.first_len = record.len;
        }
    }
    parts
}

/// No file states its part size, so this is the roundest size that splits the entries as they are.
pub fn part_size(parts: &BTreeMap<u16, Filling>) -> u32 {
    // An entry that is larger than the part size has a part to itself.
    let shared = parts.values().filter(|part| part.entries > 1);
    let least = shared.map(|part| part.end).max().unwrap_or(1);
    let overflows = parts.values().zip(parts.values().skip(1));
    let size = match overflows.map(|(part, next)| part.end + next.first_len).min() {
        None => least.max(USUAL_PART_SIZE),
        Some(too_large) => (0..32)
            .rev()
            .map(|bits| least.next_multiple_of(1 << bits))
            .find(|size| *size < too_large)
            .unwrap_or(least),
    };
    size.try_into().unwrap_or(u32::MAX)
}
