//! WAV with whole or floating-point samples.
//!
//! The `hound` crate loses its place after a chunk of odd length, which editors write for tags, so
//! this reader is our own.

use crate::base::{Error, Fields, Result};
use crate::decoders::Sound;

const WHOLE: u16 = 1;
const FLOATING: u16 = 3;
const EXTENSIBLE: u16 = 0xFFFE;
/// A program that writes to a pipe cannot go back for the length, and leaves one at least as large.
const UNKNOWN_LEN: usize = 0x7FFF_0000;

/// The samples of a WAV file, as they are stored.
pub(crate) struct Recording<'a> {
    pub rate: u32,
    pub channels: usize,
    /// The bytes of one sample.
    width: usize,
    is_floating: bool,
    is_extensible: bool,
    data: &'a [u8],
}

impl<'a> Recording<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut chunks = Fields::of_file(bytes).at(12, "the sound");
        let (mut format, mut data) = (None, None);
        loop {
            let (id, len) = (chunks.array()?, chunks.size32()?);
            let body = chunks.bytes(if len >= UNKNOWN_LEN { chunks.rest().len() } else { len })?;
            match &id {
                b"fmt " => format = Some(body),
                b"data" => data = Some(body),
                _ => {}
            }
            if let Some((format, data)) = format.zip(data) {
                return Self::new(Fields::of_file(format), data);
            }
            chunks.skip(len % 2)?;
        }
    }

    fn new(mut format: Fields, data: &'a [u8]) -> Result<Self> {
        let (coding, channels, rate) = (format.u16()?, format.size16()?, format.u32()?);
        let width = format.after(6)?.size16()?.div_ceil(8);
        let is_extensible = coding == EXTENSIBLE;
        let coding = if is_extensible { format.after(8)?.u16()? } else { coding };
        if !matches!((coding, width), (WHOLE, 1..=4) | (FLOATING, 4 | 8)) {
            return Err(Error::unsupported("this WAV is compressed").advise("save it as PCM"));
        }
        if channels == 0 || rate == 0 {
            return Err(Error::damaged("the header gives no channel or no sample rate"));
        }
        Ok(Self { rate, channels, width, is_floating: coding == FLOATING, is_extensible, data })
    }

    /// Whether it has one channel of 8 or 16 bits, in the oldest form of the header.
    pub fn is_plain_mono(&self) -> bool {
        self.channels == 1 && self.width <= 2 && !self.is_extensible
    }

    /// The mean of the channels, in 16 bits.
    pub fn mono(&self) -> impl ExactSizeIterator<Item = i16> {
        self.data.chunks_exact(self.width * self.channels).map(|instant| {
            let sum: i32 = instant.chunks_exact(self.width).map(|one| self.sample(one)).sum();
            (sum / self.channels as i32) as i16
        })
    }

    fn sample(&self, bytes: &[u8]) -> i32 {
        let scaled = |level: f64| i32::from((level * 32768.0).round() as i16);
        match *bytes {
            [a, b, c, d] if self.is_floating => scaled(f32::from_le_bytes([a, b, c, d]).into()),
            [a, b, c, d, e, f, g, h] => scaled(f64::from_le_bytes([a, b, c, d, e, f, g, h])),
            [.., low, high] => i16::from_le_bytes([low, high]).into(),
            _ => (i32::from(bytes[0]) - 128) << 8,
        }
    }

    /// One channel of 8 bits, if the rate fits 16.
    pub fn to_sound(&self) -> Option<Sound> {
        let narrow = |sample: i16| ((sample.saturating_add(128) >> 8) + 128) as u8;
        let samples = match (self.channels, self.width) {
            (1, 1) => self.data.to_vec(),
            _ => self.mono().map(narrow).collect(),
        };
        Some(Sound { rate: self.rate.try_into().ok()?, samples })
    }
}
