//! NoGate PAK's method 10: LZW that adapts how it writes literals and reuses its idlest codes.

use std::collections::VecDeque;
use std::io;

use super::bits::LowFirst;
use super::dictionary::{Dictionary, take_code};
use crate::archive::codec::{Input, Step};

const END: u16 = 256;
const FIRST_STRING: u16 = 257;
const CODES: u16 = 8192;
/// Literals lose their flag bit while this many of the recent symbols were strings.
const MANY_STRINGS: usize = 375;
const RECENT: usize = 500;

pub(super) struct Crush {
    bits: LowFirst,
    dictionary: Dictionary,
    codes: Codes,
    width: u8,
    /// Whether each recent symbol was a string, and how many were.
    recent: VecDeque<bool>,
    recent_strings: usize,
}

/// Hands out the unused codes, and then those that were used least.
struct Codes {
    next: u16,
    usage: Vec<u8>,
    cursor: u16,
}

impl Codes {
    fn take(&mut self) -> u16 {
        let code = take_code(&mut self.next, CODES).unwrap_or_else(|| self.idlest());
        self.usage[usize::from(code)] = 2;
        code
    }

    fn idlest(&mut self) -> u16 {
        let (mut idlest, mut least) = (self.cursor, u8::MAX);
        for _ in FIRST_STRING..CODES {
            self.cursor = if self.cursor + 1 == CODES { FIRST_STRING } else { self.cursor + 1 };
            let usage = &mut self.usage[usize::from(self.cursor)];
            if *usage < least {
                (idlest, least) = (self.cursor, *usage);
            }
            *usage = usage.saturating_sub(1);
            if *usage == 0 {
                break;
            }
        }
        idlest
    }
}

impl Crush {
    pub fn new(input: Input) -> Self {
        Self {
            bits: LowFirst::new(input),
            dictionary: Dictionary::of_bytes(CODES),
            codes: Codes { next: FIRST_STRING, usage: vec![0; CODES.into()], cursor: FIRST_STRING },
            width: 1,
            recent: vec![false; RECENT].into(),
            recent_strings: 0,
        }
    }

    fn is_flagged(&self) -> bool {
        self.recent_strings < MANY_STRINGS
    }

    fn symbol(&mut self) -> io::Result<u16> {
        if !self.is_flagged() {
            let code = self.bits.take(self.width)?;
            Ok(if code < 256 { code ^ 0xFF } else { code })
        } else if self.bits.take(1)? == 0 {
            self.bits.take(8)
        } else {
            Ok(256 + self.bits.take(self.width)?)
        }
    }

    fn remember(&mut self, is_string: bool) {
        self.recent_strings -= usize::from(self.recent.pop_front() == Some(true));
        self.recent_strings += usize::from(is_string);
        self.recent.push_back(is_string);
    }
}

impl Step for Crush {
    fn step(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        let symbol = self.symbol()?;
        if symbol == END {
            return Ok(false);
        }
        for (code, _) in self.dictionary.chain(symbol) {
            self.codes.usage[usize::from(code)] = 4;
        }
        self.remember(symbol > END);
        self.dictionary.decode(symbol, out, |_| Some(self.codes.take()))?;
        let literal_codes = if self.is_flagged() { 0 } else { 256 };
        if self.codes.next - FIRST_STRING + literal_codes >= 1 << self.width {
            self.width += 1;
        }
        Ok(true)
    }
}

#[test]
fn a_full_dictionary_gives_up_the_first_code_to_fall_idle() {
    let mut codes = Codes { next: CODES, usage: vec![4; CODES.into()], cursor: FIRST_STRING };
    codes.usage[300] = 2;
    codes.usage[400] = 1;
    assert_eq!(codes.take(), 400);
    assert_eq!((codes.usage[299], codes.usage[400], codes.usage[401]), (3, 2, 4));
    assert_eq!(codes.take(), 300);
}
