//! Finding the lumps that a request such as `TROOA1`, `flats/STEP1` or `MAP01/THINGS` means.

use std::cmp::Reverse;

use super::lumps::{
    COMMON_NAMESPACES, is_named, is_range_marker, marker_prefix, namespace_of, short_name, unit_of,
};
use crate::base::Name;
use crate::game::search::{CopyId, Matches, Stack};

/// The folders of an archive whose files compete with a WAD's ordinary lumps.
pub(super) const PLAIN_FOLDERS: [&str; 4] = ["graphics", "patches", "sounds", "music"];

/// The units of this short name, in search order. Engines overlook what follows its 8th letter.
fn units_named(stack: &Stack, name: &[u8]) -> Vec<CopyId> {
    let named = |name: &[u8]| -> Vec<CopyId> {
        let copies = stack.units_called(name).iter().copied();
        copies.filter(|copy| short_name(stack, *copy).eq_ignore_ascii_case(name)).collect()
    };
    match named(name) {
        none if none.is_empty() && name.len() > 8 && !name.contains(&b'.') => named(&name[..8]),
        copies => copies,
    }
}

/// `drawn` gives the lump that a port shows for one view of a sprite.
pub(super) fn find(
    stack: &Stack,
    request: &[u8],
    drawn: fn(&Stack, &[u8]) -> Option<CopyId>,
) -> Matches {
    let (group, name) = match request.iter().position(|byte| *byte == b'/') {
        Some(at) => (Some(request[..at].to_ascii_lowercase()), &request[at + 1..]),
        None => (None, request),
    };
    let maps = group.as_ref().map(|label| units_named(stack, label)).unwrap_or_default();
    let is_map = |map: &CopyId| stack.unit(*map).len() > 1 || namespace_of(stack, *map) == "maps";
    if maps.iter().any(is_map) {
        return matches_in_maps(stack, &maps, name);
    }
    let copies = if name.contains(&b'/') { Vec::new() } else { units_named(stack, name) };
    let may_be_sprite = match &group {
        Some(group) => group == b"sprites",
        None => copies.is_empty() || copies.iter().any(|it| namespace_of(stack, *it) == "sprites"),
    };
    let sprite = may_be_sprite.then(|| drawn(stack, name)).flatten();
    if copies.is_empty() && sprite.is_none() {
        let mut matches = by_path(stack, request);
        if group.is_none() && matches.found.is_empty() {
            matches.ignored.extend(lump_of_some_map(stack, name));
        }
        return matches;
    }
    let (rivals, wanted) = match (sprite, group.as_deref()) {
        (Some(sprite), _) => (rivals_of(stack, sprite), "sprites"),
        (None, Some(group)) => match rivals_in(stack, &copies, group) {
            Some(rivals) => rivals,
            None => return by_path(stack, request),
        },
        (None, None) => {
            let meant = most_likely_meant(stack, &copies);
            (rivals_of(stack, meant), namespace_of(stack, meant))
        }
    };
    let found: Vec<CopyId> =
        rivals.into_iter().filter(|it| stack.why_unseen(*it).is_none()).collect();
    let is_found: foldhash::HashSet<&CopyId> = found.iter().collect();
    let others = copies.iter().filter(|copy| !is_found.contains(copy));
    let ignored = others.map(|copy| (*copy, why_apart(stack, *copy, wanted))).collect();
    let stand_in = sprite.filter(|it| !short_name(stack, *it).eq_ignore_ascii_case(name));
    let reason = stand_in.map(|it| format!("{} is drawn for this view", stack.entry(it).name));
    Matches { found, ignored, reason }
}

fn rivals_of(stack: &Stack, copy: CopyId) -> Vec<CopyId> {
    let request = stack.request_for(copy);
    let copies = stack.units_called(&request).iter().copied();
    copies.filter(|other| stack.request_for(*other).eq_ignore_ascii_case(&request)).collect()
}

/// A bare name means the kind of thing that it stands for in the first file that has it.
fn most_likely_meant(stack: &Stack, copies: &[CopyId]) -> CopyId {
    let rank = |copy: &CopyId| {
        let own = namespace_of(stack, *copy);
        let kind = COMMON_NAMESPACES.iter().position(|name| *name == own).unwrap_or(usize::MAX);
        let is_apart = *stack.request_for(*copy) != *short_name(stack, *copy);
        (stack.why_unseen(*copy).is_some(), Reverse(copy.layer), kind, is_apart)
    };
    copies.iter().copied().min_by_key(rank).unwrap_or(copies[0])
}

