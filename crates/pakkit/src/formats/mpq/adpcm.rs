//! Blizzard's variant of IMA ADPCM, with a byte for each 16-bit sample.
//!
//! A spare byte, a shift and each channel's first sample come before the codes. Bit 6 of a code is
//! the sign, and its low six bits each add a fraction of the step.

use std::io;

use crate::archive::codec::invalid;

const REPEAT: u8 = 0x80;
const LEAP: u8 = 0x81;

#[rustfmt::skip]
const STEPS: [u16; 89] = [
    7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66, 73,
    80, 88, 97, 107, 118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449, 494,
    544, 598, 658, 724, 796, 876, 963, 1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272, 2499,
    2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894, 6484, 7132, 7845, 8630, 9493, 10442,
    11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767,
];
/// How far an odd code moves on among the steps. An even one moves back by one.
const MOVES: [isize; 16] = [0, 4, 2, 6, 1, 5, 3, 7, 1, 5, 3, 7, 2, 4, 6, 8];

struct Channel {
    sample: i16,
    step: usize,
}

impl Channel {
    fn move_by(&mut self, count: isize) {
        self.step = self.step.saturating_add_signed(count).min(STEPS.len() - 1);
    }

    fn apply(&mut self, code: u8, shift: u8) {
        let step = i32::from(STEPS[self.step]);
        let fractions = (0..6).filter(|bit| code >> bit & 1 == 1).map(|bit| step >> bit);
        let difference = fractions.sum::<i32>() + (step >> shift.min(31));
        let sample =
            i32::from(self.sample) + if code & 0x40 == 0 { difference } else { -difference };
        self.sample = sample.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        self.move_by(if code & 1 == 0 { -1 } else { MOVES[usize::from(code >> 1 & 15)] });
    }
}

/// Gives `most` bytes at most.
pub(super) fn decode(data: &[u8], channel_count: usize, most: usize) -> io::Result<Vec<u8>> {
    let Some(([_, shift, firsts @ ..], codes)) = data.split_at_checked(2 + 2 * channel_count)
    else {
        return Err(invalid("it ends early"));
    };
    let start = |sample: &[u8; 2]| Channel { sample: i16::from_le_bytes(*sample), step: 44 };
    let mut channels: Vec<Channel> = firsts.as_chunks().0.iter().map(start).collect();
    let mut out = firsts.to_vec();
    for code in codes {
        let channel = &mut channels[out.len() / 2 % channel_count];
        match *code {
            _ if out.len() + 2 > most => break,
            LEAP => {
                channel.move_by(8);
                continue;
            }
            REPEAT => channel.move_by(-1),
            code => channel.apply(code, *shift),
        }
        out.extend(channel.sample.to_le_bytes());
    }
    Ok(out)
}
