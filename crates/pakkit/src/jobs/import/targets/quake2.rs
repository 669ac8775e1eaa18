//! Quake II: `.wal` textures, and PCX for all other pictures.

use super::{Rules, quake, texture_wads};
use crate::base::{Error, Result};
use crate::decoders::formats::pcx;
use crate::decoders::formats::quake::{CLEAR, texture};
use crate::decoders::{Family, is_among};
use crate::jobs::import::work::{Form, Work};

pub(super) static RULES: Rules = Rules {
    id: "quake2",
    title: "Quake II",
    folders: &["textures/", "pics/", "models/", "sprites/", "env/", "sound/"],
    family: Some(Family::Quake2),
    extensions: &["wal", "pcx"],
    convert,
    ..Rules::DEFAULT
};

const LONGEST_NAME: usize = 31;
const LARGEST_PICTURE: (usize, usize) = (640, 480);

fn convert(work: &mut Work, form: Form) -> Result<()> {
    let is_under = |folder| work.name.nearest_of(&[folder]).is_some();
    let is_named = |extension| is_among(work.name.extension, &[extension]);
    match form {
        Form::Picture(_) if is_named("wal") || is_under("textures") && !is_named("pcx") => {
            convert_texture(work)
        }
        // The OpenGL renderer reads a sky's sides as TGA.
        Form::Picture(format) if format.id == "pcx" || format.id == "tga" && is_under("env") => {
            quake::keep(work)
        }
        Form::Picture(_) => convert_picture(work),
        Form::Frames => {
            Err(Error::refused("Quake II has a PCX file for each frame")
                .advise("remove frames.json"))
        }
        Form::Sound => quake::convert_sound(work),
        Form::Other(_) => quake::keep(work),
    }
}

fn convert_texture(work: &mut Work) -> Result<()> {
    let (image, indexer) = (work.picture()?.image, work.indexer(CLEAR.into()));
    let top = work.name.folders().position(|folder| is_among(folder, &["textures"]));
    let below = work.name.folders().skip(top.map_or(0, |top| top + 1));
    let inner = below.chain([work.name.stem]).collect::<Vec<_>>().join(&b'/');
    if inner.len() > LONGEST_NAME {
        let len = inner.len();
        work.refuse(format!("its name below textures/ is too long: it has {len} bytes, but a map allows {LONGEST_NAME}; shorten it"));
    }
    let (name, mut file) = (work.name.with_extension("wal"), Vec::new());
    if texture_wads::has_sides_of_16(work, &image) && inner.len() <= LONGEST_NAME {
        let stencil = work.solid(&image, &indexer, "a texture has none");
        file = texture::write_wal(
            &inner,
            &stencil,
            &indexer,
            &work.to.former(&[&name]).unwrap_or_default(),
        )?;
    }
    work.make(name, file, &texture::QUAKE2);
    Ok(())
}

fn convert_picture(work: &mut Work) -> Result<()> {
    let (image, indexer) = (work.picture()?.image, work.indexer(CLEAR.into()));
    let (width, height) = LARGEST_PICTURE;
    if image.width() > width || image.height() > height {
        work.warn(format!(
            "only some ports read a picture that is larger than {width} by {height}"
        ));
    }
    let file = pcx::write(&work.masked(&image, &indexer), &indexer.palette, CLEAR)?;
    work.make(work.name.with_extension("pcx"), file, &pcx::FORMAT);
    Ok(())
}
