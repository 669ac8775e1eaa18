//! Starbound: every pak and folder in the asset directories, ordered by its metadata.
//!
//! The rules are those of `StarRoot.cpp` and `StarAssets.cpp` in OpenStarbound's first commit.

mod metadata;
mod order;
mod patches;

use crate::base::{Error, ErrorKind, Remedy, Result};
use crate::game::checks::Check;
use crate::game::rules::{Evidence, Namespace, Rules};
use crate::game::search::{Location, Profile, Repeats, Rule, Survey, has_any};
use metadata::{Metadata, bad_metadata};

pub(super) const STARBOUND: Rules = Rules {
    profile: Profile {
        id: "starbound",
        title: "Starbound",
        base: "assets",
        packs: &[("pak", "starbound-pak")],
        ignores_case_on_disk: true,
        has_utf8_names: true,
        repeats: Repeats::Undefined,
        drops_root: true,
        ends_at_2_gib: false,
        landmarks: "_metadata .metadata items objects interface recipes monsters npcs species \
                    scripts tiles biomes dungeons quests sfx music player.config \
                    player.config.patch",
        between_folders: "sources load by rising priority, each after those it requires or \
                          includes, and the last one wins",
        refuses: |name| {
            (has_any(name, &["//", "./", ":", "?"]) || name.ends_with(b"/"))
                .then_some("the game cannot ask for a path with // ./ : or ? in it")
        },
        accumulates: patches::is_patch,
        ..Profile::PLAIN
    },
    detect,
    survey,
    settle: order::settle,
    namespace: Namespace { find: patches::find, ..Namespace::PATHS },
    name_fault: |_, pack| skipped_name(pack).map(|(rule, reason)| (rule, reason.into())),
    check_pack,
    check_game: patches::idle_patches,
    ..Rules::PLAIN
};

fn detect(root: &Location) -> Option<Evidence> {
    let has = |path: &str| root.reach(path).is_some();
    if has("assets/packed.pak") || (has("assets") && has("mods")) {
        return Some(Evidence::Layout);
    }
    holds_mods(&root.children()).then_some(Evidence::Possible)
}

fn check_pack(check: &mut Check) {
    if !check.is_in_game
        && let Err(error) = Metadata::of(check.archive)
    {
        check.findings.push(bad_metadata(check.source, &error));
    }
}

/// Mounts the sources in the order that the game finds them. `settle` sorts them.
fn survey(survey: &mut Survey) -> Result<()> {
    let (root, base) = (survey.root.clone(), survey.base_name());
    if survey.settings.base.is_some() {
        survey.require_folder(base, "base", "{} takes the folder that stands for assets")?;
    }
    let mut directories: Vec<Location> =
        root.reach(base).into_iter().chain(root.reach("mods")).collect();
    if directories.is_empty() {
        directories.push(root);
    }
    for location in directories.iter().flat_map(Location::children) {
        let is_packed =
            ["pak", "modpak", "zip", "7z", "rar"].contains(&location.extension().as_str());
        if !location.is_folder && !is_packed {
            continue;
        }
        match skipped_name(&location) {
            Some((rule, reason)) => survey.skip(location, rule, reason),
            None => {
                for pack in
                    location.children().into_iter().filter(|child| child.extension() == "pak")
                {
                    let reason = "the game looks only one level deep; move it up into mods";
                    survey.skip(pack, Rule::PACK_PLACE, reason);
                }
                survey.mount(location, None);
            }
        }
    }
    for name in &survey.settings.mods {
        let location = survey.root.reach(name).or_else(|| survey.root.reach("mods")?.reach(name));
        let missing = || {
            Error::new(ErrorKind::NotFound, format!("there is no mod \"{}\"", name.display()))
                .suggest(
                    Remedy::Setting("mod"),
                    "{} takes a further pak or folder, such as a Workshop item",
                )
        };
        survey.mount(location.ok_or_else(missing)?, None);
    }
    Ok(())
}

/// Whether a folder with these children holds mods. One alone may be a mod with a wrong root.
fn holds_mods(children: &[Location]) -> bool {
    let is_mod = |child: &&Location| {
        ["_metadata", ".metadata"].iter().any(|name| child.child_in_any_case(name).is_some())
    };
    children.iter().any(|child| child.lower_name() == "mods")
        || children.iter().filter(is_mod).count() > 1
}

/// Why the game takes something in an asset directory for no source.
fn skipped_name(location: &Location) -> Option<(Rule, &'static str)> {
    if location.name().starts_with(['.', '_']) {
        Some((Rule::PACK_NAME, "the game skips names that start with . or _; rename it"))
    } else if location.is_folder || location.name().ends_with(".pak") {
        None
    } else if location.extension() == "pak" {
        Some((Rule::PACK_CASE, "the game loads only .pak in lower case; rename it"))
    } else {
        Some((Rule::PACK_NAME, "the game loads only folders and .pak files; unpack or rename it"))
    }
}
