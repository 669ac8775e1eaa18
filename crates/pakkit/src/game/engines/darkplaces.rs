//! DarkPlaces. The rules are those of `fs.c`.

use std::cmp::Ordering;

use super::pack_folder::{PackFolders, PackNames};
use crate::game::rules::{Evidence, Rules};
use crate::game::search::{Excess, Location, Matching, Profile, Repeats, Stack, has_any};

pub(super) const DARKPLACES: Rules = Rules {
    profile: Profile {
        id: "darkplaces",
        title: "DarkPlaces",
        base: "id1",
        packs: &[("pak", "quake-pak"), ("pk3", "zip"), ("dpk", "zip"), ("obb", "zip")],
        repeats: Repeats::MetBySearch,
        max_entries: Some((65_536, Excess::Skipped)),
        max_path: 127,
        landmarks: "progs.dat csprogs.dat menu.dat quake.rc default.cfg gfx.wad maps progs sound \
                    gfx textures models scripts env",
        between_packs: "PK3s follow PAKs, each sorted as text, not by number, and the last one wins",
        refuses: |name| {
            (has_any(name, &["\\", ":", "//", "..", "./", "/."]) || name.starts_with(b"/"))
                .then_some(
                    "the engine refuses a path with a leading /, or with \\ : // .. ./ or /. in it",
                )
        },
        ..Profile::PLAIN
    },
    detect,
    survey: |survey| FOLDERS.survey(survey),
    settle: pick_among_repeats,
    ..Rules::PLAIN
};

const FOLDERS: PackFolders = PackFolders {
    names: PackNames::SortedLower,
    folder_extensions: &["pk3dir", "dpkdir"],
    loose_wins: true,
    max_packs: usize::MAX,
    max_mods: usize::MAX,
};

fn detect(root: &Location) -> Option<Evidence> {
    let has_pk3 =
        |folder: &Location| folder.children().iter().any(|file| file.extension() == "pk3");
    if !root.has_folder("id1") {
        None
    } else if root.has_child_like(&["darkplaces"]) {
        Some(Evidence::Program)
    } else if root.children().iter().any(has_pk3) {
        Some(Evidence::Trace)
    } else {
        Some(Evidence::Possible)
    }
}

/// DarkPlaces keeps a pack's names sorted, repeats in stored order, and halves that list.
fn pick_among_repeats(stack: &mut Stack) {
    for layer in stack.layers.iter_mut().filter(|layer| !layer.location.is_folder) {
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
