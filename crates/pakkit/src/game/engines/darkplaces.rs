//! DarkPlaces. The rules are those of `fs.c`.

use std::cmp::Ordering;

use super::pack_folder::{PackFolders, PackNames};
use super::references;
use crate::archive::Archive;
use crate::game::checks::{Obstacle, head};
use crate::game::rules::{Evidence, Rules};
use crate::game::search::{
    CopyId, Excess, Location, Matching, Profile, Repeats, Rule, Stack, has_any,
};

pub(super) const DARKPLACES: Rules = Rules {
    profile: Profile {
        id: "darkplaces",
        title: "DarkPlaces",
        base: "id1",
        other_bases: &["data"],
        asset_packs: &[("wad", "wad2"), ("wad", "wad3")],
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
    obstacle: |_, pack| unreadable_directory(pack),
    settle: |stack| {
        pass_over_encrypted(stack);
        pick_among_repeats(stack);
        follow_links(stack);
    },
    references: Some(&references::quake::DARKPLACES),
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
        // Nexuiz and Xonotic.
        let data = root.child_in_any_case("data").filter(has_pk3)?;
        let has_program = root.has_child_like(&["nexuiz", "xonotic", "darkplaces"]);
        let has_own_pack = data.has_child_like(&["data.pk3", "data20", "common-spog", "xonotic-"]);
        (has_program || has_own_pack).then_some(Evidence::Layout)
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
        let entries = entries.filter(|(index, _)| !layer.unseen.contains_key(index));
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

/// One record that the engine cannot take costs the whole PK3.
fn unreadable_directory(pack: &Archive) -> Option<Obstacle> {
    /// The engine compares a name's length with the size of its own record, in a 64-bit build.
    const TOO_LONG: usize = 160;
    pack.format().filter(|format| format.id() == "zip")?;
    if let Some(entry) = pack.entries().iter().find(|entry| entry.name.len() >= TOO_LONG) {
        let reason = format!(
            "DarkPlaces rejects a whole PK3 in which a name has {TOO_LONG} bytes or more; shorten {}",
            entry.name
        );
        return Some(Obstacle::skipped(Rule::LONG_PATH, reason));
    }
    Obstacle::zip64(pack)
}

fn pass_over_encrypted(stack: &mut Stack) {
    for layer in &mut stack.layers {
        for (index, entry) in layer.archive.entries().iter().enumerate() {
            if entry.problem().is_some_and(|problem| problem.reason().contains("encrypted")) {
                layer.unseen.insert(index, "DarkPlaces leaves an encrypted entry out");
            }
        }
    }
}

/// A link in a PK3 is a new request, which any pack may answer.
fn follow_links(stack: &mut Stack) {
    let copies = stack.layers.iter().enumerate().flat_map(|(layer, own)| {
        (0..own.archive.entries().len()).map(move |index| CopyId { layer, index })
    });
    let links = copies.filter(|copy| is_link(stack, *copy));
    let ends: Vec<_> = links.map(|link| (link, end_of_link(stack, link))).collect();
    for (link, end) in ends {
        if let Some(end) = end {
            stack.links.insert(link, end);
            continue;
        }
        // The search ends at the link, so no other copy stands in.
        let copies = stack.find_path(stack.entry(link).name.as_bytes()).found;
        if let Some((_, hidden)) = copies.split_first().filter(|(first, _)| **first == link) {
            let reason = "a link of this name comes first, and it leads to no file";
            hidden.iter().for_each(|it| _ = stack.layers[it.layer].unseen.insert(it.index, reason));
            stack.ignore(link, "this is a link that leads to no file");
        }
    }
}

fn is_link(stack: &Stack, copy: CopyId) -> bool {
    stack.entry(copy).attributes().get("zip.symlink").is_some()
}

fn end_of_link(stack: &Stack, mut copy: CopyId) -> Option<CopyId> {
    const MOST_LINKS: usize = 16;
    for _ in 0..MOST_LINKS {
        let target = head(&stack.layers[copy.layer].archive, copy.index, 127);
        let mut steps: Vec<&[u8]> =
            stack.entry(copy).name.as_bytes().split(|c| *c == b'/').collect();
        steps.pop();
        let mut rest = &target[..];
        while let Some(below) = rest.strip_prefix(b"../") {
            (rest, _) = (below, steps.pop());
        }
        steps.push(rest);
        copy = *stack.find_path(&steps.join(&b'/')).found.first()?;
        if !is_link(stack, copy) {
            return Some(copy);
        }
    }
    None
}
