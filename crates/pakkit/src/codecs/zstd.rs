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

/// A whole file as the `zstd` command writes and reads it: with any window, and perhaps padded.
#[cfg(feature = "codecs")]
pub(crate) static ZSTD_FILE: Codec =
    Codec::decoding("zstd", super::members::Members::<file::Frame>::decoder);

#[cfg(feature = "codecs")]
mod file {
    use std::io::{self, Chain, Cursor, Read};

    use crate::archive::codec::Input;
    use crate::base::{Error, ErrorKind};
    use crate::codecs::members::Member;

    const MAGIC: [u8; 4] = [0x28, 0xB5, 0x2F, 0xFD];
    const IS_SINGLE_SEGMENT: u8 = 1 << 5;
    /// Windows are given by their base-2 logarithm.
    const USUAL_WINDOW: u8 = 27;
    const WIDEST_WINDOW: u8 = if usize::BITS < 64 { 30 } else { 31 };

    pub struct Frame {
        decoder: zstd::Decoder<'static, Chain<Cursor<[u8; 6]>, Input>>,
        /// How many more bytes are sure to decode rightly.
        room: u64,
    }

    impl Member for Frame {
        fn may_begin(bytes: &[u8]) -> bool {
            let is_skippable = matches!(bytes, [0x50..=0x5F] | [0x50..=0x5F, 0x2A, ..]);
            is_skippable || MAGIC.iter().zip(bytes).all(|(expected, byte)| expected == byte)
        }

        fn begin(mut input: Input) -> io::Result<Self> {
            let mut head = [0; 6];
            input.read_exact(&mut head)?;
            let room = narrow_window(&mut head).unwrap_or(u64::MAX);
            let mut decoder = zstd::Decoder::with_buffer(Cursor::new(head).chain(input))?;
            decoder.window_log_max(WIDEST_WINDOW.into())?;
            Ok(Self { decoder: decoder.single_frame(), room })
        }

        fn into_rest(self) -> Input {
            self.decoder.finish().into_inner().1
        }
    }

    /// A pipe through `zstd --long=31` asks for 2 GiB however little it holds. Where that much is
    /// not to be had, a narrower window serves until it is full. Returns its size.
    fn narrow_window(head: &mut [u8; 6]) -> Option<u64> {
        let asked = 10 + (head[5] >> 3);
        let has_window = head.starts_with(&MAGIC) && head[4] & IS_SINGLE_SEGMENT == 0;
        let is_to_be_had = |log: u8| Vec::<u8>::new().try_reserve_exact(3 << (log - 1)).is_ok();
        if !has_window
            || !(USUAL_WINDOW + 1..=WIDEST_WINDOW).contains(&asked)
            || is_to_be_had(asked)
        {
            return None;
        }
        head[5] = (USUAL_WINDOW - 10) << 3;
        Some(1 << USUAL_WINDOW)
    }

    impl Read for Frame {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let count = self.decoder.read(buffer)?;
            self.room = self.room.checked_sub(count as u64).ok_or_else(|| {
                Error::new(ErrorKind::Limit, "the window of the zstd data does not fit in memory")
                    .advise("unpack it with zstd on a larger machine")
            })?;
            Ok(count)
        }
    }
}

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
