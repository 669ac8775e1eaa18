//! A pack of just what is new or changed, to load over the old version.

use std::collections::BTreeSet;

use super::Diff;
use crate::archive::{Format, Kind};
use crate::formats::doom_wad;
use crate::write::Draft;

impl Diff {
    /// A draft of what is new or changed. Its plan warns of each removal, which no patch can make.
    ///
    /// A nested archive goes in whole. So does a Doom map, and a sprite or flat keeps its markers.
    pub fn patch(&self, format: Format) -> Draft {
        let entries = self.new.entries();
        let is_nested = |change: &&super::Change| {
            change.old.as_ref().is_some_and(|side| side.positions.len() > 1)
        };
        let inner_changes = self.removed.iter().chain(&self.reordered).filter(is_nested);
        let mut wanted: BTreeSet<usize> = self
            .added
            .iter()
            .chain(&self.changed)
            .chain(inner_changes)
            .filter_map(|change| change.carrier)
            .collect();
        let mut start = 0;
        for group in entries.chunk_by(|a, b| a.group == b.group) {
            let members = start..start + group.len();
            start = members.end;
            if group[0].group.is_some() && wanted.range(members.clone()).next().is_some() {
                let is_map = doom_wad::map_len(group).is_some();
                wanted.extend(members.filter(|&at| is_map || entries[at].kind == Kind::Marker));
            }
        }
        let mut draft = Draft::copy_of(self.new.clone(), format);
        draft.remove(|at, _| !wanted.contains(&at));
        draft.entries.retain(|entry| entry.kind != Kind::Folder);
        // A patch for an IWAD is a PWAD.
        draft.attributes.retain(|attribute, _| attribute.key != "wad.kind");
        for removed in self.removed.iter().filter(|change| !is_nested(change)) {
            draft.review.warning(&removed.name, "this was removed, but a patch cannot remove anything; the old copy will still load");
        }
        for failure in &self.failures {
            draft
                .review
                .loss(None, format!("the patch may lack what could not be compared: {failure}"));
        }
        draft
    }
}
