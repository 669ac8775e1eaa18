//! A whole Doom game as one WAD.

use std::sync::Arc;

use foldhash::HashMap;

use super::lumps::{marker_prefix, namespace_of, short_name};
use crate::archive::{Archive, Entry, Format, Index, Kind, Origin};
use crate::base::Name;
use crate::game::search::{CopyId, Stack, Via};

/// The winners: whole maps, and each range once between one pair of markers.
///
/// A replacement takes the place of the first lump of its name, since animated flats are runs.
pub(super) fn merge(stack: &Stack, files: &[Vec<CopyId>], mut index: Index) -> Archive {
    let turns: HashMap<&CopyId, usize> = stack.sequence.iter().flatten().rev().zip(0..).collect();
    let mut kept: Vec<(Option<&usize>, CopyId)> = Vec::new();
    for copies in files {
        match stack.accumulates(copies) {
            true => kept.extend(copies.iter().map(|copy| (turns.get(copy), *copy))),
            false => kept.push((copies.last().and_then(|first| turns.get(first)), copies[0])),
        }
    }
    kept.sort();
    let mut ranges: Vec<(Arc<Name>, &str, Vec<Entry>)> = Vec::new();
    for (_, copy) in kept {
        let (archive, unit) = (&stack.layers[copy.layer].archive, stack.unit(copy));
        let [only] = unit else {
            index.entries.extend((copy.index..).take(unit.len()).map(|at| archive.lend(at)));
            continue;
        };
        let lump = Entry { name: short_name(stack, copy).into(), ..archive.lend(copy.index) };
        let group =
            only.group.as_ref().map_or(namespace_of(stack, copy).as_bytes(), |it| it.as_bytes());
        let Some(prefix) = marker_prefix(group) else {
            index.entries.push(lump);
            continue;
        };
        let at = ranges.iter().position(|(_, own, _)| *own == prefix).unwrap_or(ranges.len());
        if at == ranges.len() {
            ranges.push((Arc::new(group.into()), prefix, Vec::new()));
        }
        ranges[at].2.push(lump);
    }
    for (group, prefix, lumps) in ranges {
        let marker = |edge| Entry::bare(format!("{prefix}_{edge}"), Kind::Marker);
        let range = [marker("START")].into_iter().chain(lumps).chain([marker("END")]);
        index.entries.extend(range.map(|lump| Entry { group: Some(group.clone()), ..lump }));
    }
    if let Some(iwad) =
        stack.layers.iter().find(|it| it.via == Via::Layout && !it.is_install_folder)
    {
        index.attributes = iwad.archive.attributes().clone();
    }
    Archive::new(index, None, Origin::Game { like: Format::by_id("doom-wad").ok() })
}
