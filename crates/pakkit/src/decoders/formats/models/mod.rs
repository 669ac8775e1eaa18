//! The models of the Quake family and of Half-Life. `.mdl` is several formats, told by signature.

pub(crate) mod md2;
pub(crate) mod md3;
mod player;
pub(crate) mod quake;
pub(crate) mod studio;
