//! How each family of engines gets from a map or a model to the files that it needs.

mod common;
pub(super) mod doom;
mod download_list;
pub(super) mod goldsrc;
pub(super) mod quake;
pub(super) mod quake2;
pub(super) mod quake3;
mod sentences;
pub(super) mod source;
