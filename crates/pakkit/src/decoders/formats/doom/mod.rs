//! Doom's lumps have no type field. They are told by namespace, then name, then structure.

pub(crate) mod flat;
pub(crate) mod picture;
pub(crate) mod sound;
pub(crate) mod textures;
