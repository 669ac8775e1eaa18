//! What GZDoom makes of each file in an archive or a folder.

use super::super::iwad::{Iwad, prefixes};
use super::super::lumps::{file_name, has_extension};
use super::super::port::{Listing, Role};
use crate::archive::Archive;
use crate::base::Name;
use crate::game::search::has_any;

const NAMESPACES: [&str; 12] = [
    "flats",
    "textures",
    "hires",
    "sprites",
    "voxels",
    "colormaps",
    "acs",
    "voices",
    "patches",
    "graphics",
    "sounds",
    "music",
];

/// What must be in a wrapping folder for that folder to be stripped.
const SIGNS_OF_A_MOD: &str = "mapinfo zmapinfo umapinfo gameinfo sndinfo sndseq sbarinfo menudef \
                              gldefs animdefs decorate zscript iwadinfo complvl terrain maps/";

/// The path in lower case and the position of each file that is not dropped at once.
pub(super) fn sorted_paths(archive: &Archive, is_folder: bool) -> Vec<(Vec<u8>, usize)> {
    let tidy = |byte: &u8| if *byte == b'\\' { b'/' } else { byte.to_ascii_lowercase() };
    let paths = archive.entries().iter().map(|it| it.name.as_bytes().iter().map(tidy).collect());
    let mut paths: Vec<(Vec<u8>, usize)> = paths.zip(0..).collect();
    paths.retain(|(path, _)| {
        let mut steps = path.split(|byte| *byte == b'/');
        let is_junk = |step: &[u8]| step == b"__macosx" || (is_folder && step.starts_with(b"."));
        let is_backup = is_folder && has_any(file_name(path), &[".bak", ".orig", ".cache"]);
        !(path.ends_with(b".exe") || path.ends_with(b".bat") || steps.any(is_junk) || is_backup)
    });
    paths.sort_unstable();
    paths
}

/// The length of the one folder that all these paths are in, if the engine strips it.
pub(super) fn wrapper_len(paths: &[(Vec<u8>, usize)]) -> usize {
    let Some((first, _)) = paths.first() else { return 0 };
    let slashes =
        [first.iter().rposition(|it| *it == b'/'), first.iter().position(|it| *it == b'/')];
    let mut folders = slashes.into_iter().flatten().map(|slash| &first[..=slash]);
    let folder = folders.find(|folder| paths.iter().all(|(path, _)| path.starts_with(folder)));
    let has_sign = |folder: &&[u8]| {
        let is_sign =
            |rest: &[u8]| SIGNS_OF_A_MOD.split(' ').any(|it| rest.starts_with(it.as_bytes()));
        !folder.starts_with(b"filter/")
            && paths.iter().any(|(path, _)| is_sign(&path[folder.len()..]))
    };
    folder.filter(has_sign).map_or(0, <[u8]>::len)
}

/// The names under `filter/` that apply, in load order.
fn filters(iwad: &Iwad) -> Vec<String> {
    let games: &[&str] = match iwad.id.split('.').next().unwrap_or_default() {
        "heretic" | "blasphemer" => &["raven", "heretic"],
        "hexen" => &["raven", "hexen"],
        "strife" => &["doomstrifechex", "strife"],
        "chex" => &["doomstrifechex", "doomchex", "chex"],
        _ => &["doomstrifechex", "doomchex", "doom"],
    };
    let old_id =
        iwad.id.strip_prefix("doom.id.").map(|rest| format!("doom.{rest}")).unwrap_or_default();
    let ids = prefixes(iwad.id).chain(prefixes(&old_id)).map(String::from);
    games.iter().map(|game| format!("game-{game}")).chain(ids).collect()
}

pub(super) fn list(listing: &Listing) -> Vec<(usize, Role)> {
    let paths = sorted_paths(listing.archive, listing.location.is_folder);
    let (wrapper_len, filters) =
        (wrapper_len(&paths), listing.iwad.map(filters).unwrap_or_default());
    let own_folder = listing.location.lower_name();
    let own_folder = own_folder.rsplit_once('.').map_or(&*own_folder, |(stem, _)| stem);
    let mut is_kept = vec![false; listing.archive.entries().len()];
    let mut listed = Vec::with_capacity(is_kept.len());
    for (path, index) in &paths {
        let path = &path[wrapper_len..];
        let (turn, role) = match path.strip_prefix(b"filter/").map(split_top) {
            None => (0, role(path, own_folder)),
            Some((name, rest)) => match filters.iter().position(|own| own.as_bytes() == name) {
                Some(at) => (at + 1, role(rest, own_folder)),
                None => (0, Role::Unused("its filter is for another game")),
            },
        };
        is_kept[*index] = true;
        listed.push(((matches!(role, Role::Wad), turn), *index, role));
    }
    listed.sort_by_key(|(turn, ..)| *turn);
    let dropped = is_kept.iter().enumerate().filter(|(_, is_kept)| !**is_kept);
    let reason = "GZDoom drops programs, backups and the system's files";
    let dropped = dropped.map(|(index, _)| (index, Role::Unused(reason)));
    dropped.chain(listed.into_iter().map(|(_, index, role)| (index, role))).collect()
}

/// The top folder, which is empty if there is none, and the rest.
fn split_top(path: &[u8]) -> (&[u8], &[u8]) {
    let slash = path.iter().position(|byte| *byte == b'/');
    slash.map_or((&[], path), |at| (&path[..at], &path[at + 1..]))
}

/// The file's name less its last extension.
pub(super) fn stem(path: &[u8]) -> &[u8] {
    let name = file_name(path);
    &name[..name.iter().rposition(|byte| *byte == b'.').unwrap_or(name.len())]
}

fn role(path: &[u8], own_folder: &str) -> Role {
    let (top, rest) = split_top(path);
    let mut name = stem(path).to_ascii_uppercase();
    let is_wad = has_extension(path, "wad") && !rest.contains(&b'/');
    let namespace = match top {
        b"maps" if is_wad => "maps",
        _ if is_wad && (top.is_empty() || top == own_folder.as_bytes()) => return Role::Wad,
        b"" => "",
        _ => match NAMESPACES.iter().find(|own| own.as_bytes() == top) {
            Some(own) => own,
            None => return Role::File(path.into()),
        },
    };
    if namespace != "maps" {
        name.truncate(8);
    }
    // A file's name cannot hold the backslash that names a sprite's 28th frame.
    if ["sprites", "voxels", "hires"].contains(&namespace) {
        name.iter_mut().filter(|byte| **byte == b'^').for_each(|byte| *byte = b'\\');
    }
    Role::Lump { namespace, name: name.into(), path: Some(Name::from(path)) }
}
