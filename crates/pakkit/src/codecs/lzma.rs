//! LZMA under its three wrappers.
//!
//! ```text
//! .lzma   u8 properties, u32 dictionary size, u64 size or -1, the stream
//! ZIP     u16 version, u16 5, u8 properties, u32 dictionary size, the stream
//! xz      a container of its own, with checksums
//! ```

use std::io::{self, Read};

use lzma_rust2::{LzmaReader, XzReader};

use crate::archive::Codec;
use crate::archive::codec::{Decoder, Input, invalid};
use crate::base::Fields;

pub(crate) static LZMA_ALONE: Codec = Codec::decoding("lzma", decode_alone);
/// A ZIP entry's flags say whether its stream has an end mark.
pub(crate) static ZIP_LZMA_MARKED: Codec = Codec::decoding("lzma", decode_in_zip);
pub(crate) static ZIP_LZMA: Codec =
    Codec { has_no_end: true, ..Codec::decoding("lzma", decode_in_zip) };
pub(crate) static XZ: Codec = Codec::decoding("xz", |input| {
    // In KiB, with room for the decoder's own state.
    Ok(Box::new(XzReader::new_mem_limit(input, true, (LARGEST_DICTIONARY >> 10) + 1024)))
});

/// That of 7-Zip's strongest preset. A dictionary takes memory only as it fills, and data that
/// refers further back than this fails to decode.
const LARGEST_DICTIONARY: u32 = 256 << 20;
const UNKNOWN_SIZE: u64 = u64::MAX;

fn decode_alone(mut input: Input) -> io::Result<Decoder> {
    let mut header = [0; 13];
    input.read_exact(&mut header)?;
    let mut fields = Fields::new(&header, 0);
    decoder(fields.u8()?, fields.u32()?, fields.u64()?, input)
}

fn decode_in_zip(mut input: Input) -> io::Result<Decoder> {
    let mut header = [0; 9];
    input.read_exact(&mut header)?;
    let mut fields = Fields::new(&header[2..], 0);
    if fields.u16()? != 5 {
        return Err(invalid("its properties do not have 5 bytes"));
    }
    decoder(fields.u8()?, fields.u32()?, UNKNOWN_SIZE, input)
}

fn decoder(properties: u8, dictionary: u32, size: u64, input: Input) -> io::Result<Decoder> {
    let dictionary = dictionary.min(LARGEST_DICTIONARY);
    Ok(Box::new(LzmaReader::new_with_props(input, size, properties, dictionary, None)?))
}
