//! The one write path, for creating, editing and converting alike.
//!
//! A [`Draft`] lists what is wanted. Planning it writes nothing, and reports every violation and
//! loss at once. Saving a [`Plan`] writes a temporary file, checks it, and renames it.

mod append;
mod copying;
mod draft;
mod fit;
mod outside;
mod placing;
mod plan;
mod save;

pub use draft::Draft;
pub use plan::Plan;
pub use save::Saved;
pub(crate) use save::{check_new_file, save_bytes};
