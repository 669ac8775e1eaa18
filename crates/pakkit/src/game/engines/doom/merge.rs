//! A whole Doom game as one WAD.

use std::cmp::Reverse;
use std::sync::Arc;

use crate::archive::{Archive, Entry, Format, Index, Kind, Origin};
use crate::base::Name;
use crate::game::search::{CopyId, Stack};

/// The lumps of one group, such as the sprites, and the X of their `X_START` and `X_END`.
struct Range {
    group: Arc<Name>,
    prefix: Vec<u8>,
    lumps: Vec<Entry>,
}

impl Range {
    /// An empty range with the markers that `archive` has for `group`, in their IWAD spelling.
    fn like(archive: &Archive, group: &Arc<Name>) -> Self {
        let start = archive.entries().iter().find(|lump| lump.group.as_ref() == Some(group));
        let name =
            start.map(|start| start.name.as_bytes().to_ascii_uppercase()).unwrap_or_default();
        let mut prefix: Vec<u8> = name.into_iter().take_while(|byte| *byte != b'_').collect();
        prefix.dedup();
        Self { group: group.clone(), prefix, lumps: Vec::new() }
    }

    fn marker(&self, edge: &[u8]) -> Entry {
        let marker = Entry::bare([&self.prefix, edge].concat(), Kind::Marker);
        Entry { group: Some(self.group.clone()), ..marker }
    }
}

/// The winners: whole maps, and each range once between one pair of markers.
///
/// A replacement takes the place of the first lump of its name, since animated flats are runs.
pub(super) fn merge(stack: &Stack, files: &[Vec<CopyId>], mut index: Index) -> Archive {
    let mut files: Vec<&Vec<CopyId>> = files.iter().collect();
    files.sort_by_key(|copies| copies.last().map(|first| (Reverse(first.layer), first.index)));
    let mut ranges: Vec<Range> = Vec::new();
    for winner in files.into_iter().map(|copies| copies[0]) {
        let (archive, unit) = (&stack.layers[winner.layer].archive, stack.unit(winner));
        let lumps = (winner.index..).take(unit.len()).map(|at| archive.lend(at));
        let [Entry { group: Some(group), .. }] = unit else {
            index.entries.extend(lumps);
            continue;
        };
        let at = ranges.iter().position(|range| range.group == *group).unwrap_or(ranges.len());
        if at == ranges.len() {
            ranges.push(Range::like(archive, group));
        }
        ranges[at].lumps.extend(lumps);
    }
    for range in ranges {
        let (start, end) = (range.marker(b"_START"), range.marker(b"_END"));
        index.entries.extend([start].into_iter().chain(range.lumps).chain([end]));
    }
    if let Some(iwad) = stack.layers.last() {
        index.attributes = iwad.archive.attributes().clone();
    }
    Archive::new(index, None, Origin::Game { like: Format::by_id("doom-wad").ok() })
}
