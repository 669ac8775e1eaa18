//! One glTF material for a Quake 3 shader, whose stages glTF cannot stack.

use super::paths::{file_name, with_fallbacks, without_extension};
use super::shaders::{Definition, Look};
use crate::base::{Fields, Result};
use crate::decoders::Companions;
use crate::decoders::scene::{Blend, Painter};

const EXTENSIONS: [&str; 5] = ["tga", "jpg", "jpeg", "png", "pcx"];

fn look_of<'a>(companions: &'a dyn Companions, name: &[u8]) -> Option<Look<'a>> {
    companions.shaders()?.of(name).last().map(Definition::look)
}

/// The material for a record of a map's shaders, unless its surfaces are not to be seen.
pub(super) fn paint_wall(painter: &mut Painter, mut record: Fields) -> Result<Option<usize>> {
    const SKY_NODRAW: u32 = 0x4 | 0x80;
    let (name, flags) = (record.raw_name(64)?, record.u32()?);
    let look = look_of(painter.context.companions, name);
    // A fog has no stages.
    let is_unseen = look.is_some_and(|look| look.is_sky || look.main_stage().is_none());
    Ok((flags & SKY_NODRAW == 0 && !is_unseen).then(|| paint(painter, name)))
}

/// The material for a shader's name, which with no definition is a picture's.
pub(in crate::decoders) fn paint(painter: &mut Painter, name: &[u8]) -> usize {
    painter.named(without_extension(name), |painter| {
        let look = look_of(painter.context.companions, name).unwrap_or_default();
        let (picture, blend) = look.main_stage().unwrap_or((name, Blend::Opaque));
        let mut paths = with_fallbacks(picture, &EXTENSIONS);
        // A model that is passed around by itself has its pictures beside it.
        if painter.context.hints.has_extension(&["md3"]) {
            paths.extend(with_fallbacks(file_name(picture), &EXTENSIONS));
        }
        let texture = painter.load(&paths);
        let material = painter.add(name, texture, blend);
        painter.materials[material].is_two_sided = look.is_two_sided;
        material
    })
}
