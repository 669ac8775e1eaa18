//! The compressed lumps of the console ports, which set bit 7 of the name's first byte.
//!
//! A flag byte, lowest bit first, says of eight items whether each is a literal or a copy: 12 bits
//! of distance less one, and 4 of length less one. A length of one ends the data.

use std::io;

use crate::archive::codec::{Input, Step, Stepwise, invalid, next_byte};
use crate::archive::{Codec, Entry, Place};
use crate::codecs::history::History;

const WINDOW: usize = 4096;

static LZSS: Codec = Codec::decoding("lzss", |input| {
    Ok(Stepwise::boxed(Decoder { input, history: History::filled_with(0) }))
});

/// The directory gives only the decoded size. So a marked lump is known by having less room than
/// that before the next one; with enough room, the bit belongs to a name in a code page.
pub(super) fn mark_compressed(lumps: &mut [Entry], offsets: &[u64], ends: [u64; 2]) {
    let is_marked = |lump: &Entry| lump.name.as_bytes().first().is_some_and(|first| *first >= 0x80);
    if !lumps.iter().any(is_marked) {
        return;
    }
    let filled = lumps.iter().zip(offsets).filter(|(lump, _)| lump.size > 0);
    let mut starts: Vec<u64> = filled.map(|(_, offset)| *offset).chain(ends).collect();
    starts.sort_unstable();
    let [_, file_len] = ends;
    for (lump, &offset) in lumps.iter_mut().zip(offsets).filter(|(lump, _)| is_marked(lump)) {
        let next = starts.get(starts.partition_point(|start| *start <= offset));
        if let Some(len) = next.filter(|next| **next <= file_len).map(|next| next - offset)
            && len < lump.size
        {
            let mut name = lump.name.as_bytes().to_vec();
            name[0] &= 0x7F;
            *lump = Entry {
                codec: Some(&LZSS),
                ..Entry::new(name, lump.size, Place::Range { offset, len })
            };
        }
    }
}

struct Decoder {
    input: Input,
    history: History<WINDOW>,
}

impl Decoder {
    fn byte(&mut self) -> io::Result<u8> {
        next_byte(&mut self.input)?.ok_or_else(|| invalid("it has no end mark"))
    }
}

impl Step for Decoder {
    fn step(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        let flags = self.byte()?;
        for item in 0..8 {
            let first = self.byte()?;
            if flags >> item & 1 == 0 {
                self.history.put(first, out);
                continue;
            }
            let copy = usize::from(u16::from_be_bytes([first, self.byte()?]));
            let (distance, len) = ((copy >> 4) + 1, (copy & 0xF) + 1);
            if len == 1 {
                return Ok(false);
            }
            if distance as u64 > self.history.written() {
                return Err(invalid("a copy reaches before the start"));
            }
            self.history.copy(distance, len, out);
        }
        Ok(true)
    }
}
