//! DXT1 and DXT5 blocks of 4 by 4 pixels.
//!
//! Decoders round differently, and the crates for DXT round to the nearest. This one
//! widens to 8 bits and then truncates, as Near Infinity and
//! Pillow do, so that its output can be compared with theirs to the byte.

use std::array::from_fn;

use crate::decoders::{CLEAR, Colour, from_rgb565};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Codec {
    Dxt1,
    Dxt5,
}

impl Codec {
    pub fn block_len(self) -> usize {
        match self {
            Self::Dxt1 => 8,
            Self::Dxt5 => 16,
        }
    }

    /// The pixels of the block at the start of `bytes`.
    pub fn decode(self, bytes: &[u8]) -> [Colour; 16] {
        let half = |at: usize| u64::from_le_bytes(from_fn(|byte| bytes[at + byte]));
        let mut pixels = self.colours(half(self.block_len() - 8));
        if self == Self::Dxt5 {
            pixels.iter_mut().zip(alphas(half(0))).for_each(|(pixel, alpha)| pixel[3] = alpha);
        }
        pixels
    }

    /// Two RGB565 ends, then 2 bits for each pixel.
    fn colours(self, bits: u64) -> [Colour; 16] {
        let (first, second) = (bits as u16, (bits >> 16) as u16);
        let (from, to) = (from_rgb565(first), from_rgb565(second));
        let between = |step, steps| from_fn(|channel| mix(from[channel], to[channel], step, steps));
        let choices = if first > second || self == Self::Dxt5 {
            [from, to, between(1, 3), between(2, 3)]
        } else {
            [from, to, between(1, 2), CLEAR]
        };
        from_fn(|pixel| choices[(bits >> (32 + 2 * pixel)) as usize & 3])
    }
}

/// Two ends, then 3 bits for each pixel.
fn alphas(bits: u64) -> [u8; 16] {
    let (from, to) = (bits as u8, (bits >> 8) as u8);
    from_fn(|pixel| match (bits >> (16 + 3 * pixel)) as u16 & 7 {
        0 => from,
        1 => to,
        code if from > to => mix(from, to, code - 1, 7),
        6 => 0,
        7 => 255,
        code => mix(from, to, code - 1, 5),
    })
}

fn mix(from: u8, to: u8, step: u16, steps: u16) -> u8 {
    ((u16::from(from) * (steps - step) + u16::from(to) * step) / steps) as u8
}
