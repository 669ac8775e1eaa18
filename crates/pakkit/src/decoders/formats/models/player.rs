//! The `animation.cfg` beside a Quake 3 player's `upper.md3` and `lower.md3`.
//!
//! After some settings, each line is a first frame, a count, a count that loops and a rate. A line's
//! place says which animation it is. The legs' frames are numbered as if the torso's came before.

use crate::decoders::formats::maps::shaders::SYNTAX;
use crate::decoders::formats::maps::tokens::{Tokens, number};
use crate::decoders::scene::mesh::{Clip, Motion};

const BOTH: &str = "death1 dead1 death2 dead2 death3 dead3";
const TORSO: &str = "gesture attack attack2 drop raise stand stand2";
const LEGS: &str =
    "walk_crouched walk run back swim jump land jump_back land_back idle idle_crouched turn";

struct Line {
    first: usize,
    count: usize,
    rate: f32,
}

/// Empty if the text is no such list. An animation past the model's frames is left out.
pub(super) fn clips(text: &[u8], are_legs: bool, frame_count: usize) -> Vec<Clip> {
    let (mut words, mut lines) = (Tokens::new(text, SYNTAX), Vec::new());
    while let Some(first) = words.next() {
        let line = [first].into_iter().chain(std::iter::from_fn(|| words.next_on_line()));
        let numbers: Vec<Option<f32>> = line.map(|word| number(word.text)).collect();
        if let [Some(first), Some(count), Some(_), Some(rate), ..] = numbers[..] {
            // A negative count plays backwards.
            let [first, count] = [first, count].map(|number| usize::from(number.abs() as u16));
            lines.push(Line {
                first,
                count,
                rate: if (0.01..=1000.0).contains(&rate) { rate } else { 1.0 },
            });
        }
    }
    let (torso, legs) = (BOTH.split(' ').count(), BOTH.split(' ').chain(TORSO.split(' ')).count());
    let Some(Line { first: first_of_legs, .. }) = lines.get(legs) else { return Vec::new() };
    let (names, own, skipped) = match are_legs {
        true => (LEGS, &lines[legs..], first_of_legs.saturating_sub(lines[torso].first)),
        false => (TORSO, &lines[torso..], 0),
    };
    let own = names.split(' ').zip(own).map(|(name, line)| (name, line, skipped));
    let both = BOTH.split(' ').zip(&lines).map(|(name, line)| (name, line, 0));
    let clip = |(name, &Line { first, count, rate }, skipped): (&str, &Line, usize)| {
        let poses = first.checked_sub(skipped)?..first - skipped + count;
        let fits = count > 0 && poses.end <= frame_count;
        fits.then(|| Clip { name: name.into(), rate, motion: Motion::Poses(poses) })
    };
    own.chain(both).filter_map(clip).collect()
}

#[test]
fn the_frames_of_the_legs_follow_those_of_both_halves() {
    let lines = (0..15).map(|line| format!("{}\t2 0 20 // a name\r\n", 2 * line));
    let text = format!("sex m\r\nheadoffset 0 0 0\r\n{}", String::from_iter(lines));
    let first = |are_legs| {
        let Clip { name, motion: Motion::Poses(poses), .. } =
            &clips(text.as_bytes(), are_legs, 26)[1]
        else {
            panic!("these are poses");
        };
        format!("{name} {poses:?}")
    };
    assert_eq!([first(false), first(true)], ["attack 14..16", "walk 14..16"]);
}

#[test]
fn a_rate_may_have_a_fraction_and_a_line_may_end_in_any_way() {
    for end in ["\n", "\r\n", "\r", " // a name\r\r"] {
        let lines: Vec<_> = (0..15).map(|line| format!("{line} 1 0 12.5")).collect();
        let Clip { name, rate, .. } = &clips(lines.join(end).as_bytes(), false, 13)[1];
        assert_eq!(format!("{name} {rate}"), "attack 12.5", "{end:?}");
    }
}
