//! Doom: the IWAD and each further file join one list of lumps, in which the last of a name wins.
//!
//! A map's lumps are found by their distance from its label, so a map is one unit. Sprites and
//! flats count only between their markers. Ports merge those ranges, as `w_merge.c` in Chocolate
//! Doom does; the original (`w_wad.c`, `r_data.c`) knows only the last range of each.

mod boom;
mod check;
mod chocolate;
mod classic;
mod files;
mod gzdoom;
mod iwad;
mod lookup;
mod lumps;
mod merge;
mod port;
mod ranges;
mod sprites;

pub(super) use boom::{DSDA_DOOM, WOOF};
pub(super) use chocolate::CHOCOLATE_DOOM;
pub(super) use classic::DOOM;
pub(super) use gzdoom::GZDOOM;
