//! The kinds of asset, and the formats that are decoded.

use pakkit_assets::{Format, Kind};

use crate::base::object;

/// What an asset is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AssetKind {
    /// Any picture that is neither a sprite nor a texture.
    Picture,
    /// A picture of an object, or the frames of its animations.
    Sprite,
    /// A surface of the game's world.
    Texture,
    /// A table of colours, shown with one pixel to an entry.
    Palette,
    /// A sound effect.
    Sound,
    /// A piece of music.
    Music,
    /// Plain text.
    Text,
    /// A Sokoban collection or a save.
    Document,
}

impl AssetKind {
    /// The word for this kind in JSON and on the command line.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Picture => "picture",
            Self::Sprite => "sprite",
            Self::Texture => "texture",
            Self::Palette => "palette",
            Self::Sound => "sound",
            Self::Music => "music",
            Self::Text => "text",
            Self::Document => "document",
        }
    }

    /// Not a `From`, which would make the internal crate's type part of the API.
    pub(super) fn of(kind: Kind) -> Self {
        match kind {
            Kind::Picture => Self::Picture,
            Kind::Sprite => Self::Sprite,
            Kind::Texture => Self::Texture,
            Kind::Palette => Self::Palette,
            Kind::Sound => Self::Sound,
            Kind::Music => Self::Music,
            Kind::Text => Self::Text,
        }
    }
}

/// A picture or sound format that is decoded.
///
/// ```
/// assert!(pakkit::assets::AssetFormat::all().any(|format| format.id() == "bam"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct AssetFormat(&'static Format);

impl AssetFormat {
    /// Every one, without the common forms that are passed on as they are.
    pub fn all() -> impl Iterator<Item = Self> {
        Format::decoded().map(Self)
    }

    /// A name that never changes, such as `doom-flat`.
    pub fn id(self) -> &'static str {
        self.0.id
    }

    /// A name for people.
    pub fn title(self) -> &'static str {
        self.0.title
    }

    /// File extensions without their dots, the usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        self.0.extensions
    }
}

object!(AssetFormat, |format| {
    "id": format.id(),
    "title": format.title(),
    "extensions": format.extensions(),
    "read": true,
    "write": false,
    "asset": true,
});
