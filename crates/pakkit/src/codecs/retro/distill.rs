//! NoGate PAK's method 11: LZ77, with a stored Huffman tree for literals and lengths and a fixed
//! code for the high bits of distances.

use std::io;

use super::bits::LowFirst;
use crate::archive::codec::{Input, Step, invalid};
use crate::codecs::history::History;

const END: u16 = 256;
const MOST_BRANCHES: u16 = 628;
const WINDOW: usize = 8192;

/// The codes for the high bits of a distance, in order of value, in rows of 3 to 8 bits.
#[rustfmt::skip]
const DISTANCE_CODES: [&[u16]; 6] = [
    &[0x00],
    &[0x04, 0x02, 0x03],
    &[0x10, 0x0C, 0x0A, 0x0E, 0x11, 0x0D, 0x0B, 0x0F],
    &[0x28, 0x24, 0x2C, 0x2A, 0x26, 0x2E, 0x29, 0x25, 0x2D, 0x2B, 0x27, 0x2F],
    &[0x60, 0x70, 0x68, 0x64, 0x74, 0x6C, 0x62, 0x72, 0x6A, 0x66, 0x76, 0x6E,
      0x61, 0x71, 0x69, 0x65, 0x75, 0x6D, 0x63, 0x73, 0x6B, 0x67, 0x77, 0x6F],
    &[0xF0, 0xF8, 0xF4, 0xFC, 0xF2, 0xFA, 0xF6, 0xFE,
      0xF1, 0xF9, 0xF5, 0xFD, 0xF3, 0xFB, 0xF7, 0xFF],
];

pub(super) struct Distill {
    bits: LowFirst,
    /// Pairs of branches, the root's last. A value past the end stands for a symbol.
    tree: Vec<u16>,
    history: History<WINDOW>,
}

impl Distill {
    pub fn new(input: Input) -> io::Result<Self> {
        let mut bits = LowFirst::new(input);
        let (count, width) = (bits.take(16)?, bits.take(8)? as u8);
        if !(2..=MOST_BRANCHES).contains(&count) || count % 2 == 1 || !(1..=12).contains(&width) {
            return Err(invalid("its tree has an impossible size"));
        }
        let tree = (0..count).map(|_| bits.take(width)).collect::<io::Result<_>>()?;
        Ok(Self { bits, tree, history: History::filled_with(b' ') })
    }

    fn symbol(&mut self) -> io::Result<u16> {
        let count = self.tree.len() as u16;
        let mut at = count - 2;
        while at < count {
            let branch = self.tree.get(usize::from(at + self.bits.take(1)?));
            at = *branch.ok_or_else(|| invalid("its tree leads nowhere"))?;
        }
        Ok(at - count)
    }

    fn distance(&mut self) -> io::Result<usize> {
        let (mut code, mut shorter) = (self.bits.take(1)? << 1 | self.bits.take(1)?, 0);
        for row in DISTANCE_CODES {
            code = code << 1 | self.bits.take(1)?;
            if let Some(place) = row.iter().position(|other| *other == code) {
                // Early on, few bits reach all that has been written.
                let low_width = ((self.history.written() + 60).ilog2() - 5).min(7) as u8;
                let low = usize::from(self.bits.take(low_width)?);
                return Ok(((shorter + place) << low_width) + low + 1);
            }
            shorter += row.len();
        }
        Err(invalid("a distance has no such code"))
    }
}

impl Step for Distill {
    fn step(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        match self.symbol()? {
            literal @ ..END => self.history.put(literal as u8, out),
            END => return Ok(false),
            symbol => {
                let distance = self.distance()?;
                self.history.copy(distance, usize::from(symbol - 254), out);
            }
        }
        Ok(true)
    }
}
