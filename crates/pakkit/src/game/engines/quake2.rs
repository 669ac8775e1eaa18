//! Quake 2. The rules are those of `files.c`.

use super::pack_folder::{PackFolders, PackNames};
use super::quake;
use super::references;
use crate::game::rules::{Evidence, Rules};
use crate::game::search::{Excess, Profile};

pub(super) const QUAKE2: Rules = Rules {
    profile: Profile {
        id: "quake2",
        title: "Quake 2",
        base: "baseq2",
        max_entries: Some((4096, Excess::Fatal)),
        max_path: 63,
        landmarks: "default.cfg maps models pics sound textures env sprites players demos",
        ..Profile::PLAIN
    },
    detect: |root| root.has_folder("baseq2").then_some(Evidence::Layout),
    survey: |survey| FOLDERS.survey(survey),
    name_fault: |profile, pack| FOLDERS.name_fault(profile, pack),
    check_pack: |check| check.packed_libraries(),
    references: Some(&references::quake2::QUAKE2),
    ..Rules::PLAIN
};

const FOLDERS: PackFolders = PackFolders { names: PackNames::UpToNine, ..quake::FOLDERS };
