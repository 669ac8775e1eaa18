//! The one write path, for creating, editing and converting alike.
//!
//! A [`Draft`] lists what is wanted. Planning it writes nothing, and reports every violation and
//! loss at once. Saving a [`Plan`] writes a temporary file, checks it, and renames it.

mod append;
mod contents;
mod draft;
mod framing;
mod packer;
mod plan;
mod review;
mod rules;
mod save;
mod sink;
mod stamp;

pub use draft::Draft;
pub(crate) use draft::end_of_group;
pub(crate) use framing::{Body, Framing, Unframed};
pub use plan::Plan;
pub(crate) use review::Review;
pub use review::{Notice, Severity};
pub(crate) use rules::{Alphabet, Rules, Writer};
pub use save::Saved;
pub(crate) use save::{check_new_file, save_bytes};
pub(crate) use sink::Sink;
pub(crate) use stamp::Stamp;
