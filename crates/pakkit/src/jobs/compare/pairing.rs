//! Deciding which entry of one source answers to which entry of another.

use std::borrow::Cow;
use std::hash::BuildHasher;

use foldhash::fast::RandomState;

use crate::archive::{Archive, Entry};
use crate::base::name::without_root;

const NONE: u32 = u32::MAX;

/// Positions in the old source and the new one.
#[derive(Default)]
pub(super) struct Pairing {
    /// In the new source's order.
    pub pairs: Vec<(usize, usize)>,
    pub only_old: Vec<usize>,
    pub only_new: Vec<usize>,
}

impl Pairing {
    /// Pairs by group, name and occurrence: the second `THINGS` of `MAP01` with its like.
    pub fn of<'a>(old: &'a Archive, new: &'a Archive) -> Self {
        let by_group = old.native_format() == new.native_format();
        let as_path = old.info().has_folders && new.info().has_folders;
        // Converting turns groups into folders, and back.
        let has_folders = old.info().has_folders || new.info().has_folders;
        let key = |entry: &'a Entry| match key(entry, by_group, as_path) {
            (None, _) if has_folders && entry.group.is_some() => {
                (None, entry.path().as_bytes().to_vec().into())
            }
            key => key,
        };
        let (olds, news, hasher) = (old.entries(), new.entries(), RandomState::default());
        let mask = olds.len().next_power_of_two() - 1;
        let bucket = |entry: &'a Entry| (hasher.hash_one(key(entry)) as usize & mask) as u32;
        // Each bucket's first unpaired position, and for each position the next in its bucket.
        // Hashing comes first, so that the cache misses of linking overlap.
        let (mut first, mut next) = (vec![NONE; mask + 1], Vec::from_iter(olds.iter().map(bucket)));
        let enqueue = |(at, link): (usize, &mut u32)| {
            *link = std::mem::replace(&mut first[*link as usize], at as u32)
        };
        // The live copies of a repeated name answer to each other, at whichever end they lie.
        match old.info().winner == new.info().winner || olds.iter().any(|it| it.group.is_some()) {
            true => next.iter_mut().enumerate().rev().for_each(enqueue),
            false => next.iter_mut().enumerate().for_each(enqueue),
        }
        let mut pairing = Self { pairs: Vec::with_capacity(news.len()), ..Self::default() };
        let mut is_paired = vec![false; olds.len()];
        for (at, bucket) in Vec::from_iter(news.iter().map(bucket)).into_iter().enumerate() {
            let (wanted, mut before, mut found) = (key(&news[at]), None, first[bucket as usize]);
            while found != NONE && key(&olds[found as usize]) != wanted {
                (before, found) = (Some(found as usize), next[found as usize]);
            }
            if found == NONE {
                pairing.only_new.push(at);
                continue;
            }
            let (found, after) = (found as usize, next[found as usize]);
            *before.map_or(&mut first[bucket as usize], |before| &mut next[before]) = after;
            is_paired[found] = true;
            pairing.pairs.push((found, at));
        }
        pairing.only_old = (0..olds.len()).filter(|&at| !is_paired[at]).collect();
        pairing
    }

    /// The fewest pairs that must have moved to explain the new order: those outside a longest
    /// run whose old positions rise.
    pub fn out_of_order(&self) -> Vec<(usize, usize)> {
        if self.pairs.is_sorted() {
            return Vec::new();
        }
        // `ends[n]` is the pair that ends the best run of n + 1, and `before` links each run back.
        let (mut ends, mut before): (Vec<usize>, Vec<Option<usize>>) = (Vec::new(), Vec::new());
        for (at, (old, _)) in self.pairs.iter().enumerate() {
            let len = ends.partition_point(|&end| self.pairs[end].0 < *old);
            before.push(len.checked_sub(1).map(|shorter| ends[shorter]));
            if len == ends.len() { ends.push(at) } else { ends[len] = at }
        }
        let mut stayed = vec![false; self.pairs.len()];
        std::iter::successors(ends.last().copied(), |&at| before[at])
            .for_each(|at| stayed[at] = true);
        self.pairs.iter().zip(stayed).filter(|(_, stayed)| !stayed).map(|(pair, _)| *pair).collect()
    }
}

fn key(entry: &Entry, by_group: bool, as_path: bool) -> (Option<&[u8]>, Cow<'_, [u8]>) {
    let group = entry.group.as_ref().filter(|_| by_group).map(|group| group.as_bytes());
    let name = if as_path { without_root(entry.name.as_bytes()) } else { entry.name.as_bytes() };
    if as_path && name.contains(&b'\\') {
        return (group, name.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte }).collect());
    }
    (group, name.into())
}
