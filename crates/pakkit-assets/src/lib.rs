//! Picture and sound decoders for pakkit.
//!
//! This crate is internal to `pakkit` and has no stable API: use `pakkit::assets` instead.

mod encode;
mod error;
mod image;
mod palette;

pub use encode::Animation;
pub use error::{Error, ErrorKind, Result};
pub use image::{Area, Image};
pub use palette::{Colour, Palette};
