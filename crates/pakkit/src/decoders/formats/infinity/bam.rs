//! BAM animations, as the IESDP describes them. Near Infinity is followed where readers differ.
//!
//! | Version | Header after the signature |
//! |---|---|
//! | `BAM V1  ` | u16 frames, u8 cycles, u8 run index, u32 offsets of frames, palette and lookup table |
//! | `BAMCV1  ` | u32 size, and a zlib stream that holds a version 1 file |
//! | `BAM V2  ` | u32 counts of frames, cycles and blocks, then u32 offsets of those tables |
//!
//! A frame is u16 width, u16 height, i16 origin x, i16 origin y, and 4 bytes that lead to its
//! pixels. A cycle is a u16 length and a u16 start: in the lookup table, or in version 2 among the
//! frames. Version 2 assembles each frame from blocks of PVRZ pages.

use std::collections::HashMap;
use std::ops::Range;

use super::inflate;
use super::pvrz::Page;
use crate::base::{Error, Fields, Match, Result};
use crate::decoders::limits::{self, Budget};
use crate::decoders::{
    Area, AssetKind, CLEAR, Companion, Content, Context, Expected, Format, Frame, Image, Palette,
    Pictures, Shape, within,
};

const V1: &[u8] = b"BAM V1  ";
const COMPRESSED: &[u8] = b"BAMCV1  ";
const V2: &[u8] = b"BAM V2  ";
const BLOCK_LEN: usize = 28;
/// No timing is stored. The engine plays 15 frames a second.
const DURATION: u16 = 67;

pub(crate) static FORMAT: Format = Format {
    id: "bam",
    title: "Infinity Engine BAM",
    extensions: &["bam"],
    shape: Shape::Sprite,
    kind: AssetKind::Sprite,
    expected: |hints| Expected::surely_if(hints.has_extension(&["bam"])),
    probe: |head, _| match head.get(..8)? {
        V1 => Match::certain("it begins with BAM V1"),
        COMPRESSED => Match::certain("it begins with BAMC V1"),
        V2 => Match::certain("it begins with BAM V2"),
        _ => None,
    },
    decode,
    ..Format::DEFAULT
};

fn decode(bytes: &[u8], context: &mut Context) -> Result<Content> {
    let mut after_signature = Fields::of_file(bytes).at(8, "the header");
    let pictures = match bytes.get(..8) {
        Some(V2) => version_2(after_signature, context),
        Some(COMPRESSED) => {
            let inflated = inflate(&mut after_signature, &mut context.budget)?;
            version_1(&inflated, &mut context.budget)
                .map_err(|error| within("the inflated data", error))
        }
        _ => version_1(bytes, &mut context.budget),
    };
    pictures.map(Content::Pictures)
}

fn version_1(bytes: &[u8], budget: &mut Budget) -> Result<Pictures> {
    const IS_RAW: usize = 1 << 31;
    let mut file = Fields::of_file(bytes);
    file.signature(V1)?;
    let (frame_count, cycle_count, run_index) = (file.size16()?, file.u8()?, file.u8()?);
    let (frames_at, palette_at, lookup_at) = (file.size32()?, file.size32()?, file.size32()?);
    // A short palette ends where the next table begins.
    let palette_len = [frames_at, lookup_at]
        .into_iter()
        .filter_map(|at| at.checked_sub(palette_at))
        .filter(|len| *len > 0)
        .min();
    let stored = file.at(palette_at, "").rest();
    let (palette, clear) = palette(&stored[..stored.len().min(palette_len.unwrap_or(usize::MAX))]);

    let (mut table, mut sprite) = (file.at(frames_at, "the table of frames"), Pictures::default());
    for _ in 0..frame_count {
        let (width, height, origin) =
            (table.size16()?, table.size16()?, (table.i16()?.into(), table.i16()?.into()));
        let (place, area) = (table.size32()?, budget.frame(width, height)?);
        let mut pixels = file.at(place & !IS_RAW, "a frame's pixels");
        let indices = if place & IS_RAW == 0 {
            expand(&mut pixels, area, run_index)?
        } else {
            pixels.bytes(area)?.into()
        };
        let image = Image::indexed(width, height, indices, palette.clone()).with_clear(Some(clear));
        sprite.frames.push(Frame { origin, duration: DURATION, ..Frame::new(image) });
    }
    if stored.is_empty() && sprite.frames.iter().any(|frame| !frame.is_empty()) {
        return Err(Error::damaged("the file ends before its palette").at(palette_at as u64));
    }
    let lookup = file.at(lookup_at, "the lookup table");
    for _ in 0..cycle_count {
        let slots = cycle(&mut table, budget)?;
        let numbers = lookup
            .at(lookup_at.saturating_add(2 * slots.start), "the lookup table")
            .bytes(2 * slots.len())?;
        let numbers =
            numbers.as_chunks().0.iter().map(|pair| usize::from(u16::from_le_bytes(*pair)));
        // Slots that lead to no frame occur in real files, and the engine passes over them.
        sprite.cycles.push(numbers.filter(|number| *number < frame_count).collect());
    }
    Ok(sprite)
}

