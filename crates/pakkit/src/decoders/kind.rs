//! What assets are for.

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
    /// A level of a game.
    Map,
    /// A three-dimensional object.
    Model,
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
            Self::Map => "map",
            Self::Model => "model",
        }
    }
}
