//! The HET and BET tables of versions 2 and 3, read where the two older tables are left out.
//!
//! ```text
//! each   signature, u32 version, u32 size; the rest is encrypted, and may be compressed
//! HET    8 words; the top byte of each slot's hash, 0 if it is free; each slot's block
//! BET    19 words; the flags that occur; the blocks; the rest of each block's hash
//! ```
//!
//! Numbers take only as many bits as the words say, lowest first. Names are hashed by Bob
//! Jenkins's lookup3, and have no locale.

use super::cipher::{decrypt, key_of};
use super::header::{BLOCK_TABLE, HASH_TABLE, Header, Table};
use super::methods;
use super::names::Hashing;
use super::read::Slot;
use super::sectors::{Block, EXISTS, words};
use crate::archive::{Index, Source};
use crate::base::{Error, Fields, Result};

const PREAMBLE_LEN: u64 = 12;

fn malformed() -> Error {
    Error::damaged("the HET and BET tables make no sense")
        .advise("the file is damaged, so copy or download it again")
}

fn plain(table: &Table, source: &Source, signature: &[u8], name: &[u8]) -> Result<Vec<u8>> {
    let preamble = source.read("a table", table.offset, PREAMBLE_LEN)?;
    let size = Fields::new(&preamble, table.offset).after(8)?.wide_u32()?;
    let len = table.len.checked_sub(PREAMBLE_LEN).filter(|_| preamble.starts_with(signature));
    let len = len.ok_or_else(malformed)?.min(size);
    let mut bytes = source.read("a table", table.offset + PREAMBLE_LEN, len)?;
    decrypt(&mut bytes, key_of(name));
    if len == size { Ok(bytes) } else { methods::decode_table(&bytes, size, table.offset) }
}

fn first_words<const N: usize>(fields: &mut Fields) -> Result<[u64; N]> {
    let words = words(fields.bytes(4 * N).map_err(|_| malformed())?);
    Ok(std::array::from_fn(|at| words[at].into()))
}

/// An array of `count` items that take `step` bits each.
struct Bits<'a> {
    bytes: &'a [u8],
    step: u64,
}

impl<'a> Bits<'a> {
    fn take(fields: &mut Fields<'a>, count: u64, step: u64) -> Result<Self> {
        let len = usize::try_from((count * step).div_ceil(8)).map_err(|_| malformed())?;
        Ok(Self { bytes: fields.bytes(len).map_err(|_| malformed())?, step })
    }

    /// The number of `width` bits that lies `skip` bits into an item.
    fn get(&self, item: u64, skip: u64, width: u64) -> Result<u64> {
        if width > 64 || skip + width > self.step {
            return Err(malformed());
        }
        let first = item * self.step + skip;
        let bit = |at: u64| u64::from(self.bytes[(at / 8) as usize] >> (at % 8) & 1);
        Ok((first..first + width).rev().fold(0, |number, at| number << 1 | bit(at)))
    }
}

/// The blocks, the slots that lead to a file in the order of their blocks, and how names are hashed.
pub(super) fn read(header: &Header, index: &Index) -> Result<(Vec<Block>, Vec<Slot>, Hashing)> {
    let het = plain(&header.het, &index.source, b"HET\x1A", HASH_TABLE)?;
    let bet = plain(&header.bet, &index.source, b"BET\x1A", BLOCK_TABLE)?;
    let (mut het, mut bet) = (Fields::new(&het, 0), Fields::new(&bet, 0));
    let [_, _, slot_count, hash_width, slot_step, _, slot_width, _] = first_words(&mut het)?;
    let [_, count, _, block_step] = first_words(&mut bet)?;
    let (skips, widths) = (first_words::<5>(&mut bet)?, first_words::<5>(&mut bet)?);
    let [rest_step, _, rest_width, _, flag_count] = first_words(&mut bet)?;
    if !(16..=64).contains(&hash_width) || rest_width + 8 != hash_width || rest_step < rest_width {
        return Err(malformed());
    }
    // Two of them may turn out to be the archive's own files.
    index.limits.allow_entries(count.saturating_sub(2))?;
    let flags = words(Bits::take(&mut bet, flag_count, 32)?.bytes);
    let records = Bits::take(&mut bet, count, block_step)?;
    let rests = Bits::take(&mut bet, count, rest_step)?;
    let block = |number| {
        let field = |at: usize| records.get(number, skips[at], widths[at]);
        let (size, len) = (field(1)? as u32, field(2)? as u32);
        let flags = flags.get(field(3)? as usize).copied().unwrap_or(0);
        Ok(Block { offset: field(0)?, len, size, flags, ..Block::default() })
    };
    let blocks = (0..count).map(block).collect::<Result<Vec<_>>>()?;

    let tops = Bits::take(&mut het, slot_count, 8)?.bytes;
    let targets = Bits::take(&mut het, slot_count, slot_step)?;
    let mut slots = vec![None; blocks.len()];
    for (top, number) in tops.iter().zip(0..).filter(|(top, _)| **top != 0) {
        let block = targets.get(number, 0, slot_width)?;
        if block < count && blocks[block as usize].has(EXISTS) {
            let fingerprint = u64::from(*top) << rest_width | rests.get(block, 0, rest_width)?;
            let slot = Slot { fingerprint, locale: 0, platform: 0, block: block as u32 };
            slots[block as usize] = Some(slot);
        }
    }
    Ok((blocks, slots.into_iter().flatten().collect(), Hashing::Jenkins { width: hash_width }))
}

/// The low `width` bits of a name's hash, with the highest of them set.
pub(super) fn fingerprint(name: &[u8], width: u64) -> u64 {
    let fold = |byte: &u8| if *byte == b'/' { b'\\' } else { byte.to_ascii_lowercase() };
    let hash = lookup3(&name.iter().map(fold).collect::<Vec<_>>(), [2, 1]);
    hash & u64::MAX >> (64 - width) | 1 << (width - 1)
}

fn lookup3(bytes: &[u8], seeds: [u32; 2]) -> u64 {
    let start = 0xDEAD_BEEF_u32.wrapping_add(bytes.len() as u32).wrapping_add(seeds[0]);
    let mut state = [start, start, start.wrapping_add(seeds[1])];
    let mut groups = bytes.chunks(12).peekable();
    while let Some(group) = groups.next() {
        for (at, byte) in group.iter().enumerate() {
            state[at / 4] = state[at / 4].wrapping_add(u32::from(*byte) << (8 * (at % 4)));
        }
        if groups.peek().is_some() {
            for (round, turn) in [4, 6, 8, 16, 19, 4].into_iter().enumerate() {
                let [own, next, last] = [round % 3, (round + 1) % 3, (round + 2) % 3];
                state[own] = state[own].wrapping_sub(state[last]) ^ state[last].rotate_left(turn);
                state[last] = state[last].wrapping_add(state[next]);
            }
        } else {
            for (round, turn) in [14, 11, 25, 16, 4, 14, 24].into_iter().enumerate() {
                let (own, other) = ((round + 2) % 3, state[(round + 1) % 3]);
                state[own] = (state[own] ^ other).wrapping_sub(other.rotate_left(turn));
            }
        }
    }
    u64::from(state[1]) << 32 | u64::from(state[2])
}

#[test]
fn lookup3_gives_the_values_of_its_authors_tests() {
    assert_eq!(lookup3(b"", [0, 0]), 0xDEAD_BEEF_DEAD_BEEF);
    assert_eq!(lookup3(b"Four score and seven years ago", [0, 0]), 0xCE72_26E6_1777_0551);
}
