//! Keeping maps and marker ranges whole in a WAD that is about to be written.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::groups::{self, MAP_LUMPS, RANGES, is_named, map_len};
use crate::archive::writer::{Outline, Review};
use crate::archive::{Entry, Kind};
use crate::base::Name;

pub(super) fn arrange(outline: &mut Outline, review: &mut Review) {
    take_folders_for_groups(&mut outline.entries);
    let mut rest = std::mem::take(&mut outline.entries).into_iter().peekable();
    while let Some(first) = rest.next() {
        let group = first.group.clone();
        let others = std::iter::from_fn(|| rest.next_if(|next| next.group == group));
        let mut members: Vec<Entry> = std::iter::once(first).chain(others).collect();
        group.iter().for_each(|group| complete(group, &mut members));
        outline.entries.append(&mut members);
    }
    regroup(&mut outline.entries, review);
    if let Some(original) = &outline.original {
        report_breakage(original.entries(), &outline.entries, review);
    }
}

/// The marker prefixes of the range that a folder such as `sprites` stands for.
fn range_named(folder: &[u8]) -> Option<(&'static [&'static str], &'static str)> {
    RANGES.into_iter().find(|(_, group)| group.as_bytes().eq_ignore_ascii_case(folder))
}

/// Reads `sprites/TROOA1` and `MAP07/THINGS` as extraction writes them.
fn take_folders_for_groups(entries: &mut [Entry]) {
    let split = |entry: &Entry| {
        let name = entry.name.as_bytes();
        let slash = name.iter().position(|byte| *byte == b'/');
        let slash = slash.filter(|_| !entry.established && entry.group.is_none())?;
        Some((Name::from(&name[..slash]), Name::from(&name[slash + 1..])))
    };
    let starts_map = |lump: &Name| [&b"THINGS"[..], b"TEXTMAP"].contains(&lump.as_bytes());
    let maps: HashSet<Name> = entries
        .iter()
        .filter_map(split)
        .filter(|(_, lump)| starts_map(lump))
        .map(|(map, _)| map)
        .collect();
    for entry in entries {
        let Some((folder, lump)) = split(entry) else { continue };
        let range = range_named(folder.as_bytes()).map(|(_, group)| Name::from(group));
        if let Some(group) = range.or(maps.contains(&folder).then_some(folder)) {
            (entry.name, entry.group) = (lump, Some(Arc::new(group)));
        }
    }
}

/// Gives a new group its markers, and a map with new lumps the order that the engine counts on.
fn complete(group: &Arc<Name>, members: &mut Vec<Entry>) {
    let is_new = members.iter().all(|member| !member.established);
    let marker =
        |name: Name| Entry { group: Some(group.clone()), ..Entry::bare(name, Kind::Marker) };
    let has = |members: &[Entry], name: &str| members.iter().any(|member| is_named(member, name));
    if let Some((prefixes, _)) = range_named(group.as_bytes()) {
        let has_edge = |members: &[Entry], edge: &str| {
            prefixes.iter().any(|prefix| has(members, &format!("{prefix}_{edge}")))
        };
        // Ports merge the doubled prefixes, but the original finds flats only before F_END.
        let start = prefixes[prefixes.len() - 1];
        let end = if start == "FF" { "F" } else { start };
        if is_new && !has_edge(members, "START") {
            members.insert(0, marker(format!("{start}_START").into()));
        }
        if is_new && !has_edge(members, "END") {
            members.push(marker(format!("{end}_END").into()));
        }
        return;
    }
    let label = group.to_text();
    if is_new && !has(members, &label) && (has(members, "THINGS") || has(members, "TEXTMAP")) {
        members.insert(0, marker(Name::clone(group)));
    }
    if is_new && has(members, "TEXTMAP") && !has(members, "ENDMAP") {
        members.push(marker("ENDMAP".into()));
    }
    if has(members, &label) && members.iter().any(|member| !member.established) {
        members.sort_by_key(|member| {
            let mut usual = [&*label, "TEXTMAP"].into_iter().chain(MAP_LUMPS);
            let place = usual.position(|name| is_named(member, name));
            (is_named(member, "ENDMAP"), place.unwrap_or(usize::MAX))
        });
    }
}

/// Groups the lumps as a reader will, and reports those that would leave or enter a group.
fn regroup(entries: &mut [Entry], review: &mut Review) {
    let before: Vec<_> = entries.iter().map(|entry| entry.group.clone()).collect();
    groups::assign(entries);
    let mut reported = HashSet::default();
    for (entry, before) in entries.iter().zip(before) {
        let (group, fate) = match (before, &entry.group) {
            (Some(old), None) => (old, "would no longer be part of"),
            (None, Some(new)) if entry.established => (new.clone(), "would become part of"),
            _ => continue,
        };
        if reported.insert((group.clone(), fate)) {
            let cause = "since the engine goes by markers and order";
            review.warning(
                &entry.name,
                format!("this and perhaps further lumps {fate} {group}, {cause}"),
            );
        }
    }
}

fn report_breakage(old: &[Entry], new: &[Entry], review: &mut Review) {
    let maps = |lumps: &[Entry]| -> Vec<(Name, usize)> {
        (0..lumps.len())
            .filter_map(|at| Some((lumps[at].name.clone(), map_len(&lumps[at..])?)))
            .collect()
    };
    let mut shortest: HashMap<Name, usize> = HashMap::default();
    for (label, len) in maps(old) {
        shortest.entry(label).and_modify(|known| *known = len.min(*known)).or_insert(len);
    }
    for (label, len) in maps(new) {
        if let Some(old_len) = shortest.get(&label).filter(|old_len| len < **old_len) {
            let missing = old_len - len;
            review.warning(
                &label,
                format!("this map would lose {missing} of its lumps, and may not load"),
            );
        }
    }
    let open_ranges = |lumps: &[Entry]| {
        let count =
            |edge: &[u8]| lumps.iter().filter(|lump| lump.name.as_bytes().ends_with(edge)).count();
        count(b"_START").abs_diff(count(b"_END"))
    };
    if open_ranges(new) > open_ranges(old) {
        review.warning(None, "a range would have only one of its _START and _END markers");
    }
}
