//! Maps, and the texts and textures that go with them.

pub(crate) mod bsp;
mod compiled;
pub(crate) mod doom;
mod doom_plan;
pub(crate) mod entities;
mod faces;
mod patches;
pub(crate) mod paths;
pub(super) mod quake3;
pub(crate) mod shaders;
pub(crate) mod source_text;
mod texts;
pub(crate) mod tokens;
pub(crate) mod vmt;
mod vtf;

pub(super) use compiled::{GOLDSRC, QUAKE, QUAKE2, QUAKE3, SOURCE};
pub(crate) use doom_plan::DOOM;
pub(super) use texts::{MAP_SOURCE, SHADERS, SKIN, VMT};
pub(super) use vtf::{VTF, VTF_FRAMES};
