//! A studio model's textures and triangles.
//!
//! ```text
//! texture   name[64], flags, width, height, offset of the pixels, which a palette follows
//! submodel  112 bytes: name[64]; meshes at 72; at 80 the count of vertices, the offset of a bone
//!           for each, and their own; at 92 the same for normals
//! mesh      triangles, offset of its commands, slot, 8 spare bytes
//! command   i16 count, positive for a strip and negative for a fan; then vertex, normal, s and t
//! ```
//!
//! A vertex is relative to its bone. A skin puts a texture in each slot.

use super::header::Studio;
use crate::base::{Error, Fields, Result};
use crate::decoders::limits::allow;
use crate::decoders::scene::mesh::{Bone, Part, Quota, Surface};
use crate::decoders::scene::space::Transform;
use crate::decoders::scene::tables::{Record, Table};
use crate::decoders::scene::{Blend, Painter};
use crate::decoders::{Frame, Image, Palette};

const CHROME: u32 = 0x2;
const ADDITIVE: u32 = 0x20;
const MASKED: u32 = 0x40;

pub(super) struct Skins {
    /// The size of each texture, and whether it is a reflection. Its material has its position.
    textures: Vec<([f32; 2], bool)>,
    /// For each skin, the texture in each slot.
    skins: Vec<Vec<usize>>,
}

impl Skins {
    pub fn read(model: Studio, painter: &mut Painter) -> Result<Self> {
        let textures = model.textures()?.read(|texture| {
            let (name, flags) = (texture.raw_name(64)?, texture.u32()?);
            let (width, height) = (texture.size32()?, texture.size32()?);
            let mut data = Fields::of_file(model.file).at(texture.size32()?, "a texture");
            let indices = data.bytes(painter.context.budget.frame(width, height)?)?;
            let palette = Palette::from_rgb(data.bytes(768)?);
            let image = Image::indexed(width, height, indices.into(), palette);
            let frame = Frame::new(image.with_clear((flags & MASKED != 0).then_some(255)));
            let stem = name.strip_suffix(b".bmp").or(name.strip_suffix(b".BMP")).unwrap_or(name);
            let texture = painter.keep(Frame { name: stem.into(), ..frame });
            let blend = match flags {
                _ if flags & MASKED != 0 => Blend::Masked,
                _ if flags & ADDITIVE != 0 => Blend::Translucent,
                _ => Blend::Opaque,
            };
            painter.add(name, texture, blend);
            Ok(([width, height].map(|side| side.max(1) as f32), flags & CHROME != 0))
        })?;
        let (slots, place) = (model.header(192).size32()?, model.header(196).count_and_offset()?);
        let skins = Table::new(model.file, "the table of skins", place, slots.saturating_mul(2))?;
        allow(skins.len(), 256, "skins")?;
        let skins = skins.read(|skin| (0..slots).map(|_| skin.size16()).collect())?;
        Ok(Self { textures, skins })
    }

    pub fn count(&self) -> usize {
        self.skins.len()
    }

    /// The texture that each skin has in a slot. Empty if one has none.
    fn in_slot(&self, slot: usize) -> Vec<usize> {
        let of = |skin: &Vec<usize>| skin.get(slot).copied().filter(|it| *it < self.textures.len());
        self.skins.iter().map(of).collect::<Option<_>>().unwrap_or_default()
    }
}

/// A part for each submodel, in the skeleton's pose of rest.
pub(super) fn parts(
    model: Studio,
    bones: &[Bone],
    skins: &Skins,
    painter: &mut Painter,
    quota: &mut Quota,
) -> Result<Vec<Part>> {
    let mut in_world: Vec<Transform> = Vec::new();
    for Bone { parent, rest, .. } in bones {
        in_world.push(parent.map_or(*rest, |parent| in_world[parent].around(*rest)));
    }
    let mut parts = Vec::new();
    for (is_first, mut submodel) in model.submodels()? {
        let meshes = model.table("the list of meshes", submodel.field(72), 20, 1024)?;
        let surfaces = meshes.read(|mesh| {
            let mut materials = skins.in_slot(mesh.field(8).size32()?);
            let texture = materials.first().map_or(([64.0; 2], false), |it| skins.textures[*it]);
            if materials.is_empty() {
                let lack =
                    Error::unsupported("its textures, in a file ending in T.mdl, were not found");
                materials
                    .push(painter.named(b"", |it| it.add(b"the skin", Err(lack), Blend::Opaque)));
            }
            // glTF spends about as much on a mesh, and on each of its skins, as on 16 vertices.
            quota.spend(16 * (4 + materials.len()))?;
            let commands = Fields::of_file(model.file).at(mesh.field(4).size32()?, "a mesh");
            let surface = surface(model, &submodel, commands, texture, &in_world, quota)?;
            Ok(Surface { materials, ..surface })
        })?;
        parts.push(Part {
            is_alternative: !is_first,
            ..Part::new(submodel.raw_name(64)?, surfaces)
        });
    }
    Ok(parts)
}

fn surface(
    model: Studio,
    submodel: &Fields,
    mut commands: Fields,
    (size, is_chrome): ([f32; 2], bool),
    in_world: &[Transform],
    quota: &mut Quota,
) -> Result<Surface> {
    let table = |what, count, offset, width| {
        let place = (submodel.field(offset).size32()?, submodel.field(count).size32()?);
        Table::new(model.file, what, place, width)
    };
    let bones = table("the vertices' bones", 80, 84, 1)?;
    let vertices = table("the list of vertices", 80, 88, 12)?;
    let mut surface = Surface::default();
    loop {
        let (count, first) = (commands.i16()?, surface.next_vertex());
        quota.spend(2 * usize::from(count.unsigned_abs()))?;
        for _ in 0..count.unsigned_abs() {
            let (vertex, normal) = (commands.size16()?, commands.size16()?);
            let mut uv =
                [f32::from(commands.i16()?) / size[0], f32::from(commands.i16()?) / size[1]];
            if is_chrome {
                // A reflection has no uv of its own, so it is fixed as seen from the front.
                let [_, y, z] = table("the list of normals", 92, 100, 12)?.get(normal)?.floats()?;
                uv = [0.5 + y / 2.0, 0.5 - z / 2.0];
            }
            let bone = bones.get(vertex)?.u8()?;
            let placing = in_world.get(usize::from(bone));
            let placing =
                placing.ok_or_else(|| commands.damaged("a vertex's bone is not there"))?;
            surface.push(placing.apply(vertices.get(vertex)?.floats()?), uv);
            surface.bones.push(bone);
        }
        match count {
            0 => return Ok(surface),
            1.. => surface.close_strip(first),
            _ => surface.close_fan(first),
        }
    }
}
