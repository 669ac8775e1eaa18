//! Menu and status bar pictures: u32 width, u32 height, then indices of which 255 is clear.
//!
//! Half-Life's fonts put two more u32 and 256 glyph positions before rows that are 256 wide.

use super::{CLEAR, CLEAR_INDEX, closing_palette, is_palette_len};
use crate::base::{Error, Fields, Match, PutFields, Result};
use crate::decoders::limits::{self, MAX_SIDE};
use crate::decoders::{
    AssetKind, Content, Context, Expected, Family, Format, Hints, Home, Shape, Stencil,
};

const HEADER_LEN: u64 = 8;
pub(crate) const PICTURE: u8 = 0x42;
const FONT: u8 = 0x46;

pub(crate) static QUAKE: Format = Format {
    id: "quake-picture",
    title: "Quake picture",
    extensions: &["lmp"],
    shape: Shape::Still,
    kind: AssetKind::Picture,
    expected: |hints| {
        Expected::surely_if(
            hints.home == Home::Wad2 { lump_type: PICTURE } || is_console_font(hints),
        )
        .max(Expected::perhaps_if(hints.has_extension(&["lmp"]) && hints.is_under(&["gfx"])))
    },
    probe: probe_quake,
    decode: decode_quake,
    ..Format::DEFAULT
};

pub(crate) static GOLDSRC: Format = Format {
    id: "goldsrc-picture",
    title: "Half-Life picture",
    expected: |hints| {
        Expected::surely_if(matches!(hints.home, Home::Wad3 { lump_type: PICTURE, .. }))
    },
    probe: |head, hints| {
        let spare = hints.size.checked_sub(stated_len(head)?)?;
        (is_palette_len(spare) && hints.has_extension(&["", "lmp"]))
            .then(|| Match::likely("its width, height and palette add up to its size"))?
    },
    decode: |bytes, context| {
        let mut cursor = Fields::of_file(bytes);
        let size = (cursor.size32()?, cursor.size32()?);
        with_own_palette(cursor, size, context)
    },
    ..QUAKE
};

pub(crate) static GOLDSRC_FONT: Format = Format {
    id: "goldsrc-font",
    title: "Half-Life font",
    extensions: &[],
    expected: |hints| Expected::surely_if(is_font(hints)),
    probe: |_, hints| is_font(hints).then(|| Match::likely("its WAD lists it as a font"))?,
    decode: |bytes, context| {
        let mut cursor = Fields::of_file(bytes);
        let height = cursor.after(4)?.size32()?;
        cursor.skip(8 + 256 * 4)?;
        with_own_palette(cursor, (256, height), context)
    },
    ..QUAKE
};

fn is_font(hints: &Hints) -> bool {
    matches!(hints.home, Home::Wad3 { lump_type: FONT, .. })
}

/// Quake's font has no header, whatever type its WAD gives it, and its clear index is 0.
fn is_console_font(hints: &Hints) -> bool {
    hints.has_stem(&["conchars"]) && hints.has_extension(&["", "lmp"]) && hints.size == 128 * 128
}

/// The length of the header and the pixels, if the header is believable.
fn stated_len(head: &[u8]) -> Option<u64> {
    let mut header = Fields::of_file(head);
    let mut side = || header.size32().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    Some(HEADER_LEN + (side()? * side()?) as u64)
}

fn probe_quake(head: &[u8], hints: &Hints) -> Option<Match> {
    if is_console_font(hints) {
        return Match::likely("it has the name and the size of Quake's font");
    }
    let (len, is_named_so) = (stated_len(head)?, hints.has_extension(&["lmp"]));
    if len == hints.size {
        let reason = "its width and height add up to its size";
        return if is_named_so || len > 64 {
            Match::likely(reason)
        } else {
            Match::possible(reason)
        };
    }
    let is_cut_or_padded =
        is_named_so && hints.size < len + 4 && !hints.has_stem(&["palette", "pop", "PNAMES"]);
    let claim = if hints.is_under(&["gfx"]) { Match::likely } else { Match::possible };
    is_cut_or_padded
        .then(|| claim("it begins with a width and a height, but they do not fit its size"))?
}

fn decode_quake(bytes: &[u8], context: &mut Context) -> Result<Content> {
    let mut cursor = Fields::of_file(bytes);
    let (size, clear) = if is_console_font(&context.hints) {
        ((128, 128), Some(0))
    } else {
        ((cursor.size32()?, cursor.size32()?), CLEAR_INDEX)
    };
    if size.0 == 0 || size.1 == 0 {
        return Err(Error::damaged("the header gives the picture no area"));
    }
    let palette = context.palette(Family::Quake);
    Ok(context.plain_image(&mut cursor, size, palette)?.with_clear(clear).into())
}

fn with_own_palette(
    mut cursor: Fields,
    (width, height): (usize, usize),
    context: &mut Context,
) -> Result<Content> {
    let palette =
        closing_palette(cursor.clone().part("the pixels").after(limits::area(width, height)?)?)?;
    Ok(context.plain_image(&mut cursor, (width, height), palette)?.with_clear(CLEAR_INDEX).into())
}

/// A picture without a palette.
pub(crate) fn write(stencil: &Stencil) -> Result<Vec<u8>> {
    let mut lump = Vec::new();
    lump.put_u32(stencil.width)?;
    lump.put_u32(stencil.height)?;
    lump.extend(stencil.indices(CLEAR));
    Ok(lump)
}
