//! What a name is filed under, so that one table serves exact and forgiving lookups.

use core::cmp::Ordering;

use crate::hash::{hash_words, words};

/// A name without its leading `/` or `./`, taken in ASCII lower case and with `/` for `\`.
#[derive(Clone, Copy)]
pub struct Key<'a>(&'a [u8]);

impl<'a> Key<'a> {
    #[inline]
    pub fn of(name: &'a [u8]) -> Self {
        Self(without_root(name))
    }

    /// The key's bytes eight at a time, the last padded with zeros.
    #[inline]
    pub fn words(self) -> impl Iterator<Item = u64> {
        words(self.0).map(fold_word)
    }

    /// The slot that the key belongs to.
    #[inline]
    pub fn slot(self, slot_count: u32) -> u32 {
        ((u64::from(hash_words(self.0.len(), self.words())) * u64::from(slot_count)) >> 32) as u32
    }

    #[inline]
    pub fn compare(self, other: Self) -> Ordering {
        let differing = self.0.iter().zip(other.0).filter(|(a, b)| a != b);
        let mut orders = differing.map(|(a, b)| fold_byte(*a).cmp(&fold_byte(*b)));
        orders.find(|order| order.is_ne()).unwrap_or(self.0.len().cmp(&other.0.len()))
    }
}

/// A path without the leading `/` or `./` that some packers store.
#[inline]
pub fn without_root(mut name: &[u8]) -> &[u8] {
    while let [b'/' | b'\\', rest @ ..] | [b'.', b'/' | b'\\', rest @ ..] = name {
        name = rest;
    }
    name
}

/// One byte of a name as the most forgiving reader sees it: lower case, and `/` for `\`.
#[inline]
pub fn fold_byte(byte: u8) -> u8 {
    if byte == b'\\' { b'/' } else { byte.to_ascii_lowercase() }
}

/// [`fold_byte`] on eight bytes at once.
#[inline]
fn fold_word(word: u64) -> u64 {
    const ONES: u64 = u64::MAX / 0xFF;
    // The sum carries into a byte's top bit just when its low seven bits reach `bound`.
    let at_least = |bound: u8| (word & (ONES * 0x7F)) + ONES * u64::from(0x80 - bound);
    let within = |low: u8, high: u8| ((at_least(low) & !at_least(high + 1) & !word) >> 7) & ONES;
    word ^ (within(b'A', b'Z') * 0x20) ^ (within(b'\\', b'\\') * u64::from(b'\\' ^ b'/'))
}

#[test]
fn a_word_folds_as_its_bytes_do() {
    for pair in 0..=u16::MAX {
        let [a, b] = pair.to_le_bytes();
        let bytes = [a, b, a, a, b, b, a, b];
        assert_eq!(fold_word(u64::from_le_bytes(bytes)).to_le_bytes(), bytes.map(fold_byte));
    }
}
