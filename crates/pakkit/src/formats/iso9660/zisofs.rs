//! zisofs, the compression of single files that Linux reads.
//!
//! ```text
//! header   signature[8], u32 size, u8 header size / 4, u8 log2 of the block size, 2 spare
//! then     a u32 offset for each block and one for the end; the blocks, each a zlib stream
//! ```
//!
//! A block of no bytes stands for zeros.

use std::io::{self, Read};

use flate2::bufread::ZlibDecoder;

use crate::archive::Codec;
use crate::archive::codec::{Input, Step, Stepwise, invalid};
use crate::base::Fields;

pub static ZISOFS: Codec =
    Codec::decoding("zisofs", |input| Blocks::new(input).map(Stepwise::boxed));

const SIGNATURE: [u8; 8] = *b"\x37\xE4\x53\x96\xC9\xDB\xD6\x07";

struct Blocks {
    input: Input,
    /// How much of the input has been read.
    position: u64,
    offsets: std::vec::IntoIter<(u64, u64)>,
    block_size: u64,
    remaining: u64,
}

impl Blocks {
    fn new(mut input: Input) -> io::Result<Self> {
        let mut header = [0; 16];
        input.read_exact(&mut header)?;
        let mut fields = Fields::new(&header, 0);
        let (signature, size) = (fields.array()?, fields.wide_u32()?);
        let (SIGNATURE, [4, shift @ 15..=17]) = (signature, fields.array()?) else {
            return Err(invalid("its header is wrong"));
        };
        let block_size = 1 << shift;
        let mut table = vec![0; (size.div_ceil(block_size) as usize + 1) * 4];
        input.read_exact(&mut table)?;
        let offsets = table.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word).into());
        let offsets = offsets.clone().zip(offsets.skip(1)).collect::<Vec<_>>().into_iter();
        let position = (header.len() + table.len()) as u64;
        Ok(Self { input, position, offsets, block_size, remaining: size })
    }
}

impl Step for Blocks {
    fn step(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        let Some((start, end)) = self.offsets.next() else { return Ok(false) };
        if start != self.position || end < start {
            return Err(invalid("its blocks are out of order"));
        }
        let size = self.remaining.min(self.block_size);
        (self.position, self.remaining) = (end, self.remaining - size);
        if start == end {
            out.resize(out.len() + size as usize, 0);
            return Ok(true);
        }
        let mut block = self.input.by_ref().take(end - start);
        if ZlibDecoder::new(&mut block).take(size + 1).read_to_end(out)? as u64 != size {
            return Err(invalid("a block has the wrong size"));
        }
        io::copy(&mut block, &mut io::sink()).map(|_| true)
    }
}
