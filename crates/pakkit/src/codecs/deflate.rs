//! Deflate, bare or in a zlib or gzip wrapper, and Deflate64.
//!
//! libdeflate is twice as fast as zlib-rs but cannot stream, so it gets what fits in memory.

use std::cell::RefCell;
use std::io::{self, Write};

use flate2::bufread::{DeflateDecoder, GzDecoder, ZlibDecoder};
use libdeflater::{CompressionLvl, Compressor, DecompressionError, Decompressor};

use super::members::{Member, Members};
use crate::archive::Codec;
use crate::archive::codec::{Chunk, Input, invalid};

pub(crate) static DEFLATE: Codec = Codec {
    decode_whole: Some(|input, out| decode_whole(Decompressor::deflate_decompress, input, out)),
    encode: Some(encode),
    ..Codec::decoding("deflate", |input| Ok(Box::new(DeflateDecoder::new(input))))
};
pub(crate) static ZLIB: Codec = Codec {
    decode_whole: Some(|input, out| decode_whole(Decompressor::zlib_decompress, input, out)),
    ..Codec::decoding("zlib", |input| Ok(Box::new(ZlibDecoder::new(input))))
};
pub(crate) static GZIP: Codec = Codec::decoding("gzip", Members::<GzDecoder<Input>>::decoder);
pub(crate) static DEFLATE64: Codec = Codec::decoding("deflate64", |input| {
    Ok(Box::new(deflate64::Deflate64Decoder::with_buffer(input)))
});

const USUAL_LEVEL: u8 = 6;

thread_local! {
    static DECOMPRESSOR: RefCell<Decompressor> = RefCell::new(Decompressor::new());
    /// By level.
    static COMPRESSORS: RefCell<[Option<Compressor>; 13]> = RefCell::default();
}

impl Member for GzDecoder<Input> {
    fn may_begin(bytes: &[u8]) -> bool {
        matches!(bytes, [0x1F] | [0x1F, 0x8B, ..])
    }

    fn begin(input: Input) -> io::Result<Self> {
        Ok(Self::new(input))
    }

    fn into_rest(self) -> Input {
        self.into_inner()
    }
}

type Decode = fn(&mut Decompressor, &[u8], &mut [u8]) -> Result<usize, DecompressionError>;

fn decode_whole(decode: Decode, input: &[u8], out: &mut [u8]) -> io::Result<()> {
    match DECOMPRESSOR.with_borrow_mut(|decompressor| decode(decompressor, input, out)) {
        Ok(len) if len == out.len() => Ok(()),
        Err(DecompressionError::BadData) => Err(invalid("corrupt stream")),
        _ => Err(invalid("it does not decode to the stated size")),
    }
}

fn encode(chunk: Chunk, out: &mut Vec<u8>) -> io::Result<()> {
    let chosen = chunk.level.map(|level| level.clamp(1, 12));
    if !chunk.is_last {
        return encode_open_ended(chunk.bytes, chosen.unwrap_or(USUAL_LEVEL), out);
    }
    encode_to_the_end(chunk.bytes, chosen.map_or_else(|| level_for(chunk.bytes), Ok)?, out)
}

/// Photos and music take a quarter of a game's time to deflate, and barely shrink. So a sample of
/// what is compressed already decides how hard to try. Level 0 does not try.
fn level_for(bytes: &[u8]) -> io::Result<u8> {
    const STRIP: usize = 1 << 10;
    const SIGNATURES: [&[u8]; 5] = [b"\xFF\xD8\xFF", b"\x89PNG", b"OggS", b"ID3", b"fLaC"];
    if bytes.len() < 16 * STRIP || !SIGNATURES.iter().any(|start| bytes.starts_with(start)) {
        return Ok(USUAL_LEVEL);
    }
    let (mut sample, mut encoded) = (Vec::new(), Vec::new());
    for stretch in bytes.chunks((bytes.len() / 32).max(8 * STRIP)) {
        sample.extend_from_slice(&stretch[..stretch.len().min(STRIP)]);
    }
    encode_to_the_end(&sample, 1, &mut encoded)?;
    Ok(match 100 * encoded.len() / sample.len() {
        97.. => 0,
        85.. => 1,
        _ => USUAL_LEVEL,
    })
}

fn encode_to_the_end(bytes: &[u8], level: u8, out: &mut Vec<u8>) -> io::Result<()> {
    COMPRESSORS.with_borrow_mut(|compressors| {
        let compressor = compressors[usize::from(level)].get_or_insert_with(|| {
            Compressor::new(CompressionLvl::new(level.into()).unwrap_or_default())
        });
        let start = out.len();
        out.resize(start + compressor.deflate_compress_bound(bytes.len()), 0);
        let len =
            compressor.deflate_compress(bytes, &mut out[start..]).map_err(io::Error::other)?;
        out.truncate(start + len);
        Ok(())
    })
}

/// Encodes blocks that end on a byte boundary and do not close the stream, so more can follow.
fn encode_open_ended(bytes: &[u8], level: u8, out: &mut Vec<u8>) -> io::Result<()> {
    let level = flate2::Compression::new(level.min(9).into());
    let mut encoder = flate2::write::DeflateEncoder::new(Vec::new(), level);
    encoder.write_all(bytes)?;
    out.append(&mut encoder.flush_finish()?);
    Ok(())
}
