//! Finding entries with identical contents: by size, then by checksum, then byte by byte.

use std::sync::Mutex;

use crate::archive::source::BUFFER;
use crate::archive::{Archive, Buffers, Checksum, Entry, Place};
use crate::base::{Result, parallel};

/// How many different contents with one size and checksum are told apart. Chance makes two at
/// most, and the limit keeps forged checksums from costing a comparison for every pair.
const ROUNDS: usize = 4;

/// For each entry, the position of the one whose bytes it can share, which may be its own.
///
/// An entry that cannot be read has no twin. Writing it will report why.
pub(super) fn find(archive: &Archive, threads: usize) -> Vec<usize> {
    let entries = archive.entries();
    let size = |at: &usize| entries[*at].size;
    let candidates = with_repeated_sizes(entries);

    // An entry that is packed already leads its group, so that an append can leave it in place.
    let mut unsettled = on_threads(threads, &candidates, size, |buffers, &at| {
        let likeness = (size(&at), crc32(archive, &entries[at], buffers)?);
        Some((likeness, packed_at(archive, &entries[at]).is_none(), at))
    });
    drop(candidates);
    unsettled.sort_unstable();

    let mut originals: Vec<usize> = (0..entries.len()).collect();
    for _ in 0..ROUNDS {
        let groups = unsettled.chunk_by(|a, b| a.0 == b.0);
        let mut pairs: Vec<(usize, usize)> = groups
            .flat_map(|group| group[1..].iter().map(|member| (member.2, group[0].2)))
            .collect();
        pairs.sort_unstable();
        let twins = on_threads(
            threads,
            &pairs,
            |(at, _)| size(at),
            |buffers, &(at, leader)| {
                are_identical(archive, &entries[at], &entries[leader], buffers)
                    .ok()?
                    .then_some((at, leader))
            },
        );
        twins.into_iter().for_each(|(at, leader)| originals[at] = leader);
        let mut previous = None;
        unsettled.retain(|&(likeness, _, at)| {
            let was_leader = previous.replace(likeness) != Some(likeness);
            !was_leader && originals[at] == at
        });
    }
    originals
}

fn with_repeated_sizes(entries: &[Entry]) -> Vec<usize> {
    let mut sizes: Vec<u64> = entries.iter().map(|entry| entry.size).collect();
    sizes.sort_unstable();
    let repeated = sizes.chunk_by(u64::eq).filter(|run| run.len() > 1 && run[0] > 0);
    let repeated: foldhash::HashSet<u64> = repeated.map(|run| run[0]).collect();
    (0..entries.len()).filter(|at| repeated.contains(&entries[*at].size)).collect()
}

/// What `work` makes of the items, where it makes anything, in any order.
fn on_threads<Item: Sync, Out: Send>(
    threads: usize,
    items: &[Item],
    size: impl Fn(&Item) -> u64,
    work: impl Fn(&mut Buffers, &Item) -> Option<Out> + Sync,
) -> Vec<Out> {
    let batches = parallel::batches(items, 4 * BUFFER as u64, size);
    let results = Mutex::new(Vec::with_capacity(items.len()));
    parallel::map(threads, &batches, |buffers, batch| {
        let mut found: Vec<Out> = batch.iter().filter_map(|item| work(buffers, item)).collect();
        parallel::lock(&results).append(&mut found);
    });
    std::mem::take(&mut *parallel::lock(&results))
}

fn crc32(archive: &Archive, entry: &Entry, buffers: &mut Buffers) -> Option<u32> {
    if let Some(Checksum::Crc32(stated)) = archive.home(entry).1.checksum {
        return Some(stated);
    }
    let mut hasher = crc32fast::Hasher::new();
    let update = |bytes: &[u8]| {
        hasher.update(bytes);
        Ok(())
    };
    archive.stream(entry, buffers, update).ok()?;
    Some(hasher.finalize())
}

/// The `.pkit` that holds the entry now, and the offset there.
fn packed_at<'a>(archive: &'a Archive, entry: &'a Entry) -> Option<(&'a Archive, u64)> {
    let (home, entry) = archive.home(entry);
    match entry.place {
        Place::Range { offset, .. } if home.format() == archive.format() => Some((home, offset)),
        _ => None,
    }
}

/// Compares two entries that have one size and one checksum.
fn are_identical(archive: &Archive, a: &Entry, b: &Entry, buffers: &mut Buffers) -> Result<bool> {
    // Within a pack twins share their bytes already, so an edit need not read what it keeps.
    if let (Some((a_home, a_at)), Some((b_home, b_at))) =
        (packed_at(archive, a), packed_at(archive, b))
        && a_home.is_same(b_home)
    {
        return Ok(a_at == b_at);
    }
    let (mut other, mut expected, mut is_same) = (archive.open_reader(b)?, Vec::new(), true);
    archive.stream(a, buffers, |bytes| {
        expected.resize(bytes.len(), 0);
        other.fill(&mut expected)?;
        is_same &= bytes == expected;
        Ok(())
    })?;
    Ok(is_same)
}
