//! Daikatana's compression: control bytes for literals, runs and short back-references.

use std::collections::VecDeque;
use std::io;

use crate::archive::Codec;
use crate::archive::codec::{Input, Step, Stepwise, invalid, next_byte};

pub(crate) static DAIKATANA: Codec = Codec::decoding("daikatana", |input| {
    Ok(Stepwise::boxed(Unpacker { input, history: VecDeque::new() }))
});

/// The farthest that a back-reference reaches.
const HISTORY: usize = 257;

struct Unpacker {
    input: Input,
    history: VecDeque<u8>,
}

impl Unpacker {
    fn operand(&mut self) -> io::Result<u8> {
        next_byte(&mut self.input)?
            .ok_or_else(|| invalid("it ends in the middle of an instruction"))
    }
}

impl Step for Unpacker {
    fn step(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        let Some(control) = next_byte(&mut self.input)? else { return Ok(false) };
        let (control, start) = (usize::from(control), out.len());
        match control {
            0..=63 => (0..=control).try_for_each(|_| self.operand().map(|byte| out.push(byte)))?,
            64..=127 => out.resize(start + control - 62, 0),
            128..=191 => out.resize(start + control - 126, self.operand()?),
            192..=253 => {
                let (len, distance) = (control - 190, usize::from(self.operand()?) + 2);
                // The known decoders copy one block, so a copy that overlaps itself has no meaning.
                if distance > self.history.len() || len > distance {
                    return Err(invalid("a back-reference points outside the decoded bytes"));
                }
                out.extend(self.history.range(self.history.len() - distance..).take(len));
            }
            254 => {}
            _ => return Ok(false),
        }
        self.history.extend(&out[start..]);
        self.history.drain(..self.history.len().saturating_sub(HISTORY));
        Ok(true)
    }
}

#[test]
fn every_kind_of_control_byte_decodes() {
    let packed = [2, b'a', b'b', b'c', 64, 129, b'z', 193, 6, 254, 255, 0, b'!'];
    let decoder = DAIKATANA.decoder(Box::new(io::Cursor::new(packed))).unwrap();
    assert_eq!(io::read_to_string(decoder).unwrap(), "abc\0\0zzzabc");
}
