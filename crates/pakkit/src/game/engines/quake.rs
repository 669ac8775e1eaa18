//! Quake. The rules are those of `common.c`.

use super::pack_folder::{PackFolders, PackNames};
use crate::game::rules::{Evidence, Rules};
use crate::game::search::{Excess, Matching, Profile};

pub(super) const QUAKE: Rules = Rules {
    profile: Profile {
        id: "quake",
        title: "Quake",
        base: "id1",
        in_packs: Matching::EXACT,
        max_entries: Some((2048, Excess::Fatal)),
        max_path: 63,
        landmarks: "progs.dat qwprogs.dat csprogs.dat quake.rc default.cfg gfx.wad maps progs \
                    sound gfx",
        ..Profile::PLAIN
    },
    detect: |root| root.has_folder("id1").then_some(Evidence::Layout),
    survey: |survey| FOLDERS.survey(survey),
    name_fault: |profile, pack| FOLDERS.name_fault(profile, pack),
    ..Rules::PLAIN
};

pub(super) const FOLDERS: PackFolders = PackFolders {
    names: PackNames::UntilGap,
    folder_extensions: &[],
    loose_wins: false,
    max_packs: usize::MAX,
    max_mods: 1,
};
