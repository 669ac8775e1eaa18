//! Bethesda's archives: BSA from Morrowind to Skyrim, and BA2 since Fallout 4.

mod ba2;
mod bsa;
mod dds;
mod morrowind;

use crate::archive::Handler;

pub(super) const FORMATS: &[&dyn Handler] = &[&bsa::Bsa, &ba2::Ba2];
