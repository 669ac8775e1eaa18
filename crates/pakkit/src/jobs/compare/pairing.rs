//! Deciding which entry of one source answers to which entry of another.

use std::borrow::Cow;

use foldhash::{HashMap, HashMapExt};

use crate::archive::{Archive, Entry};
use crate::base::name::without_root;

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
        // Each key's first unpaired position, and for each position the next with its key.
        let mut waiting: HashMap<_, Option<usize>> = HashMap::with_capacity(old.entries().len());
        let mut next = vec![None; old.entries().len()];
        let mut enqueue = |(at, entry)| next[at] = waiting.insert(key(entry), Some(at)).flatten();
        // The live copies of a repeated name answer to each other, at whichever end they lie.
        match old.info().winner == new.info().winner
            || old.entries().iter().any(|entry| entry.group.is_some())
        {
            true => old.entries().iter().enumerate().rev().for_each(&mut enqueue),
            false => old.entries().iter().enumerate().for_each(&mut enqueue),
        }
        let (mut pairing, mut is_paired) = (Self::default(), vec![false; next.len()]);
        for (at, entry) in new.entries().iter().enumerate() {
            if let Some(first) = waiting.get_mut(&key(entry))
                && let Some(old_at) = *first
            {
                (*first, is_paired[old_at]) = (next[old_at], true);
                pairing.pairs.push((old_at, at));
            } else {
                pairing.only_new.push(at);
            }
        }
        pairing.only_old = (0..next.len()).filter(|&at| !is_paired[at]).collect();
        pairing
    }

    /// The fewest pairs that must have moved to explain the new order: those outside a longest
    /// run whose old positions rise.
    pub fn out_of_order(&self) -> Vec<(usize, usize)> {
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
