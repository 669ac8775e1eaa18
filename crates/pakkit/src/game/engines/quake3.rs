//! Quake 3 and ioquake3. The rules are those of `files.c` in each.

use super::pack_folder::{PackFolders, PackNames};
use super::references;
use crate::game::checks::{Check, Obstacle};
use crate::game::rules::{Evidence, Rules};
use crate::game::search::{Location, Matching, Profile, Repeats, Rule, Stack, has_any};

pub(super) const QUAKE3: Rules = Rules {
    profile: Profile {
        id: "quake3",
        title: "Quake 3",
        base: "baseq3",
        packs: &[("pk3", "zip")],
        in_packs: Matching::ANY_CASE_OR_SLASH,
        repeats: Repeats::LastWins,
        drops_root: true,
        max_path: 63,
        landmarks: "default.cfg maps models scripts sound textures vm gfx levelshots botfiles \
                    music menu ui icons sprites env video demos",
        between_packs: "packs are sorted as text, not by number, and the last one wins",
        refuses: |name| {
            has_any(name, &["..", "::"]).then_some("the engine refuses a path with .. or :: in it")
        },
        ..Profile::PLAIN
    },
    detect: |root| detect(root, &["quake3.", "q3ded"], Evidence::Trace),
    survey: |survey| FOLDERS.survey(survey),
    obstacle: |_, pack| Obstacle::zip64(pack),
    references: Some(&references::quake3::QUAKE3),
    ..Rules::PLAIN
};

pub(super) const IOQUAKE3: Rules = Rules {
    profile: Profile {
        id: "ioquake3",
        title: "ioquake3",
        other_bases: &["baseoa"],
        ..QUAKE3.profile
    },
    detect: |root| {
        let openarena = || root.has_folder("baseoa").then_some(Evidence::Layout);
        detect(root, &["ioquake3", "ioq3"], Evidence::Program).or_else(openarena)
    },
    survey: |survey| {
        PackFolders { folder_extensions: &["pk3dir"], loose_wins: true, max_packs: 4095, ..FOLDERS }
            .survey(survey)
    },
    settle: pass_over_packed_settings,
    check_pack: report_packed_settings,
    references: Some(&references::quake3::IOQUAKE3),
    ..QUAKE3
};

const FOLDERS: PackFolders = PackFolders {
    names: PackNames::SortedUpper,
    folder_extensions: &[],
    loose_wins: false,
    max_packs: 1024,
    max_mods: 2,
};

fn detect(root: &Location, programs: &[&str], if_there: Evidence) -> Option<Evidence> {
    let evidence = || if root.has_child_like(programs) { if_there } else { Evidence::Layout };
    root.has_folder("baseq3").then(evidence)
}

/// ioquake3 keeps a downloaded pack from replacing the player's settings.
fn is_players_own(name: &[u8]) -> bool {
    ["autoexec.cfg", "q3config.cfg"].iter().any(|own| name.eq_ignore_ascii_case(own.as_bytes()))
}

fn pass_over_packed_settings(stack: &mut Stack) {
    for pack in stack.layers.iter_mut().filter(|layer| !layer.location.is_folder) {
        pack.pass_over(|name| {
            is_players_own(name).then_some("ioquake3 reads this file only when it is loose")
        });
    }
}

fn report_packed_settings(check: &mut Check) {
    let message =
        "ioquake3 does not read this file from a pack; ship it loose or under another name";
    for entry in check.archive.entries() {
        if check.is_packed && is_players_own(entry.name.as_bytes()) {
            check.report_entry(Rule::PACKED_SETTINGS, &entry.name, message);
        }
    }
}
