//! Resident Evil's LZW, which has codes of its own to end, to widen and to start afresh.

use std::io;

use super::bits::HighFirst;
use super::dictionary::{Dictionary, take_code, undefined};
use crate::archive::Codec;
use crate::archive::codec::{Input, Step, Stepwise, invalid};

pub(crate) static LZW: Codec = Codec::decoding("lzw", |input| {
    let dictionary = Dictionary::of_bytes(CODES);
    Ok(Stepwise::boxed(Unpacker { codes: Codes::new(input), dictionary, next: FIRST_STRING }))
});

const END: u16 = 256;
const WIDEN: u16 = 257;
const CLEAR: u16 = 258;
const FIRST_STRING: u16 = 259;
const CODES: u16 = 35_024;
const FIRST_WIDTH: u8 = 9;

struct Codes {
    bits: HighFirst,
    width: u8,
}

impl Codes {
    fn new(input: Input) -> Self {
        Self { bits: HighFirst::new(input), width: FIRST_WIDTH }
    }

    fn next(&mut self) -> io::Result<u16> {
        let code = self.bits.take(self.width)?;
        match code {
            WIDEN if self.width == 16 => return Err(invalid("its codes grow past 16 bits")),
            WIDEN => self.width += 1,
            CLEAR => self.width = FIRST_WIDTH,
            _ => {}
        }
        Ok(code)
    }
}

struct Unpacker {
    codes: Codes,
    dictionary: Dictionary,
    next: u16,
}

impl Step for Unpacker {
    fn step(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        match self.codes.next()? {
            END => return Ok(false),
            WIDEN => {}
            CLEAR => self.dictionary.clear(std::mem::replace(&mut self.next, FIRST_STRING)),
            code => self.dictionary.decode(code, out, |_| take_code(&mut self.next, CODES))?,
        }
        Ok(true)
    }
}

/// Follows a stream by the lengths of its strings alone, in time that does not depend on how much
/// it decodes to.
pub(crate) struct Survey {
    codes: Codes,
    /// The length of each string from `FIRST_STRING` on, and of the one that is half defined.
    lengths: Vec<u16>,
    /// The decoded size so far.
    pub size: u64,
    /// A code has stood for more than one byte.
    pub has_strings: bool,
    /// The codes have been widened.
    pub has_widened: bool,
    /// The codes were widened when the dictionary needed it, and it was cleared only when large.
    pub is_orderly: bool,
}

impl Survey {
    pub fn new(input: Input) -> Self {
        Self {
            codes: Codes::new(input),
            lengths: Vec::new(),
            size: 0,
            has_strings: false,
            has_widened: false,
            is_orderly: true,
        }
    }

    /// How many bytes of the stream have been read.
    pub fn position(&self) -> u64 {
        self.codes.bits.position()
    }

    /// Takes in one code. Returns false at the end mark.
    pub fn step(&mut self) -> io::Result<bool> {
        /// Encoders differ by a code or two in when they widen.
        const SLACK: usize = 4;
        let (used, room) = (usize::from(FIRST_STRING) + self.lengths.len(), 1 << self.codes.width);
        self.is_orderly &= used <= room + SLACK;
        let len = match self.codes.next()? {
            END => return Ok(false),
            control @ (WIDEN | CLEAR) => {
                self.is_orderly &= used + SLACK >= room;
                self.has_widened |= control == WIDEN;
                if control == CLEAR {
                    self.lengths.clear();
                }
                return Ok(true);
            }
            ..END => 1,
            code => *self.lengths.get(usize::from(code - FIRST_STRING)).ok_or_else(undefined)?,
        };
        self.size += u64::from(len);
        self.has_strings |= len > 1;
        if used < CODES.into() {
            self.lengths.push(len + 1);
        }
        Ok(true)
    }
}
