//! Godot: one table of files, filled by the main pack and then by each pack that a script loads.
//!
//! The rules are those of `file_access_pack.cpp`.

use std::collections::HashSet;
use std::path::Path;

use crate::archive::Value;
use crate::base::platform::folder_of;
use crate::base::{Error, ErrorKind, Result};
use crate::game::checks::Check;
use crate::game::rules::{Evidence, Namespace, Rules};
use crate::game::search::{
    Layer, Location, Matching, Mount, Profile, Repeats, Rule, Setting, Stack, Survey, Unloaded,
    Via, ZipReader,
};

pub(super) const GODOT: Rules = Rules {
    profile: Profile {
        id: "godot",
        title: "Godot",
        game_file: Some("main pack"),
        settings: &[&NO_REPLACE],
        packs: &[("pck", "godot-pck"), ("zip", "zip")],
        zip: ZipReader::WITH_ZIP64,
        ends_at_2_gib: false,
        repeats: Repeats::LastWins,
        in_packs: Matching::EXACT,
        has_utf8_names: true,
        scheme: "res://",
        landmarks: "project.binary project.godot .godot .import",
        between_folders: "a later pack replaces the files of an earlier one unless it is loaded \
                          without replace_files, and any pack wins over a loose file",
        ..Profile::PLAIN
    },
    detect: |root| match main_pack(root) {
        Some(_) => Some(Evidence::Layout),
        None => root.child_in_any_case("project.godot").map(|_| Evidence::Layout),
    },
    survey,
    settle,
    namespace: Namespace { check_names, ..Namespace::PATHS },
    ..Rules::PLAIN
};

static NO_REPLACE: Setting = Setting {
    is_repeatable: true,
    ..Setting::path("no-replace", "PACK", "a further pack that is loaded without replace_files")
};

const SIGNATURE: &[u8] = b"GDPC";

/// The notes on the main pack, and on one that may not replace files.
const MAIN: &str = "the main pack";
const YIELDING: &str = "without replace_files";

/// The pack itself, the one in or beside a program, or that of the only program in a folder.
fn main_pack(root: &Location) -> Option<Location> {
    if root.is_folder {
        let children = root.children().into_iter();
        let programs = children.filter(|file| !file.is_folder && file.extension() != "pck");
        let mut packs: Vec<Location> = programs.filter_map(|it| pack_of(&it, root)).collect();
        packs.dedup_by(|a, b| a.path == b.path);
        return packs.pop().filter(|_| packs.is_empty());
    }
    let folder = Location::root(folder_of(&root.path));
    let file = folder.child_in_any_case(root.path.file_name()?)?;
    if file.holds_at(0, SIGNATURE) { Some(file) } else { pack_of(&file, &folder) }
}

fn pack_of(program: &Location, folder: &Location) -> Option<Location> {
    if program.holds_at(-4, SIGNATURE) {
        return Some(program.clone());
    }
    let names = [program.path.with_extension("pck"), program.path.with_added_extension("pck")];
    let pack = names.iter().find_map(|path| folder.child_in_any_case(path.file_name()?));
    pack.filter(|pack| pack.holds_at(0, SIGNATURE))
}

/// A pack that may not replace files comes after all that may, and the earliest of them first.
fn survey(survey: &mut Survey) -> Result<()> {
    let root = survey.root.clone();
    let folder = if root.is_folder { root.clone() } else { Location::root(folder_of(&root.path)) };
    let locate = |name: &Path| {
        let missing = || Error::new(ErrorKind::NotFound, "there is no such pack");
        let pack = folder.find_named(name).filter(|pack| !pack.is_folder);
        pack.ok_or_else(|| missing().advise("check the path").in_file(name.display()))
    };
    let yielding = survey.settings.all(&NO_REPLACE).map(|name| locate(name.as_ref()));
    let yielding: Vec<Location> = yielding.collect::<Result<_>>()?;
    for name in survey.settings.mods.iter().rev() {
        let pack = locate(name)?;
        if yielding.iter().all(|other| other.path != pack.path) {
            survey.push(Mount { via: Via::Name, ..Mount::new(pack) });
        }
    }
    let is_project = root.child_in_any_case("project.godot").is_some();
    if !is_project {
        let file = || folder.find_named(&root.path).filter(|_| !root.is_folder);
        let pack = main_pack(&root).or_else(file).ok_or_else(|| {
            Error::refused(
                "this folder has no project.godot, and not exactly one program with a pack",
            )
            .advise("name the game's main pack or its program")
        })?;
        survey.push(Mount { via: Via::Name, note: Some(MAIN.into()), ..Mount::new(pack) });
    }
    for pack in yielding {
        let note = Some(YIELDING.into());
        survey.push(Mount { via: Via::Name, note, ..Mount::new(pack) });
    }
    if is_project {
        survey.mount(root, None);
    }
    Ok(())
}

/// The major and minor version of the engine that a PCK was made for.
fn version_of(layer: &Layer) -> Option<(u32, u32)> {
    let Value::Text(version) = layer.archive.attributes().get("godot.version")? else {
        return None;
    };
    let mut numbers = version.as_str()?.split('.').map(|number| number.parse().ok());
    Some((numbers.next()??, numbers.next().flatten().unwrap_or(0)))
}

/// The main pack shows the engine's version. That refuses a later one's packs, and another major's.
fn refuse_other_versions(stack: &mut Stack) {
    let main = stack.layers.iter().find(|layer| layer.note.as_deref() == Some(MAIN));
    let Some((major, minor)) = main.and_then(version_of) else { return };
    let is_refused =
        |layer: &mut Layer| version_of(layer).is_some_and(|it| it.0 != major || it.1 > minor);
    for layer in stack.layers.extract_if(.., is_refused) {
        let reason = format!(
            "it was made for another version than the game's Godot {major}.{minor}, which refuses \
             it; export it with that version"
        );
        stack.problems.push(Error::unsupported(&reason).in_file(&layer.location.source));
        stack.unloaded.push(Unloaded::new(layer.location, Some(Rule::PACK_FORMAT), reason));
    }
}

fn settle(stack: &mut Stack) {
    refuse_other_versions(stack);
    let mut removed: HashSet<Vec<u8>> = HashSet::new();
    for layer in stack.layers.iter_mut().filter(|layer| !layer.is_loose()) {
        if layer.note.as_deref() == Some(YIELDING) {
            pass_over_repeats(layer);
            continue;
        }
        let removals = layer.archive.entries().iter();
        let removals = removals.filter(|entry| entry.attributes().get("godot.removes").is_some());
        removed.extend(removals.map(|entry| entry.name.as_bytes().to_vec()));
        if !removed.is_empty() {
            layer.pass_over(|name| removed.contains(name).then_some("a pack removes this file"));
        }
    }
}

fn pass_over_repeats(layer: &mut Layer) {
    let mut seen = HashSet::new();
    for (index, entry) in layer.archive.entries().iter().enumerate() {
        if !seen.insert(&entry.name) {
            layer.unseen.insert(index, "without replace_files, the first entry of a name stays");
        }
    }
}

/// A script asks for a file as it is spelled, so capitals are no fault.
fn check_names(check: &mut Check) {
    check.paths();
    check.findings.retain(|finding| finding.rule != Rule::NAME_CASE);
}
