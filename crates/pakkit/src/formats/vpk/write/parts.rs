//! Spreading contents over numbered parts.
//!
//! No part is ever overwritten. New ones take numbers that are free, so the old directory file
//! and its parts stay whole until one rename switches to the new set.

use std::collections::{BTreeMap, BTreeSet};

use super::contents::{Contents, body_len, preload_len};
use super::{MAX_DATA, data_len};
use crate::archive::writer::Sink;
use crate::archive::{Archive, Entry, Place};
use crate::base::{Error, Result};
use crate::formats::vpk::hashes::Chunk;
use crate::formats::vpk::header::Header;
use crate::formats::vpk::set::SetName;
use crate::formats::vpk::tree::EMBEDDED;
use crate::formats::vpk::{PART_SIZE, VERSION, hashes, set, tree};

fn part_size(archive: &Archive) -> Option<u64> {
    archive.attributes().integer(&PART_SIZE).map(i64::unsigned_abs).filter(|size| *size > 0)
}

/// The size of the parts, or `None` for one file.
///
/// Engines look for parts only beside a `_dir` file. So under any other name, a copy of a set is
/// joined into one file, and asking for parts is refused.
pub fn size_to_use(archive: &Archive, sink: &Sink) -> Result<Option<u64>> {
    let Some(size) = part_size(archive) else { return Ok(None) };
    let (name, old_size) = (sink.file_name()?, sink.original().and_then(part_size));
    let set = SetName::of(name.as_bytes());
    if set.ends_in_dir || old_size.is_some() {
        if name.as_str().is_none_or(|name| name.contains([':', '\\'])) {
            return Err(Error::refused("parts would not be found again under this name")
                .advise("choose a name in UTF-8 without colons or backslashes"));
        }
        // A set that happens to have tiny parts must not grow thousands of them.
        let least = (data_len(archive.entries()) / 100).min(set::USUAL_PART_SIZE);
        return Ok(Some(if old_size == Some(size) { size.max(least) } else { size }));
    }
    let is_inherited = archive.entries().iter().filter(|entry| entry.established).any(|entry| {
        let (home, entry) = archive.home(entry);
        matches!(entry.place, Place::Disk(_)) || part_size(home) == Some(size)
    });
    if is_inherited && sink.original().is_none() && data_len(archive.entries()) <= MAX_DATA {
        return Ok(None);
    }
    let [name, _] = set.directories();
    Err(Error::refused("nothing was written, since the name of a VPK with parts ends in _dir.vpk")
        .advise(format!("name it {name}")))
}

/// Writes the parts, and returns the chunk hashes of all that the new directory file uses.
pub fn put(
    contents: &mut Contents,
    size: u64,
    is_hashed: bool,
    sink: &mut Sink,
) -> Result<Vec<Chunk>> {
    let (entries, set) = (contents.archive.entries(), SetName::of(sink.file_name()?.as_bytes()));
    let mut kept = Kept::default();
    if let Some(original) = sink.original() {
        kept = keep_untouched(contents, original, &set, sink)?;
    }
    let (bodiless, with_body): (Vec<usize>, Vec<usize>) = (0..entries.len())
        .filter(|at| !kept.positions.contains(at))
        .partition(|at| body_len(&entries[*at]) == 0);
    let groups = fill(with_body, entries, size);
    let mut numbers = free_numbers(groups.len(), &set, sink)?.into_iter().peekable();
    contents.put(&bodiless, EMBEDDED, sink)?;
    let mut chunks = kept.chunks;
    for (group, usual_number) in groups.iter().zip(0..) {
        let free_number = numbers.peek().copied().unwrap_or(usual_number);
        let new_chunks = sink.put_part(&set.part(free_number), |part| {
            contents.put(group, free_number, part)?;
            if is_hashed { hashes::chunks_of(part) } else { Ok(Vec::new()) }
        })?;
        // Packing the same files over their set again then changes nothing.
        let number =
            if sink.original().is_none() && sink.keep_twin_of_last_part(&set.part(usual_number))? {
                contents.renumber(group, usual_number);
                usual_number
            } else {
                numbers.next();
                free_number
            };
        chunks.extend(new_chunks.into_iter().map(|chunk| chunk.in_part(number)));
    }
    chunks.sort_by_key(|chunk| chunk.part);
    Ok(chunks)
}

