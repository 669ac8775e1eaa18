//! Magic & Mayhem sprites. All fields have 32 bits; those in brackets are absent in version 2.
//!
//! | Part | Layout |
//! |---|---|
//! | Header | `SPR\0`, file size, version, frames, palettes, (unknown) |
//! | Tables | 768 bytes for each palette; an offset for each frame, from the end of this table |
//! | Frame | size, width, height, origin x, origin y, 8-byte name, palette, (two offsets) |
//! | Row | offset of its runs, offset of its pixels, both from the start of the frame |
//!
//! Runs are bytes that alternate between clear and opaque, clear first. Without palettes, a pixel
//! is an RGB565 word. This follows the published decoders, and not the file format wiki, which
//! omits the version and starts with an opaque run. It was not tested on a file from the game.

use crate::base::{Error, Fields, Match, Result};
use crate::decoders::limits::Budget;
use crate::decoders::{
    AssetKind, CLEAR, Content, Context, Expected, Format, Frame, Hints, Image, Palette, Shape,
    Stencil, from_rgb565,
};

const SIGNATURE: &[u8] = b"SPR\0";

pub(crate) static FORMAT: Format = Format {
    id: "mm-sprite",
    title: "Magic & Mayhem sprite",
    extensions: &["spr"],
    shape: Shape::Sprite,
    kind: AssetKind::Sprite,
    expected: |hints| Expected::perhaps_if(hints.has_extension(&["spr"])),
    probe,
    decode,
    ..Format::DEFAULT
};

fn probe(head: &[u8], hints: &Hints) -> Option<Match> {
    let mut header = Fields::of_file(head);
    header.signature(SIGNATURE).ok()?;
    match (header.size32(), header.size32()) {
        (Ok(size), Ok(2 | 4)) if size as u64 == hints.size => {
            Match::certain("it begins with SPR, its own size and a known version")
        }
        _ => Match::likely("it begins with SPR, but its size or version does not fit"),
    }
}

fn decode(bytes: &[u8], context: &mut Context) -> Result<Content> {
    let mut file = Fields::of_file(bytes);
    file.signature(SIGNATURE)?;
    let (size, version, count, palette_count) =
        (file.size32()?, file.size32()?, file.size32()?, file.size32()?);
    if !matches!(version, 2 | 4) {
        return Err(
            Error::unsupported(format!("version {version} is not known; 2 and 4 are")).at(8)
        );
    }
    if size > bytes.len() {
        return Err(Error::damaged(format!(
            "it has {} of the {size} bytes that its header states",
            bytes.len()
        )));
    }
    file.skip(if version == 4 { 4 } else { 0 })?;
    let palettes = file.part("the palettes").bytes(palette_count.saturating_mul(768))?;
    let palettes: Vec<Palette> = palettes.chunks(768).map(Palette::from_rgb).collect();
    file.part("the table of frames").require(count, 4)?;
    let base = file.position() + 4 * count;
    let frames = (0..count).map(|_| {
        let start = base.saturating_add(file.size32()?);
        frame(file.at(start, "a frame"), version, &palettes, &mut context.budget)
    });
    Ok(frames.collect::<Result<Vec<_>>>()?.into())
}

fn frame(
    mut header: Fields,
    version: usize,
    palettes: &[Palette],
    budget: &mut Budget,
) -> Result<Frame> {
    let start = header.position();
    let (size, width, height) =
        (header.clone().size32()?, header.after(4)?.size32()?, header.size32()?);
    header.at(start, "a frame").require(size, 1)?;
    let (origin, name, palette) =
        ((header.i32()?, header.i32()?), header.raw_name(8)?, header.size32()?);
    header.skip(if version == 4 { 8 } else { 0 })?;
    let area = budget.frame(width, height)?;
    let rows = Rows { table: header, start, width, height: if area == 0 { 0 } else { height } };
    rows.table.require(rows.height, 8)?;
    let image = if palettes.is_empty() {
        let mut colours = vec![CLEAR; area];
        rows.paint(&mut colours, budget, |word| from_rgb565(u16::from_le_bytes(word)))?;
        Image::direct(width, height, colours)
    } else {
        // Version 2 has junk for a palette number. Other decoders take 0 for any that is too high.
        let palette = palettes.get(palette).filter(|_| version == 4).unwrap_or(&palettes[0]);
        let mut stencil = Stencil::new(width, height);
        rows.paint(&mut stencil.cells, budget, |[index]| Some(index))?;
        stencil.into_image(palette)
    };
    Ok(Frame { origin, name: name.into(), ..Frame::new(image) })
}

struct Rows<'a> {
    table: Fields<'a>,
    /// Of the frame.
    start: usize,
    width: usize,
    height: usize,
}

impl Rows<'_> {
    fn paint<T, const N: usize>(
        mut self,
        cells: &mut [T],
        budget: &mut Budget,
        convert: impl Fn([u8; N]) -> T,
    ) -> Result<()> {
        let table_end = self.table.position() + 8 * self.height;
        for y in 0..self.height {
            let [runs_at, pixels_at] = [self.table.size32()?, self.table.size32()?]
                .map(|offset| self.start.saturating_add(offset));
            if runs_at < table_end {
                return Err(Error::damaged("a row points into its frame's header")
                    .at(self.table.offset() - 8));
            }
            let (mut runs, mut pixels) = (
                self.table.at(runs_at, "a row's runs"),
                self.table.at(pixels_at, "a row's pixels"),
            );
            let (mut rest, mut is_opaque) = (&mut cells[y * self.width..][..self.width], false);
            while !rest.is_empty() {
                budget.work(4)?;
                let run = rest.split_off_mut(..usize::from(runs.u8()?));
                let run = run.ok_or_else(|| {
                    Error::damaged("a row's runs are longer than the row").at(runs_at as u64)
                })?;
                if is_opaque {
                    let stored = pixels.bytes(run.len() * N)?.as_chunks().0;
                    run.iter_mut().zip(stored).for_each(|(cell, pixel)| *cell = convert(*pixel));
                }
                is_opaque = !is_opaque;
            }
        }
        Ok(())
    }
}
