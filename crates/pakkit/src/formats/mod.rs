//! The pack formats, and the registry that lists them.

use crate::archive::Handler;

mod choice;
pub(crate) mod pkit;

#[cfg(feature = "formats")]
mod arc;
#[cfg(feature = "formats")]
mod chromium;
#[cfg(feature = "formats")]
pub(crate) mod doom_wad;
#[cfg(feature = "formats")]
mod dos_time;
#[cfg(feature = "formats")]
mod grp;
#[cfg(feature = "formats")]
mod infinity;
#[cfg(feature = "formats")]
pub(crate) mod pak;
#[cfg(feature = "formats")]
mod re1;
#[cfg(feature = "formats")]
pub(crate) mod starbound;
#[cfg(feature = "formats")]
mod tar;
#[cfg(feature = "formats")]
mod texture_wad;
#[cfg(feature = "formats")]
mod trdos;
#[cfg(feature = "formats")]
mod unreal;
#[cfg(feature = "formats")]
pub(crate) mod vpk;
#[cfg(feature = "formats")]
pub(crate) mod zip;

/// One line for each module. Order settles which format an extension stands for.
#[cfg(feature = "formats")]
const REGISTRY: &[&[&dyn Handler]] = &[
    pak::FORMATS,
    doom_wad::FORMATS,
    texture_wad::FORMATS,
    zip::FORMATS,
    tar::FORMATS,
    grp::FORMATS,
    vpk::FORMATS,
    starbound::FORMATS,
    trdos::FORMATS,
    pkit::FORMATS,
    unreal::FORMATS,
    chromium::FORMATS,
    infinity::FORMATS,
    arc::FORMATS,
    re1::FORMATS,
];

#[cfg(not(feature = "formats"))]
const REGISTRY: &[&[&dyn Handler]] = &[pkit::FORMATS];
