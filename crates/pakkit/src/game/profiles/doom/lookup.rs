//! Finding the lumps that a request such as `TROOA1`, `flats/STEP1` or `MAP01/THINGS` means.

use super::{NAMESPACES, is_named, is_range_marker, namespace_of, unit_of, units};
use crate::game::Game;
use crate::game::contest::Spot;
use crate::game::which::Matches;

/// The units of this name, in search order.
fn units_named(game: &Game, name: &[u8]) -> Vec<Spot> {
    let spots = game.layers.iter().enumerate().flat_map(|(layer, own)| {
        units(own.archive.entries()).into_iter().rev().map(move |index| Spot { layer, index })
    });
    spots.filter(|spot| is_named(game.entry(*spot), name)).collect()
}

pub(in crate::game) fn matches(game: &Game, request: &[u8]) -> Matches {
    let slash = request.iter().position(|byte| *byte == b'/');
    let (group, name) =
        slash.map_or((None, request), |at| (Some(&request[..at]), &request[at + 1..]));
    let maps = group.map(|label| units_named(game, label)).unwrap_or_default();
    if maps.iter().any(|map| unit_of(game, *map).len() > 1) {
        return matches_in_maps(game, &maps, name);
    }
    let spots = units_named(game, name);
    let is_meant = |namespace: &&str| match group {
        Some(group) => group.eq_ignore_ascii_case(namespace.as_bytes()),
        None => spots.iter().any(|spot| namespace_of(game.entry(*spot)) == Some(namespace)),
    };
    let wanted = NAMESPACES.iter().map(|(name, _)| *name).find(is_meant);
    let is_in_group = |spot: &Spot| {
        let own = game.entry(*spot).group.as_ref().map(|own| own.as_bytes());
        own.zip(group).is_some_and(|(own, group)| own.eq_ignore_ascii_case(group))
    };
    let mut matches = Matches::default();
    if group.is_some() && wanted.is_none() && !spots.iter().any(is_in_group) {
        return matches;
    }
    if spots.is_empty() && group.is_none() {
        matches.ignored.extend(lump_of_some_map(game, name));
    }
    for spot in spots {
        let reason = match (namespace_of(game.entry(spot)), wanted) {
            (own, _) if own == wanted => {
                game.layers[spot.layer].unseen.get(&spot.index).map(ToString::to_string)
            }
            (Some(own), _) => Some(format!("it is among the {own}, which have names of their own")),
            (None, wanted) => wanted.map(|it| format!("it is outside the markers of the {it}")),
        };
        match reason {
            Some(reason) => matches.ignored.push((spot, reason)),
            None => matches.found.push(spot),
        }
    }
    matches
}

fn lump_of_some_map(game: &Game, name: &[u8]) -> Option<(Spot, String)> {
    game.layers.iter().enumerate().find_map(|(layer, own)| {
        let lumps = own.archive.entries();
        let index = lumps.iter().position(|lump| is_named(lump, name) && !is_range_marker(lump))?;
        let reason = format!("it is part of a map, so ask for {}", lumps[index].path());
        Some((Spot { layer, index }, reason))
    })
}

fn matches_in_maps(game: &Game, maps: &[Spot], name: &[u8]) -> Matches {
    let lump_of = |map: &Spot| {
        let step = unit_of(game, *map).iter().position(|lump| is_named(lump, name))?;
        Some(Spot { index: map.index + step, ..*map })
    };
    let found: Vec<Spot> = maps.iter().filter_map(lump_of).collect();
    if lump_of(&maps[0]).is_some() {
        return Matches { found, ignored: Vec::new() };
    }
    let winner = &game.layers[maps[0].layer].site.source;
    let reason = format!("a map is replaced as a unit, and the one in {winner} lacks this lump");
    Matches {
        found: Vec::new(),
        ignored: found.into_iter().map(|spot| (spot, reason.clone())).collect(),
    }
}