/// What competes for a name in `group`, and the namespace of that, unless there is no such group.
fn rivals_in(
    stack: &Stack,
    copies: &[CopyId],
    group: &[u8],
) -> Option<(Vec<CopyId>, &'static str)> {
    let is_own = |copy: &CopyId| namespace_of(stack, *copy).as_bytes() == group;
    if group == b"maps" || PLAIN_FOLDERS.iter().any(|name| name.as_bytes() == group) {
        let competes = |copy: &CopyId| match namespace_of(stack, *copy) {
            "" => unit_of(stack, *copy).is_some_and(|unit| unit.path.is_none()),
            "flats" | "textures" => *stack.request_for(*copy) == *short_name(stack, *copy),
            _ => is_own(copy),
        };
        return Some((copies.iter().copied().filter(competes).collect(), ""));
    }
    marker_prefix(group)?;
    if let Some(own) = copies.iter().copied().find(is_own) {
        return Some((rivals_of(stack, own), namespace_of(stack, own)));
    }
    // In a port that does not know the range, its lumps are ordinary ones.
    let marked = copies.iter().find(|copy| super::lumps::is_in_group(stack.entry(**copy), group));
    let common = COMMON_NAMESPACES.into_iter().find(|name| name.as_bytes() == group);
    Some((marked.map(|it| rivals_of(stack, *it)).unwrap_or_default(), common.unwrap_or_default()))
}

fn why_apart(stack: &Stack, copy: CopyId, wanted: &str) -> String {
    let has_path = unit_of(stack, copy).is_some_and(|unit| unit.path.is_some());
    match (stack.why_unseen(copy), namespace_of(stack, copy)) {
        (Some(reason), _) => reason.into(),
        (_, "sprites") if wanted == "sprites" => "another lump is drawn for this view".into(),
        (_, "") if has_path => {
            "it is at the top of its archive, where no such thing is sought".into()
        }
        (_, "") if wanted.is_empty() => "it is outside the markers".into(),
        (_, "") => format!("it is outside the markers of the {wanted}"),
        (_, own) => format!("it is among the {own}, which have names of their own"),
    }
}

fn by_path(stack: &Stack, request: &[u8]) -> Matches {
    let mut matches = Matches::default();
    for &copy in stack.units_called(request) {
        let path = unit_of(stack, copy).and_then(|unit| unit.path.as_ref());
        match stack.why_unseen(copy) {
            _ if !path.is_some_and(|path| path.as_bytes().eq_ignore_ascii_case(request)) => {}
            Some(reason) => matches.ignored.push((copy, reason.into())),
            None => matches.found.push(copy),
        }
    }
    matches.reason = matches.found.first().and_then(|&own| {
        let mut rivals = rivals_of(stack, own);
        rivals.retain(|copy| stack.why_unseen(*copy).is_none());
        let winner = *rivals.first().filter(|it| **it != own && !stack.accumulates(&rivals))?;
        let (name, source) = (Name::from(&*stack.request_for(own)), stack.source(winner));
        Some(format!("it is the last of this path, but as {name} the copy in {source} wins"))
    });
    matches
}

fn lump_of_some_map(stack: &Stack, name: &[u8]) -> Option<(CopyId, String)> {
    stack.layers.iter().enumerate().find_map(|(layer, own)| {
        let lumps = own.archive.entries();
        let is_it =
            |lump: &_| is_named(lump, name) && !is_range_marker(lump) && lump.group.is_some();
        let index = lumps.iter().position(is_it)?;
        let reason = format!("it is part of a map, so ask for {}", lumps[index].path());
        Some((CopyId { layer, index }, reason))
    })
}

fn matches_in_maps(stack: &Stack, maps: &[CopyId], name: &[u8]) -> Matches {
    let maps: Vec<CopyId> =
        maps.iter().copied().filter(|it| stack.why_unseen(*it).is_none()).collect();
    let Some(&winner) = maps.first() else { return Matches::default() };
    let lump_of = |map: &CopyId| {
        let step = stack.unit(*map).iter().position(|lump| is_named(lump, name))?;
        Some(CopyId { index: map.index + step, ..*map })
    };
    let found: Vec<CopyId> = maps.iter().filter_map(lump_of).collect();
    if lump_of(&winner).is_some() {
        return Matches { found, ..Matches::default() };
    }
    let (source, file) = (stack.source(winner), &stack.entry(winner).name);
    let reason = format!("a map is replaced as a unit, and the one in {source} lacks this lump");
    let (reason, summary) = match namespace_of(stack, winner) {
        "maps" => (
            format!("the map in {source} replaces it"),
            Some(format!("the map is a WAD of its own, so read this from {source}::{file}")),
        ),
        _ => (reason, None),
    };
    let ignored = found.into_iter().map(|copy| (copy, reason.clone())).collect();
    Matches { found: Vec::new(), ignored, reason: summary }
}
