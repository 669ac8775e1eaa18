//! The registry. A kind of asset takes one module with a [`Format`], one line here and a fixture.

pub(crate) mod baba;
pub(crate) mod common;
pub(crate) mod doom;
mod infinity;
mod magic_and_mayhem;
pub(crate) mod maps;
pub(crate) mod models;
pub(crate) mod pcx;
pub(crate) mod quake;
pub(crate) mod sokoban;
pub(crate) mod starbound;
pub(crate) mod swatches;
mod tga;
mod tim;
mod zx_screen;

use super::Format;

/// Of equal claims, the first wins.
pub(super) static REGISTRY: &[&Format] = &[
    &infinity::bam::FORMAT,
    &infinity::pvrz::FORMAT,
    &quake::sprite::QUAKE,
    &quake::sprite::GOLDSRC,
    &magic_and_mayhem::FORMAT,
    &maps::QUAKE,
    &maps::GOLDSRC,
    &maps::QUAKE2,
    &maps::QUAKE3,
    &maps::SOURCE,
    &maps::MAP_SOURCE,
    &maps::SHADERS,
    &maps::SKIN,
    &maps::VMT,
    &maps::VTF,
    &maps::VTF_FRAMES,
    &models::quake::FORMAT,
    &models::studio::FORMAT,
    &models::md2::FORMAT,
    &models::md3::FORMAT,
    &swatches::DOOM_PALETTE,
    &swatches::DOOM_COLORMAP,
    &swatches::QUAKE_PALETTE,
    &swatches::QUAKE_COLORMAP,
    &doom::flat::FORMAT,
    &doom::screen::FORMAT,
    &doom::textures::FORMAT,
    &doom::sound::FORMAT,
    &quake::picture::QUAKE,
    &quake::picture::GOLDSRC,
    &quake::picture::GOLDSRC_FONT,
    &quake::texture::GOLDSRC,
    &quake::texture::QUAKE,
    &quake::texture::QUAKE2,
    &quake::texture::DAIKATANA,
    &doom::picture::FORMAT,
    &pcx::FORMAT,
    &tga::FORMAT,
    &tim::FORMAT,
    &zx_screen::FORMAT,
    &sokoban::SOK,
    &sokoban::SLC,
    &sokoban::XSB,
    &baba::FORMAT,
    &starbound::FORMAT,
];
