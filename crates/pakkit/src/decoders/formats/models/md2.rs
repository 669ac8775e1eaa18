//! Quake II's models.
//!
//! ```text
//! header    IDP2, 8, skin width, height, frame size; the counts of skins, vertices, uv, triangles,
//!           commands and frames; the offsets of skins, uv, triangles and frames
//! skin      path[64] from the game's root. Players have none, and some have their author's desktop
//! triangle  three u16 vertices, three u16 uv
//! frame     scale, origin, name[16], and x, y, z and normal as bytes for each vertex
//! ```

use super::quake::{self, Pose, animate};
use crate::base::{Fields, Match, Result};
use crate::decoders::formats::maps::paths::{file_name, with_each, without_extension};
use crate::decoders::limits::allow;
use crate::decoders::scene::tables::{Record, Table};
use crate::decoders::scene::{Blend, Counts, Painter, Summary};
use crate::decoders::{Content, Context, Expected, Format};

pub(in crate::decoders) static FORMAT: Format = Format {
    id: "md2",
    title: "Quake 2 model",
    extensions: &["md2"],
    expected: |hints| Expected::surely_if(hints.has_extension(&["md2"])),
    probe: |head, _| {
        head.starts_with(SIGNATURE).then(|| Match::certain("it begins with IDP2 8"))?
    },
    decode,
    ..quake::FORMAT
};

pub(crate) const SIGNATURE: &[u8] = b"IDP2\x08\0\0\0";
const MOST_SKINS: usize = 256;

/// The table whose count and offset are at these places in the header.
fn table<'a>(
    file: &'a [u8],
    what: &'static str,
    (count, offset): (usize, usize),
    width: usize,
) -> Result<Table<'a>> {
    let at = |position| Fields::of_file(file).at(position, "the header").size32();
    Table::new(file, what, (at(offset)?, at(count)?), width)
}

pub(crate) fn skins(file: &[u8]) -> Result<Vec<&[u8]>> {
    table(file, "the list of skins", (20, 44), 64)?.read(|skin| skin.raw_name(64))
}

fn decode(bytes: &[u8], context: &mut Context) -> Result<Content> {
    let mut header = Fields::of_file(bytes);
    header.signature(SIGNATURE)?;
    let (skin_size, frame_len) = ([header.size32()?, header.size32()?], header.size32()?);
    let (skins, vertex_count) = (skins(bytes)?, header.after(4)?.size32()?);
    allow(skins.len(), MOST_SKINS, "skins")?;
    let uvs = table(bytes, "the list of uv", (28, 48), 4)?;
    let mut corners = Vec::new();
    for triangle in table(bytes, "the list of triangles", (32, 52), 12)?.records() {
        for at in [0, 2, 4] {
            let mut uv = uvs.get(triangle.field(6 + at).size16()?)?;
            corners.push((triangle.field(at).size16()?, [uv.i16()?, uv.i16()?].map(i32::from)));
        }
    }
    let poses = table(bytes, "the list of frames", (40, 56), frame_len)?.read(|frame| {
        let (scale, origin, name) = (frame.floats()?, frame.floats()?, frame.raw_name(16)?);
        Ok(Pose { name, scale, origin, vertices: frame.bytes(vertex_count.saturating_mul(4))? })
    })?;
    let mut painter = Painter::new(context);
    for skin in &skins {
        let stems = [*skin, file_name(skin)].map(without_extension);
        let paths = stems.map(|stem| with_each(stem, &["pcx", "tga", "png", "jpg"]));
        let texture = painter.load(&paths.concat());
        painter.add(skin, texture, Blend::Opaque);
    }
    let geometry = animate(&corners, &poses, skin_size, &mut painter)?;
    let (triangles, frame_count, skin_count) = (corners.len() / 3, poses.len(), skins.len());
    let counts = Counts::Model { triangles, frame_count, skin_count };
    Ok(painter.finish(Summary::new(skins, counts), geometry))
}
