//! LZ4 as `.pkit` has it: standard blocks that decode alone, each after its length as a `u32`.
//! All but the last decode to `LZ4_BLOCK` bytes.

use crate::archive::Codec;

#[cfg(not(feature = "lz4"))]
pub(crate) static LZ4: Codec = Codec::named("lz4");

#[cfg(feature = "lz4")]
pub(crate) static LZ4: Codec = Codec {
    decode_whole: Some(blocks::decode),
    encode: Some(blocks::encode),
    ..Codec::decoding("lz4", |input| {
        Ok(crate::archive::codec::Stepwise::boxed(blocks::Decoder::new(input)))
    })
};

#[cfg(feature = "lz4")]
mod blocks {
    use std::io::{self, BufRead, Read};

    use lz4_flex::block;
    use pkit::layout::LZ4_BLOCK;

    use crate::archive::codec::{Chunk, Input, Step, invalid};

    /// LZ4's own bound on what a block that does not compress can grow to.
    const LONGEST_BLOCK: usize = LZ4_BLOCK + LZ4_BLOCK / 255 + 16;

    pub fn encode(chunk: Chunk, out: &mut Vec<u8>) -> io::Result<()> {
        if !chunk.is_last && !chunk.bytes.len().is_multiple_of(LZ4_BLOCK) {
            return Err(io::Error::other("a chunk must end where an LZ4 block does"));
        }
        for bytes in chunk.bytes.chunks(LZ4_BLOCK) {
            let start = out.len() + 4;
            out.resize(start + block::get_maximum_output_size(bytes.len()), 0);
            let len = block::compress_into(bytes, &mut out[start..]).map_err(io::Error::other)?;
            out[start - 4..start].copy_from_slice(&(len as u32).to_le_bytes());
            out.truncate(start + len);
        }
        Ok(())
    }

    pub fn decode(mut input: &[u8], out: &mut [u8]) -> io::Result<()> {
        let wrong_size = || invalid("it does not decode to the stated size");
        for out in out.chunks_mut(LZ4_BLOCK) {
            let len = read_len(&mut input)?;
            if decode_block(input.split_off(..len).ok_or_else(wrong_size)?, out)? != out.len() {
                return Err(wrong_size());
            }
        }
        input.is_empty().then_some(()).ok_or_else(wrong_size)
    }

    fn read_len(input: &mut impl Read) -> io::Result<usize> {
        let mut len = [0; 4];
        input.read_exact(&mut len)?;
        match u32::from_le_bytes(len) as usize {
            len @ 1..=LONGEST_BLOCK => Ok(len),
            len => Err(invalid(format!("a block claims {len} bytes"))),
        }
    }

    fn decode_block(input: &[u8], out: &mut [u8]) -> io::Result<usize> {
        block::decompress_into(input, out).map_err(|error| invalid(error.to_string()))
    }

    pub struct Decoder {
        input: Input,
        block: Vec<u8>,
    }

    impl Decoder {
        pub fn new(input: Input) -> Self {
            Self { input, block: Vec::new() }
        }
    }

    impl Step for Decoder {
        fn step(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
            if self.input.fill_buf()?.is_empty() {
                return Ok(false);
            }
            self.block.resize(read_len(&mut self.input)?, 0);
            self.input.read_exact(&mut self.block)?;
            let start = out.len();
            out.resize(start + LZ4_BLOCK, 0);
            let len = decode_block(&self.block, &mut out[start..])
                .inspect_err(|_| out.truncate(start))?;
            out.truncate(start + len);
            if len < LZ4_BLOCK && !self.input.fill_buf()?.is_empty() {
                return Err(invalid("a short block is not the last"));
            }
            Ok(true)
        }
    }
}
