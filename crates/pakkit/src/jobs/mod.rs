//! Work over a whole source, which every front offers alike.

pub mod compare;
pub(crate) mod export;
pub(crate) mod extract;
mod hash;
pub(crate) mod identify;
pub(crate) mod import;
mod json;
pub(crate) mod nested;
pub(crate) mod pattern;
mod verify;
