//! Floors and ceilings: rows of indices without a header, 64 by 64 in Doom itself.

use super::has_structure;
use crate::base::{Error, Fields, Match, Result};
use crate::decoders::{AssetKind, Content, Context, Expected, Family, Format, Hints, Shape};

/// The namespace of lumps that lie before an `F_END` without a start, which makes them flats.
pub(crate) const UNOPENED_RANGE: &str = "before F_END";
pub(crate) const USUAL_LEN: u64 = 4096;

pub(crate) static FORMAT: Format = Format {
    id: "doom-flat",
    title: "Doom flat",
    extensions: &["lmp", "flat"],
    shape: Shape::Still,
    kind: AssetKind::Texture,
    expected: |hints| {
        Expected::surely_if(hints.is_marked_as(&["flats"]))
            .max(Expected::perhaps_if(is_placed(hints)))
    },
    probe,
    decode,
    ..Format::DEFAULT
};

fn is_placed(hints: &Hints) -> bool {
    hints.is_in_namespace(&["flats", UNOPENED_RANGE]) || hints.has_extension(&["flat"])
}

pub(crate) fn size_of(len: u64) -> Option<(usize, usize)> {
    Some(match len {
        // Heretic's scrolling flats have a spare row, and Hexen's are twice as tall.
        4096 | 4160 | 8192 => (64, len as usize / 64),
        64 | 256 | 1024 | 16384 | 65536 | 262144 | 1048576 => {
            (len.isqrt() as usize, len.isqrt() as usize)
        }
        _ => return None,
    })
}

fn probe(head: &[u8], hints: &Hints) -> Option<Match> {
    size_of(hints.size)?;
    if hints.is_marked_as(&[UNOPENED_RANGE]) && has_structure(head, hints) {
        return None;
    }
    if is_placed(hints) {
        return Match::likely("it has the place and the size of a flat");
    }
    (hints.size == USUAL_LEN && hints.has_extension(&["lmp", "raw"]))
        .then(|| Match::possible("it has the size of a flat"))?
}

fn decode(bytes: &[u8], context: &mut Context) -> Result<Content> {
    // The engine draws the start of a longer lump.
    let len = bytes.len() as u64;
    let size = size_of(len).or((len > USUAL_LEN).then_some((64, 64))).ok_or_else(|| {
        Error::damaged(format!("a flat has 4096 bytes, and this has {}", bytes.len()))
    })?;
    let palette = context.palette(Family::Doom);
    Ok(context.plain_image(&mut Fields::of_file(bytes), size, palette)?.into())
}
