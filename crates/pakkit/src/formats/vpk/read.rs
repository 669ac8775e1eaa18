//! Listing a VPK, and finding the bytes of entries that have preload bytes or lie in a part.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::header::Header;
use super::set::SetName;
use super::tree::{Leaf, Record};
use super::{PART_SIZE, PRELOAD, SIGNATURE, VERSION, set, tree};
use crate::archive::{
    Archive, Checksum, Entry, Index, Locator, Piece, Place, Source, Stored, Window,
};
use crate::base::{Error, ErrorKind, Name, Result};

/// So many parts stay open once used, and are then read without a lock.
const MOST_HELD: usize = 64;

pub fn index(source: &Source, header: &Header, index: &mut Index) -> Result<()> {
    let mut places = Vec::new();
    let mut end = header.signature.end;
    let walked = tree::walk(source, header, |leaf| {
        // Before version 2, nothing states the length of the data.
        if leaf.record.part == tree::EMBEDDED && leaf.record.len > 0 {
            end = end.max(header.data.start + leaf.record.offset + leaf.record.len);
        }
        index.push(entry(&leaf, header, &mut places))
    });
    match walked {
        Err(error) if error.kind() == ErrorKind::Damaged && !index.entries.is_empty() => {
            index.report(error)
        }
        outcome => outcome?,
    }
    index.attributes.set_integer(&VERSION, header.version);
    if let Some(len) = header.signature_len(source) {
        index.attributes.set_integer(&SIGNATURE, len.cast_signed());
    }
    // Source 2 puts its key and signature after the last section.
    index.end = Some(end).filter(|_| index.attributes.integer(&SIGNATURE).is_none());
    let fillings = set::fillings(places.iter().map(|place| place.record));
    let set = SetName::of(index.file_name().as_bytes());
    if !fillings.is_empty() {
        index.attributes.set_integer(&PART_SIZE, set::part_size(&fillings));
        index.parts.owned = owned_parts(index, &set, fillings.keys().copied());
    }
    let parts = fillings.keys().enumerate().map(|(rank, &number)| {
        (number, Part { name: set.part(number), is_held: rank < MOST_HELD, file: OnceLock::new() })
    });
    let locator = Places { places, parts: parts.collect(), data_offset: header.data.start };
    index.locator = Some(Box::new(locator));
    Ok(())
}

fn entry(leaf: &Leaf, header: &Header, places: &mut Vec<Scattered>) -> Entry {
    let Leaf { path, record, preload_offset, preload_len } = *leaf;
    let (name, size) = (path.to_name(), u64::from(preload_len) + record.len);
    let mut entry = if record.len == 0 {
        Entry::plain(name, preload_offset, size)
    } else if record.part == tree::EMBEDDED && preload_len == 0 {
        Entry::plain(name, header.data.start + record.offset, size)
    } else {
        places.push(Scattered { record, preload_offset });
        Entry::new(name, size, Place::Located { key: places.len() as u64 - 1, len: size })
    };
    entry.checksum = Some(Checksum::Crc32(record.crc32));
    if preload_len > 0 {
        entry.attributes.set_integer(&PRELOAD, preload_len);
    }
    entry
}

/// The parts that no other directory file needs. `x.vpk` and `x_dir.vpk` look for the same ones,
/// and so does a copy such as `x_dir.bak`.
fn owned_parts(index: &Index, set: &SetName, numbers: impl Iterator<Item = u16>) -> Vec<Name> {
    let own_name = index.file_name().as_bytes();
    let shared: Vec<Vec<u16>> = (set.directories().iter())
        .filter(|other| !other.as_bytes().eq_ignore_ascii_case(own_name))
        .filter_map(|other| set::parts_listed_in(other, &index.parts.neighbourhood))
        .collect();
    numbers
        .filter(|number| shared.iter().all(|parts| parts.binary_search(number).is_err()))
        .map(|number| set.part(number))
        .collect()
}

/// An entry that is not just one run of the directory file.
struct Scattered {
    record: Record,
    preload_offset: u64,
}

struct Places {
    places: Vec<Scattered>,
    parts: BTreeMap<u16, Part>,
    data_offset: u64,
}

struct Part {
    name: Name,
    is_held: bool,
    /// The file if it is held, or the reason that it cannot be opened.
    file: OnceLock<Result<Option<Source>>>,
}

impl Part {
    fn open(&self, archive: &Archive) -> Result<Cow<'_, Source>> {
        let open = || archive.index().parts.open(&self.name);
        match self.file.get_or_init(|| open().map(|file| self.is_held.then_some(file))) {
            Ok(Some(file)) => Ok(Cow::Borrowed(file)),
            Ok(None) => open().map(Cow::Owned),
            Err(error) => Err(error.clone()),
        }
    }
}

impl Locator for Places {
    fn locate<'a>(
        &'a self,
        archive: &'a Archive,
        entry: &Entry,
        key: u64,
        _: &mut Window,
    ) -> Result<Stored<'a>> {
        let Scattered { record: Record { part, offset, len, .. }, preload_offset } =
            self.places[key as usize];
        let own = &archive.index().source;
        let body = match self.parts.get(&part) {
            None => Piece::of(own, self.data_offset + offset, len),
            Some(part) => {
                let source = part.open(archive)?;
                if let missing @ 1.. = (offset + len).saturating_sub(source.len()) {
                    let what = format!("the entry, which lies in {},", part.name);
                    return Err(Error::cut_short(&what, missing).at(offset));
                }
                Piece { source, offset, len, codec: None }
            }
        };
        Ok(match entry.size - len {
            0 => body.into(),
            preload => {
                Stored { rest: vec![body], ..Piece::of(own, preload_offset, preload).into() }
            }
        })
    }
}
