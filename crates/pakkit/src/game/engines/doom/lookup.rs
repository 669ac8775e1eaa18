//! Finding the lumps that a request such as `TROOA1`, `flats/STEP1` or `MAP01/THINGS` means.

use super::lumps::{NAMESPACES, is_named, is_range_marker, namespace_of};
use crate::game::search::{CopyId, Matches, Stack};

/// The units of this name, in search order.
fn units_named(stack: &Stack, name: &[u8]) -> Vec<CopyId> {
    let copies = stack.layers.iter().enumerate().flat_map(|(layer, own)| {
        own.units.iter().flatten().rev().map(move |unit| CopyId { layer, index: unit.index })
    });
    copies.filter(|copy| is_named(stack.entry(*copy), name)).collect()
}

pub(super) fn find(stack: &Stack, request: &[u8]) -> Matches {
    let slash = request.iter().position(|byte| *byte == b'/');
    let (group, name) =
        slash.map_or((None, request), |at| (Some(&request[..at]), &request[at + 1..]));
    let maps = group.map(|label| units_named(stack, label)).unwrap_or_default();
    if maps.iter().any(|map| stack.unit(*map).len() > 1) {
        return matches_in_maps(stack, &maps, name);
    }
    let copies = units_named(stack, name);
    let is_meant = |namespace: &&str| match group {
        Some(group) => group.eq_ignore_ascii_case(namespace.as_bytes()),
        None => copies.iter().any(|copy| namespace_of(stack.entry(*copy)) == Some(namespace)),
    };
    let wanted = NAMESPACES.iter().map(|(name, _)| *name).find(is_meant);
    let is_in_group = |copy: &CopyId| {
        let own = stack.entry(*copy).group.as_ref().map(|own| own.as_bytes());
        own.zip(group).is_some_and(|(own, group)| own.eq_ignore_ascii_case(group))
    };
    let mut matches = Matches::default();
    if group.is_some() && wanted.is_none() && !copies.iter().any(is_in_group) {
        return matches;
    }
    if copies.is_empty() && group.is_none() {
        matches.ignored.extend(lump_of_some_map(stack, name));
    }
    for copy in copies {
        let reason = match (namespace_of(stack.entry(copy)), wanted) {
            (own, _) if own == wanted => {
                stack.layers[copy.layer].unseen.get(&copy.index).map(ToString::to_string)
            }
            (Some(own), _) => Some(format!("it is among the {own}, which have names of their own")),
            (None, wanted) => wanted.map(|it| format!("it is outside the markers of the {it}")),
        };
        match reason {
            Some(reason) => matches.ignored.push((copy, reason)),
            None => matches.found.push(copy),
        }
    }
    matches
}

fn lump_of_some_map(stack: &Stack, name: &[u8]) -> Option<(CopyId, String)> {
    stack.layers.iter().enumerate().find_map(|(layer, own)| {
        let lumps = own.archive.entries();
        let index = lumps.iter().position(|lump| is_named(lump, name) && !is_range_marker(lump))?;
        let reason = format!("it is part of a map, so ask for {}", lumps[index].path());
        Some((CopyId { layer, index }, reason))
    })
}

fn matches_in_maps(stack: &Stack, maps: &[CopyId], name: &[u8]) -> Matches {
    let lump_of = |map: &CopyId| {
        let step = stack.unit(*map).iter().position(|lump| is_named(lump, name))?;
        Some(CopyId { index: map.index + step, ..*map })
    };
    let found: Vec<CopyId> = maps.iter().filter_map(lump_of).collect();
    if lump_of(&maps[0]).is_some() {
        return Matches { found, ..Matches::default() };
    }
    let winner = stack.source(maps[0]);
    let reason = format!("a map is replaced as a unit, and the one in {winner} lacks this lump");
    Matches {
        ignored: found.into_iter().map(|copy| (copy, reason.clone())).collect(),
        ..Matches::default()
    }
}
