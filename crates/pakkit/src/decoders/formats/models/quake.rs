//! Quake's models, which name no other file.
//!
//! ```text
//! header    IDPO, 6, scale, origin; at 48 skins, width, height, vertices, triangles, frames; flags at 76
//! skin      0 and the pixels; or 1, a count, as many times and as many pictures
//! uv        on seam, s, t
//! triangle  faces front, three vertices
//! frame     0 and a pose; or 1, a count, bounds[8], as many times and as many poses
//! pose      bounds[8], name[16], and x, y, z and normal as bytes for each vertex
//! ```
//!
//! A triangle that faces back moves its seam's vertices half the skin's width to the right.

use std::array::from_fn;

use foldhash::HashMap;

use crate::base::{Error, Fields, Match, Result};
use crate::decoders::limits::allow;
use crate::decoders::scene::mesh::{Clip, Geometry, MOST_POSES, Quota, Surface};
use crate::decoders::scene::space::Point;
use crate::decoders::scene::tables::{Record, Table};
use crate::decoders::scene::{Blend, Counts, Painter, Summary};
use crate::decoders::{AssetKind, Content, Context, Expected, Family, Format, Frame, Shape};

pub(in crate::decoders) static FORMAT: Format = Format {
    id: "quake-mdl",
    title: "Quake model",
    extensions: &["mdl"],
    shape: Shape::Scene,
    kind: AssetKind::Model,
    expected: |hints| Expected::perhaps_if(hints.has_extension(&["mdl"])),
    probe: |head, _| {
        head.starts_with(SIGNATURE).then(|| Match::certain("it begins with IDPO 6"))?
    },
    decode,
    ..Format::DEFAULT
};

pub(crate) const SIGNATURE: &[u8] = b"IDPO\x06\0\0\0";
const HAS_HOLES: u32 = 1 << 14;

/// Each vertex as three bytes to scale, and one for its normal.
pub(super) struct Pose<'a> {
    pub name: &'a [u8],
    pub scale: Point,
    pub origin: Point,
    pub vertices: &'a [u8],
}

/// A triangle's corner: the number of its vertex, and its place on the skin in pixels.
pub(super) type Corner = (usize, [i32; 2]);

fn decode(bytes: &[u8], context: &mut Context) -> Result<Content> {
    let mut file = Fields::of_file(bytes);
    file.signature(SIGNATURE)?;
    let (scale, origin) = (file.floats()?, file.floats()?);
    let (skin_count, width, height) = (file.after(16)?.size32()?, file.size32()?, file.size32()?);
    let (vertex_count, triangles, frame_count) = (file.size32()?, file.size32()?, file.size32()?);
    let has_holes = file.after(4)?.u32()? & HAS_HOLES != 0;
    let mut painter = Painter::new(context);
    skins(file.after(4)?.part("the skins"), skin_count, (width, height), has_holes, &mut painter)?;

    let uvs = Table::new(bytes, "the list of vertices", (file.position(), vertex_count), 12)?;
    let start = file.after(12 * vertex_count)?.position();
    let mut corners = Vec::new();
    for mut triangle in
        Table::new(bytes, "the list of triangles", (start, triangles), 16)?.records()
    {
        let faces_back = triangle.u32()? == 0;
        for _ in 0..3 {
            let vertex = triangle.size32()?;
            let mut uv = uvs.get(vertex)?;
            let shift = if uv.u32()? != 0 && faces_back { width as i32 / 2 } else { 0 };
            corners.push((vertex, [uv.i32()?.saturating_add(shift), uv.i32()?]));
        }
    }
    let mut poses = Vec::new();
    file.after(16 * triangles)?.part("the frames");
    for _ in 0..frame_count {
        for _ in 0..group_len(&mut file, 8)? {
            let (name, vertices) = (file.after(8)?.raw_name(16)?, file.bytes(4 * vertex_count)?);
            poses.push(Pose { name, scale, origin, vertices });
        }
    }
    let geometry = animate(&corners, &poses, [width, height], &mut painter)?;
    let counts = Counts::Model { triangles, frame_count, skin_count };
    Ok(painter.finish(Summary::new([""; 0], counts), geometry))
}

/// Reads what comes before one item or a timed group of them, and says how many follow.
fn group_len(file: &mut Fields, bounds_len: usize) -> Result<usize> {
    if file.u32()? == 0 {
        return Ok(1);
    }
    let count = file.size32()?;
    file.after(bounds_len)?.skip(count.saturating_mul(4)).map(|()| count)
}

/// A material for each skin. Of a skin that moves, it has the first picture.
fn skins(
    file: &mut Fields,
    count: usize,
    size: (usize, usize),
    has_holes: bool,
    painter: &mut Painter,
) -> Result<()> {
    let palette = painter.context.palette(Family::Quake);
    let problem = painter.context.missing_palette.take();
    for skin in 0..count {
        for step in 0..group_len(file, 0)? {
            let image = painter.context.plain_image(file, size, palette.clone())?;
            let frame = Frame::new(image.with_clear(has_holes.then_some(255)));
            let name = if step == 0 { format!("skin{skin}") } else { format!("skin{skin}_{step}") };
            let texture = painter.keep(Frame {
                name: name.clone().into(),
                problem: problem.clone(),
                ..frame
            });
            if step == 0 {
                painter.add(
                    name.as_bytes(),
                    texture,
                    if has_holes { Blend::Masked } else { Blend::Opaque },
                );
            }
        }
    }
    Ok(())
}

/// One surface that can wear each of the painter's materials. Vertices are split where uv differs.
pub(super) fn animate(
    corners: &[Corner],
    poses: &[Pose],
    skin_size: [usize; 2],
    painter: &mut Painter,
) -> Result<Geometry> {
    allow(poses.len(), MOST_POSES, "poses")?;
    if painter.materials.is_empty() {
        painter.add(b"skin", Err(Error::unsupported("the model names none")), Blend::Opaque);
    }
    let (mut split, mut numbers) = (Vec::<Corner>::new(), HashMap::default());
    let mut number = |corner: Corner| {
        *numbers.entry(corner).or_insert_with(|| {
            split.push(corner);
            split.len() as u32 - 1
        })
    };
    let triangles = corners.as_chunks().0.iter().map(|it| it.map(&mut number)).collect();
    Quota::default().spend(corners.len() + split.len() * poses.len())?;
    let positions_in = |pose: &Pose| -> Result<Vec<Point>> {
        let position = |(vertex, _): &Corner| {
            let bytes = pose.vertices.get(4 * vertex..4 * vertex + 3);
            let bytes = bytes.ok_or_else(|| Error::damaged("a triangle's vertex is not there"))?;
            Ok(from_fn(|axis| f32::from(bytes[axis]) * pose.scale[axis] + pose.origin[axis]))
        };
        split.iter().map(position).collect()
    };
    let first = poses.first().ok_or_else(|| Error::damaged("the model has no frames"))?;
    let uv =
        |(_, at): &Corner| from_fn(|side| (at[side] as f32 + 0.5) / skin_size[side].max(1) as f32);
    let surface = Surface {
        materials: (0..painter.materials.len()).collect(),
        positions: positions_in(first)?,
        uvs: split.iter().map(uv).collect(),
        triangles,
        poses: poses.iter().filter(|_| poses.len() > 1).map(positions_in).collect::<Result<_>>()?,
        bones: Vec::new(),
    };
    Ok(Geometry {
        skins: painter.materials.iter().map(|material| material.name.clone()).collect(),
        clips: Clip::by_pose_names(&poses.iter().map(|pose| pose.name).collect::<Vec<_>>()),
        ..Geometry::of("model", vec![surface])
    })
}
