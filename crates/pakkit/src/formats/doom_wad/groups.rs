//! Maps and marker ranges, as the engine finds them in the order of the lumps.

use std::sync::Arc;

use crate::archive::{Entry, Kind};
use crate::base::Name;

pub(super) const MAP_LUMPS: [&str; 12] = [
    "THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS", "SSECTORS", "NODES", "SECTORS", "REJECT",
    "BLOCKMAP", "BEHAVIOR", "SCRIPTS",
];

/// The group for the lumps between `X_START` and `X_END`. Either spelling of X closes the other.
pub(super) const RANGES: [(&[&str], &str); 9] = [
    (&["S", "SS"], "sprites"),
    (&["F", "FF"], "flats"),
    (&["P", "PP"], "patches"),
    (&["C"], "colormaps"),
    (&["A"], "acs"),
    (&["TX"], "textures"),
    (&["V"], "voices"),
    (&["HI"], "hires"),
    (&["VX"], "voxels"),
];

/// Gives each lump the group that it is in.
pub(super) fn assign(entries: &mut [Entry]) {
    group_ranges(entries);
    group_maps(entries);
}

pub(super) fn is_named(entry: &Entry, name: &str) -> bool {
    entry.name.as_bytes().eq_ignore_ascii_case(name.as_bytes())
}

fn mark_if_empty(entry: &mut Entry) {
    if entry.size == 0 {
        entry.kind = Kind::Marker;
    }
}

fn group_ranges(entries: &mut [Entry]) {
    let mut open: Option<Arc<Name>> = None;
    for entry in entries {
        entry.group = open.clone();
        let name = entry.name.as_str().unwrap_or_default().to_ascii_uppercase();
        let Some((prefix, edge @ ("START" | "END"))) = name.rsplit_once('_') else { continue };
        mark_if_empty(entry);
        let Some(&(_, group)) = RANGES.iter().find(|(prefixes, _)| prefixes.contains(&prefix))
        else {
            continue;
        };
        if edge == "START" {
            open = Some(Arc::new(group.into()));
            entry.group = open.clone();
        } else {
            open.take_if(|open| open.as_bytes() == group.as_bytes());
        }
    }
}

/// How many lumps belong to the map whose label is the first of `lumps`, the label included.
/// A map is spotted by what follows the label, since the label may be anything.
pub(crate) fn map_len(lumps: &[Entry]) -> Option<usize> {
    let (label, rest) = lumps.split_first()?;
    let is_map_lump = |lump: &Entry| MAP_LUMPS.iter().any(|name| is_named(lump, name));
    let (first, others) = rest.split_first().filter(|_| !is_map_lump(label))?;
    if is_named(first, "THINGS") {
        return Some(
            2 + others
                .iter()
                .take_while(|lump| is_map_lump(lump) && !is_named(lump, "THINGS"))
                .count(),
        );
    }
    let udmf = is_named(first, "TEXTMAP").then_some(others)?;
    let end = udmf
        .iter()
        .take_while(|lump| !is_named(lump, "TEXTMAP"))
        .position(|lump| is_named(lump, "ENDMAP"));
    Some(end.map_or(2, |end| end + 3))
}

fn group_maps(entries: &mut [Entry]) {
    let mut at = 0;
    while at < entries.len() {
        let Some(len) = map_len(&entries[at..]) else {
            at += 1;
            continue;
        };
        let label = Arc::new(entries[at].name.clone());
        for (step, lump) in entries[at..at + len].iter_mut().enumerate() {
            lump.group = Some(label.clone());
            if step == 0 || is_named(lump, "ENDMAP") {
                mark_if_empty(lump);
            }
        }
        at += len;
    }
}
