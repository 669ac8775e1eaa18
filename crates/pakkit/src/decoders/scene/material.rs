//! What a surface looks like.

use crate::base::Name;
use crate::decoders::Image;

#[derive(Clone, Debug, Default)]
pub(crate) struct Material {
    pub name: Name,
    /// Without one the surface is plain grey.
    pub texture: Option<Texture>,
    pub blend: Blend,
    pub is_two_sided: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Texture {
    Pixels(Image),
    /// A PNG or a JPEG, which glTF takes as it is.
    File {
        media_type: &'static str,
        bytes: Vec<u8>,
    },
}

/// How a surface lies over what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Blend {
    #[default]
    Opaque,
    /// Each pixel is either clear or opaque, as in a fence.
    Masked,
    ByAlpha,
    /// Glass, and the nearest that glTF has to the added light of a flame.
    Translucent,
}
