//! Sprites: `IDSP`, u32 version, 28 bytes with the frame count at 24, then the frames.
//!
//! Half-Life's version 2 adds a blend mode at 12, and a palette after the header. DarkPlaces'
//! version 32 has four bytes to a pixel. A frame begins with a u32: 0 for one image, or else a
//! group, which is a u32 count, an f32 end time for each image, and the images. An image is i32
//! left, i32 top (counted upwards), u32 width, u32 height and its pixels.

use super::{CLEAR_INDEX, own_palette};
use crate::base::{Error, Fields, Match, Result};
use crate::decoders::{
    AssetKind, Content, Context, Expected, Family, Format, Frame, Image, Palette, Pictures, Shape,
};

const SIGNATURE: &[u8] = b"IDSP";
const GOLDSRC_START: &[u8] = b"IDSP\x02\0\0\0";

pub(crate) static QUAKE: Format = Format {
    id: "quake-sprite",
    title: "Quake sprite",
    extensions: &["spr"],
    shape: Shape::Sprite,
    kind: AssetKind::Sprite,
    expected: |hints| Expected::surely_if(hints.has_extension(&["spr", "spr32"])),
    probe: |head, _| {
        matches!(head.strip_prefix(SIGNATURE)?, [1 | 32, 0, 0, 0, ..])
            .then(|| Match::certain("it begins with IDSP and Quake's version"))?
    },
    decode,
    ..Format::DEFAULT
};

pub(crate) static GOLDSRC: Format = Format {
    id: "goldsrc-sprite",
    title: "Half-Life sprite",
    probe: |head, _| {
        head.starts_with(GOLDSRC_START)
            .then(|| Match::certain("it begins with IDSP and Half-Life's version"))?
    },
    ..QUAKE
};

enum Colouring {
    Indexed { palette: Palette, clear: Option<u8> },
    Direct,
}

fn decode(bytes: &[u8], context: &mut Context) -> Result<Content> {
    let mut cursor = Fields::of_file(bytes);
    cursor.signature(SIGNATURE)?;
    let version = cursor.size32()?;
    cursor.skip(4)?;
    let blend_mode = if version == 2 { cursor.size32()? } else { 0 };
    let count = cursor.after(12)?.size32()?;
    cursor.skip(8)?;
    let colouring = match (version, blend_mode) {
        (1, _) => {
            Colouring::Indexed { palette: context.palette(Family::Quake), clear: CLEAR_INDEX }
        }
        (2, 2) => Colouring::Indexed { palette: own_palette(&mut cursor)?.tinted(), clear: None },
        (2, _) => Colouring::Indexed {
            palette: own_palette(&mut cursor)?,
            clear: CLEAR_INDEX.filter(|_| blend_mode == 3),
        },
        (32, _) => Colouring::Direct,
        _ => return Err(Error::unsupported(format!("sprite version {version} is not known"))),
    };
    let (mut sprite, mut has_groups) = (Pictures::default(), false);
    for _ in 0..count {
        let first = sprite.frames.len();
        if cursor.part("a frame").size32()? == 0 {
            sprite.frames.push(frame(&mut cursor, &colouring, context)?);
        } else {
            has_groups = true;
            for duration in durations(&mut cursor)? {
                sprite.frames.push(Frame { duration, ..frame(&mut cursor, &colouring, context)? });
            }
        }
        context.budget.cycle(sprite.frames.len() - first)?;
        sprite.cycles.push((first..sprite.frames.len()).collect());
    }
    // Game code steps through single frames, so a sprite that has only those is one cycle.
    if !has_groups {
        sprite.cycles = vec![sprite.cycles.concat()];
    }
    Ok(Content::Pictures(sprite))
}

/// How many milliseconds each image of a group is shown.
fn durations<'a>(cursor: &mut Fields<'a>) -> Result<impl Iterator<Item = u16> + use<'a>> {
    let count = cursor.size32()?;
    let ends = cursor
        .bytes(count.saturating_mul(4))?
        .as_chunks()
        .0
        .iter()
        .map(|bytes| f32::from_le_bytes(*bytes));
    Ok(ends.scan(0.0, |start, end| {
        // Some tools store each image's own time instead of a running sum.
        let seconds = if end > *start { end - *start } else { end };
        *start = end;
        Some((seconds * 1000.0).round() as u16)
    }))
}

fn frame(cursor: &mut Fields, colouring: &Colouring, context: &mut Context) -> Result<Frame> {
    let origin = (cursor.part("a frame").i32()?.saturating_neg(), cursor.i32()?);
    let (width, height) = (cursor.size32()?, cursor.size32()?);
    let image = match colouring {
        Colouring::Indexed { palette, clear } => {
            context.plain_image(cursor, (width, height), palette.clone())?.with_clear(*clear)
        }
        Colouring::Direct => {
            let bytes = cursor.bytes(4 * context.budget.frame(width, height)?)?;
            Image::direct(width, height, bytes.as_chunks().0.into())
        }
    };
    Ok(Frame { origin, ..Frame::new(image) })
}
