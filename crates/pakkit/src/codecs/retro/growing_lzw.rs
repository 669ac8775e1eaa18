//! ARC's methods 8 and 9: the LZW of Unix `compress`, whose codes widen as the dictionary fills.

use std::io;

use super::bits::LowFirst;
use super::dictionary::{Dictionary, take_code};
use crate::archive::codec::{Input, Step, invalid};

const CLEAR: u16 = 256;
const FIRST_STRING: u16 = 257;
const FIRST_WIDTH: u8 = 9;

pub(super) struct GrowingLzw {
    bits: LowFirst,
    dictionary: Dictionary,
    next_code: u16,
    width: u8,
    max_width: u8,
    left_in_group: u8,
}

impl GrowingLzw {
    pub fn new(input: Input, max_width: u8) -> io::Result<Self> {
        if !(FIRST_WIDTH..16).contains(&max_width) {
            return Err(invalid(format!("it asks for codes of {max_width} bits")));
        }
        Ok(Self {
            bits: LowFirst::new(input),
            dictionary: Dictionary::of_bytes(1 << max_width),
            next_code: FIRST_STRING,
            width: FIRST_WIDTH,
            max_width,
            left_in_group: 0,
        })
    }

    /// The encoder writes eight codes at a time, and abandons a group when the width changes.
    fn change_width(&mut self, width: u8) -> io::Result<()> {
        for _ in 0..std::mem::take(&mut self.left_in_group) {
            self.bits.next(self.width)?;
        }
        self.width = width;
        Ok(())
    }
}

impl Step for GrowingLzw {
    fn step(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        if self.next_code == 1 << self.width && self.width < self.max_width {
            self.change_width(self.width + 1)?;
        }
        let Some(code) = self.bits.next(self.width)? else { return Ok(false) };
        self.left_in_group = (self.left_in_group + 7) % 8;
        if code == CLEAR {
            self.dictionary.clear(std::mem::replace(&mut self.next_code, FIRST_STRING));
            self.change_width(FIRST_WIDTH)?;
        } else {
            let end = 1 << self.max_width;
            self.dictionary.decode(code, out, |_| take_code(&mut self.next_code, end))?;
        }
        Ok(true)
    }
}
