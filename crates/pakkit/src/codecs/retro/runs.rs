//! RLE90: `90 n` makes the last byte a run of n, and `90 00` is the byte `90` itself.

use std::io::{self, BufRead};

use super::bits::ends_early;
use crate::archive::codec::{Step, invalid, next_byte};

const ESCAPE: u8 = 0x90;

pub(super) struct Runs<R> {
    input: R,
    last: Option<u8>,
}

impl<R> Runs<R> {
    pub fn new(input: R) -> Self {
        Self { input, last: None }
    }
}

impl<R: BufRead + Send> Step for Runs<R> {
    fn step(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        let ahead = self.input.fill_buf()?;
        if ahead.is_empty() {
            return Ok(false);
        }
        let literals = ahead.iter().position(|byte| *byte == ESCAPE).unwrap_or(ahead.len());
        if literals > 0 {
            out.extend_from_slice(&ahead[..literals]);
            self.last = Some(ahead[literals - 1]);
            self.input.consume(literals);
            return Ok(true);
        }
        self.input.consume(1);
        match next_byte(&mut self.input)?.ok_or_else(ends_early)? {
            // Decoders differ on a run straight after this. An encoder can only mean more of it.
            0 => out.push(*self.last.insert(ESCAPE)),
            count => {
                let last = self.last.ok_or_else(|| invalid("it begins with a run of nothing"))?;
                out.resize(out.len() + usize::from(count) - 1, last);
            }
        }
        Ok(true)
    }
}
