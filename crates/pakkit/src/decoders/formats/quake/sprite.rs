//! Sprites: `IDSP`, u32 version, 28 bytes with the frame count at 24, then the frames.
//!
//! Half-Life's version 2 adds a blend mode at 12, and a palette after the header. DarkPlaces'
//! version 32 has four bytes to a pixel. A frame begins with a u32: 0 for one image, or else a
//! group, which is a u32 count, an f32 end time for each image, and the images. An image is i32
//! left, i32 top (counted upwards), u32 width, u32 height and its pixels.

use std::collections::BTreeMap;

use super::{CLEAR, CLEAR_INDEX, own_palette};
use crate::base::{Error, Fields, Match, PutFields, Result};
use crate::decoders::{
    AssetKind, Content, Context, Expected, Family, Format, Frame, Image, Palette, Pictures, Shape,
    Stencil,
};

const SIGNATURE: &[u8] = b"IDSP";
const GOLDSRC_START: &[u8] = b"IDSP\x02\0\0\0";

/// A key among a sprite's settings, its values in the order of their numbers, and the usual number.
pub(crate) struct Setting(pub &'static str, &'static [&'static str], usize);

const ORIENTATION: Setting = Setting(
    "orientation",
    &["parallel-upright", "facing-upright", "parallel", "oriented", "parallel-oriented"],
    2,
);
pub(crate) const BLEND: Setting =
    Setting("blend", &["normal", "additive", "index-alpha", "alpha-test"], 0);
const SYNC: Setting = Setting("sync", &["together", "random"], 0);
/// A cycle through all frames may be the game's doing or a group's.
const PLAYED_BY: Setting = Setting("played_by", &["game", "group"], 0);

impl Setting {
    fn note(&self, number: usize, settings: &mut BTreeMap<String, String>) {
        let value = self.1.get(number).filter(|_| number != self.2);
        settings.extend(value.map(|value| (self.0.into(), (*value).into())));
    }

    pub fn number_in(&self, settings: &BTreeMap<String, String>) -> Result<usize> {
        let Self(key, values, usual) = self;
        let Some(value) = settings.get(*key) else { return Ok(*usual) };
        values.iter().position(|known| known.eq_ignore_ascii_case(value)).ok_or_else(|| {
            Error::refused(format!("\"{value}\" is no {key} of a sprite"))
                .advise(format!("choose one of {}", values.join(", ")))
        })
    }
}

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
    let orientation = cursor.size32()?;
    let blend_mode = if version == 2 { cursor.size32()? } else { 0 };
    let count = cursor.after(12)?.size32()?;
    let sync = cursor.after(4)?.size32()?;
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
    let is_one_group = usize::from(has_groups && count == 1);
    for (setting, number) in
        [(ORIENTATION, orientation), (BLEND, blend_mode), (SYNC, sync), (PLAYED_BY, is_one_group)]
    {
        setting.note(number, &mut sprite.settings);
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

/// A sprite with `stencils` as the pixels of its frames. With a palette it is Half-Life's.
pub(crate) fn write(
    sprite: &Pictures,
    stencils: &[Stencil],
    palette: Option<&Palette>,
) -> Result<Vec<u8>> {
    let Pictures { frames, cycles, settings } = sprite;
    let keys = [ORIENTATION.0, BLEND.0, SYNC.0, PLAYED_BY.0];
    if let Some(key) = settings.keys().find(|key| !keys.contains(&key.as_str())) {
        let advice = format!("its settings are {}", keys.join(", "));
        return Err(Error::refused(format!("a sprite has no setting \"{key}\"")).advise(advice));
    }
    let has_groups = cycles.len() > 1 || PLAYED_BY.number_in(settings)? == 1;
    let order = cycles.concat();
    let groups: Vec<&[usize]> = if has_groups {
        cycles.iter().map(Vec::as_slice).collect()
    } else {
        order.chunks(1).collect()
    };
    let largest = |side: fn(&Stencil) -> usize| stencils.iter().map(side).max().unwrap_or(0);
    let (width, height) = (largest(|frame| frame.width), largest(|frame| frame.height));

    let mut file = Vec::from(SIGNATURE);
    file.put_u32(if palette.is_some() { 2 } else { 1 })?;
    file.put_u32(ORIENTATION.number_in(settings)?)?;
    if palette.is_some() {
        file.put_u32(BLEND.number_in(settings)?)?;
    }
    file.extend((((width * width + height * height) as f32).sqrt() / 2.0).to_le_bytes());
    for number in [width, height, groups.len(), 0, SYNC.number_in(settings)?] {
        file.put_u32(number)?;
    }
    if let Some(palette) = palette {
        file.extend(256_u16.to_le_bytes().into_iter().chain(palette.to_rgb()));
    }
    for group in groups {
        let is_group = group.len() > 1 || has_groups && cycles.len() == 1;
        file.put_u32(is_group)?;
        if is_group {
            file.put_u32(group.len())?;
            let mut end = 0_u64;
            for &number in group {
                // The engine stops on a time of 0.
                end += u64::from(frames[number].duration.max(1));
                file.extend((end as f32 / 1000.0).to_le_bytes());
            }
        }
        for &number in group {
            let ((x, y), stencil) = (frames[number].origin, &stencils[number]);
            file.extend([x.saturating_neg(), y].map(i32::to_le_bytes).as_flattened());
            file.put_u32(stencil.width)?;
            file.put_u32(stencil.height)?;
            file.extend(stencil.indices(CLEAR));
        }
    }
    Ok(file)
}
