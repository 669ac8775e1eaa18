//! Heretic's and Hexen's full screens: rows of 320 indices without a header.

use super::has_structure;
use crate::base::{Fields, Match, Result};
use crate::decoders::formats::common;
use crate::decoders::{Companion, Content, Context, Expected, Family, Format, Hints, Palette};

pub(crate) const WIDTH: usize = 320;
const SCREEN_LEN: u64 = 64_000;
/// The parchment behind the map ends above the status bar.
const AUTOPAGE_LEN: u64 = 50_560;
const USUAL_NAMES: &[&str] = &[
    "TITLE", "HELP1", "HELP2", "CREDIT", "ORDER", "FINAL1", "FINAL2", "E2END", "INTERPIC",
    "FINALE1", "FINALE2", "FINALE3", "AUTOPAGE",
];

pub(crate) static FORMAT: Format = Format {
    id: "doom-screen",
    title: "Heretic or Hexen screen",
    extensions: &["lmp", "raw"],
    expected: |hints| Expected::perhaps_if(has_the_size(hints) && is_named_so(hints)),
    probe,
    decode,
    ..Format::DEFAULT
};

fn is_named_so(hints: &Hints) -> bool {
    (hints.may_be_doom_lump() || hints.has_extension(&["raw"])) && hints.has_stem(USUAL_NAMES)
}

fn has_the_size(hints: &Hints) -> bool {
    hints.size == SCREEN_LEN || hints.size == AUTOPAGE_LEN && hints.has_stem(&["AUTOPAGE"])
}

fn probe(head: &[u8], hints: &Hints) -> Option<Match> {
    if !has_the_size(hints) || has_structure(head, hints) {
        return None;
    }
    if is_named_so(hints) || hints.is_marked_as(&[""]) && !common::is_text(head) {
        return Match::likely("it has the place and the size of a full screen");
    }
    (hints.has_extension(&["lmp", "raw"]) && !common::is_text(head))
        .then(|| Match::possible("it has the size of a full screen"))?
}

fn decode(bytes: &[u8], context: &mut Context) -> Result<Content> {
    let len = if context.hints.has_stem(&["AUTOPAGE"]) { AUTOPAGE_LEN } else { SCREEN_LEN };
    let height = bytes.len().max(len as usize) / WIDTH;
    // Heretic shows this one screen with a palette of its own.
    let own = context.hints.has_stem(&["E2END"]).then_some(Companion::Lump(b"E2PAL"));
    let own = own.and_then(|lump| context.companions.file(lump).ok());
    let palette = own.map_or_else(|| context.palette(Family::Doom), |own| Palette::from_rgb(&own));
    Ok(context.plain_image(&mut Fields::of_file(bytes), (WIDTH, height), palette)?.into())
}
