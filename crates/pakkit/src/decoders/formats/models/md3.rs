//! Quake 3's models.
//!
//! ```text
//! header   IDP3, 15, name[64], flags; the counts of frames, tags, surfaces and skins; the offsets
//!          of frames, tags and surfaces
//! surface  IDP3, name[64], flags; the counts of frames, shaders, vertices and triangles; from its
//!          own start, the offsets of triangles, shaders, uv, vertices and the next surface
//! vertex   i16 x, y and z in 64ths, and a normal
//! ```
//!
//! A `.skin` beside the model has `surface,shader` lines, which overrule the stored shaders.

use super::{player, quake};
use crate::base::name::until_nul;
use crate::base::{Error, Fields, Match, Name, Result};
use crate::decoders::formats::maps::paths::{starts_with, without_extension};
use crate::decoders::formats::maps::quake3::paint;
use crate::decoders::formats::maps::tokens::narrowed;
use crate::decoders::limits::allow;
use crate::decoders::scene::mesh::{Clip, Geometry, MOST_POSES, Quota, Surface};
use crate::decoders::scene::tables::{Record, Table};
use crate::decoders::scene::{Counts, Painter, Summary};
use crate::decoders::{Companion, Content, Context, Expected, Format};

pub(in crate::decoders) static FORMAT: Format = Format {
    id: "md3",
    title: "Quake 3 model",
    extensions: &["md3"],
    expected: |hints| Expected::surely_if(hints.has_extension(&["md3"])),
    probe: |head, _| {
        head.starts_with(SIGNATURE).then(|| Match::certain("it begins with IDP3 15"))?
    },
    decode,
    ..quake::FORMAT
};

pub(crate) const SIGNATURE: &[u8] = b"IDP3\x0F\0\0\0";
const MOST_SURFACES: usize = 1024;
const MOST_SHADERS: usize = 256;

/// A surface's header.
struct Stored<'a> {
    file: &'a [u8],
    start: usize,
    header: Fields<'a>,
}

impl<'a> Stored<'a> {
    fn all(file: &'a [u8]) -> Result<Vec<Self>> {
        let mut model = Fields::of_file(file);
        model.signature(SIGNATURE)?;
        let (count, mut start) = (model.after(76)?.size32()?, model.after(12)?.size32()?);
        allow(count, MOST_SURFACES, "surfaces")?;
        let next = |_| {
            let header = Table::new(file, "a surface", (start, 1), 108)?.get(0)?;
            let next = start.saturating_add(header.field(104).size32()?);
            Ok(Self { file, header, start: std::mem::replace(&mut start, next) })
        };
        (0..count).map(next).collect()
    }

    fn number(&self, position: usize) -> Result<usize> {
        self.header.field(position).size32()
    }

    fn table(
        &self,
        what: &'static str,
        count: usize,
        offset: usize,
        width: usize,
    ) -> Result<Table<'a>> {
        Table::new(self.file, what, (self.start.saturating_add(self.number(offset)?), count), width)
    }

    fn shaders(&self) -> Result<Vec<&'a [u8]>> {
        allow(self.number(76)?, MOST_SHADERS, "shaders on a surface")?;
        self.table("the list of shaders", self.number(76)?, 92, 68)?.read(|it| it.raw_name(64))
    }

    fn read(&self, frame_count: usize, quota: &mut Quota) -> Result<Surface> {
        let (count, triangles) = (self.number(80)?, self.number(84)?);
        let vertices = self.table("the list of vertices", count * frame_count, 100, 8)?;
        let triangles = self.table("the list of triangles", triangles, 88, 12)?;
        // glTF spends about as much on each pose of a surface as on 64 vertices.
        quota.spend(vertices.len() + (64 + triangles.len()) * frame_count)?;
        let pose = |frame| {
            let point = |it: &mut Fields| {
                Ok([it.i16()?, it.i16()?, it.i16()?].map(|it| f32::from(it) / 64.0))
            };
            vertices.part(frame * count, count)?.read(point)
        };
        let triangles = triangles.read(|triangle| {
            let corners = [triangle.u32()?, triangle.u32()?, triangle.u32()?];
            let is_sound = corners.iter().all(|corner| (*corner as usize) < count);
            is_sound
                .then_some(corners)
                .ok_or_else(|| triangle.damaged("a triangle's vertex is not there"))
        })?;
        Ok(Surface {
            positions: pose(0)?,
            uvs: self.table("the list of uv", count, 96, 8)?.read(Record::floats)?,
            triangles,
            poses: (0..frame_count).filter(|_| frame_count > 1).map(pose).collect::<Result<_>>()?,
            ..Surface::default()
        })
    }
}

