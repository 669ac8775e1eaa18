//! Reading codes that do not end on byte boundaries.

use std::io;

use crate::archive::codec::{Input, invalid, next_byte};

/// Takes each byte's bits from the lowest up.
pub(super) type LowFirst = Bits<false>;
/// Takes each byte's bits from the highest down.
pub(super) type HighFirst = Bits<true>;

pub(super) struct Bits<const HIGH_FIRST: bool> {
    input: Input,
    held: u32,
    held_count: u8,
    position: u64,
}

impl<const HIGH_FIRST: bool> Bits<HIGH_FIRST> {
    pub fn new(input: Input) -> Self {
        Self { input, held: 0, held_count: 0, position: 0 }
    }

    /// How many bytes of the input have been begun.
    pub fn position(&self) -> u64 {
        self.position
    }

    /// The next code of up to 16 bits, or `None` if the input does not hold a whole one.
    #[inline]
    pub fn next(&mut self, width: u8) -> io::Result<Option<u16>> {
        while self.held_count < width {
            let Some(byte) = next_byte(&mut self.input)?.map(u32::from) else { return Ok(None) };
            self.held = if HIGH_FIRST {
                self.held << 8 | byte
            } else {
                self.held | byte << self.held_count
            };
            self.held_count += 8;
            self.position += 1;
        }
        self.held_count -= width;
        let code = if HIGH_FIRST { self.held >> self.held_count } else { self.held };
        if !HIGH_FIRST {
            self.held >>= width;
        }
        Ok(Some((code & ((1 << width) - 1)) as u16))
    }

    /// The next code, in a stream that has a mark for its end.
    #[inline]
    pub fn take(&mut self, width: u8) -> io::Result<u16> {
        self.next(width)?.ok_or_else(ends_early)
    }
}

pub(super) fn ends_early() -> io::Error {
    invalid("it ends early")
}
