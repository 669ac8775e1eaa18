//! What Quake's WAD2 and Half-Life's WAD3 have in common.

use super::quake;
use crate::archive::{self, Entry, Value};
use crate::base::{Error, Result};
use crate::decoders::formats::quake::{CLEAR, picture};
use crate::decoders::{AssetKind, Format, Image, Indexer, Stencil, is_among};
use crate::jobs::import::work::{Form, Made, Work};

pub(super) const LONGEST_NAME: usize = 15;
const PALETTE: u8 = 0x40;

/// The id of each WAD, the key of its lumps' type, and the type of a texture.
pub(super) const WADS: [(&str, &str, u8); 2] =
    [("wad2", "wad2.type", 0x44), ("wad3", "wad3.type", 0x43)];

/// What a picture becomes in a WAD, and under which name.
pub(super) enum Lump {
    Texture(Vec<u8>),
    Picture(Vec<u8>),
}

/// Deals with all that is no picture.
pub(super) fn sort(work: &mut Work, form: Form) -> Result<Option<Lump>> {
    let name = work.name.lump_name();
    let elsewhere = |what: &str| {
        Error::refused(format!("{what} is a file of its own"))
            .advise("import it into a PAK or a folder")
    };
    match form {
        Form::Frames => Err(elsewhere("a sprite")),
        Form::Picture(_) if quake::is_sprite(work.name) => Err(elsewhere("a sprite")),
        Form::Sound => Err(elsewhere("a sound")),
        Form::Picture(_) => {
            let wad = work.to.assets.archive();
            let replaces_a_picture = || {
                wad.find(&name).is_some_and(|at| {
                    type_of(&wad.entries()[at]).is_some_and(|(_, own)| own == picture::PICTURE)
                })
            };
            let is_picture =
                match work.name.nearest_of(&["textures", "decals", "gfx", "graphics", "pics"]) {
                    Some(folder) => !["textures", "decals"].contains(&folder),
                    None => is_among(&name, &["conchars", "palette"]) || replaces_a_picture(),
                };
            Ok(Some(if is_picture { Lump::Picture(name) } else { Lump::Texture(name) }))
        }
        Form::Other(Some(format)) if format.id.ends_with("-miptex") => {
            work.keep(name);
            Ok(None)
        }
        Form::Other(format) => {
            work.pass_over(format);
            Ok(None)
        }
    }
}

pub(super) fn has_sides_of_16(work: &mut Work, image: &Image) -> bool {
    let (width, height) = (image.width(), image.height());
    let fits = width.is_multiple_of(16) && height.is_multiple_of(16);
    if !fits {
        work.refuse(format!("each side of a texture must be a multiple of 16, and this is {width} by {height}; resize it"));
    }
    fits
}

/// Whether the picture can be a texture. A name that is too long is reported with all other names.
pub(super) fn fits(work: &mut Work, image: &Image, name: &[u8]) -> bool {
    has_sides_of_16(work, image) && name.len() <= LONGEST_NAME
}

pub(super) fn index(work: &mut Work, image: &Image, indexer: &Indexer, is_masked: bool) -> Stencil {
    if !is_masked {
        return work.solid(image, indexer, "only a texture whose name begins with { has holes");
    }
    let mut stencil = work.masked(image, indexer);
    stencil.cells.iter_mut().for_each(|cell| *cell = cell.filter(|index| *index != CLEAR));
    stencil
}

/// Gives a file, or in a WAD a lump with its type.
pub(super) fn make<'a>(
    work: &'a mut Work,
    name: Vec<u8>,
    lump: Vec<u8>,
    format: &'static Format,
) -> &'a mut Made {
    let wad = work.to.format.filter(|_| work.to.is_wad());
    let made = work.make(name, lump, format);
    wad.into_iter().for_each(|wad| set_type(&mut made.entry, wad, format));
    made
}

/// The id of the WAD that a lump is from, and its type there.
pub(super) fn type_of(entry: &Entry) -> Option<(&'static str, u8)> {
    WADS.into_iter().find_map(|(id, key, _)| match entry.attributes.get(key)? {
        Value::Integer(number) => Some((id, u8::try_from(*number).ok()?)),
        _ => None,
    })
}

pub(super) fn set_type(entry: &mut Entry, wad: archive::Format, format: &Format) {
    let Some((_, key, texture_type)) = WADS.into_iter().find(|(id, ..)| *id == wad.id()) else {
        return;
    };
    let is_font = format.id == picture::QUAKE.id && is_among(entry.name.as_bytes(), &["conchars"]);
    let lump_type = match format.usual_kind() {
        AssetKind::Palette => PALETTE,
        // Quake's own WAD lists its font as a texture.
        AssetKind::Picture if !is_font => picture::PICTURE,
        _ => texture_type,
    };
    if let Ok(attribute) = archive::declared(wad.info().entry_attributes, key) {
        entry.attributes.set_integer(attribute, lump_type);
    }
}
