//! Damage gives an error or a picture, and never a panic or a hang.

use crate::base::{Confidence, Error, ErrorKind};
use crate::decoders::{Animation, Content, Format};
use fastrand::Rng;

use super::fixture::Fixture;
use super::fixtures;
use super::support::sketch;

/// These have no header, so a shorter file may be a sound one of another size.
const SIZED_BY_LENGTH: [&str; 4] = ["doom-flat", "doom-palette", "doom-colormap", "quake-colormap"];

/// The error blames the data, and not an encoder that was handed something unfit.
fn assert_explained(error: &Error) {
    use ErrorKind::{Damaged, Limit, NotFound, Unsupported};
    assert!(matches!(error.kind(), Damaged | Limit | NotFound | Unsupported), "{error:?}");
    assert!(!error.reason().contains("file can be made of this"), "{error:?}");
}

/// Does everything that can be done with a file, as its own format and as the one it now seems.
fn exercise(fixture: &Fixture) {
    let seeming = Format::choose(&fixture.bytes, &fixture.hints(), Confidence::Possible);
    for format in
        seeming.filter(|format| format.id != fixture.format).into_iter().chain([fixture.format()])
    {
        match format.decode(&fixture.bytes, fixture.hints(), &fixture.neighbours) {
            Ok(Content::Pictures(pictures)) => {
                let is_near = |(x, y): (i32, i32)| x.unsigned_abs().max(y.unsigned_abs()) < 64;
                let area: usize =
                    pictures.frames.iter().map(|frame| frame.size().0 * frame.size().1).sum();
                assert!(
                    pictures.cycles.iter().flatten().all(|frame| *frame < pictures.frames.len())
                );
                // Encoding is slow in a debug build, and size is not what would break it.
                if area < 64 {
                    pictures.sheet("sheet.png").err().inspect(assert_explained);
                    if pictures.frames.iter().all(|frame| is_near(frame.origin)) {
                        pictures.clips(Animation::Gif).err().inspect(assert_explained);
                    }
                }
            }
            Ok(Content::Sound(sound)) => {
                assert!(sound.rate > 0 && sound.samples.len() < fixture.bytes.len())
            }
            Ok(Content::Structured(content)) => {
                assert!(!content.to_string().contains('\u{1b}'));
                content.export(None).err().inspect(assert_explained);
            }
            Ok(Content::Verbatim) => {}
            Err(error) => assert_explained(&error),
        }
    }
}

#[test]
fn a_file_cut_at_any_byte_is_an_error_or_has_lost_nothing() {
    for mut fixture in fixtures::all() {
        while fixture.bytes.pop().is_some() {
            if fixture.bytes.len() > 20_000 && fixture.bytes.len() % 64 != 0 {
                continue;
            }
            Format::choose(&fixture.bytes, &fixture.hints(), Confidence::Possible);
            if SIZED_BY_LENGTH.contains(&fixture.format) && fixture.bytes.len() % 64 != 0 {
                continue;
            }
            if let Ok(content) = fixture.decode().map(|content| sketch(&content))
                && !SIZED_BY_LENGTH.contains(&fixture.format)
                && fixture.format().shape != crate::decoders::Shape::TEXT
            {
                assert_eq!(
                    content,
                    fixture.expected,
                    "{} at {}",
                    fixture.name,
                    fixture.bytes.len()
                );
            }
        }
    }
}

fn mutate(bytes: &mut [u8], random: &mut Rng) {
    const EXTREMES: [u32; 7] = [0, 1, 0x7FFF, 0xFFFF, 0x7FFF_FFFF, 0x8000_0000, u32::MAX];
    for _ in 0..random.usize(1..=3) {
        // The structure lies near the ends, around palettes and plain pixels.
        let near = random.usize(..bytes.len().min(140));
        let at = if random.bool() { near } else { bytes.len() - 1 - near };
        match random.u8(..3) {
            0 => bytes[at] = random.u8(..),
            1 => bytes[at] ^= 1 << random.u8(..8),
            _ => {
                let extreme = EXTREMES[random.usize(..EXTREMES.len())].to_le_bytes();
                bytes[at & !1..].iter_mut().zip(extreme).for_each(|(byte, new)| *byte = new);
            }
        }
    }
}

#[test]
fn mutated_files_and_companions_do_no_harm() {
    let rounds = std::env::var("PAKKIT_MUTATIONS").map_or(400, |rounds| rounds.parse().unwrap());
    for mut fixture in fixtures::all() {
        let (bytes, files) = (fixture.bytes.clone(), fixture.neighbours.files.clone());
        let mut random = Rng::with_seed(7);
        for _ in 0..rounds {
            match fixture.neighbours.files.get_mut(random.usize(..=files.len())) {
                Some((_, companion)) => mutate(companion, &mut random),
                None => mutate(&mut fixture.bytes, &mut random),
            }
            exercise(&fixture);
            (fixture.bytes, fixture.neighbours.files) = (bytes.clone(), files.clone());
        }
    }
}
