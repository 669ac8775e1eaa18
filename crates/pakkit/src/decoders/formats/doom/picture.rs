//! Sprites, wall patches and menu graphics.
//!
//! The header is i16 width, height, origin x and origin y, then a u32 offset for each column.
//! A column is posts until a byte 255: top row, length, a spare byte, indices, a spare byte.

use crate::base::{Fields, Match, PutFields, Result};
use crate::decoders::limits::{Budget, MAX_SIDE};
use crate::decoders::{
    AssetKind, Content, Context, Expected, Family, Format, Frame, Hints, Shape, Stencil,
};

const HEADER_LEN: usize = 8;
const LAST_ROW: u8 = 254;
/// How the names of the pictures outside all namespaces begin.
const USUAL_PREFIXES: &[&str] = &[
    "M_", "ST", "WI", "CWILV", "BRDR_", "AMMNUM", "TITLE", "HELP", "CREDIT", "INTERPIC",
    "BOSSBACK", "VICTORY", "PFUB", "ENDPIC", "FONT",
];

pub(crate) static FORMAT: Format = Format {
    id: "doom-picture",
    title: "Doom picture",
    extensions: &["lmp"],
    shape: Shape::Still,
    kind: AssetKind::Picture,
    expected,
    probe,
    decode,
    ..Format::DEFAULT
};

fn expected(hints: &Hints) -> Expected {
    let is_usual = hints.is_marked_as(&[""]) && hints.has_prefix(USUAL_PREFIXES);
    Expected::surely_if(hints.is_marked_as(&["sprites", "patches"])).max(Expected::perhaps_if(
        is_usual || hints.is_in_namespace(&["sprites", "patches", "graphics", "textures"]),
    ))
}

fn probe(head: &[u8], hints: &Hints) -> Option<Match> {
    let mut header = Fields::of_file(head);
    let (width, height) = (header.size16().ok()?, header.size16().ok()?);
    let table_end = (HEADER_LEN + 4 * width) as u64;
    let mut table = header.at(HEADER_LEN, "");
    let offsets: Vec<u64> = std::iter::from_fn(|| table.wide_u32().ok()).take(width).collect();
    // A column follows the table at once. It is the first, unless a WAD compressor has sorted them.
    let is_tight = offsets.first() == Some(&table_end)
        || hints.may_be_doom_lump() && offsets.contains(&table_end);
    let fits = is_tight
        && [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side))
        && offsets.iter().all(|offset| (table_end..hints.size).contains(offset));
    let reason = "its table of columns fits the file";
    let claim =
        if hints.may_be_doom_lump() || width >= 8 { Match::likely } else { Match::possible };
    fits.then(|| claim(reason))?
}

fn decode(bytes: &[u8], context: &mut Context) -> Result<Content> {
    let (stencil, origin) = read(bytes, &mut context.budget)?;
    Ok(Frame { origin, ..Frame::new(stencil.into_image(&context.palette(Family::Doom))) }.into())
}

/// The pixels and the origin.
pub(super) fn read(bytes: &[u8], budget: &mut Budget) -> Result<(Stencil, (i32, i32))> {
    let mut table = Fields::of_file(bytes);
    let (width, height, origin) =
        (table.size16()?, table.size16()?, (table.i16()?.into(), table.i16()?.into()));
    table.part("the table of columns").require(width, 4)?;
    budget.frame(width, height)?;
    let mut stencil = Stencil::new(width, height);
    for x in 0..width {
        let offset = table.size32()?;
        let (mut column, mut last_top) = (table.at(offset, "a column"), None);
        while let top @ ..=LAST_ROW = column.u8()? {
            // Pictures taller than 254 count a row that does not advance from the post before.
            let top = usize::from(top);
            let top = last_top.filter(|last| top <= *last).unwrap_or(0) + top;
            let len = usize::from(column.u8()?);
            let indices = &column.bytes(len + 2)?[1..=len];
            budget.work(len + 4)?;
            for (y, &index) in (top..height).zip(indices) {
                stencil.cells[y * width + x] = Some(index);
            }
            last_top = Some(top.min(MAX_SIDE));
        }
    }
    Ok((stencil, origin))
}

/// The lump of a picture whose origin fits 16 bits.
pub(crate) fn write(stencil: &Stencil, (left, top): (i16, i16)) -> Result<Vec<u8>> {
    const LONGEST_POST: usize = LAST_ROW as usize;
    let Stencil { width, height, cells } = stencil;
    let mut lump = Vec::with_capacity(HEADER_LEN + 10 * width + cells.len());
    lump.put_u16(*width)?;
    lump.put_u16(*height)?;
    lump.extend([left, top].map(i16::to_le_bytes).as_flattened());
    lump.resize(HEADER_LEN + 4 * width, 0);
    let mut column = Vec::with_capacity(*height);
    for x in 0..*width {
        let offset = (lump.len() as u32).to_le_bytes();
        lump[HEADER_LEN + 4 * x..][..4].copy_from_slice(&offset);
        column.clear();
        column.extend(cells[x..].iter().step_by(*width).copied());
        let (mut y, mut last_top) = (0, 0);
        let runs = column.chunk_by(|a, b| a.is_some() == b.is_some());
        for post in runs.flat_map(|run| run.chunks(LONGEST_POST)) {
            if let ([Some(first), ..], [.., Some(last)]) = (post, post) {
                let row = reach_row(&mut lump, last_top, y);
                // The spare bytes repeat the ends, since the engine may draw one pixel too many.
                lump.extend([row, post.len() as u8, *first]);
                lump.extend(post.iter().map(|cell| cell.unwrap_or_default()));
                lump.push(*last);
                last_top = y;
            }
            y += post.len();
        }
        lump.push(LAST_ROW + 1);
    }
    Ok(lump)
}

/// The byte that starts a post at row `y`, after as many empty posts as it takes to get near.
fn reach_row(lump: &mut Vec<u8>, mut last_top: usize, y: usize) -> u8 {
    let last_row = usize::from(LAST_ROW);
    if y <= last_row {
        return y as u8;
    }
    while y - last_top > last_top.min(last_row) {
        lump.extend([LAST_ROW, 0, 0, 0]);
        last_top = if last_top < last_row { last_row } else { last_top + last_row };
    }
    (y - last_top) as u8
}
