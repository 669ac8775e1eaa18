//! The LZSS family: a flag byte, then eight literals or copies from the last 4096 bytes.

use std::io::{self, Read};

use crate::archive::Codec;
use crate::archive::codec::{Decoder, Input, Step, Stepwise, invalid};

pub(crate) const WINDOW: usize = 4096;
/// A flag byte and eight copies of three bytes.
const LONGEST_GROUP: usize = 25;

/// Allegro's: it has no header, and ends with its input.
pub(crate) static ALLEGRO: Codec =
    Codec::decoding("lzss", |input| Ok(ring(0).decoder(input, None)));

/// Electronic Arts': a u32 size comes first.
pub(crate) static ELECTRONIC_ARTS: Codec = Codec::decoding("lzss", |mut input| {
    let size = u32::from_le_bytes(header(&mut input)?);
    Ok(ring(b' ').decoder(input, Some(size.into())))
});

/// God of Thunder's: a u16 size and two more bytes come first.
pub(crate) static GOD_OF_THUNDER: Codec = Codec::decoding("lzss", |mut input| {
    let [low, high, _, _] = header(&mut input)?;
    let copy = |bytes: &[u8], _| {
        let word = usize::from(u16::from_le_bytes(*bytes.first_chunk()?));
        Some(Reference { distance: word & 0xFFF, len: (word >> 12) + 2, width: 2 })
    };
    let dialect = Dialect { is_high_bit_first: false, fill: None, reference: copy };
    Ok(dialect.decoder(input, Some(u16::from_le_bytes([low, high]).into())))
});

pub(crate) fn header<const N: usize>(input: &mut Input) -> io::Result<[u8; N]> {
    let mut header = [0; N];
    input.read_exact(&mut header).map(|()| header)
}

/// Okumura's original, whose copies name a place in a ring that is written from 0xFEE on.
fn ring(fill: u8) -> Dialect {
    let reference = |bytes: &[u8], position: u64| {
        let [low, high] = bytes.first_chunk()?.map(usize::from);
        let (from, to) = (low | (high & 0xF0) << 4, (position as usize % WINDOW) + 0xFEE);
        let distance = (to + WINDOW - 1 - from) % WINDOW + 1;
        Some(Reference { distance, len: (high & 15) + 3, width: 2 })
    };
    Dialect { is_high_bit_first: false, fill: Some(fill), reference }
}

pub(crate) struct Reference {
    pub distance: usize,
    pub len: usize,
    /// The bytes that it takes in the input.
    pub width: usize,
}

pub(crate) struct Dialect {
    pub is_high_bit_first: bool,
    /// What lies before the first byte, if a copy may reach there.
    pub fill: Option<u8>,
    /// Reads a copy from the start of the input, given how many bytes have been decoded.
    pub reference: fn(&[u8], u64) -> Option<Reference>,
}

impl Dialect {
    /// A decoder that stops after `size` bytes, even within a copy, or else with its input.
    pub fn decoder(self, input: Input, size: Option<u64>) -> Decoder {
        let history = self.fill.map_or_else(Vec::new, |fill| vec![fill; WINDOW]);
        let (held, position) = (Vec::new(), 0);
        Stepwise::boxed(Unpacker { dialect: self, input, held, history, position, size })
    }
}

struct Unpacker {
    dialect: Dialect,
    input: Input,
    /// Input that has been read but not decoded.
    held: Vec<u8>,
    history: Vec<u8>,
    /// How many bytes have been decoded.
    position: u64,
    size: Option<u64>,
}

impl Step for Unpacker {
    fn step(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        const AT_ONCE: usize = 1024;
        let left = self.size.map_or(u64::MAX, |size| size - self.position);
        let is_last = self.input.by_ref().take(AT_ONCE as u64).read_to_end(&mut self.held)? == 0;
        if left == 0 || self.held.is_empty() {
            return match (left, self.size) {
                (1.., Some(_)) => Err(invalid(format!("it ends {left} bytes early"))),
                _ => Ok(false),
            };
        }
        let (history, mut rest) = (&mut self.history, &self.held[..]);
        let start = history.len();
        let done = |history: &Vec<u8>| (history.len() - start) as u64;
        while let [flags, group @ ..] = rest
            && (is_last || rest.len() >= LONGEST_GROUP)
        {
            let flags = if self.dialect.is_high_bit_first { flags.reverse_bits() } else { *flags };
            rest = group;
            for bit in 0..8 {
                if rest.is_empty() || done(history) >= left {
                    rest = &[];
                } else if flags >> bit & 1 == 1 {
                    history.push(rest[0]);
                    rest = &rest[1..];
                } else {
                    let copy = (self.dialect.reference)(rest, self.position + done(history))
                        .ok_or_else(|| invalid("it ends in the middle of a copy"))?;
                    repeat(history, &copy)?;
                    rest = &rest[copy.width..];
                }
            }
        }
        let count = done(history).min(left);
        out.extend_from_slice(&history[start..][..count as usize]);
        history.drain(..history.len().saturating_sub(WINDOW));
        self.position += count;
        self.held.drain(..self.held.len() - rest.len());
        Ok(true)
    }
}

/// A copy may overlap its own output.
fn repeat(history: &mut Vec<u8>, copy: &Reference) -> io::Result<()> {
    let from = history.len().checked_sub(copy.distance).filter(|_| copy.distance > 0);
    let from = from.ok_or_else(|| invalid("a copy reaches back before the start"))?;
    let end = history.len() + copy.len;
    while history.len() < end {
        history.extend_from_within(from..history.len().min(from + end - history.len()));
    }
    Ok(())
}

#[test]
fn a_ring_copy_reaches_into_the_fill_and_overlaps_itself() {
    let packed = [12, 0, 0, 0, 0b0110, 0x00, 0x00, b'a', b'b', 0xF1, 0xF5, 0xEE];
    let decoder = ELECTRONIC_ARTS.decoder(Box::new(io::Cursor::new(packed))).unwrap();
    assert_eq!(io::read_to_string(decoder).unwrap(), "   ababababa");
}
