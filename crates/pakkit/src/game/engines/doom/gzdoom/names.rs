//! Which lumps of one short name compete, although they are of different kinds.

use foldhash::{HashMap, HashSet};

use super::super::lookup::PLAIN_FOLDERS;
use super::super::lumps::{is_in_group, namespace_of, request_in, short_name, unit_of, visible};
use super::super::port::reorder;
use super::accumulates;
use crate::base::Name;
use crate::game::checks::head;
use crate::game::search::{CopyId, Rule, Stack};

pub(super) fn settle(stack: &mut Stack) {
    let mut by_name: HashMap<Name, Vec<CopyId>> = HashMap::default();
    for copy in visible(stack) {
        by_name.entry(short_name(stack, copy).to_ascii_uppercase().into()).or_default().push(copy);
    }
    by_name.remove(&Name::default());
    silence_older_map_definitions(stack, &by_name);
    let mut has_textures_and_flats = false;
    for (name, copies) in by_name.iter().filter(|(_, copies)| copies.len() > 1) {
        join_plain_folders(stack, name, copies);
        has_textures_and_flats |= join_pictures(stack, name, copies);
    }
    if has_textures_and_flats {
        // Of one file, the flats are taken first.
        reorder(stack, |stack, copy| match namespace_of(stack, copy) {
            own @ ("flats" | "textures") => Some((copy.layer, own == "flats")),
            _ => None,
        });
    }
}

fn silence_older_map_definitions(stack: &mut Stack, by_name: &HashMap<Name, Vec<CopyId>>) {
    let mut defined = HashSet::default();
    for name in ["ZMAPINFO", "MAPINFO", "UMAPINFO"] {
        let copies = by_name.get(&Name::from(name)).into_iter().flatten();
        let copies: Vec<_> = copies.filter(|copy| namespace_of(stack, **copy).is_empty()).collect();
        for copy in copies.iter().filter(|copy| defined.contains(&copy.layer)) {
            let reason = "in one file, ZMAPINFO silences MAPINFO, and either silences UMAPINFO";
            stack.layers[copy.layer].unseen.insert(copy.index, reason);
        }
        defined.extend(copies.iter().map(|copy| copy.layer));
    }
}

fn path_of(stack: &Stack, copy: CopyId) -> Option<&Name> {
    unit_of(stack, copy)?.path.as_ref()
}

/// A WAD's ordinary lumps compete with an archive's top, or with its pictures, sounds and music.
fn join_plain_folders(stack: &mut Stack, name: &Name, copies: &[CopyId]) {
    let is_map =
        |copy: &CopyId| stack.unit(*copy).len() > 1 || namespace_of(stack, *copy) == "maps";
    if accumulates(name.as_bytes()) {
        return;
    }
    let has_map = copies.iter().any(is_map);
    let is_used = |folder: &&str| copies.iter().any(|copy| namespace_of(stack, *copy) == *folder);
    let folder = PLAIN_FOLDERS.into_iter().find(is_used).filter(|_| !has_map);
    let plain = copies.iter().copied().filter(|copy| namespace_of(stack, *copy).is_empty());
    let (at_top, in_wads): (Vec<_>, Vec<_>) = plain.partition(|it| path_of(stack, *it).is_some());
    let stock = in_wads.last().filter(|_| !at_top.is_empty()).and_then(|it| folder_for(stack, *it));
    for &copy in copies {
        let request = match path_of(stack, copy) {
            _ if Some(namespace_of(stack, copy)) == folder => name.clone(),
            Some(path)
                if namespace_of(stack, copy).is_empty()
                    && (has_map || folder.or(stock).is_some()) =>
            {
                path.clone()
            }
            _ => continue,
        };
        stack.layers[copy.layer].set_request(copy.index, request);
    }
    let Some(stock) = stock else { return };
    for copy in at_top.into_iter().filter(|copy| !stack.layers[copy.layer].is_install_folder) {
        let message =
            format!("at the top of an archive this does not replace {name}; move it into {stock}");
        let finding = Rule::IGNORED_FILE.at(stack.source(copy), message);
        stack.findings.push(finding.about(&stack.entry(copy).name));
    }
}

/// Pictures share one table of names. Says whether this name is both a texture's and a flat's.
fn join_pictures(stack: &mut Stack, name: &Name, copies: &[CopyId]) -> bool {
    let is_in = |copy: &CopyId, own: &str| namespace_of(stack, *copy) == own;
    let surfaces: Vec<CopyId> =
        copies.iter().copied().filter(|it| is_in(it, "flats") || is_in(it, "textures")).collect();
    let Some(first_surface) = surfaces.last() else { return false };
    let is_displaced = |copy: &CopyId| {
        let is_lump =
            is_in(copy, "") && path_of(stack, *copy).is_none() && stack.unit(*copy).len() == 1;
        let is_picture =
            is_in(copy, "graphics") || (is_lump && !is_in_group(stack.entry(*copy), b"patches"));
        is_picture && copy.layer > first_surface.layer && !accumulates(name.as_bytes())
    };
    let [has_flat, has_texture] =
        ["flats", "textures"].map(|own| surfaces.iter().any(|it| is_in(it, own)));
    let request = match copies.iter().any(is_displaced) {
        true => name.clone(),
        false => request_in(if has_flat { "flats" } else { "textures" }, name),
    };
    surfaces.iter().for_each(|it| stack.layers[it.layer].set_request(it.index, request.clone()));
    has_flat && has_texture
}

/// The folder in which an archive would have this lump of a WAD, unless that is the top.
pub(super) fn folder_for(stack: &Stack, copy: CopyId) -> Option<&'static str> {
    let lump = stack.entry(copy);
    if is_in_group(lump, b"patches") {
        return Some("patches");
    }
    let is_music =
        lump.name.as_bytes().starts_with(b"D_") || lump.name.as_bytes().starts_with(b"MUS_");
    let start = head(&stack.layers[copy.layer].archive, copy.index, 12);
    match *start.first_chunk::<12>()? {
        _ if is_music => Some("music"),
        [b'M', b'U', b'S', 0x1A, ..] | [b'M', b'T', b'h', b'd', ..] => Some("music"),
        [0x89, b'P', b'N', b'G', ..] | [0xFF, 0xD8, 0xFF, ..] => Some("graphics"),
        [w0, w1, h0, h1, _, _, _, _, column @ ..]
            if (1..=4096).contains(&u16::from_le_bytes([h0, h1]))
                && u32::from_le_bytes(column)
                    == 8 + 4 * u32::from(u16::from_le_bytes([w0, w1])) =>
        {
            Some("graphics")
        }
        [3, 0, ..] if !accumulates(lump.name.as_bytes()) => Some("sounds"),
        _ => {
            [b"RIFF", b"OggS", b"fLaC"].iter().any(|it| start.starts_with(*it)).then_some("sounds")
        }
    }
}
