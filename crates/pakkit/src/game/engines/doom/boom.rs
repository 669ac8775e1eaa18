//! dsda-doom and Woof, which descend from Boom. The rules are those of `d_main.c`, `w_wad.c` and
//! `r_things.c` in each, and of Woof's `w_zip.c`.

use foldhash::HashMap;

use super::classic::DOOM;
use super::files::{self, AUTOLOAD, Takes, autoload_folders, glob, takes_only_wads};
use super::iwad::{self, Iwad, prefixes};
use super::lumps::{file_name, has_extension, is_patch_file, lump_name};
use super::port::{self, Listing, Port, Role};
use super::{check, lookup, sprites};
use crate::base::Result;
use crate::game::rules::{Namespace, Rules};
use crate::game::search::{Host, Location, Profile, Stack, Survey, Via, ZipReader};

pub(in crate::game::engines) const DSDA_DOOM: Rules = Rules {
    profile: Profile {
        id: "dsda-doom",
        title: "dsda-doom",
        settings: &[&AUTOLOAD],
        packs: &[("wad", "doom-wad"), ("zip", "zip")],
        // It unpacks with libzip, whose usual builds have these.
        zip: ZipReader { has_zip64: true, methods: &["deflate", "bzip2", "lzma", "xz"] },
        ignores_case_on_disk: true,
        accumulates: |name| {
            [b"DEHACKED", b"UMAPINFO"].iter().any(|it| name.eq_ignore_ascii_case(*it))
        },
        ..DOOM.profile
    },
    detect: |root| port::detect(root, &["dsda-doom"]),
    survey: |survey| files::survey(survey, &DSDA),
    obstacle: |_, _| None,
    settle: |stack| settle(stack, &DSDA),
    namespace: Namespace {
        find: |stack, request| lookup::find(stack, request, sprites::drawn),
        check_names: |check| check::names(check, &DSDA),
        ..DOOM.namespace
    },
    check_pack: check::maps,
    ..DOOM
};

pub(in crate::game::engines) const WOOF: Rules = Rules {
    profile: Profile {
        id: "woof",
        title: "Woof",
        packs: &[("wad", "doom-wad"), ("zip", "zip"), ("pk3", "zip")],
        zip: ZipReader::WITH_ZIP64,
        landmarks: "filter music graphics actors sounds textures sprites flats colormaps voxels",
        ..DSDA_DOOM.profile
    },
    detect: |root| port::detect(root, &["woof"]),
    survey: |survey| files::survey(survey, &WOOF_PORT),
    settle: |stack| settle(stack, &WOOF_PORT),
    namespace: Namespace {
        check_names: |check| check::names(check, &WOOF_PORT),
        ..DSDA_DOOM.namespace
    },
    ..DSDA_DOOM
};

const DSDA: Port = Port {
    after_iwad: &["dsda-doom.wad"],
    takes: |file| match &*file.extension() {
        "wad" | "zip" if !file.is_folder => Takes::Pack,
        "lmp" | "deh" | "bex" if !file.is_folder => takes_only_wads(file),
        _ => Takes::Not("dsda-doom stops at anything but a .wad, .zip, .lmp, .deh or .bex".into()),
    },
    autoload: autoload_for_dsda,
    namespaces: &["sprites", "flats", "colormaps", "hires"],
    list: list_for_dsda,
    turn_of_patch: |via, is_file| match via {
        Via::AutoloadOfMod if !is_file => 0,
        _ => turn_of_patch(via, is_file),
    },
    ..Port::PLAIN
};

const WOOF_PORT: Port = Port {
    before_iwad: &["woof.pk3"],
    takes: |file| match file.is_folder || ["zip", "pk3"].contains(&&*file.extension()) {
        true => Takes::Pack,
        false => takes_only_wads(file),
    },
    autoload: autoload_for_woof,
    namespaces: &["sprites", "flats", "colormaps", "textures", "voxels"],
    list: list_for_woof,
    turn_of_patch,
    ..Port::PLAIN
};

/// The folders that Woof reads in an archive, in load order, each with its namespace.
const WOOF_FOLDERS: [(&str, &str); 10] = [
    ("", ""),
    ("music/", ""),
    ("graphics/", ""),
    ("actors/", "actors"),
    ("sounds/", ""),
    ("textures/", "textures"),
    ("sprites/", "sprites"),
    ("flats/", "flats"),
    ("colormaps/", "colormaps"),
    ("voxels/", "voxels"),
];

fn settle(stack: &mut Stack, port: &Port) {
    port.list_lumps(stack);
    sprites::settle(stack);
}

fn turn_of_patch(via: Via, is_file: bool) -> u8 {
    match (via, is_file) {
        (Via::Layout, _) | (Via::Autoload, false) => 0,
        (Via::Autoload, true) => 1,
        (_, false) => 2,
        (Via::AutoloadOfMod, true) => 3,
        (_, true) => 4,
    }
}

fn autoload_for_dsda(
    survey: &Survey,
    place: &Location,
    of: Option<&Location>,
) -> Result<Vec<Location>> {
    let name = iwad::file_name(&survey.root.path);
    let kinds = [
        ("free", "freedoom-all"),
        ("chex", "chex-all"),
        ("heretic", "heretic-all"),
        ("hexen", "hexen-all"),
    ];
    let family =
        kinds.iter().find(|(start, _)| name.starts_with(start)).map_or("doom-all", |it| it.1);
    let folders = autoload_folders(survey, place, of, &["all-all", family])?;
    let files =
        |folder| [&["wad", "lmp"][..], &["zip"], &["deh", "bex"]].map(|it| glob(folder, it));
    Ok(folders.iter().flat_map(files).flatten().collect())
}

