//! Finding entries by name, the way that a reader of the format would.

use std::hash::{BuildHasher, Hasher};

use pkit::layout::Key;

use super::{Entry, Info, Kind, Winner};
use crate::base::name::{same_when_folded, without_root};

const NONE: u32 = u32::MAX;

/// Hashes names so that those which are the same when folded agree.
#[derive(Clone, Default)]
pub(crate) struct NameHasher(foldhash::fast::RandomState);

impl NameHasher {
    #[inline]
    pub fn hash(&self, name: &[u8]) -> u64 {
        let mut hasher = self.0.build_hasher();
        Key::of(name).words().for_each(|word| hasher.write_u64(word));
        hasher.finish()
    }
}

/// A hash table of positions in a list of entries, keyed by folded name.
#[derive(Clone)]
pub(crate) struct Lookup {
    hasher: NameHasher,
    /// For each bucket, the last position in it.
    last: Vec<u32>,
    /// For each position, the one before it in its bucket.
    previous: Vec<u32>,
    /// For each position, more bits of its hash, which spare most looks at the far larger entries.
    tags: Vec<u8>,
}

impl Lookup {
    pub fn new(entries: &[Entry]) -> Self {
        let buckets = (entries.len() + 1).next_power_of_two();
        let (last, previous, tags) = (vec![NONE; buckets], Vec::new(), Vec::new());
        let mut table = Self { hasher: Default::default(), last, previous, tags };
        // Hashing comes first, so that the cache misses of the second loop overlap.
        (table.previous, table.tags) =
            entries.iter().map(|entry| table.bucket_and_tag(entry.name.as_bytes())).unzip();
        for (link, position) in table.previous.iter_mut().zip(0..) {
            *link = std::mem::replace(&mut table.last[*link as usize], position);
        }
        table
    }

    /// Takes in the last of `entries`, which has just been added.
    pub fn extend(&mut self, entries: &[Entry]) {
        match entries {
            [.., newest] if entries.len() <= self.last.len() * 2 => self.push(newest),
            _ => *self = Self::new(entries),
        }
    }

    fn push(&mut self, entry: &Entry) {
        let (bucket, tag) = self.bucket_and_tag(entry.name.as_bytes());
        let position = self.previous.len() as u32;
        self.previous.push(std::mem::replace(&mut self.last[bucket as usize], position));
        self.tags.push(tag);
    }

    #[inline]
    fn bucket_and_tag(&self, name: &[u8]) -> (u32, u8) {
        let hash = self.hasher.hash(name);
        ((hash as usize & (self.last.len() - 1)) as u32, (hash >> 56) as u8)
    }

    /// The entries whose names differ from `name` only in case, slashes or root, last one first.
    pub fn alike<'a>(
        &'a self,
        entries: &'a [Entry],
        name: &'a [u8],
    ) -> impl Iterator<Item = usize> + 'a {
        let (bucket, tag) = self.bucket_and_tag(name);
        self.chain(self.last[bucket as usize], tag, entries, name)
    }

    /// The nearest entry before `position` whose name is like its own.
    pub fn earlier_alike(&self, entries: &[Entry], position: usize) -> Option<usize> {
        let name = entries[position].name.as_bytes();
        self.chain(self.previous[position], self.tags[position], entries, name).next()
    }

    fn chain<'a>(
        &'a self,
        start: u32,
        tag: u8,
        entries: &'a [Entry],
        name: &'a [u8],
    ) -> impl Iterator<Item = usize> + 'a {
        let link = |position: u32| (position != NONE).then_some(position as usize);
        std::iter::successors(link(start), move |&at| link(self.previous[at])).filter(move |&at| {
            self.tags[at] == tag
                && entries[at].kind != Kind::Folder
                && same_when_folded(entries[at].name.as_bytes(), name)
        })
    }

    /// The entry that `name` means: the closest spelling, and among equals the format's winner.
    /// A name may also be given under its group, as in `E1M1/THINGS`.
    pub fn find(&self, entries: &[Entry], info: &Info, name: &[u8]) -> Option<usize> {
        let best = |name: &[u8], group: Option<&[u8]>| {
            let in_group = |entry: &Entry| {
                group.is_none_or(|group| {
                    entry
                        .group
                        .as_ref()
                        .is_some_and(|own| own.as_bytes().eq_ignore_ascii_case(group))
                })
            };
            self.alike(entries, name).filter(|&at| in_group(&entries[at])).min_by_key(|&at| {
                let order = if info.winner == Winner::First { at } else { usize::MAX - at };
                (Likeness::of(entries[at].name.as_bytes(), name), order)
            })
        };
        best(name, None).or_else(|| {
            let slash = name.iter().position(|byte| *byte == b'/')?;
            best(&name[slash + 1..], Some(&name[..slash]))
        })
    }
}

/// How far apart two names are that fold to the same.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likeness {
    Same,
    OtherSlashes,
    OtherCase,
}

impl Likeness {
    pub fn of(a: &[u8], b: &[u8]) -> Self {
        let mut pairs = without_root(a).iter().zip(without_root(b));
        if a == b {
            Self::Same
        } else if pairs.all(|(a, b)| a == b || !a.is_ascii_alphabetic()) {
            Self::OtherSlashes
        } else {
            Self::OtherCase
        }
    }
}

/// The position that an address such as `#17` spells.
pub(crate) fn position_in(address: &[u8]) -> Option<usize> {
    let digits =
        address.strip_prefix(b"#").filter(|digits| digits.iter().all(u8::is_ascii_digit))?;
    std::str::from_utf8(digits).ok()?.parse().ok()
}
