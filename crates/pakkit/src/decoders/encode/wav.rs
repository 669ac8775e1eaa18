//! WAV.

use crate::decoders::Sound;

impl Sound {
    /// The sound as a WAV file.
    pub fn to_wav(&self) -> Vec<u8> {
        const PCM_MONO: [u8; 4] = [1, 0, 1, 0];
        const ONE_BYTE_OF_8_BITS: [u8; 4] = [1, 0, 8, 0];
        let rate = u32::from(self.rate).to_le_bytes();
        let format = [PCM_MONO, rate, rate, ONE_BYTE_OF_8_BITS];
        let chunks =
            [b"WAVE".into(), chunk(b"fmt ", format.as_flattened()), chunk(b"data", &self.samples)];
        chunk(b"RIFF", &chunks.concat())
    }
}

/// The limit on an asset's size keeps the length within 32 bits.
fn chunk(id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    let padding = &[0][..body.len() % 2];
    [id, &(body.len() as u32).to_le_bytes(), body, padding].concat()
}
