//! The faces of Quake, GoldSrc and Quake II maps, which differ only in where things lie.
//!
//! A model has a run of faces, and a face a run of surfedges. A surfedge is the number of an edge,
//! negated if it is walked backwards. A face's texinfo has the two axes of its texture.

use super::bsp::{Bsp, Dialect};
use super::entities::{self, Entity};
use crate::base::{Fields, Result};
use crate::decoders::scene::mesh::{Quota, Surface};
use crate::decoders::scene::space::{Point, add, dot};
use crate::decoders::scene::tables::Record;

/// A material's position, and the size of its texture.
pub(super) type Paint = (usize, [usize; 2]);

/// One surface for each material. `paint` is asked once for each texinfo that is in use, and gives
/// `None` for faces that are not to be seen.
pub(super) fn surfaces<'a>(
    bsp: &Bsp<'a>,
    entities: &[Entity],
    mut paint: impl FnMut(Fields<'a>) -> Result<Option<Paint>>,
) -> Result<Vec<Surface>> {
    let (is_quake2, is_wide) = (bsp.dialect == Dialect::Quake2, bsp.is_wide);
    let ([vertices, faces, edges, surfedges, models], model_len, texinfos) = match is_quake2 {
        true => ([2, 6, 11, 12, 13], 48, bsp.texinfos()?),
        false => (
            [3, 7, 12, 13, 14],
            quake_model_len(bsp.lump(14)),
            bsp.table(6, "the list of texture placements", 40)?,
        ),
    };
    let width = if is_wide { 4 } else { 2 };
    let index = |fields: &mut Fields| match is_wide {
        true => fields.size32(),
        false => fields.size16(),
    };
    let vertices = bsp.table(vertices, "the list of vertices", 12)?;
    let faces = bsp.table(faces, "the list of faces", 12 + 4 * width)?;
    let edges = bsp.table(edges, "the list of edges", 2 * width)?;
    let surfedges = bsp.table(surfedges, "the list of surfedges", 4)?;
    let models = bsp.table(models, "the list of models", model_len)?;

    let (mut surfaces, mut quota) = (Vec::<Surface>::new(), Quota::default());
    let mut paints: Vec<Option<Option<Paint>>> = vec![None; texinfos.len()];
    for (model, origin) in entities::visible_models(entities) {
        // An entity may name a model that is not there, which is its own fault and not the map's.
        let Ok(model) = models.get(model) else { continue };
        let mut run = model.field(model_len - 8);
        for face in faces.part(run.size32()?, run.size32()?)?.records() {
            let mut face = face.field(2 * width);
            let (first, count, number) = (face.size32()?, index(&mut face)?, index(&mut face)?);
            let mut texinfo = texinfos.get(number)?;
            quota.spend(1 + 2 * count)?;
            if paints[number].is_none() {
                paints[number] = Some(paint(texinfo.clone())?);
            }
            let Some(Some((material, size))) = paints[number] else { continue };
            surfaces.extend((surfaces.len()..=material).map(Surface::new));
            let (surface, axes) = (&mut surfaces[material], [texinfo.floats()?, texinfo.floats()?]);
            let corner = surface.next_vertex();
            for mut surfedge in surfedges.part(first, count)?.records() {
                let edge = surfedge.i32()?;
                let ends = edges.get(edge.unsigned_abs() as usize)?;
                let vertex = index(&mut ends.field(if edge < 0 { width } else { 0 }))?;
                let point: Point = vertices.get(vertex)?.floats()?;
                let uv = std::array::from_fn(|side| {
                    let [x, y, z, offset] = axes[side];
                    (dot(point, [x, y, z]) + offset) / size[side].max(1) as f32
                });
                surface.push(add(point, origin), uv);
            }
            surface.close_fan(corner);
        }
    }
    Ok(surfaces)
}

/// Hexen II has Quake's version and four more hulls. An unused one lies where Quake's world has its
/// count of faces.
fn quake_model_len(models: &[u8]) -> usize {
    let is_hexen2 = models.len().is_multiple_of(80) && models.get(60..64) == Some(&[0; 4]);
    if is_hexen2 { 80 } else { 64 }
}
