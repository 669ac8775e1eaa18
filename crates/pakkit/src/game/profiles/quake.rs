//! Quake and its descendants: a base folder, and mod folders on top of it.
//!
//! The rules are those of `common.c` in Quake, `files.c` in Quake 2, Quake 3 and ioquake3, and
//! `fs.c` in DarkPlaces.

use std::cmp::Ordering;
use std::path::PathBuf;

use super::{Excess, LIBRARIES, Matching, PackNames, Profile, Repeats, contains, pack_folder};
use crate::base::Result;
use crate::game::survey::Survey;
use crate::game::{Game, Rule};

const QUAKE_LANDMARKS: &str =
    "progs.dat qwprogs.dat csprogs.dat quake.rc default.cfg gfx.wad maps progs sound gfx";
const SORTED_AS_TEXT: &str = "packs are sorted as text, not by number, and the last one wins";

pub(super) static QUAKE: Profile = Profile {
    id: "quake",
    title: "Quake",
    base: "id1",
    pack_names: PackNames::UntilGap,
    in_packs: Matching::EXACT,
    max_entries: Some((2048, Excess::Fatal)),
    max_mods: 1,
    max_path: 63,
    landmarks: QUAKE_LANDMARKS,
    ..Profile::PLAIN
};

pub(super) static QUAKE2: Profile = Profile {
    id: "quake2",
    title: "Quake 2",
    base: "baseq2",
    pack_names: PackNames::UpToNine,
    better_loose: &[LIBRARIES],
    max_entries: Some((4096, Excess::Fatal)),
    max_mods: 1,
    max_path: 63,
    landmarks: "default.cfg maps models pics sound textures env sprites players demos",
    ..Profile::PLAIN
};

const TECH_3: Profile = Profile {
    base: "baseq3",
    packs: &[("pk3", "zip")],
    pack_names: PackNames::SortedUpper,
    in_packs: Matching::ANY_CASE_OR_SLASH,
    repeats: Repeats::LastWins,
    drops_root: true,
    max_mods: 2,
    max_path: 63,
    landmarks: "default.cfg maps models scripts sound textures vm gfx levelshots botfiles music \
                menu ui icons sprites env video demos",
    between_packs: SORTED_AS_TEXT,
    refuses: |name| {
        (contains(name, "..") || contains(name, "::"))
            .then_some("the engine refuses a path with .. or :: in it")
    },
    ..Profile::PLAIN
};

pub(super) static QUAKE3: Profile =
    Profile { id: "quake3", title: "Quake 3", max_packs: 1024, ..TECH_3 };

pub(super) static IOQUAKE3: Profile = Profile {
    id: "ioquake3",
    title: "ioquake3",
    pack_folders: &["pk3dir"],
    loose_wins: true,
    max_packs: 4095,
    settle: pass_over_packed_settings,
    ..TECH_3
};

pub(super) static DARKPLACES: Profile = Profile {
    id: "darkplaces",
    title: "DarkPlaces",
    base: "id1",
    packs: &[("pak", "quake-pak"), ("pk3", "zip"), ("dpk", "zip"), ("obb", "zip")],
    pack_names: PackNames::SortedLower,
    pack_folders: &["pk3dir", "dpkdir"],
    loose_wins: true,
    repeats: Repeats::MetBySearch,
    settle: pick_among_repeats,
    max_entries: Some((65_536, Excess::Skipped)),
    max_path: 127,
    landmarks: "progs.dat csprogs.dat menu.dat quake.rc default.cfg gfx.wad maps progs sound gfx \
                textures models scripts env",
    between_packs: "PK3s follow PAKs, each sorted as text, not by number, and the last one wins",
    refuses: |name| {
        let has_odd_part =
            ["\\", ":", "//", "..", "./", "/."].iter().any(|odd| contains(name, odd));
        (has_odd_part || name.starts_with(b"/")).then_some(
            "the engine refuses a path with a leading /, or with \\ : // .. ./ or /. in it",
        )
    },
    ..Profile::PLAIN
};

pub(super) fn survey(survey: &mut Survey) -> Result<()> {
    survey.require_named_folders()?;
    let (mods, profile) = (&survey.launch.mods, survey.profile());
    // Quake has switches of their own for its two mission packs.
    let is_mod = |name: &&PathBuf| !["hipnotic", "rogue"].iter().any(|own| name.ends_with(own));
    if mods.iter().filter(is_mod).count() > profile.max_mods {
        let message = format!(
            "{} itself takes no more than {} at once, so this order holds only in a port that \
             stacks them; flatten them with `pakkit convert`",
            profile.title,
            if profile.max_mods == 1 { "one mod" } else { "two mods" },
        );
        survey.findings.push(Rule::TOO_MANY_MODS.at(".", message));
    }
    let base = survey.base_name();
    for name in mods.iter().rev().map(PathBuf::as_path).filter(|name| *name != base).chain([base]) {
        if let Some(folder) = survey.game_folder(name) {
            pack_folder::mount(survey, folder);
        }
    }
    pack_folder::skip_packs_beside_the_folders(survey);
    Ok(())
}

/// ioquake3 keeps a downloaded pack from replacing the player's settings.
fn pass_over_packed_settings(game: &mut Game) {
    for layer in game.layers.iter_mut().filter(|layer| !layer.site.is_folder) {
        for (index, entry) in layer.archive.entries().iter().enumerate() {
            if pack_folder::is_players_own(entry.name.as_bytes()) {
                layer.unseen.insert(index, "ioquake3 reads this file only when it is loose");
            }
        }
    }
}

/// DarkPlaces keeps a pack's names sorted, repeats in stored order, and halves that list.
fn pick_among_repeats(game: &mut Game) {
    for layer in game.layers.iter_mut().filter(|layer| !layer.site.is_folder) {
        let entries = layer.archive.entries().iter().enumerate();
        let mut sorted: Vec<_> = entries
            .map(|(index, entry)| (Matching::ANY_CASE.fold(entry.name.as_bytes().into()), index))
            .collect();
        sorted.sort_unstable();
        for repeats in sorted.chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() > 1) {
            let mut rest = &sorted[..];
            while !rest.is_empty() {
                let middle = (rest.len() - 1) / 2;
                let (name, index) = &rest[middle];
                rest = match name.cmp(&repeats[0].0) {
                    Ordering::Less => &rest[middle + 1..],
                    Ordering::Greater => &rest[..middle],
                    Ordering::Equal => {
                        layer.picked.insert(*index);
                        break;
                    }
                };
            }
        }
    }
}
