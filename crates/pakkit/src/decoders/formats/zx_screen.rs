//! The ZX Spectrum's screen memory: 256 by 192 bits, then an attribute for each cell of 8 by 8.
//!
//! An attribute has the ink in bits 0-2, the paper in 3-5 and brightness in 6. Bit 7 makes the
//! cell flash; the picture shows the phase in which ink and paper are not swapped.

use super::common;
use crate::base::{Fields, Match, Result};
use crate::decoders::{
    AssetKind, Content, Context, Expected, Format, Hints, Home, Image, Palette, Shape,
};

const WIDTH: usize = 256;
const HEIGHT: usize = 192;
const BITMAP_LEN: usize = WIDTH * HEIGHT / 8;
const SCREEN_LEN: usize = BITMAP_LEN + BITMAP_LEN / 8;
/// A convention: the real level depends on the machine and the television.
const NORMAL: u8 = 0xD7;

pub(crate) static FORMAT: Format = Format {
    id: "zx-screen",
    title: "ZX Spectrum screen",
    extensions: &["scr"],
    shape: Shape::Still,
    kind: AssetKind::Picture,
    expected: |hints| Expected::perhaps_if(hints.size == SCREEN_LEN as u64 && is_placed(hints)),
    probe,
    decode,
    ..Format::DEFAULT
};

fn is_placed(hints: &Hints) -> bool {
    match hints.home {
        Home::TrDos => !hints.has_extension(&["B"]),
        _ => hints.has_extension(&["scr"]),
    }
}

fn probe(head: &[u8], hints: &Hints) -> Option<Match> {
    if hints.size != SCREEN_LEN as u64 || common::is_text(head) {
        return None;
    }
    if is_placed(hints) {
        Match::likely("it has the name and the 6912 bytes of a screen")
    } else {
        Match::possible("it has the 6912 bytes of a screen")
    }
}

fn decode(bytes: &[u8], _: &mut Context) -> Result<Content> {
    let (bitmap, attributes) =
        Fields::of_file(bytes).part("the screen").bytes(SCREEN_LEN)?.split_at(BITMAP_LEN);
    let index = |x: usize, y: usize| {
        // The screen is three bands, each with the first lines of all its cells first.
        let bits = bitmap[y / 64 * 2048 + y % 8 * 256 + y / 8 % 8 * 32 + x / 8];
        let attribute = attributes[y / 8 * 32 + x / 8];
        let is_ink = bits & (0x80 >> (x % 8)) != 0;
        (if is_ink { attribute } else { attribute >> 3 } & 7) | (attribute >> 3 & 8)
    };
    let colours = (0..16).map(|index: u8| {
        let level = if index < 8 { NORMAL } else { 255 };
        [(index >> 1 & 1) * level, (index >> 2 & 1) * level, (index & 1) * level, 255]
    });
    let indices = (0..WIDTH * HEIGHT).map(|at| index(at % WIDTH, at / WIDTH)).collect();
    Ok(Image::indexed(WIDTH, HEIGHT, indices, Palette::new(colours)).into())
}
