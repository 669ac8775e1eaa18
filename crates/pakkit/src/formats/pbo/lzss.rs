//! Bohemia's LZSS. A copy has 12 bits of distance and 4 of length, and what lies before the start
//! is spaces. The sum of the decoded bytes ends the entry, as a u32.

use std::io::{self, Read};

use crate::archive::Source;
use crate::archive::codec::{Decoder, invalid};
use crate::base::{Fields, Result};
use crate::codecs::lzss::{Dialect, Reference, WINDOW};

const SUM_LEN: u64 = 4;

pub(super) fn decoder(stored: &Source, size: u64) -> Result<Decoder> {
    let len = stored.len().saturating_sub(SUM_LEN);
    let stated = Fields::new(&stored.read("the checksum", len, SUM_LEN)?, len).u32()?;
    let dialect = Dialect { is_high_bit_first: false, fill: Some(b' '), reference };
    let contents = dialect.decoder(stored.slice(0, len)?.input(), Some(size));
    Ok(Box::new(Summed { contents, stated, sum: 0 }))
}

fn reference(bytes: &[u8], _position: u64) -> Option<Reference> {
    let [low, high] = bytes.first_chunk()?.map(usize::from);
    let distance = match low | (high & 0xF0) << 4 {
        0 => WINDOW,
        distance => distance,
    };
    Some(Reference { distance, len: (high & 15) + 3, width: 2 })
}

struct Summed {
    contents: Decoder,
    stated: u32,
    sum: u32,
}

impl Read for Summed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.contents.read(buffer)?;
        self.sum =
            buffer[..count].iter().map(|byte| u32::from(*byte)).fold(self.sum, u32::wrapping_add);
        match count == 0 && !buffer.is_empty() && self.sum != self.stated {
            true => Err(invalid("its checksum is wrong")),
            false => Ok(count),
        }
    }
}
