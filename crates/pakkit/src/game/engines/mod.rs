//! One module for each engine, or for each few close relatives.

mod darkplaces;
mod doom;
mod goldsrc;
mod pack_folder;
mod quake;
mod quake2;
mod quake3;
mod source;
mod starbound;

use super::rules::Rules;

pub(super) static ENGINES: &[&Rules] = &[
    &quake::QUAKE,
    &quake2::QUAKE2,
    &quake3::QUAKE3,
    &quake3::IOQUAKE3,
    &darkplaces::DARKPLACES,
    &goldsrc::GOLDSRC,
    &doom::DOOM,
    &source::SOURCE,
    &starbound::STARBOUND,
];
