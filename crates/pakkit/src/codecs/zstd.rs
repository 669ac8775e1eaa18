//! Zstandard. A large entry is a series of frames.

use crate::archive::Codec;

#[cfg(not(feature = "zstd"))]
pub(crate) static ZSTD: Codec = Codec::named("zstd");

#[cfg(feature = "zstd")]
pub(crate) static ZSTD: Codec = Codec {
    decode_whole: Some(in_memory::decode),
    encode: Some(in_memory::encode),
    ..Codec::decoding("zstd", |input| Ok(Box::new(zstd::Decoder::with_buffer(input)?)))
};

#[cfg(feature = "zstd")]
mod in_memory {
    use std::cell::RefCell;
    use std::io;

    use zstd::bulk::{Compressor, Decompressor};

    use crate::archive::codec::{Chunk, invalid};

    const USUAL_LEVEL: u8 = 3;

    thread_local! {
        static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
        static COMPRESSOR: RefCell<Compressor<'static>> = RefCell::default();
    }

    pub fn decode(input: &[u8], out: &mut [u8]) -> io::Result<()> {
        let len = DECOMPRESSOR
            .with_borrow_mut(|decompressor| decompressor.decompress_to_buffer(input, out))?;
        if len == out.len() {
            Ok(())
        } else {
            Err(invalid("it does not decode to the stated size"))
        }
    }

    pub fn encode(chunk: Chunk, out: &mut Vec<u8>) -> io::Result<()> {
        COMPRESSOR.with_borrow_mut(|compressor| {
            compressor
                .set_compression_level(chunk.level.unwrap_or(USUAL_LEVEL).clamp(1, 19).into())?;
            out.append(&mut compressor.compress(chunk.bytes)?);
            Ok(())
        })
    }
}
