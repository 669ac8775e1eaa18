//! Doom's lumps have no type field. They are told by namespace, then name, then structure.

pub(super) mod flat;
pub(super) mod picture;
pub(super) mod sound;
pub(super) mod textures;
