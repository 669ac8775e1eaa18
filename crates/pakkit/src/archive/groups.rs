//! Entries that belong together: a unit such as a Doom map, or a range between markers.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt};

use super::{Archive, Entry, Kind};
use crate::base::Name;

impl Archive {
    /// The positions that the name of the entry at `index` stands for, if that is more than itself.
    pub(crate) fn unit_at(&self, index: usize) -> Option<Range<usize>> {
        let len = self.native_format()?.handler().unit_len(&self.entries()[index..])?;
        Some(index..index + len)
    }

    /// Also chooses what the chosen entries cannot do without: the rest of a unit, or a range's markers.
    pub(crate) fn choose_companions(&self, is_chosen: &mut [bool]) {
        let mut start = 0;
        for group in self.entries().chunk_by(|a, b| a.group == b.group) {
            let members = &mut is_chosen[start..start + group.len()];
            if group[0].group.is_some() && members.contains(&true) {
                let is_unit = self.unit_at(start).is_some();
                for (is_chosen, member) in members.iter_mut().zip(group) {
                    *is_chosen |= is_unit || member.kind == Kind::Marker;
                }
            }
            start += group.len();
        }
    }
}

/// The order of `entries` once each from `first_new` on has joined its group: after the last
/// member, but before the markers that close it. The others stay at the end.
pub(crate) fn order_in_groups(entries: &[Entry], first_new: usize) -> Vec<usize> {
    let mut last_members: HashMap<&Name, usize> = HashMap::new();
    for (at, entry) in entries[..first_new].iter().enumerate() {
        let is_closing =
            entry.kind == Kind::Marker && at > 0 && entries[at - 1].group == entry.group;
        last_members
            .extend(entry.group.as_deref().filter(|_| !is_closing).map(|group| (group, at)));
    }
    let follows = |&at: &usize| match entries[at].group.as_deref() {
        Some(group) if at >= first_new => last_members.get(group).copied().unwrap_or(at),
        _ => at,
    };
    let mut order: Vec<usize> = (0..entries.len()).collect();
    order.sort_by_cached_key(follows);
    order
}

/// Puts `entries` in the order of [`order_in_groups`].
pub(crate) fn sort_into_groups(entries: &mut Vec<Entry>, first_new: usize) {
    if entries[first_new..].iter().any(|entry| entry.group.is_some()) {
        let order = order_in_groups(entries, first_new);
        let mut old: Vec<Option<Entry>> = entries.drain(..).map(Some).collect();
        entries.extend(order.into_iter().filter_map(|at| old[at].take()));
    }
}
