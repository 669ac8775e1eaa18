//! Quake: textures and pictures in a WAD2, and `.lmp` pictures, sprites and sounds in a PAK or folder.

use super::Rules;
use super::texture_wads::{self, Lump};
use crate::base::{Error, Remedy, Result};
use crate::decoders::formats::common;
use crate::decoders::formats::quake::{CLEAR, picture, sprite, texture};
use crate::decoders::formats::swatches;
use crate::decoders::{Family, Image, Indexer, Palette, Recording, is_among};
use crate::jobs::import::ImportOptions;
use crate::jobs::import::items::Parts;
use crate::jobs::import::work::{Destination, Form, Role, Work};

pub(super) static RULES: Rules = Rules {
    id: "quake",
    title: "Quake",
    folders: &["textures/", "gfx/", "progs/", "sound/"],
    family: Some(Family::Quake),
    wad: Some("wad2"),
    holds_frames: holds_sprite,
    convert,
    ..Rules::DEFAULT
};

/// From this index on, colours ignore the light.
const FULL_BRIGHTS: usize = 224;
pub(super) const FONT_SIDE: usize = 128;

pub(super) fn holds_sprite(folder: Parts, are_numbered: bool, to: &Destination) -> bool {
    let is_below_a_kind =
        !to.target.0.has_folder(folder.stem) && folder.nearest_of(&["gfx", "textures"]).is_none();
    !to.is_wad() && (is_among(folder.extension, &["spr"]) || are_numbered && is_below_a_kind)
}

pub(super) fn is_sprite(name: Parts) -> bool {
    is_among(name.extension, &["spr"])
        || name.nearest_of(&["progs", "sprites"]).is_some() && !is_among(name.extension, &["lmp"])
}

/// `is_masked` keeps the last index for clear pixels.
pub(super) fn indexer(palette: Palette, options: &ImportOptions, is_masked: bool) -> Indexer {
    let end = 256 - usize::from(is_masked);
    let usable = 0..if options.uses_full_brights { end } else { FULL_BRIGHTS };
    Indexer { palette, usable, glowing: FULL_BRIGHTS..end, dithers: options.dithers }
}

/// The colours of a palette, from the picture that it is exported as.
pub(super) fn swatch(image: &Image) -> Result<Vec<u8>> {
    if (image.width(), image.height()) != (16, 16) {
        return Err(Error::refused("the picture of a palette is 16 by 16 pixels"));
    }
    Ok(Palette::new(image.colours().iter().copied()).to_rgb().collect())
}

fn convert(work: &mut Work, form: Form) -> Result<()> {
    if work.to.is_wad() {
        return match texture_wads::sort(work, form)? {
            Some(Lump::Texture(name)) => convert_texture(work, name),
            Some(Lump::Picture(name)) => convert_picture(work, name),
            None => Ok(()),
        };
    }
    match form {
        Form::Frames => convert_sprite(work),
        Form::Picture(_) if is_sprite(work.name) => convert_sprite(work),
        // Today's engines read a sky's sides as they are.
        Form::Picture(_) if work.name.nearest_of(&["env"]).is_some() => keep(work),
        Form::Picture(_) if work.name.nearest_of(&["textures"]).is_some() => {
            Err(belongs_in_a_wad("wad2"))
        }
        Form::Picture(_) => {
            convert_picture(work, work.name.with_extension("lmp").as_bytes().into())
        }
        Form::Sound => convert_sound(work),
        Form::Other(_) => keep(work),
    }
}

pub(super) fn keep(work: &mut Work) -> Result<()> {
    work.keep(work.item.name.clone());
    Ok(())
}

pub(super) fn belongs_in_a_wad(id: &str) -> Error {
    let advice = format!(
        "import it into a WAD with {{}} {id}, or pack it as it is with {}",
        Remedy::Action("add")
    );
    Error::refused("a map's textures are compiled into it from a WAD")
        .suggest(Remedy::Setting("format"), &advice)
}

fn convert_texture(work: &mut Work, name: Vec<u8>) -> Result<()> {
    let (image, is_masked) = (work.picture()?.image, name.starts_with(b"{"));
    let indexer = indexer(work.to.palette(), &work.to.options, is_masked);
    let mut lump = Vec::new();
    if texture_wads::fits(work, &image, &name) {
        lump = texture::write(
            &name,
            &texture_wads::index(work, &image, &indexer, is_masked),
            &indexer,
            CLEAR,
        )?;
    }
    texture_wads::make(work, name, lump, &texture::QUAKE);
    Ok(())
}

fn convert_picture(work: &mut Work, name: Vec<u8>) -> Result<()> {
    let image = work.picture()?.image;
    let (stem, size) = (work.name.stem, (image.width(), image.height()));
    if is_among(stem, &["palette"]) {
        texture_wads::make(work, name, swatch(&image)?, &swatches::QUAKE_PALETTE);
        return Ok(());
    }
    let indexer = indexer(work.to.palette(), &work.to.options, true);
    let (lump, format) = if is_among(stem, &["conchars"]) {
        if size != (FONT_SIDE, FONT_SIDE) {
            work.refuse(format!("the font is {FONT_SIDE} by {FONT_SIDE} pixels; resize it"));
        }
        let indexer = Indexer { usable: 1..indexer.usable.end, ..indexer };
        (work.masked(&image, &indexer).indices(0).collect(), &picture::QUAKE)
    } else if is_among(stem, &["colormap"]) && size == (256, 64) {
        (
            work.solid(&image, &indexer, "a light table has none").indices(0).collect(),
            &swatches::QUAKE_COLORMAP,
        )
    } else {
        (picture::write(&work.masked(&image, &indexer))?, &picture::QUAKE)
    };
    texture_wads::make(work, name, lump, format);
    Ok(())
}

fn convert_sprite(work: &mut Work) -> Result<()> {
    let (pictures, indexer) = (work.sprite()?, indexer(work.to.palette(), &work.to.options, true));
    let stencils: Vec<_> =
        pictures.frames.iter().map(|frame| work.masked(&frame.image, &indexer)).collect();
    let file = sprite::write(&pictures, &stencils, None)?;
    work.make(work.name.with_extension("spr"), file, &sprite::QUAKE).role = Role::Placed;
    Ok(())
}

/// Quake and its heirs play WAV files with one channel of 8 or 16 bits.
pub(super) fn convert_sound(work: &mut Work) -> Result<()> {
    if work.name.nearest_of(&["music", "media"]).is_some() {
        return keep(work);
    }
    let bytes = work.read(work.item.files[0])?;
    let (recording, name) = (Recording::read(&bytes)?, work.name.with_extension("wav"));
    if recording.is_plain_mono() {
        work.keep(name);
        return Ok(());
    }
    work.warn(
        "it becomes one channel of 16 bits, which the engine can play, without any loop marks",
    );
    work.make(name, recording.to_mono_wav(), common::WAV);
    Ok(())
}