fn autoload_for_woof(
    survey: &Survey,
    place: &Location,
    of: Option<&Location>,
) -> Result<Vec<Location>> {
    let families: &[&str] = match &*iwad::file_name(&survey.root.path) {
        "doom.wad" | "doom1.wad" => &["all-all", "doom-all", "doom1-all"],
        "doom2.wad" | "doom2f.wad" | "tnt.wad" | "plutonia.wad" => {
            &["all-all", "doom-all", "doom2-all"]
        }
        "freedoom1.wad" => &["all-all", "freedoom-all", "freedoom1-all"],
        "freedoom2.wad" | "freedm.wad" => &["all-all", "freedoom-all", "freedoom2-all"],
        "chex.wad" | "chex3v.wad" => &["all-all", "chex-all"],
        "rekkrsa.wad" | "rekkrsl.wad" => &["all-all", "rekkr-all"],
        _ => &["all-all"],
    };
    let mut files = Vec::new();
    for folder in autoload_folders(survey, place, of, families)? {
        let packs = glob(&folder, &["wad", "zip", "pk3", "deh", "bex"]);
        let has_more = folder.children().len() > packs.len();
        files.extend(packs.into_iter().chain(has_more.then_some(folder)));
    }
    Ok(files)
}

/// dsda-doom unpacks a ZIP into one folder, and loads the WADs and lumps that it finds there.
fn list_for_dsda(listing: &Listing) -> Vec<(usize, Role)> {
    let entries = listing.archive.entries().iter();
    let mut names: Vec<_> =
        entries.map(|entry| file_name(entry.name.as_bytes())).zip(0..).collect();
    let last: HashMap<&[u8], usize> = names.iter().copied().collect();
    names.sort_by_cached_key(|(name, _)| name.to_ascii_lowercase());
    let role = |name: &[u8], index| match name {
        _ if !(has_extension(name, "wad") || has_extension(name, "lmp") || is_patch_file(name)) => {
            Role::Unused("dsda-doom takes only .wad, .lmp, .deh and .bex files from a ZIP")
        }
        _ if last[name] != index => {
            Role::Missed("dsda-doom drops a ZIP's folders, and a later file has this name too")
        }
        _ if has_extension(name, "wad") => Role::Wad,
        _ if is_patch_file(name) => {
            Role::Lump { namespace: "", name: "DEHACKED".into(), path: None }
        }
        _ => Role::Lump { namespace: "", name: lump_name(name), path: None },
    };
    names.into_iter().map(|(name, index)| (index, role(name, index))).collect()
}

fn list_for_woof(listing: &Listing) -> Vec<(usize, Role)> {
    let filters = prefixes(listing.iwad.map_or("", filter_for_woof));
    let filters: Vec<String> = filters.map(|name| format!("filter/{name}/")).collect();
    let minds_case = listing.location.is_folder && listing.host == Host::Linux;
    let place = |path: &[u8]| {
        let folder = &path[..path.len() - file_name(path).len()];
        let folder = if minds_case { folder.into() } else { folder.to_ascii_lowercase() };
        let mut filtered = filters.iter().zip(1..);
        let filtered =
            filtered.find_map(|(it, turn)| Some((turn, folder.strip_prefix(it.as_bytes())?)));
        let (turn, rest) = filtered.unwrap_or((0, &folder));
        let at = WOOF_FOLDERS.iter().position(|(own, _)| own.as_bytes() == rest);
        let role = match at.map(|at| WOOF_FOLDERS[at].1) {
            None if rest.starts_with(b"filter/") => Role::Unused("it is for another game"),
            None => Role::Missed(
                "Woof reads only an archive's top and folders such as sprites, without subfolders",
            ),
            Some(_) if has_extension(path, "wad") && listing.location.is_folder => {
                Role::Missed("Woof skips the WADs in a folder; name it as a mod of its own")
            }
            Some(_) if has_extension(path, "wad") && at == Some(0) => Role::Wad,
            Some(namespace) => Role::Lump { namespace, name: lump_name(path), path: None },
        };
        ((turn, at, path.to_ascii_lowercase()), role)
    };
    let entries = listing.archive.entries().iter().enumerate();
    let mut placed: Vec<_> =
        entries.map(|(index, it)| (index, place(it.name.as_bytes()))).collect();
    placed.sort_by(|(_, (a, _)), (_, (b, _))| a.cmp(b));
    placed.into_iter().map(|(index, (_, role))| (index, role)).collect()
}

/// Woof has filters only for id's games, which it tells by the IWAD's name.
fn filter_for_woof(iwad: &Iwad) -> &'static str {
    match &*iwad.file_name {
        "doom1.wad" => "doom.id.doom1",
        "doom.wad" if iwad.id.ends_with("registered") => "doom.id.doom1.registered",
        "doom.wad" => "doom.id.doom1.ultimate",
        "doom2.wad" | "doom2f.wad" => "doom.id.doom2.commercial",
        "plutonia.wad" => "doom.id.doom2.plutonia",
        "tnt.wad" => "doom.id.doom2.tnt",
        _ => "",
    }
}
