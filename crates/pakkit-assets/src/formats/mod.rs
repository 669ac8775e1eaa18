//! The registry of decoders. Adding a format takes one `Format`, one line here and a fixture.

mod common;
mod doom;
mod infinity;
mod magic_and_mayhem;
mod pcx;
mod quake;
mod swatches;
mod tga;
mod tim;
mod zx_screen;

use std::cmp::Reverse;
use std::fmt;

use crate::content::Content;
use crate::context::{Companions, Context};
use crate::error::Result;
use crate::hints::Hints;
use crate::limits::Budget;

/// Of equal claims, the first wins.
static DECODED: &[&Format] = &[
    &infinity::bam::FORMAT,
    &infinity::pvrz::FORMAT,
    &quake::sprite::QUAKE,
    &quake::sprite::GOLDSRC,
    &magic_and_mayhem::FORMAT,
    &swatches::DOOM_PALETTE,
    &swatches::DOOM_COLORMAP,
    &swatches::QUAKE_PALETTE,
    &swatches::QUAKE_COLORMAP,
    &doom::flat::FORMAT,
    &doom::textures::FORMAT,
    &doom::sound::FORMAT,
    &quake::picture::QUAKE,
    &quake::picture::GOLDSRC,
    &quake::picture::GOLDSRC_FONT,
    &quake::texture::GOLDSRC,
    &quake::texture::QUAKE,
    &quake::texture::QUAKE2,
    &doom::picture::FORMAT,
    &pcx::FORMAT,
    &tga::FORMAT,
    &tim::FORMAT,
    &zx_screen::FORMAT,
];

/// What an asset is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Any picture that is neither a sprite nor a texture.
    Picture,
    /// Frames with origins.
    Sprite,
    /// A surface of the game's world.
    Texture,
    /// A table of colours.
    Palette,
    /// Samples.
    Sound,
    /// A score.
    Music,
    /// Plain text.
    Text,
}

/// What a format decodes to, which decides the files that it is exported as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// One frame.
    Still,
    /// Numbered frames that can be played.
    Sprite,
    /// Pictures that merely share a file.
    Set,
    /// Samples.
    Sound,
    /// The bytes as they are, which have this media type.
    Verbatim(&'static str),
}

impl Shape {
    /// Plain text, in whatever encoding it was saved.
    pub const TEXT: Self = Self::Verbatim("text/plain");
}

/// How sure a claim is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    /// Little more than the size fits.
    Possible,
    /// A short signature fits, or the structure, or both the size and the name.
    Likely,
    /// Chance is ruled out.
    Certain,
}

/// A format's claim on a file.
#[derive(Clone, Copy, Debug)]
pub struct Claim {
    /// How sure it is.
    pub confidence: Confidence,
    /// The evidence.
    pub reason: &'static str,
}

impl Claim {
    fn possible(reason: &'static str) -> Self {
        Self { confidence: Confidence::Possible, reason }
    }

    fn likely(reason: &'static str) -> Self {
        Self { confidence: Confidence::Likely, reason }
    }

    fn certain(reason: &'static str) -> Self {
        Self { confidence: Confidence::Certain, reason }
    }
}

/// How strongly the hints alone point at a format.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Expected {
    No,
    /// Other things are named so too.
    Perhaps,
    /// If the bytes do not fit, they are damaged.
    Surely,
}

impl Expected {
    fn perhaps_if(condition: bool) -> Self {
        if condition { Self::Perhaps } else { Self::No }
    }

    fn surely_if(condition: bool) -> Self {
        if condition { Self::Surely } else { Self::No }
    }
}

/// An asset format.
pub struct Format {
    /// A name that never changes, such as `doom-flat`.
    pub id: &'static str,
    /// A name for people.
    pub title: &'static str,
    /// The usual one first.
    pub extensions: &'static [&'static str],
    /// What it decodes to.
    pub shape: Shape,
    kind: Kind,
    expected: fn(&Hints) -> Expected,
    /// Looks at the first `HEAD_LEN` bytes or more.
    probe: fn(&[u8], &Hints) -> Option<Claim>,
    decode: fn(&[u8], &mut Context) -> Result<Content>,
}

impl Format {
    /// The formats that are decoded, without those that are passed on as they are.
    pub fn decoded() -> impl Iterator<Item = &'static Self> {
        DECODED.iter().copied()
    }

    fn all() -> impl Iterator<Item = &'static Self> {
        Self::decoded().chain(&common::FORMATS)
    }

    /// The format that the hints alone suggest.
    pub fn guess(hints: &Hints) -> Option<&'static Self> {
        Self::most_expected(hints, Expected::Perhaps)
    }

    fn most_expected(hints: &Hints, least: Expected) -> Option<&'static Self> {
        let rated = Self::all().map(|format| (format, (format.expected)(hints)));
        let (format, expected) = rated.min_by_key(|(_, expected)| Reverse(*expected))?;
        (expected >= least && hints.size > 0).then_some(format)
    }

    /// The strongest claim on a file that begins with `head`.
    pub fn identify(head: &[u8], hints: &Hints) -> Option<(&'static Self, Claim)> {
        Self::all()
            .filter_map(|format| Some((format, (format.probe)(head, hints)?)))
            .min_by_key(|(format, claim)| Reverse((claim.confidence, (format.expected)(hints))))
    }

    /// The format to decode a file as. A file that should be in a format but does not look it is
    /// given to that decoder, which says what is wrong. Claims below `least` are ignored.
    pub fn choose(head: &[u8], hints: &Hints, least: Confidence) -> Option<&'static Self> {
        let best = Self::identify(head, hints);
        let at_least =
            |least| best.filter(|(_, claim)| claim.confidence >= least).map(|(format, _)| format);
        at_least(Confidence::Likely)
            .or_else(|| Self::most_expected(hints, Expected::Surely))
            .or_else(|| at_least(least))
            .or_else(|| common::is_text(head).then_some(common::TEXT))
    }

    /// What a file of this format is for. With a plain picture, that depends on where it lies.
    pub fn kind(&self, hints: &Hints) -> Kind {
        let is_in = |places| hints.is_marked_as(places) || hints.is_under(places);
        match self.kind {
            Kind::Picture if is_in(&["sprites"]) => Kind::Sprite,
            Kind::Picture if is_in(&["textures", "patches", "flats"]) => Kind::Texture,
            Kind::Sound
                if hints.is_under(&["music"])
                    || hints.is_marked_as(&[""]) && hints.has_prefix(&["D_"]) =>
            {
                Kind::Music
            }
            kind => kind,
        }
    }

    /// Decodes a whole file.
    pub fn decode(
        &self,
        bytes: &[u8],
        hints: Hints,
        companions: &dyn Companions,
    ) -> Result<Content> {
        let mut context =
            Context { hints, companions, budget: Budget::default(), missing_palette: None };
        let mut content = (self.decode)(bytes, &mut context)?;
        if let (Content::Pictures(pictures), Some(error)) = (&mut content, context.missing_palette)
        {
            pictures.frames.iter_mut().for_each(|frame| frame.problem = Some(error.clone()));
        }
        Ok(content)
    }
}

impl fmt::Debug for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id)
    }
}
