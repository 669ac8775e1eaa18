//! Bohemia's LZSS, which needs the size to know where its checksum begins.
//!
//! Each flag byte is used from its low bit: 1 is a literal, and 0 is two bytes with 12 bits of
//! distance and 4 of length. What lies before the start is spaces. The bytes' sum follows as a u32.

use std::io::{self, Read};

use crate::archive::codec::{Decoder, Input, Step, Stepwise, invalid, next_byte};

const RING: usize = 4096;

pub(super) fn decoder(input: Input, size: u64) -> Decoder {
    Stepwise::boxed(Lzss { input, ring: [b' '; RING], at: 0, left: size, sum: 0 })
}

struct Lzss {
    input: Input,
    ring: [u8; RING],
    at: usize,
    left: u64,
    sum: u32,
}

impl Lzss {
    fn byte(&mut self) -> io::Result<u8> {
        next_byte(&mut self.input)?.ok_or_else(|| invalid("it ends early"))
    }

    fn emit(&mut self, byte: u8, out: &mut Vec<u8>) {
        self.ring[self.at] = byte;
        (self.at, self.left) = ((self.at + 1) % RING, self.left - 1);
        self.sum = self.sum.wrapping_add(byte.into());
        out.push(byte);
    }
}

impl Step for Lzss {
    fn step(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        let flags = self.byte()?;
        for bit in 0..8 {
            let first = self.byte()?;
            if flags >> bit & 1 == 1 {
                self.emit(first, out);
            } else {
                let second = self.byte()?;
                let distance = usize::from(first) | usize::from(second & 0xF0) << 4;
                for _ in 0..self.left.min(u64::from(second & 0x0F) + 3) {
                    self.emit(self.ring[(self.at + RING - distance) % RING], out);
                }
            }
            if self.left == 0 {
                let mut stated = [0; 4];
                self.input.read_exact(&mut stated)?;
                let is_sound = u32::from_le_bytes(stated) == self.sum;
                return is_sound.then_some(false).ok_or_else(|| invalid("its checksum is wrong"));
            }
        }
        Ok(true)
    }
}
