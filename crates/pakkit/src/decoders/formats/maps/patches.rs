//! The surfaces of a Quake 3 map: triangles by index, or a grid of 3x3 Bézier patches.
//!
//! ```text
//! model    bounds[24], first surface, count, brushes[8]
//! surface  shader, fog, type, first vertex, count, first index, count, ..., at 96 width, height
//! vertex   position, uv, and 24 bytes of lighting
//! ```

use super::bsp::Bsp;
use super::entities::{self, Entity};
use crate::base::{Fields, Result};
use crate::decoders::scene::mesh::{Quota, Surface};
use crate::decoders::scene::space::add;
use crate::decoders::scene::tables::Record;

const PATCH: u32 = 2;
/// Each patch is cut into this many strips either way.
const STEPS: usize = 4;

/// A position and a uv.
type Vertex = [f32; 5];

/// One surface for each material. `paint` is asked once for each shader that is in use, and gives
/// `None` for surfaces that are not to be seen.
pub(super) fn surfaces<'a>(
    bsp: &Bsp<'a>,
    entities: &[Entity],
    mut paint: impl FnMut(Fields<'a>) -> Result<Option<usize>>,
) -> Result<Vec<Surface>> {
    let (shaders, records) = (bsp.shaders()?, bsp.surfaces()?);
    let models = bsp.table(7, "the list of models", 40)?;
    let vertices = bsp.table(10, "the list of vertices", 44)?;
    let indices = bsp.table(11, "the list of indices", 4)?;

    let (mut surfaces, mut quota) = (Vec::<Surface>::new(), Quota::default());
    let mut materials: Vec<Option<Option<usize>>> = vec![None; shaders.len()];
    for (model, origin) in entities::visible_models(entities) {
        let Ok(model) = models.get(model) else { continue };
        let mut run = model.field(24);
        for mut record in records.part(run.size32()?, run.size32()?)?.records() {
            let (mut grid, number) = (record.field(96), record.size32()?);
            let (shader, _fog, kind) = (shaders.get(number)?, record.u32()?, record.u32()?);
            let vertices = vertices.part(record.size32()?, record.size32()?)?;
            let indices = indices.part(record.size32()?, record.size32()?)?;
            quota.spend(1 + vertices.len() + indices.len() / 3)?;
            if indices.len() == 0 && kind != PATCH {
                continue;
            }
            if materials[number].is_none() {
                materials[number] = Some(paint(shader)?);
            }
            let Some(Some(material)) = materials[number] else { continue };
            surfaces.extend((surfaces.len()..=material).map(Surface::new));
            let (surface, mut points) = (&mut surfaces[material], vertices.read(Record::floats)?);
            let first = surface.next_vertex();
            let mut corners = Vec::new();
            if kind == PATCH {
                let (width, height) = (grid.size32()?, grid.size32()?);
                if width.min(height) < 3 || width.saturating_mul(height) > points.len() {
                    return Err(grid.damaged("a patch's size does not fit its points"));
                }
                quota.spend(3 * points.len() * (STEPS / 2).pow(2))?;
                (points, corners) = tessellate(&points, width, height);
            } else {
                for mut index in indices.records() {
                    let corner = index.size32()?;
                    vertices.get(corner)?;
                    corners.push(corner);
                }
            }
            for [x, y, z, u, v] in points {
                surface.push(add([x, y, z], origin), [u, v]);
            }
            let triangles = corners.as_chunks().0.iter();
            surface.triangles.extend(triangles.map(|it: &[_; 3]| it.map(|at| first + at as u32)));
        }
    }
    Ok(surfaces)
}

/// The points on a grid's patches, and the corners of the triangles between them.
fn tessellate(controls: &[Vertex], width: usize, height: usize) -> (Vec<Vertex>, Vec<usize>) {
    let rows: Vec<Vec<Vertex>> = controls.chunks(width).take(height).map(curve).collect();
    let column = |x: usize| curve(&rows.iter().map(|row| row[x]).collect::<Vec<_>>());
    let columns: Vec<Vec<Vertex>> = (0..rows[0].len()).map(column).collect();
    let len = columns[0].len();
    let cells = (0..columns.len() - 1).flat_map(|x| (0..len - 1).map(move |y| x * len + y));
    let corners = cells.flat_map(|at| [at, at + 1, at + len, at + len, at + 1, at + len + 1]);
    (columns.concat(), corners.collect())
}

/// Points along quadratic curves, each of which begins where the last one ends.
fn curve(controls: &[Vertex]) -> Vec<Vertex> {
    let steps = controls.windows(3).step_by(2).flat_map(|three| {
        (1..=STEPS).map(move |step| {
            let t = step as f32 / STEPS as f32;
            let weights = [(1.0 - t) * (1.0 - t), 2.0 * t * (1.0 - t), t * t];
            std::array::from_fn(|at| (0..3).map(|point| weights[point] * three[point][at]).sum())
        })
    });
    [controls[0]].into_iter().chain(steps).collect()
}
