//! What Quake's WAD2 and Half-Life's WAD3 have in common, and the way from one to the other.

use super::quake::{self, FONT_SIDE};
use crate::archive::{self, Entry, Source, Value};
use crate::assets::Assets;
use crate::base::{Confidence, Error, Job, Name, Remedy, Result, parallel};
use crate::decoders::formats::quake::texture::PURE_BLUE;
use crate::decoders::formats::quake::{CLEAR, picture, put_palette, texture};
use crate::decoders::formats::swatches;
use crate::decoders::{
    AssetKind, Budget, Content, Family, Format, Image, Indexer, MAX_FILE_SIZE, Palette, Stencil,
    Turns, is_among,
};
use crate::jobs::import::ImportOptions;
use crate::jobs::import::work::{Form, Made, Work, in_words};
use crate::write::Draft;

const LONGEST_NAME: usize = 15;
const PALETTE: u8 = 0x40;

/// The id of each WAD, the key of its lumps' type, and the type of a texture.
const WADS: [(&str, &str, u8); 2] = [("wad2", "wad2.type", 0x44), ("wad3", "wad3.type", 0x43)];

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
fn type_of(entry: &Entry) -> Option<(&'static str, u8)> {
    WADS.into_iter().find_map(|(id, key, _)| match entry.attributes.get(key)? {
        Value::Integer(number) => Some((id, u8::try_from(*number).ok()?)),
        _ => None,
    })
}

fn set_type(entry: &mut Entry, wad: archive::Format, format: &Format) {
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

impl Assets {
    /// Converts the textures and pictures in `draft` that are from the other kind of texture WAD,
    /// between Quake's palette and palettes of their own. These assets are the ones that the draft
    /// was copied from, and have to find Quake's palette. Any other draft is left as it is.
    pub fn convert_textures(
        &self,
        draft: &mut Draft,
        options: &ImportOptions,
        job: &Job,
    ) -> Result<()> {
        let wad = draft.format;
        let is_foreign = |entry: &Entry| type_of(entry).is_some_and(|(id, _)| id != wad.id());
        let is_wad = WADS.iter().any(|(id, ..)| *id == wad.id());
        let foreign: Vec<usize> = (0..if is_wad { draft.entries.len() } else { 0 })
            .filter(|&at| is_foreign(&draft.entries[at]))
            .collect();
        if foreign.is_empty() {
            return Ok(());
        }
        let palette =
            self.find_palette(Family::Quake).map(|(palette, _)| palette).map_err(|error| {
                let advice = error.advice().unwrap_or_default().to_owned();
                Error::refused(format!("no texture can be converted, since {}", error.reason()))
                    .suggest(Remedy::Use("palette"), &advice)
                    .in_file(self.archive().label())
            })?;
        let (turns, entries) = (Turns::new(job.thread_count()), &draft.entries);
        let results = parallel::map(job.thread_count(), &foreign, |(), &at| {
            job.check()?;
            turns
                .take(entries[at].size, |room| self.transfer(&entries[at], &palette, options, room))
        });
        job.check()?;
        let mut changed = Vec::<Name>::new();
        for (at, result) in foreign.into_iter().zip(results) {
            let name = draft.entries[at].name.clone();
            match result {
                Ok(Transferred { lump, format, is_exact }) => {
                    changed.extend((!is_exact).then(|| name.clone()));
                    draft.entries[at] = Entry::detached(name, Source::from_bytes(lump));
                    set_type(&mut draft.entries[at], wad, format);
                }
                Err(error) => {
                    draft
                        .review
                        .loss(&name, format!("this would be left out: {}", in_words(&error)));
                }
            }
        }
        if let [first, others @ ..] = &changed[..] {
            let message = format!(
                "this and {} more get the nearest colours of Quake's palette",
                others.len()
            );
            draft.review.warning(first, message);
        }
        draft.remove(|_, entry| is_foreign(entry));
        Ok(())
    }

    /// A lump in the form of the WAD that it is not from.
    fn transfer(
        &self,
        entry: &Entry,
        palette: &Palette,
        options: &ImportOptions,
        room: Budget,
    ) -> Result<Transferred> {
        let no_counterpart = || Error::unsupported("the other kind of WAD has no such lump");
        let hints = self.hints(entry);
        let bytes = (entry.size <= MAX_FILE_SIZE)
            .then(|| self.archive().read_entry(entry))
            .ok_or_else(no_counterpart)??;
        let format =
            Format::choose(&bytes, &hints, Confidence::Likely).ok_or_else(no_counterpart)?;
        let is = |other: &Format| other.id == format.id;
        if is(&swatches::QUAKE_PALETTE) {
            return Ok(Transferred { lump: bytes, format, is_exact: true });
        }
        let Content::Pictures(pictures) = format.decode_within(room, &bytes, hints, palette)?
        else {
            return Err(no_counterpart());
        };
        let image = pictures.frames.first().ok_or_else(no_counterpart)?.image()?;
        let (name, size) = (entry.name.as_bytes(), (image.width(), image.height()));
        let is_texture = is(&texture::QUAKE) || is(&texture::GOLDSRC);
        let is_masked = !is_texture || name.starts_with(b"{");
        let indexer = quake::indexer(palette.clone(), options, is_masked);
        let stencil = indexer.index(image);
        let drawn = 256 - usize::from(is_masked);
        let is_exact =
            image.palette().is_some_and(|own| own.colours()[..drawn] == palette.colours()[..drawn]);
        let is_font = is_among(name, &["conchars"]) && size == (FONT_SIDE, FONT_SIDE);
        let mut lump = match is_texture {
            true if is_exact => texture::without_palette(&bytes)?.into(),
            true if size.0.is_multiple_of(8)
                && size.1.is_multiple_of(8)
                && name.len() <= LONGEST_NAME + 1 =>
            {
                texture::write(
                    name,
                    &stencil,
                    &indexer,
                    if is_masked { CLEAR } else { indexer.black() },
                )?
            }
            false if is(&picture::GOLDSRC) && is_font => stencil.indices(0).collect(),
            false if is(&picture::QUAKE) || is(&picture::GOLDSRC) => picture::write(&stencil)?,
            _ => return Err(no_counterpart()),
        };
        let is_for_half_life = type_of(entry).is_some_and(|(id, _)| id == WADS[0].0);
        if is_for_half_life {
            let last = if is_texture && is_masked { PURE_BLUE } else { palette.colours()[255] };
            put_palette(&mut lump, &palette.ending_with(last));
        }
        let format = match (is_texture, is_for_half_life) {
            (true, _) => &texture::QUAKE,
            (false, true) => &picture::GOLDSRC,
            (false, false) => &picture::QUAKE,
        };
        Ok(Transferred { lump, format, is_exact })
    }
}

struct Transferred {
    lump: Vec<u8>,
    format: &'static Format,
    /// No colour has changed.
    is_exact: bool,
}
