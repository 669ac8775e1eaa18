//! Half-Life's studio models: meshes on a skeleton.

mod header;
mod meshes;
mod motion;

pub(crate) use header::{Studio, group_suffix};

use super::quake;
use crate::base::{Match, Result};
use crate::decoders::scene::mesh::{Geometry, Quota};
use crate::decoders::scene::tables::Record;
use crate::decoders::scene::{Counts, Painter, Summary};
use crate::decoders::{Companion, Content, Context, Format};

pub(in crate::decoders) static FORMAT: Format = Format {
    id: "studio-mdl",
    title: "Half-Life model",
    probe: |head, _| match head.get(..8)? {
        Studio::SIGNATURE => Match::certain("it begins with IDST 10"),
        Studio::GROUP_SIGNATURE => {
            Match::certain("it begins with IDSQ 10, as a model's sequences do")
        }
        _ => None,
    },
    decode,
    ..quake::FORMAT
};

fn decode(bytes: &[u8], context: &mut Context) -> Result<Content> {
    let (stem, companions) = (context.hints.stem_and_extension().0, context.companions);
    let beside =
        |suffix: &str| companions.file(Companion::Path(&[stem, suffix.as_bytes()].concat()));
    let mut painter = Painter::new(context);
    if bytes.starts_with(Studio::GROUP_SIGNATURE) {
        painter.warn("this holds only sequences, which are exported with their model".into());
        let counts = Counts::Model { triangles: 0, frame_count: 0, skin_count: 0 };
        return Ok(painter.finish(Summary::new([""; 0], counts), Geometry::default()));
    }
    let model = Studio::read(bytes)?;
    let texture_file = if model.needs_texture_file()? { beside("T.mdl").ok() } else { None };
    let textured = texture_file.as_deref().map_or(Ok(model), Studio::read)?;
    let skins = meshes::Skins::read(textured, &mut painter)?;
    let (bones, mut quota) = (motion::bones(model)?, Quota::default());
    let parts = meshes::parts(model, &bones, &skins, &mut painter, &mut quota)?;
    let clips = motion::clips(model, beside, &mut painter, &mut quota)?;

    let surfaces = parts.iter().flat_map(|part| &part.surfaces);
    let frames = model.sequences()?.read(|sequence| sequence.field(56).size32())?;
    let counts = Counts::Model {
        triangles: surfaces.map(|surface| surface.triangles.len()).sum(),
        frame_count: frames.iter().sum(),
        skin_count: skins.count(),
    };
    let summary = Summary::new(textured.textures()?.read(|it| it.raw_name(64))?, counts);
    let skins = Geometry::numbered_skins(skins.count());
    Ok(painter.finish(summary, Geometry { parts, bones, clips, skins, ..Geometry::default() }))
}
