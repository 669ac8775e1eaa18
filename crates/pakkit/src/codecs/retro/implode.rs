//! PKZIP's "implode": literals, and copies from the last 4 or 8 KiB, in Shannon-Fano codes.
//!
//! ```text
//! trees     for literals if they are coded, for lengths, for distances: u8 count - 1, then that
//!           many runs of code lengths, each (symbols - 1) << 4 | (bits - 1)
//! literal   bit 1, a code or 8 bits
//! copy      bit 0, the distance's low 6 or 7 bits, a code for the rest, a code for the length,
//!           and 8 more bits if that is 63
//! ```

use std::io;

use super::bits::LowFirst;
use crate::archive::codec::{Input, Step, invalid};
use crate::codecs::history::History;

const WINDOW: usize = 8 << 10;
const LONGEST_CODE: usize = 16;

/// A canonical prefix code, whose bits are stored inverted.
struct Tree {
    /// How many codes have each length, from 1 bit up.
    counts: [u32; LONGEST_CODE],
    /// In the order of their codes.
    symbols: Vec<u8>,
}

impl Tree {
    fn read(bits: &mut LowFirst, symbol_count: usize) -> io::Result<Self> {
        let (mut lengths, mut counts) = (Vec::new(), [0; LONGEST_CODE]);
        for _ in 0..=bits.take(8)? {
            let (length, run) = (usize::from(bits.take(4)?), bits.take(4)? + 1);
            lengths.resize(lengths.len() + usize::from(run), length);
            counts[length] += u32::from(run);
        }
        let used = counts.iter().fold(0, |used, count| 2 * used + count);
        if lengths.len() != symbol_count || used != 1 << LONGEST_CODE {
            return Err(invalid("a table of code lengths makes no sense"));
        }
        let mut symbols: Vec<u8> = (0..=u8::MAX).take(symbol_count).collect();
        symbols.sort_by_key(|symbol| lengths[usize::from(*symbol)]);
        Ok(Self { counts, symbols })
    }

    fn decode(&self, bits: &mut LowFirst) -> io::Result<u16> {
        let (mut rank, mut shorter) = (0, 0);
        for count in self.counts {
            rank = 2 * rank + u32::from(bits.take(1)? ^ 1);
            if rank < count {
                return Ok(self.symbols[(shorter + rank) as usize].into());
            }
            (rank, shorter) = (rank - count, shorter + count);
        }
        Err(invalid("a code is too long"))
    }
}

pub(super) struct Implode {
    bits: LowFirst,
    literals: Option<Tree>,
    lengths: Tree,
    distances: Tree,
    low_distance_bits: u8,
    /// A copy may reach back before the start, where there are zeros.
    history: History<WINDOW>,
}

impl Implode {
    pub fn new(input: Input, is_wide: bool, codes_literals: bool) -> io::Result<Self> {
        let mut bits = LowFirst::new(input);
        Ok(Self {
            literals: codes_literals.then(|| Tree::read(&mut bits, 256)).transpose()?,
            lengths: Tree::read(&mut bits, 64)?,
            distances: Tree::read(&mut bits, 64)?,
            bits,
            low_distance_bits: if is_wide { 7 } else { 6 },
            history: History::filled_with(0),
        })
    }
}

impl Step for Implode {
    fn step(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        let bits = &mut self.bits;
        if bits.take(1)? == 1 {
            let byte = match &self.literals {
                Some(tree) => tree.decode(bits)?,
                None => bits.take(8)?,
            };
            self.history.put(byte as u8, out);
            return Ok(true);
        }
        let low = bits.take(self.low_distance_bits)?;
        let distance =
            usize::from(self.distances.decode(bits)? << self.low_distance_bits | low) + 1;
        let len = match self.lengths.decode(bits)? {
            63 => 63 + bits.take(8)?,
            len => len,
        };
        let shortest = if self.literals.is_some() { 3 } else { 2 };
        self.history.copy(distance, usize::from(len) + shortest, out);
        Ok(true)
    }
}
