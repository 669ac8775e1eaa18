//! Picture and sound decoders for pakkit.
//!
//! This crate is internal to `pakkit` and has no stable API: use `pakkit::assets` instead.
//!
//! A decoder never sees an archive. It gets an asset's bytes, [`Hints`] about where they lay, and
//! [`Companions`] to ask for a palette or another file. Images stay indexed, with their origins,
//! until they are encoded.

mod canvas;
mod content;
mod context;
mod cursor;
mod encode;
mod error;
mod formats;
mod hints;
mod image;
mod limits;
mod palette;

pub use content::{Content, Frame, Pictures, Sound};
pub use context::{Companion, Companions, Family};
pub use encode::{Animation, Clip, Sheet};
pub use error::{Error, ErrorKind, Result};
pub use formats::{Claim, Confidence, Format, Kind, Shape};
pub use hints::{HEAD_LEN, Hints, Home};
pub use image::Image;
pub use limits::MAX_FILE_SIZE;
pub use palette::{Colour, Palette};
