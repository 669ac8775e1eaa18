//! The nearest colour of a palette, by plain distance in red, green and blue.
//!
//! Two colours are at least as far apart as their sums are, over the root of 3. So the search starts
//! at the colours with the nearest sum and soon stops, which is several times faster than a crate's
//! comparison with all 256.

use std::ops::Range;

use crate::decoders::Palette;

const MEMO_BITS: u32 = 12;
const GREATEST_SUM: usize = 3 * 255;

#[derive(Clone, Copy)]
struct Candidate {
    levels: [i32; 3],
    sum: i32,
    index: u8,
}

pub(super) struct Nearest {
    by_sum: Vec<Candidate>,
    /// For each sum, how many candidates have a smaller one.
    starts: Vec<u16>,
    /// Recent answers: a colour in the upper three bytes, and its index.
    memo: Vec<u32>,
}

impl Nearest {
    pub fn new(palette: &Palette, among: Range<usize>) -> Self {
        let candidate = |index: usize| {
            let [red, green, blue, _] = palette.colours()[index].map(i32::from);
            Candidate { levels: [red, green, blue], sum: red + green + blue, index: index as u8 }
        };
        let mut by_sum: Vec<Candidate> = among.map(candidate).collect();
        // Palettes are often filled up with one colour.
        by_sum.sort_unstable_by_key(|one| (one.sum, one.levels, one.index));
        by_sum.dedup_by_key(|one| one.levels);
        let start = |sum: usize| by_sum.partition_point(|one| one.sum < sum as i32) as u16;
        let starts = (0..=GREATEST_SUM).map(start).collect();
        let mut nearest = Self { by_sum, starts, memo: Vec::new() };
        nearest.memo = vec![nearest.search([0; 3]).into(); 1 << MEMO_BITS];
        nearest
    }

    /// Of equally near colours, the one with the lowest index.
    #[inline]
    pub fn to(&mut self, colour @ [red, green, blue]: [u8; 3]) -> u8 {
        let key = u32::from_be_bytes([red, green, blue, 0]);
        let slot = (key.wrapping_mul(0x9E37_79B1) >> (32 - MEMO_BITS)) as usize;
        if self.memo[slot] & !0xFF != key {
            self.memo[slot] = key | u32::from(self.search(colour));
        }
        self.memo[slot] as u8
    }

    fn search(&self, colour: [u8; 3]) -> u8 {
        let [red, green, blue] = colour.map(i32::from);
        let sum = red + green + blue;
        let (darker, lighter) = self.by_sum.split_at(self.starts[sum as usize].into());
        // The squared distance, with the index in the lowest byte.
        let mut best = i32::MAX;
        let mut consider = |one: &Candidate| {
            let [r, g, b] = [one.levels[0] - red, one.levels[1] - green, one.levels[2] - blue];
            best = best.min((r * r + g * g + b * b) << 8 | i32::from(one.index));
            (one.sum - sum).pow(2) <= 3 * (best >> 8)
        };
        let (mut darker, mut lighter) = (darker.iter().rev(), lighter.iter());
        // Both sides are searched in step, until neither can hold a nearer colour.
        while darker.next().is_some_and(&mut consider) | lighter.next().is_some_and(&mut consider) {
        }
        best as u8
    }
}

#[test]
fn the_search_finds_what_a_comparison_with_every_colour_finds() {
    let mut random = fastrand::Rng::with_seed(3);
    for spread in [4, 40, 255] {
        let mut colour = || [(); 3].map(|()| random.u8(..=spread));
        let palette = Palette::from_rgb([(); 256].map(|()| colour()).as_flattened());
        let mut nearest = Nearest::new(&palette, 3..224);
        for wanted in [(); 2000].map(|()| colour()) {
            let distance = |&index: &usize| -> u32 {
                let pairs = wanted.iter().zip(palette.colours()[index]);
                pairs.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
            };
            assert_eq!(Some(nearest.to(wanted).into()), (3..224).min_by_key(distance));
        }
    }
}
