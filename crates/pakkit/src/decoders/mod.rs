//! From bytes to pictures, sounds, levels, saves and text, and for some of them back.
//!
//! A decoder never sees an archive. It gets an asset's bytes, [`Hints`] about where they lay, and
//! [`Companions`] to ask for a palette or another file. Images stay indexed, with their origins,
//! until they are encoded. Errors name no file: the caller adds that.

mod artwork;
mod canvas;
mod content;
mod context;
mod encode;
mod encoding;
mod format;
pub(crate) mod formats;
mod hints;
mod image;
mod indexing;
mod kind;
mod limits;
mod palette;
pub(crate) mod scene;
pub(crate) mod structured;
#[cfg(test)]
mod tests;

pub(crate) use artwork::{Artwork, Recording};
pub(crate) use canvas::Stencil;
use canvas::paste;
pub(crate) use content::{Content, Frame, Pictures, Sound};
pub(crate) use context::{Companion, Companions, Context, Family};
pub use encode::Animation;
pub(crate) use encode::Clip;
pub(crate) use encoding::could_be_text;
pub(crate) use format::{Expected, Format, Shape};
pub(crate) use hints::{HEAD_LEN, Hints, Home, SAMPLE_LEN, is_among};
pub(crate) use image::Image;
use image::{Area, Pixels, colour_table};
pub(crate) use indexing::{Indexer, Opacity, own_palette};
pub use kind::AssetKind;
pub(crate) use limits::{Budget, MAX_FILE_SIZE, Turns};
use palette::{CLEAR, channel, from_rgb565, normalise};
pub(crate) use palette::{Colour, Palette};

use crate::base::Error;

/// An error in a companion file or in inflated data, whose offset is not the asset's.
fn within(part: impl std::fmt::Display, error: Error) -> Error {
    Error::new(error.kind(), format!("in {part}, {}", error.reason()))
}
