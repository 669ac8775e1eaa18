//! The pack formats, each in the Cargo feature of its family, and the registry that lists them.

use crate::archive::Handler;

mod choice;
#[cfg(feature = "codecs")]
mod digests;
#[cfg(feature = "codecs")]
mod dos_time;
#[cfg(feature = "codecs")]
mod name_list;
pub(crate) mod pkit;
#[cfg(feature = "codecs")]
mod records;
#[cfg(feature = "codecs")]
mod spelling;
#[cfg(any(feature = "disks", feature = "nintendo"))]
mod tree;
#[cfg(any(feature = "disks", feature = "more"))]
mod views;
#[cfg(any(feature = "disks", feature = "more", feature = "nintendo"))]
mod walk;

#[cfg(feature = "disks")]
mod adf;
#[cfg(feature = "more")]
mod allegro;
#[cfg(feature = "more")]
mod arc;
#[cfg(feature = "more")]
mod asar;
#[cfg(feature = "bethesda")]
mod bethesda;
#[cfg(feature = "more")]
mod big;
#[cfg(feature = "more")]
mod cfl;
#[cfg(feature = "more")]
mod chromium;
#[cfg(feature = "disks")]
mod commodore;
#[cfg(feature = "disks")]
mod cpm;
#[cfg(feature = "id")]
pub(crate) mod doom_wad;
#[cfg(feature = "more")]
mod drs;
#[cfg(feature = "more")]
mod ea_lib;
#[cfg(feature = "more")]
mod far;
#[cfg(feature = "disks")]
mod fat;
#[cfg(feature = "more")]
mod ftg;
#[cfg(feature = "valve")]
mod gma;
#[cfg(feature = "godot")]
mod godot;
#[cfg(feature = "more")]
mod got_dat;
#[cfg(feature = "more")]
mod grp;
#[cfg(feature = "more")]
mod hmm;
#[cfg(feature = "more")]
mod hog;
#[cfg(feature = "more")]
mod infinity;
#[cfg(feature = "disks")]
mod iso9660;
#[cfg(feature = "more")]
mod mix;
#[cfg(feature = "blizzard")]
mod mpq;
#[cfg(feature = "nintendo")]
mod nintendo;
#[cfg(feature = "id")]
pub(crate) mod pak;
#[cfg(feature = "more")]
mod pbo;
#[cfg(feature = "more")]
mod pod;
#[cfg(feature = "more")]
mod re1;
#[cfg(feature = "more")]
mod rff;
#[cfg(feature = "more")]
mod rpa;
#[cfg(feature = "starbound")]
pub(crate) mod starbound;
#[cfg(feature = "tar")]
mod tar;
#[cfg(feature = "id")]
mod texture_wad;
#[cfg(feature = "disks")]
mod trdos;
#[cfg(feature = "more")]
mod unitypackage;
#[cfg(feature = "unreal")]
mod unreal;
#[cfg(all(feature = "valve", feature = "zip"))]
mod vbsp;
#[cfg(feature = "valve")]
pub(crate) mod vpk;
#[cfg(feature = "zip")]
pub(crate) mod zip;

/// One line for each module. Order settles which format an extension stands for.
#[rustfmt::skip]
const REGISTRY: &[&[&dyn Handler]] = &[
    #[cfg(feature = "id")] pak::FORMATS,
    #[cfg(feature = "id")] doom_wad::FORMATS,
    #[cfg(feature = "id")] texture_wad::FORMATS,
    #[cfg(feature = "zip")] zip::FORMATS,
    #[cfg(feature = "tar")] tar::FORMATS,
    #[cfg(feature = "more")] grp::FORMATS,
    #[cfg(feature = "valve")] vpk::FORMATS,
    #[cfg(all(feature = "valve", feature = "zip"))] vbsp::FORMATS,
    #[cfg(feature = "starbound")] starbound::FORMATS,
    #[cfg(feature = "disks")] trdos::FORMATS,
    pkit::FORMATS,
    #[cfg(feature = "godot")] godot::FORMATS,
    #[cfg(feature = "blizzard")] mpq::FORMATS,
    #[cfg(feature = "valve")] gma::FORMATS,
    #[cfg(feature = "more")] pbo::FORMATS,
    #[cfg(feature = "more")] rpa::FORMATS,
    #[cfg(feature = "more")] asar::FORMATS,
    #[cfg(feature = "more")] big::FORMATS,
    #[cfg(feature = "bethesda")] bethesda::FORMATS,
    #[cfg(feature = "more")] mix::FORMATS,
    #[cfg(feature = "more")] unitypackage::FORMATS,
    #[cfg(feature = "unreal")] unreal::FORMATS,
    #[cfg(feature = "more")] chromium::FORMATS,
    #[cfg(feature = "more")] infinity::FORMATS,
    #[cfg(feature = "more")] arc::FORMATS,
    #[cfg(feature = "more")] re1::FORMATS,
    #[cfg(feature = "disks")] iso9660::FORMATS,
    #[cfg(feature = "disks")] fat::FORMATS,
    #[cfg(feature = "disks")] commodore::FORMATS,
    #[cfg(feature = "disks")] adf::FORMATS,
    #[cfg(feature = "disks")] cpm::FORMATS,
    #[cfg(feature = "nintendo")] nintendo::FORMATS,
    #[cfg(feature = "more")] far::FORMATS,
    #[cfg(feature = "more")] drs::FORMATS,
    #[cfg(feature = "more")] hog::FORMATS,
    #[cfg(feature = "more")] allegro::FORMATS,
    #[cfg(feature = "more")] pod::FORMATS,
    #[cfg(feature = "more")] got_dat::FORMATS,
    #[cfg(feature = "more")] rff::FORMATS,
    #[cfg(feature = "more")] cfl::FORMATS,
    #[cfg(feature = "more")] hmm::FORMATS,
    #[cfg(feature = "more")] ea_lib::FORMATS,
    #[cfg(feature = "more")] ftg::FORMATS,
];
