//! The palettes and light tables of Doom and Quake, as pictures with one pixel to an entry.
//!
//! A palette is 256 triples of red, green and blue; `PLAYPAL` holds 14 of them. A colormap is
//! rows of 256 indices, one row to a light level. None has a header.

use super::{common, pcx};
use crate::base::{Confidence, Fields, Match, Result};
use crate::decoders::{
    AssetKind, Content, Context, Expected, Family, Format, Frame, Hints, Home, Image, Palette,
    Shape,
};

const PALETTE_LEN: usize = 768;
const WAD2_PALETTE: Home = Home::Wad2 { lump_type: 0x40 };

pub(crate) static DOOM_PALETTE: Format = Format {
    id: "doom-palette",
    title: "Doom palettes",
    extensions: &["lmp", "pal"],
    shape: Shape::Set,
    kind: AssetKind::Palette,
    expected: |hints| Expected::surely_if(is_playpal(hints)),
    probe: |head, hints| {
        if is_playpal(hints) && hints.size >= PALETTE_LEN as u64 {
            return Match::likely("it is named PLAYPAL and is long enough for a palette");
        }
        (hints.size == 14 * PALETTE_LEN as u64 && is_bare(head, hints))
            .then(|| Match::possible("it has the size of 14 palettes"))?
    },
    decode: |bytes, context| {
        let mut cursor = Fields::of_file(bytes);
        let frames = (0..(bytes.len() / PALETTE_LEN).max(1)).map(|_| swatch(&mut cursor, context));
        Ok(frames.collect::<Result<Vec<_>>>()?.into())
    },
    ..Format::DEFAULT
};

pub(crate) static QUAKE_PALETTE: Format = Format {
    id: "quake-palette",
    title: "Quake palette",
    extensions: &["lmp", "pal"],
    shape: Shape::Still,
    kind: AssetKind::Palette,
    expected: |hints| Expected::surely_if(is_quake_palette(hints)),
    probe: |head, hints| match hints.size == PALETTE_LEN as u64 {
        true if is_quake_palette(hints) => {
            Match::likely("it has the name and the size of a palette")
        }
        true if is_bare(head, hints) => Match::possible("it has the size of a palette"),
        _ => None,
    },
    decode: |bytes, context| Ok(swatch(&mut Fields::of_file(bytes), context)?.into()),
    ..Format::DEFAULT
};

pub(crate) static DOOM_COLORMAP: Format = Format {
    id: "doom-colormap",
    title: "Doom light table",
    extensions: &["lmp"],
    shape: Shape::Still,
    kind: AssetKind::Palette,
    expected: |hints| Expected::surely_if(is_doom_colormap(hints)),
    probe: |_, hints| {
        is_doom_colormap(hints)
            .then(|| Match::likely("it has the name and the size of Doom's light table"))?
    },
    decode: |bytes, context| colormap(bytes, context, Family::Doom),
    ..Format::DEFAULT
};

pub(crate) static QUAKE_COLORMAP: Format = Format {
    id: "quake-colormap",
    title: "Quake light table",
    expected: |hints| Expected::surely_if(is_quake_colormap(hints)),
    probe: |_, hints| {
        is_quake_colormap(hints)
            .then(|| Match::likely("it has the name and the size of Quake's light table"))?
    },
    decode: |bytes, context| colormap(bytes, context, Family::Quake),
    ..DOOM_COLORMAP
};

impl Palette {
    /// The colours in a PCX picture, or the first palette in a file that is nothing but palettes.
    pub fn in_file(bytes: &[u8], hints: Hints) -> Result<Option<Self>> {
        let format = Format::choose(bytes, &hints, Confidence::Likely);
        if format.is_some_and(|format| format.id == pcx::FORMAT.id) {
            let Content::Pictures(pictures) = pcx::FORMAT.decode(bytes, hints, &())? else {
                return Ok(None);
            };
            return Ok(pictures
                .frames
                .first()
                .and_then(|frame| frame.image().ok()?.palette())
                .cloned());
        }
        let is_named_so =
            format.is_some_and(|format| [DOOM_PALETTE.id, QUAKE_PALETTE.id].contains(&format.id));
        let is_bare = format.is_none() && bytes.len().is_multiple_of(PALETTE_LEN);
        Ok(bytes.get(..PALETTE_LEN).filter(|_| is_named_so || is_bare).map(Self::from_rgb))
    }
}

/// The games that a palette file is from, if its form tells.
pub(crate) fn family_of(head: &[u8], hints: &Hints) -> Option<Family> {
    match Format::choose(head, hints, Confidence::Possible)?.id {
        id if id == pcx::FORMAT.id => Some(Family::Quake2),
        id if id == DOOM_PALETTE.id => Some(Family::Doom),
        id if id == QUAKE_PALETTE.id => Some(Family::Quake),
        _ => None,
    }
}

fn is_playpal(hints: &Hints) -> bool {
    hints.has_stem(&["PLAYPAL"]) && hints.has_extension(&["", "lmp", "pal"])
}

fn is_quake_palette(hints: &Hints) -> bool {
    let is_named_so = hints.has_stem(&["palette"]) && hints.has_extension(&["lmp"]);
    let fits = hints.size == PALETTE_LEN as u64;
    is_named_so
        || fits
            && (hints.home == WAD2_PALETTE
                || hints.has_extension(&["pal", "act"])
                || is_palette_lmp(hints))
}

/// Such as `hipnotic_palette.lmp`.
fn is_palette_lmp(hints: &Hints) -> bool {
    hints.has_extension(&["lmp"])
        && hints.stem_and_extension().0.windows(3).any(|part| part.eq_ignore_ascii_case(b"pal"))
}

fn is_bare(head: &[u8], hints: &Hints) -> bool {
    hints.has_extension(&["", "lmp", "pal", "bin", "dat", "raw"]) && !common::is_text(head)
}

fn is_doom_colormap(hints: &Hints) -> bool {
    let is_named_so = hints.may_be_doom_lump() && hints.has_stem(&["COLORMAP"]);
    (is_named_so || hints.is_in_namespace(&["colormaps"]))
        && (32..=34).contains(&(hints.size / 256))
}

fn is_quake_colormap(hints: &Hints) -> bool {
    hints.has_stem(&["colormap"]) && hints.has_extension(&["lmp"]) && hints.size / 256 == 64
}

fn swatch(cursor: &mut Fields, context: &mut Context) -> Result<Frame> {
    context.budget.frame(16, 16)?;
    let palette = Palette::from_rgb(cursor.part("the palette").bytes(PALETTE_LEN)?);
    Ok(Frame::new(Image::indexed(16, 16, (0..=255).collect(), palette)))
}

fn colormap(bytes: &[u8], context: &mut Context, family: Family) -> Result<Content> {
    let palette = context.palette(family);
    Ok(context.plain_image(&mut Fields::of_file(bytes), (256, bytes.len() / 256), palette)?.into())
}