/// Deals entries out to parts in order. One that is larger than `size` gets a part to itself.
fn fill(positions: Vec<usize>, entries: &[Entry], size: u64) -> Vec<Vec<usize>> {
    let (mut groups, mut filled) = (Vec::<Vec<usize>>::new(), 0);
    for at in positions {
        let len = body_len(&entries[at]);
        filled += len;
        match groups.last_mut() {
            Some(group) if filled <= size => group.push(at),
            _ => {
                groups.push(vec![at]);
                filled = len;
            }
        }
    }
    groups
}

fn free_numbers(count: usize, set: &SetName, sink: &Sink) -> Result<Vec<u16>> {
    let too_many = || {
        Error::refused(format!(
            "it would take {count} more parts, but a VPK has {EMBEDDED} at most"
        ))
        .advise("choose a larger part size")
    };
    let taken = sink.names_beside()?;
    // The number of a part that has gone missing is not free: the old directory file points at it.
    let old = sink.original().map_or(&[][..], |original| &original.index().parts.owned);
    let is_free = |number: &u16| {
        let name = set.part(*number);
        !taken.contains(&name.as_bytes().to_ascii_lowercase()) && !old.contains(&name)
    };
    let numbers: Vec<u16> = (0..EMBEDDED).filter(is_free).take(count).collect();
    Some(numbers).filter(|numbers| numbers.len() == count).ok_or_else(too_many)
}

/// What an edit leaves where it is.
#[derive(Default)]
struct Kept {
    positions: BTreeSet<usize>,
    chunks: Vec<Chunk>,
}

/// Keeps each part that loses no entry, so that a small edit of a large set is quick. Parts that
/// are mostly empty are written again with the new entries, or every edit would leave one more.
fn keep_untouched(
    contents: &mut Contents,
    original: &Archive,
    set: &SetName,
    sink: &mut Sink,
) -> Result<Kept> {
    let (archive, source, mut kept) = (contents.archive, &original.index().source, Kept::default());
    let is_changed = |attribute| {
        archive.attributes().integer(attribute) != original.attributes().integer(attribute)
    };
    if is_changed(&VERSION) || is_changed(&PART_SIZE) || !original.problems().is_empty() {
        return Ok(kept);
    }
    let (header, mut old) = (Header::read(source)?, Vec::new());
    tree::walk(source, &header, |leaf| {
        old.push((leaf.record, leaf.preload_offset, u64::from(leaf.preload_len)));
        Ok(())
    })?;
    // By part: the old position of each entry that is still there, and its new one.
    let mut survivors = BTreeMap::<u16, BTreeMap<usize, usize>>::new();
    for (at, entry) in archive.entries().iter().enumerate() {
        if let Place::Borrowed { archive: home, index } = &entry.place
            && let Some((record, _, preload)) = old.get(*index).filter(|_| home.is_same(original))
            && let Some(part) = record.needed_part().filter(|_| *preload == preload_len(entry))
        {
            survivors.entry(part).or_default().insert(*index, at);
        }
    }
    let fillings = set::fillings(old.iter().map(|(record, ..)| *record));
    let old_set = SetName::of(original.index().file_name().as_bytes());
    let old_chunks = hashes::read_chunks(source, &header)?;
    for (part, members) in survivors {
        let is_worth_keeping = members.len() == fillings[&part].entries
            && Some(2 * fillings[&part].end) >= part_size(archive);
        let file = || original.index().parts.open(&old_set.part(part));
        if !is_worth_keeping || !sink.keep_part(&set.part(part), &file()?)? {
            continue;
        }
        for (index, at) in members {
            let (record, offset, len) = old[index];
            contents.keep(at, record, source.read("the preload bytes", offset, len)?);
            kept.positions.insert(at);
        }
        kept.chunks.extend(old_chunks.iter().filter(|chunk| chunk.part == part));
    }
    Ok(kept)
}
