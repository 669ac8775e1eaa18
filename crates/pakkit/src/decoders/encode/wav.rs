//! WAV.

use crate::decoders::{Recording, Sound};

impl Sound {
    /// The sound as a WAV file.
    pub fn to_wav(&self) -> Vec<u8> {
        mono(self.rate.into(), 1, &self.samples)
    }
}

impl Recording<'_> {
    /// A WAV file with one channel of 16 bits.
    pub fn to_mono_wav(&self) -> Vec<u8> {
        mono(self.rate, 2, &self.mono().flat_map(i16::to_le_bytes).collect::<Vec<_>>())
    }
}

/// `width` is the bytes of one sample.
fn mono(rate: u32, width: u8, samples: &[u8]) -> Vec<u8> {
    const PCM_MONO: [u8; 4] = [1, 0, 1, 0];
    let bytes_a_second = rate.saturating_mul(width.into());
    let format =
        [PCM_MONO, rate.to_le_bytes(), bytes_a_second.to_le_bytes(), [width, 0, 8 * width, 0]];
    let chunks = [b"WAVE".into(), chunk(b"fmt ", format.as_flattened()), chunk(b"data", samples)];
    chunk(b"RIFF", &chunks.concat())
}

/// The limit on an asset's size keeps the length within 32 bits.
fn chunk(id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    let padding = &[0][..body.len() % 2];
    [id, &(body.len() as u32).to_le_bytes(), body, padding].concat()
}
