//! QuakeSpasm and its forks Ironwail and vkQuake. The rules are those of `common.c` and
//! `gl_model.c` in each.

use std::path::{Path, PathBuf};

use super::pack_folder::{PackFolders, PackNames};
use super::quake::{self, QUAKE, folder_name};
use super::references;
use crate::base::Result;
use crate::game::rules::{Evidence, Rules};
use crate::game::search::settings::USER_DIR;
use crate::game::search::{CopyId, Location, Mount, Profile, Rule, Stack, Survey};

pub(super) const QUAKESPASM: Rules = Rules {
    profile: Profile {
        id: "quakespasm",
        title: "QuakeSpasm",
        settings: &[&USER_DIR],
        between_folders: "a mod wins over a mission pack and that over the base game, and of one \
                          folder the player's own wins over the install's",
        ..QUAKE.profile
    },
    detect: |root| detect(root, &["quakespasm"], None),
    survey: |survey| Port { own_pack: OwnPack::InEachRoot, stacks_mods: false }.survey(survey),
    settle: |stack| settle(stack, |_| true),
    name_fault: |profile, pack| FOLDERS.name_fault(profile, pack),
    references: Some(&references::quake::QUAKESPASM),
    ..QUAKE
};

pub(super) const IRONWAIL: Rules = Rules {
    profile: Profile { id: "ironwail", title: "Ironwail", ..QUAKESPASM.profile },
    detect: |root| detect(root, &["ironwail"], Some("ironwail.cfg")),
    survey: |survey| Port { own_pack: OwnPack::InInstall, stacks_mods: true }.survey(survey),
    references: Some(&references::quake::IRONWAIL),
    ..QUAKESPASM
};

pub(super) const VKQUAKE: Rules = Rules {
    profile: Profile { id: "vkquake", title: "vkQuake", ..QUAKESPASM.profile },
    detect: |root| detect(root, &["vkquake"], Some("vkQuake.cfg")),
    survey: |survey| Port { own_pack: OwnPack::BuiltIn, stacks_mods: true }.survey(survey),
    // Entities that name their map's checksum fit that map, wherever they lie.
    settle: |stack| settle(stack, |name| !name.contains(&b'@')),
    references: Some(&references::quake::IRONWAIL),
    ..QUAKESPASM
};

const FOLDERS: PackFolders = PackFolders { names: PackNames::UntilGapOrEmpty, ..quake::FOLDERS };

/// Each has a switch of its own, and they load in this order whatever that of the switches.
const MISSION_PACKS: [&str; 3] = ["rogue", "hipnotic", "quoth"];

struct Port {
    own_pack: OwnPack,
    stacks_mods: bool,
}

/// Where the pack that is named after the engine is sought.
#[derive(PartialEq)]
enum OwnPack {
    InEachRoot,
    InInstall,
    BuiltIn,
}

fn detect(root: &Location, programs: &[&str], config: Option<&str>) -> Option<Evidence> {
    let has_config = |name| root.children().iter().any(|it| it.child_in_any_case(name).is_some());
    root.has_folder("id1").then(|| match config {
        _ if root.has_child_like(programs) => Evidence::Program,
        Some(name) if has_config(name) => Evidence::Trace,
        _ => Evidence::Possible,
    })
}

impl Port {
    fn survey(&self, survey: &mut Survey) -> Result<()> {
        survey.require_named_folders()?;
        let (roots, base, named) = (survey.roots()?, survey.base_name(), &survey.settings.mods);
        let is_called = |name: &Path, own: &str| {
            name.components().as_path().as_os_str().eq_ignore_ascii_case(own)
        };
        let mission_packs =
            MISSION_PACKS.iter().filter_map(|own| named.iter().find(|name| is_called(name, own)));
        let mut mods: Vec<&PathBuf> = named.iter().collect();
        mods.retain(|name| *name != base && !MISSION_PACKS.iter().any(|own| is_called(name, own)));
        let surplus = mods.split_off(if self.stacks_mods { mods.len() } else { mods.len().min(1) });
        for name in mission_packs.chain(mods).rev() {
            roots.iter().for_each(|root| FOLDERS.mount_in(survey, root, name));
        }
        for root in &roots {
            let start = survey.mounts.len();
            FOLDERS.mount_in(survey, root, base);
            self.mount_own_pack(survey, root, start);
        }
        for folder in
            surplus.iter().flat_map(|name| roots.iter().filter_map(move |it| it.reach(name)))
        {
            let reason = "QuakeSpasm takes only the first mod; Ironwail and vkQuake stack them";
            survey.skip(folder, Rule::TOO_MANY_MODS, reason);
        }
        FOLDERS.skip_packs_beside_the_folders(survey);
        Ok(())
    }

    /// Puts it just above `pak0.pak` of the base folder, whose mounts begin at `start`.
    fn mount_own_pack(&self, survey: &mut Survey, root: &Location, start: usize) {
        let (own_name, is_install) = (format!("{}.pak", survey.profile.id), root.source == ".");
        for other in ["quakespasm.pak", "ironwail.pak", "vkquake.pak"] {
            let Some(pack) = root.child_in_any_case(other) else { continue };
            if other != own_name {
                survey.pass_over(pack, "it is another engine's own pack");
            } else if self.own_pack == OwnPack::BuiltIn {
                survey.pass_over(pack, "the program has its own pack built in");
            } else if self.own_pack == OwnPack::InInstall && !is_install {
                survey.pass_over(pack, "the engine seeks its own pack only in the install");
            } else if survey.is_found_as(&pack, other) && survey.claim(&pack) {
                let folder = &survey.mounts[start..];
                let above = folder.iter().take_while(|mount| {
                    !mount.location.is_folder && mount.location.lower_name() != "pak0.pak"
                });
                let at = start + above.count();
                let home = folder.first().and_then(|mount| mount.home.clone());
                survey.mounts.insert(at, Mount { home, ..Mount::own_pack(pack) });
            }
        }
    }
}

/// A map's lights, entities and visibility are dropped if they come from below the map's own game
/// folder, since they were then made for another map of that name.
fn settle(stack: &mut Stack, is_checked: fn(&[u8]) -> bool) {
    quake::hold_to_shareware(stack);
    let mut stale = Vec::new();
    for (layer, own) in stack.layers.iter().enumerate() {
        for (index, entry) in own.archive.entries().iter().enumerate() {
            let name = entry.name.as_bytes();
            let Some(map) = map_of(name).filter(|_| is_checked(name)) else { continue };
            let folder = |layer: usize| stack.layers[layer].home.as_deref().map(folder_name);
            let is_above = |map: &CopyId| map.layer < layer && folder(map.layer) != folder(layer);
            if stack.find_path(&map).found.first().is_some_and(is_above) {
                stale.push(CopyId { layer, index });
            }
        }
    }
    for CopyId { layer, index } in stale {
        let reason = "its map comes from a later game folder, so the engine drops it";
        stack.layers[layer].unseen.insert(index, reason);
    }
}

/// `maps/x.bsp` for `maps/x.lit`, `.vis`, `.ent` or `maps/x@1a2b.ent`.
fn map_of(name: &[u8]) -> Option<Vec<u8>> {
    let stem = match name.split_last_chunk().filter(|_| name.starts_with(b"maps/"))? {
        ([stem @ .., b'@', _, _, _, _], b".ent") | (stem, b".ent" | b".lit" | b".vis") => stem,
        _ => return None,
    };
    Some([stem, b".bsp"].concat())
}
