//! Quake. The rules are those of `common.c`.

use super::pack_folder::{PackFolders, PackNames};
use super::references;
use crate::game::rules::{Evidence, Rules};
use crate::game::search::{Excess, Matching, Profile, Rule, Stack, Unloaded};

pub(super) const QUAKE: Rules = Rules {
    profile: Profile {
        id: "quake",
        title: "Quake",
        base: "id1",
        in_packs: Matching::EXACT,
        max_entries: Some((2048, Excess::Fatal)),
        asset_packs: &[("wad", "wad2")],
        max_path: 63,
        landmarks: "progs.dat qwprogs.dat csprogs.dat quake.rc default.cfg gfx.wad maps progs \
                    sound gfx",
        ..Profile::PLAIN
    },
    detect: |root| root.has_folder("id1").then_some(Evidence::Layout),
    survey: |survey| FOLDERS.survey(survey),
    settle: hold_to_shareware,
    name_fault: |profile, pack| FOLDERS.name_fault(profile, pack),
    references: Some(&references::quake::QUAKE),
    ..Rules::PLAIN
};

pub(super) const FOLDERS: PackFolders = PackFolders {
    names: PackNames::UntilGap,
    folder_extensions: &[],
    loose_wins: false,
    max_packs: usize::MAX,
    max_mods: 1,
};

/// Only the full game has `gfx/pop.lmp`. Without it the engine runs no mod.
///
/// No Quake starts without `gfx.wad`, so a folder that lacks that too is taken for a part of a game.
pub(super) fn hold_to_shareware(stack: &mut Stack) {
    let proof = stack.find_path(b"gfx/pop.lmp").found;
    let is_registered = proof.iter().any(|copy| !stack.layers[copy.layer].is_loose());
    if is_registered || stack.find_path(b"gfx.wad").found.is_empty() {
        return;
    }
    let base = stack.settings.base.clone().unwrap_or_else(|| stack.profile.base.into());
    let base = base.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let is_mod = |home: &String| !folder_name(home).eq_ignore_ascii_case(&base);
    let is_standalone = base.is_empty();
    let mods = stack.layers.extract_if(.., |it| !is_standalone && it.home.iter().any(is_mod));
    let reason = "no pack has gfx/pop.lmp, so this is the shareware game, which refuses to start \
                  with a mod; install the full game's pak1.pak";
    let mods = mods.map(|layer| Unloaded::new(layer.location, Some(Rule::SHAREWARE), reason));
    stack.unloaded.extend(mods);
    let reason = "no pack has gfx/pop.lmp, so this is the shareware game, which reads no loose \
                  file in a subfolder; install the full game's pak1.pak";
    for layer in stack.layers.iter_mut().filter(|layer| layer.is_loose()) {
        layer.pass_over(|name| name.contains(&b'/').then_some(reason));
        if !layer.unseen.is_empty() {
            stack.findings.push(Rule::SHAREWARE.at(&layer.location.source, reason));
        }
    }
}

/// The name of a game folder, wherever it lies.
pub(super) fn folder_name(home: &str) -> &str {
    home.rsplit(['/', '\\']).next().unwrap_or_default()
}
