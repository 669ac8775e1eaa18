//! One module for each engine, or for each few close relatives.

mod darkplaces;
mod doom;
mod godot;
mod goldsrc;
mod pack_folder;
mod quake;
mod quake2;
mod quake3;
mod quakespasm;
mod references;
mod source;
mod starbound;
mod xash3d;
mod yamagi;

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
    &quakespasm::QUAKESPASM,
    &quakespasm::IRONWAIL,
    &quakespasm::VKQUAKE,
    &yamagi::YAMAGI,
    &xash3d::XASH3D,
    &doom::DSDA_DOOM,
    &doom::WOOF,
    &doom::CHOCOLATE_DOOM,
    &doom::GZDOOM,
    &godot::GODOT,
    &starbound::OPENSTARBOUND,
];
