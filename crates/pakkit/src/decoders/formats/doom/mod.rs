//! Doom's lumps have no type field. They are told by namespace, then name, then structure.

pub(crate) mod flat;
pub(crate) mod picture;
pub(crate) mod screen;
pub(crate) mod sound;
pub(crate) mod textures;

use crate::decoders::Hints;

/// Whether a lump has a structure of its own, which counts for more than its size.
fn has_structure(head: &[u8], hints: &Hints) -> bool {
    [&picture::FORMAT, &sound::FORMAT].iter().any(|format| (format.probe)(head, hints).is_some())
}