/// The colours, and the clear index: the first pure green, or else 0.
fn palette(stored: &[u8]) -> (Palette, u8) {
    // The original games left alpha at 0.
    let colour = |&[blue, green, red, alpha]: &[u8; 4]| {
        [red, green, blue, if alpha == 0 { 255 } else { alpha }]
    };
    let palette = Palette::new(stored.as_chunks().0.iter().map(colour));
    let green =
        (0..=255).find(|&index: &u8| palette.colours()[usize::from(index)][..3] == [0, 255, 0]);
    (palette, green.unwrap_or(0))
}

/// The run index is followed by how many more of it there are. Runs cross the ends of rows.
fn expand(pixels: &mut Fields, area: usize, run_index: u8) -> Result<Vec<u8>> {
    let mut indices = Vec::new();
    while indices.len() < area {
        let index = pixels.u8()?;
        let more = if index == run_index { pixels.u8()? } else { 0 };
        indices.resize(area.min(indices.len() + 1 + usize::from(more)), index);
    }
    Ok(indices)
}

fn cycle(table: &mut Fields, budget: &mut Budget) -> Result<Range<usize>> {
    let (len, start) = (table.part("the table of cycles").size16()?, table.size16()?);
    budget.cycle(len)?;
    Ok(start..start + len)
}

fn version_2(mut file: Fields, context: &mut Context) -> Result<Pictures> {
    let (frame_count, cycle_count, block_count) = (file.size32()?, file.size32()?, file.size32()?);
    let (frames_at, cycles_at, blocks_at) = (file.size32()?, file.size32()?, file.size32()?);
    file.at(blocks_at, "the table of blocks").require(block_count, BLOCK_LEN)?;
    let (mut table, mut sprite) = (file.at(frames_at, "the table of frames"), Pictures::default());
    let mut pages = HashMap::new();
    for _ in 0..frame_count {
        let (width, height, origin) =
            (table.size16()?, table.size16()?, (table.i16()?.into(), table.i16()?.into()));
        let (first, count) = (table.size16()?, table.size16()?);
        if count > 0 && first + count > block_count {
            return Err(Error::damaged("a frame has blocks past the end of their table")
                .at(table.offset() - 4));
        }
        let mut colours = vec![CLEAR; context.budget.frame(width, height)?];
        let (mut blocks, mut problem) = (file.at(blocks_at + first * BLOCK_LEN, "a block"), None);
        for _ in 0..count {
            let page = blocks.size32()?;
            let from = Area {
                x: blocks.size32()?,
                y: blocks.size32()?,
                width: blocks.size32()?,
                height: blocks.size32()?,
            };
            let (left, top) = (blocks.size32()?, blocks.size32()?);
            context
                .budget
                .work(limits::area(from.width, from.height)? + from.height + BLOCK_LEN)?;
            let from = Area {
                width: from.width.min(width.saturating_sub(left)),
                height: from.height.min(height.saturating_sub(top)),
                ..from
            };
            match pages.entry(page).or_insert_with(|| open_page(page, context)) {
                Ok(_) if from.width == 0 || from.height == 0 => {}
                Ok(page) => page.copy(from, &mut colours[top * width + left..], width)?,
                Err(error) => {
                    problem = Some(error.clone());
                    break;
                }
            }
        }
        sprite.frames.push(Frame {
            origin,
            duration: DURATION,
            problem,
            ..Frame::new(Image::direct(width, height, colours))
        });
    }
    let mut table = file.at(cycles_at, "");
    for _ in 0..cycle_count {
        sprite.cycles.push(
            cycle(&mut table, &mut context.budget)?
                .filter(|number| *number < frame_count)
                .collect(),
        );
    }
    Ok(sprite)
}

fn open_page(number: usize, context: &mut Context) -> Result<Page> {
    let name = format!("MOS{number:04}.PVRZ");
    context.budget.page()?;
    let bytes = context.companions.file(Companion::Page(name.as_bytes()))?;
    context.budget.work(bytes.len())?;
    Page::read(&bytes, &mut context.budget).map_err(|error| within(name, error))
}
