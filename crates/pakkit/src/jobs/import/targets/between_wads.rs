//! Carrying textures and pictures from Quake's WAD2 to Half-Life's WAD3, and back.

use super::quake::{self, FONT_SIDE};
use super::texture_wads::{LONGEST_NAME, WADS, set_type, type_of};
use crate::archive::{Entry, Source};
use crate::assets::Assets;
use crate::base::{Confidence, Error, Job, Name, Remedy, Result, parallel};
use crate::decoders::formats::quake::texture::PURE_BLUE;
use crate::decoders::formats::quake::{CLEAR, picture, put_palette, texture};
use crate::decoders::formats::swatches;
use crate::decoders::{Budget, Content, Family, Format, MAX_FILE_SIZE, Palette, Turns, is_among};
use crate::jobs::import::ImportOptions;
use crate::jobs::import::work::in_words;
use crate::write::Draft;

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
