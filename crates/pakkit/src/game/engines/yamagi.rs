//! Yamagi Quake II. The rules are those of `filesystem.c`.

use std::collections::BTreeMap;

use super::pack_folder::{PackFolders, PackNames};
use super::quake;
use super::quake2::QUAKE2;
use super::references;
use crate::game::rules::{Evidence, Rules};
use crate::game::search::settings::USER_DIR;
use crate::game::search::{Host, Location, Profile, Repeats, Rule, Stack, Survey, ZipReader};

pub(super) const YAMAGI: Rules = Rules {
    profile: Profile {
        id: "yamagi",
        title: "Yamagi Quake II",
        settings: &[&USER_DIR],
        // In load order.
        packs: &[
            ("pak", "quake-pak"),
            ("pk2", "zip"),
            ("pk3", "zip"),
            ("pkz", "zip"),
            ("zip", "zip"),
        ],
        zip: ZipReader::WITH_ZIP64,
        max_entries: None,
        repeats: Repeats::Undefined,
        retries_in_lower_case: true,
        between_packs: "pak0 to pak99 load first and other names after them, each as .pak, .pk2, \
                        .pk3, .pkz and then .zip, and the last one wins",
        between_folders: "a mod wins over the base game, and of one folder the player's own wins \
                          over the install's",
        ..QUAKE2.profile
    },
    detect: |root| {
        let has_program = || root.has_child_called(&["q2ded", "yquake2", "ref_gl3"]);
        let evidence = || if has_program() { Evidence::Program } else { Evidence::Possible };
        root.has_folder("baseq2").then(evidence)
    },
    survey: |survey| PackFolders { names: PackNames::Own(order), ..quake::FOLDERS }.survey(survey),
    settle: prefer_loose_players,
    name_fault: Rules::PLAIN.name_fault,
    references: Some(&references::quake2::YAMAGI),
    ..QUAKE2
};

/// Numbered packs are asked for by name. The rest come as the disk lists them.
fn order(survey: &mut Survey, packs: Vec<Location>) -> Vec<Vec<Location>> {
    let mut turns: BTreeMap<_, Vec<Location>> = BTreeMap::new();
    for pack in packs {
        let (lower, extension) = (pack.lower_name(), pack.extension());
        let stem_len = lower.len() - extension.len() - 1;
        let digits = lower[..stem_len].strip_prefix("pak").unwrap_or_default();
        let number = digits.parse::<u8>().ok().filter(|it| *it < 100 && it.to_string() == digits);
        let wanted = match number {
            Some(_) => lower,
            None => format!("{}.{extension}", &pack.name()[..stem_len]),
        };
        let kind = survey.profile.packs.iter().position(|(own, _)| *own == extension);
        if survey.is_found_as(&pack, &wanted) {
            turns.entry((number.is_none(), kind, number)).or_default().push(pack);
        }
    }
    // Windows lists a folder in alphabetical order.
    if survey.settings.host == Host::Windows {
        turns.values_mut().for_each(|packs| packs.sort_by_key(|it| it.name().to_uppercase()));
        return turns.into_values().flatten().map(|pack| vec![pack]).collect();
    }
    for [first, second] in turns.values().flat_map(|packs| packs.array_windows()) {
        let message = format!(
            "it and {} load in the order that the disk lists them, so between them the winner is \
             undefined; name them pak0 to pak99",
            first.name()
        );
        survey.findings.push(Rule::PACK_ORDER.at(&second.source, message));
    }
    turns.into_values().collect()
}

/// The original's installer leaves these loose, and patches of the base game must not hide them.
fn prefer_loose_players(stack: &mut Stack) {
    if !stack.settings.mods.is_empty() {
        return;
    }
    let loose = stack.layers.iter().filter(|layer| layer.is_loose());
    let names = loose.flat_map(|layer| layer.archive.entries()).map(|entry| entry.name.as_bytes());
    let names = names.filter(|name| *name == b"maps.lst" || name.starts_with(b"players/"));
    let copies: Vec<_> = names.flat_map(|name| stack.find_path(name).found).collect();
    for copy in copies {
        let layer = &mut stack.layers[copy.layer];
        if !layer.is_loose() {
            layer.unseen.insert(copy.index, "without a mod, a loose copy of this file comes first");
        }
    }
}
