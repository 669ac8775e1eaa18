//! Starbound: every pak and folder in the asset directories, ordered by its metadata.
//!
//! The rules are those of `StarRoot.cpp`, `StarAssets.cpp` and `StarJsonPatch.cpp` in
//! OpenStarbound, whose first commit stands for the retail game.

mod apply;
mod attach;
mod document;
mod flatten;
mod metadata;
mod operation;
mod order;
mod precedence;

use std::path::Path;

use crate::base::{Error, ErrorKind, Remedy, Result};
use crate::game::checks::Check;
use crate::game::rules::{Evidence, Patching, Rules};
use crate::game::search::{Location, Mount, Profile, Repeats, Rule, Stack, Survey, Via, has_any};
use metadata::{Metadata, bad_metadata};
use operation::Dialect;

/// Steam's number for the game, which names the folder of its Workshop items.
const APP_ID: &str = "211820";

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
        accumulates: |name| attach::is_patch(name, Dialect::Retail),
        ..Profile::PLAIN
    },
    detect,
    survey,
    settle: |stack| settle(stack, Dialect::Retail),
    patching: Some(Patching {
        apply: |stack, file| apply::apply(stack, file, Dialect::Retail),
        flatten: |stack, files, index| flatten::flatten(stack, files, index, Dialect::Retail),
    }),
    name_fault: |_, pack| skipped_name(pack).map(|(rule, reason)| (rule, reason.into())),
    check_pack: |check| check_pack(check, Dialect::Retail),
    check_game: |stack, _| apply::check_game(stack, Dialect::Retail),
    ..Rules::PLAIN
};

pub(super) const OPENSTARBOUND: Rules = Rules {
    profile: Profile {
        id: "openstarbound",
        title: "OpenStarbound",
        between_folders: "sources load by rising priority and then by name, each after those it \
                          requires or includes, and the last one wins",
        accumulates: |name| attach::is_patch(name, Dialect::Open),
        ..STARBOUND.profile
    },
    detect: |root| match root.reach("assets").is_some_and(|it| it.has_child_called(&["opensb"])) {
        true => Some(Evidence::Program),
        false => detect(root).map(|_| Evidence::Possible),
    },
    settle: |stack| settle(stack, Dialect::Open),
    patching: Some(Patching {
        apply: |stack, file| apply::apply(stack, file, Dialect::Open),
        flatten: |stack, files, index| flatten::flatten(stack, files, index, Dialect::Open),
    }),
    check_pack: |check| check_pack(check, Dialect::Open),
    check_game: |stack, _| apply::check_game(stack, Dialect::Open),
    ..STARBOUND
};

fn settle(stack: &mut Stack, dialect: Dialect) {
    order::settle(stack, dialect);
    attach::settle(stack, dialect);
}

fn detect(root: &Location) -> Option<Evidence> {
    let has = |path: &str| root.reach(path).is_some();
    if has("assets/packed.pak") || (has("assets") && has("mods")) {
        return Some(Evidence::Layout);
    }
    (holds_mods(&root.children()) || !workshop_items(root).is_empty()).then_some(Evidence::Possible)
}

/// In a game, loading and patching bring these to light.
fn check_pack(check: &mut Check, dialect: Dialect) {
    if check.is_in_game {
        return;
    }
    if let Err(error) = Metadata::of(check.archive) {
        check.findings.push(bad_metadata(check.source, &error));
    }
    apply::check_syntax(check, dialect);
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
        directories = workshop_items(&root);
    }
    if directories.is_empty() {
        directories.push(root.clone());
    }
    directories.iter().for_each(|directory| scan(survey, directory));
    for name in &survey.settings.mods {
        let inside = root.reach(name).or_else(|| root.reach("mods")?.reach(name));
        let location = inside.or_else(|| root.find_named(name)).ok_or_else(|| {
            Error::new(ErrorKind::NotFound, format!("there is no mod \"{}\"", name.display()))
                .suggest(
                    Remedy::Setting("mod"),
                    "{} takes a further pak or folder, a Workshop item or the Workshop's folder",
                )
        })?;
        match &workshop_items(&location)[..] {
            [] => survey.push(Mount { via: Via::Name, ..Mount::new(location) }),
            items => items.iter().for_each(|item| scan(survey, item)),
        }
    }
    report_unnamed_workshop(survey);
    Ok(())
}

/// Started by Steam, the game also loads the Workshop's items of the same library.
fn report_unnamed_workshop(survey: &mut Survey) {
    let install = survey.root.path.canonicalize().unwrap_or_default();
    let Some(library) = install.parent().filter(|it| it.ends_with("common")).and_then(Path::parent)
    else {
        return;
    };
    let workshop = library.join("workshop/content").join(APP_ID);
    let is_inside =
        |it: &Mount| it.location.path.canonicalize().is_ok_and(|it| it.starts_with(&workshop));
    let is_there = survey.opener.allowed_roots.check(&workshop).is_ok() && workshop.is_dir();
    if is_there && !survey.mounts.iter().any(is_inside) {
        let message = format!(
            "the Workshop's mods are missing from this report; name this folder with {}",
            Remedy::Setting("mod")
        );
        survey.findings.push(Rule::MISSING_SOURCE.at(&workshop.to_string_lossy(), message));
    }
}

/// Mounts the sources in an asset directory.
fn scan(survey: &mut Survey, directory: &Location) {
    for location in directory.children() {
        let is_packed =
            ["pak", "modpak", "zip", "7z", "rar"].contains(&location.extension().as_str());
        if !location.is_folder && !is_packed {
            continue;
        }
        if let Some((rule, reason)) = skipped_name(&location) {
            survey.skip(location, rule, reason);
            continue;
        }
        for pack in location.children().into_iter().filter(|child| child.extension() == "pak") {
            let reason = "the game looks only one level deep; move it up into mods";
            survey.skip(pack, Rule::PACK_PLACE, reason);
        }
        survey.mount(location, None);
    }
}

/// `folder` if it is a Workshop item, or those in it. An item is an asset directory, not a source.
fn workshop_items(folder: &Location) -> Vec<Location> {
    let is_item = |item: &Location| {
        let real = item.path.canonicalize().unwrap_or_default();
        let name = real.file_name().unwrap_or_default();
        let is_numbered = name.as_encoded_bytes().iter().all(u8::is_ascii_digit);
        let has_pak = || item.children().iter().any(|child| child.extension() == "pak");
        let is_in_workshop = real.parent().is_some_and(|parent| parent.ends_with(APP_ID));
        let looks_so =
            || item.child_in_any_case("contents.pak").is_some() || (is_numbered && has_pak());
        item.is_folder && (is_in_workshop || (!has_metadata(item) && looks_so()))
    };
    if is_item(folder) {
        return vec![folder.clone()];
    }
    let mut items = folder.children();
    items.retain(|child| child.is_folder);
    let is_numbered = |item: &Location| item.name().bytes().all(|c| c.is_ascii_digit());
    if items.iter().all(is_numbered) && items.iter().any(is_item) { items } else { Vec::new() }
}

fn has_metadata(folder: &Location) -> bool {
    ["_metadata", ".metadata"].iter().any(|name| folder.child_in_any_case(name).is_some())
}

/// Whether a folder with these children holds mods. One alone may be a mod with a wrong root.
fn holds_mods(children: &[Location]) -> bool {
    children.iter().any(|child| child.lower_name() == "mods")
        || children.iter().filter(|child| has_metadata(child)).count() > 1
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