/// The names of the shaders of all surfaces.
pub(crate) fn shaders(file: &[u8]) -> Result<Vec<&[u8]>> {
    let lists: Result<Vec<_>> = Stored::all(file)?.iter().map(Stored::shaders).collect();
    Ok(lists?.concat())
}

/// Each surface that a `.skin` names, with its shader.
pub(crate) fn skin(text: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    fn tidy(word: &[u8]) -> &[u8] {
        let word = word.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(word).trim_ascii();
        word.strip_prefix(b"\"").and_then(|word| word.strip_suffix(b"\"")).unwrap_or(word)
    }
    until_nul(text).split(|byte| b"\r\n\x1A".contains(byte)).filter_map(|line| {
        let line = &line[..memchr::memmem::find(line, b"//").unwrap_or(line.len())];
        let mut words = line.split(|byte| *byte == b',').map(tidy);
        let (surface, shader) = (words.next()?, words.next()?);
        (!starts_with(surface, "tag_") && !shader.is_empty()).then_some((surface, shader))
    })
}

/// A name without the `_1` or `_2` of a coarser version.
pub(crate) fn without_level(name: &[u8]) -> &[u8] {
    match name {
        [stem @ .., b'_', b'0'..=b'9'] => stem,
        _ => name,
    }
}

/// The name and the text of each skin beside the model, with the default first.
fn skins_beside(context: &Context) -> Vec<(Name, Vec<u8>)> {
    const MOST_SKINS: usize = 32;
    let prefix = [without_level(context.hints.stem_and_extension().0), b"_"].concat();
    let mut files = context.companions.skins_beside();
    files.retain(|it| starts_with(it.as_bytes(), &prefix));
    files.sort_by_key(|file| {
        (!file.as_bytes().to_ascii_lowercase().ends_with(b"_default.skin"), file.clone())
    });
    let read = |file: &Name| {
        let name = without_extension(&file.as_bytes()[prefix.len()..]).into();
        let text = context.companions.file(Companion::Path(file.as_bytes())).ok()?;
        Some((name, narrowed(&text).into_owned()))
    };
    files.iter().take(MOST_SKINS).filter_map(read).collect()
}

/// The animations of a player's torso or legs.
fn clips_beside(context: &Context, frame_count: usize) -> Option<Vec<Clip>> {
    let half = without_level(context.hints.stem_and_extension().0).to_ascii_lowercase();
    let is_half = half == b"upper" || half == b"lower";
    let text = is_half.then(|| context.companions.file(Companion::Path(b"animation.cfg")))?.ok()?;
    Some(player::clips(&narrowed(&text), half == b"lower", frame_count))
}

fn decode(bytes: &[u8], context: &mut Context) -> Result<Content> {
    let (stored, header) = (Stored::all(bytes)?, Fields::of_file(bytes));
    let (frame_count, skin_count) = (header.field(76).size32()?, header.field(88).size32()?);
    allow(frame_count, MOST_POSES, "poses")?;
    if frame_count == 0 {
        return Err(Error::damaged("the model has no frames"));
    }
    let frames =
        Table::new(bytes, "the list of frames", (header.field(92).size32()?, frame_count), 56)?;
    let names = frames.read(|frame| frame.field(40).raw_name(16))?;
    let (skins, mut quota) = (skins_beside(context), Quota::default());
    let clips = clips_beside(context, frame_count);
    let (mut painter, mut surfaces) = (Painter::new(context), Vec::new());
    if clips.as_ref().is_some_and(Vec::is_empty) {
        painter.warn("animation.cfg lists no animation that fits this model".into());
    }
    for surface in &stored {
        let name = without_level(surface.header.field(4).raw_name(64)?);
        let own = surface.shaders()?.first().copied().filter(|it| !it.is_empty()).unwrap_or(name);
        let worn = skins.iter().map(|(_, text)| {
            let line =
                skin(text).find(|(other, _)| without_level(other).eq_ignore_ascii_case(name));
            line.map_or(own, |(_, shader)| shader)
        });
        let worn = worn.chain(skins.is_empty().then_some(own));
        let materials = worn.map(|shader| paint(&mut painter, shader)).collect();
        surfaces.push(Surface { materials, ..surface.read(frame_count, &mut quota)? });
    }
    let triangles = surfaces.iter().map(|surface| surface.triangles.len()).sum();
    let summary =
        Summary::new(shaders(bytes)?, Counts::Model { triangles, frame_count, skin_count });
    let geometry = Geometry {
        skins: skins.into_iter().map(|(name, _)| name).collect(),
        clips: clips
            .filter(|clips| !clips.is_empty())
            .unwrap_or_else(|| Clip::by_pose_names(&names)),
        ..Geometry::of("model", surfaces)
    };
    Ok(painter.finish(summary, geometry))
}
