//! PKWARE's Data Compression Library, whose "implode" is not ZIP's method of that name.
//!
//! A byte says whether literals are coded, and another how many low bits a distance has. Then bits,
//! lowest first: 0 and a literal, or 1, a length and a distance. The length 519 ends the stream.
//! The codes are fixed, canonical and stored inverted.

use std::io;
use std::sync::LazyLock;

use super::history::History;
use crate::archive::Codec;
use crate::archive::codec::{Input, Step, Stepwise, invalid, next_byte};

pub(crate) static DCL: Codec =
    Codec::decoding("dcl", |input| Ok(Stepwise::boxed(Explode::new(input)?)));

const WINDOW: usize = 4096;
const END: usize = 519;

// Each symbol's code length, as a hexadecimal digit.
static LITERALS: LazyLock<Code> = LazyLock::new(|| {
    Code::new(concat!(
        "BCCCCCCCC87CC7CCCCCCCCCCCCDCCCCC4A8CACA87789767876777787788CB79B",
        "C676657886B967667B66679899B8B9C8C566656665B756556A55558788ABBCCC",
        "DDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDDCCCCCCCCCCCCCCCC",
        "CCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCCDCDDDCDDDCDDDDCDDDCCCDDDDDDDDDDD",
    ))
});
static LENGTHS: LazyLock<Code> = LazyLock::new(|| Code::new("3233444555566677"));
static DISTANCES: LazyLock<Code> =
    LazyLock::new(|| Code::new("2445555666666666666666777777777777777777777777778888888888888888"));

/// The symbol and the code length for each value of the next bits.
struct Code(Vec<(u8, u8)>);

impl Code {
    fn new(lengths: &str) -> Self {
        let lengths = lengths.chars().filter_map(|digit| digit.to_digit(16));
        let mut symbols: Vec<(u32, u8)> = lengths.zip(0..=u8::MAX).collect();
        symbols.sort_unstable();
        let longest = symbols[symbols.len() - 1].0;
        // Codes are counted at the top of a word, so that a longer one follows without a shift.
        let (mut table, mut code) = (vec![(0, 0); 1 << longest], 0u32);
        for (len, symbol) in symbols {
            let first = !code.reverse_bits() as usize & ((1 << len) - 1);
            table[first..].iter_mut().step_by(1 << len).for_each(|to| *to = (symbol, len as u8));
            code = code.wrapping_add(1 << (32 - len));
        }
        Self(table)
    }
}

struct Explode {
    input: Input,
    held: u32,
    held_count: u8,
    has_coded_literals: bool,
    distance_bits: u8,
    history: History<WINDOW>,
}

impl Explode {
    fn new(mut input: Input) -> io::Result<Self> {
        let (Some(mode @ 0..=1), Some(distance_bits @ 4..=6)) =
            (next_byte(&mut input)?, next_byte(&mut input)?)
        else {
            return Err(invalid("its first two bytes are wrong"));
        };
        let (has_coded_literals, history) = (mode == 1, History::filled_with(0));
        Ok(Self { input, held: 0, held_count: 0, has_coded_literals, distance_bits, history })
    }

    /// The next 16 bits or more, with zeros past the end.
    fn peek(&mut self) -> io::Result<usize> {
        while self.held_count < 16
            && let Some(byte) = next_byte(&mut self.input)?
        {
            self.held |= u32::from(byte) << self.held_count;
            self.held_count += 8;
        }
        Ok(self.held as usize)
    }

    fn take(&mut self, count: u8) -> io::Result<usize> {
        let bits = self.peek()? & ((1 << count) - 1);
        self.held_count =
            self.held_count.checked_sub(count).ok_or_else(|| invalid("it ends early"))?;
        self.held >>= count;
        Ok(bits)
    }

    fn symbol(&mut self, code: &Code) -> io::Result<u8> {
        let (symbol, len) = code.0[self.peek()? & (code.0.len() - 1)];
        self.take(len).map(|_| symbol)
    }
}

impl Step for Explode {
    fn step(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        if self.take(1)? == 0 {
            let byte =
                if self.has_coded_literals { self.symbol(&LITERALS)? } else { self.take(8)? as u8 };
            self.history.put(byte, out);
            return Ok(true);
        }
        let len = match self.symbol(&LENGTHS)? {
            short @ ..8 => usize::from(short) + 2,
            long => 8 + (1 << (long - 7)) + self.take(long - 7)?,
        };
        if len == END {
            return Ok(false);
        }
        let low_bits = if len == 2 { 2 } else { self.distance_bits };
        let distance =
            (usize::from(self.symbol(&DISTANCES)?) << low_bits) + self.take(low_bits)? + 1;
        if distance as u64 > self.history.written() {
            return Err(invalid("it refers to bytes before its start"));
        }
        self.history.copy(distance, len, out);
        Ok(true)
    }
}

#[test]
fn the_example_of_the_formats_description_decodes() {
    use std::io::Read;

    let mut text = String::new();
    let input = &b"\x00\x04\x82\x24\x25\x8F\x80\x7F"[..];
    DCL.decoder(Box::new(input)).unwrap().read_to_string(&mut text).unwrap();
    assert_eq!(text, "AIAIAIAIAIAIA");
}
