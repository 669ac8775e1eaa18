//! The compression methods of ARC, its relatives, PKZIP 1 and Resident Evil. They are only decoded.

mod bits;
mod crush;
mod dictionary;
mod distill;
mod growing_lzw;
mod hashed_lzw;
mod implode;
pub(crate) mod re1;
mod runs;
mod shrink;
mod squeeze;

use std::io::{self, BufReader};

use crate::archive::Codec;
use crate::archive::codec::{Decoder, Step, Stepwise, next_byte};
use crush::Crush;
use distill::Distill;
use growing_lzw::GrowingLzw;
use hashed_lzw::HashedLzw;
use implode::Implode;
use runs::Runs;
use shrink::Shrink;
use squeeze::Squeeze;

pub(crate) static PACKED: Codec =
    Codec::decoding("packed", |input| Ok(Stepwise::boxed(Runs::new(input))));
pub(crate) static SQUEEZED: Codec =
    Codec::decoding("squeezed", |input| then_runs(Squeeze::new(input)?));
pub(crate) static CRUNCHED_5: Codec = Codec::decoding("crunched-5", |input| {
    Ok(Stepwise::boxed(HashedLzw::new(input, hashed_lzw::mid_square)))
});
pub(crate) static CRUNCHED_6: Codec =
    Codec::decoding("crunched-6", |input| then_runs(HashedLzw::new(input, hashed_lzw::mid_square)));
pub(crate) static CRUNCHED_7: Codec =
    Codec::decoding("crunched-7", |input| then_runs(HashedLzw::new(input, hashed_lzw::product)));
pub(crate) static CRUNCHED: Codec = Codec::decoding("crunched", |mut input| {
    let max_width = next_byte(&mut input)?.ok_or_else(bits::ends_early)?;
    then_runs(GrowingLzw::new(input, max_width)?)
});
pub(crate) static SQUASHED: Codec =
    Codec::decoding("squashed", |input| Ok(Stepwise::boxed(GrowingLzw::new(input, 13)?)));
pub(crate) static CRUSHED: Codec = Codec::decoding("crushed", |input| then_runs(Crush::new(input)));
pub(crate) static DISTILLED: Codec =
    Codec::decoding("distilled", |input| Ok(Stepwise::boxed(Distill::new(input)?)));

pub(crate) static SHRINK: Codec =
    Codec::decoding("shrink", |input| Ok(Stepwise::boxed(Shrink::new(input))));
/// Add 1 for the window of 8 KiB, and 2 for coded literals.
pub(crate) static IMPLODE: [Codec; 4] = [
    implode::<false, false>(),
    implode::<true, false>(),
    implode::<false, true>(),
    implode::<true, true>(),
];

const fn implode<const IS_WIDE: bool, const CODES_LITERALS: bool>() -> Codec {
    let decode = |input| Ok(Stepwise::boxed(Implode::new(input, IS_WIDE, CODES_LITERALS)?));
    Codec { has_no_end: true, ..Codec::decoding("implode", decode) }
}

/// Expands the runs in what `first` decodes.
fn then_runs(first: impl Step + 'static) -> io::Result<Decoder> {
    Ok(Stepwise::boxed(Runs::new(BufReader::new(Stepwise::boxed(first)))))
}

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;

    fn decode(codec: &Codec, input: impl Into<Vec<u8>>, most: u64) -> io::Result<Vec<u8>> {
        let mut out = Vec::new();
        codec.decoder(Box::new(io::Cursor::new(input.into())))?.take(most).read_to_end(&mut out)?;
        Ok(out)
    }

    #[test]
    fn runs_repeat_the_last_byte_of_the_output() {
        let runs = [b'a', 0x90, 4, 0x90, 0, 0x90, 2, b'b', 0x90, 1];
        assert_eq!(decode(&PACKED, runs, 99).unwrap(), b"aaaa\x90\x90b");
        assert!(decode(&PACKED, [0x90, 4], 99).is_err());
        assert!(decode(&PACKED, [b'a', 0x90], 99).is_err());
    }

    #[test]
    fn an_endless_input_is_decoded_only_as_far_as_it_is_read() {
        for codec in [&PACKED, &SQUASHED, &CRUSHED, &re1::LZW] {
            let mut decoder = codec.decoder(Box::new(BufReader::new(io::repeat(0)))).unwrap();
            let mut start = vec![1; 100_000];
            decoder.read_exact(&mut start).unwrap();
            assert!(start.iter().all(|byte| *byte == 0), "{}", codec.id);
        }
    }

    #[test]
    fn noise_is_refused_without_a_panic() {
        let mut random = fastrand::Rng::with_seed(1);
        let codecs =
            [&SQUEEZED, &CRUNCHED_5, &CRUNCHED_7, &CRUNCHED, &SQUASHED, &CRUSHED, &DISTILLED];
        for codec in codecs.into_iter().chain([&re1::LZW, &SHRINK]).chain(&IMPLODE) {
            let is_refused = |_: &u32| {
                // Mostly zeros, so that headers and first codes are sometimes in range.
                let noise = (0..300).map(|_| if random.u8(..3) == 0 { random.u8(..) } else { 0 });
                decode(codec, noise.collect::<Vec<_>>(), 1 << 20).is_err()
            };
            assert!((0..200).filter(is_refused).count() > 0, "{}", codec.id);
        }
    }
}
