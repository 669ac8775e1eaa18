//! A pack of just what is new or changed, to load over the old version.

use foldhash::HashSet;

use super::Diff;
use crate::archive::{Format, Kind};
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
        let mut is_wanted = vec![false; entries.len()];
        let carriers = self.added.iter().chain(&self.changed).chain(inner_changes);
        carriers.filter_map(|change| change.carrier).for_each(|at| is_wanted[at] = true);
        // One copy of a repeated name alone would be the live one, so all its copies go in.
        let old_entries = self.removed.iter().filter_map(|change| change.old.as_ref());
        let old_entries = old_entries.map(|side| &self.old.entries()[side.positions[0]]);
        let new_entries = (0..entries.len()).filter(|&at| is_wanted[at]).map(|at| &entries[at]);
        let touched: HashSet<_> =
            old_entries.chain(new_entries).map(|entry| (&entry.group, &entry.name)).collect();
        for (is_wanted, entry) in is_wanted.iter_mut().zip(entries) {
            *is_wanted = touched.contains(&(&entry.group, &entry.name));
        }
        let mut draft = Draft::with_chosen_of(self.new.clone(), format, is_wanted);
        draft.inputs.add(&self.old);
        draft.entries.retain(|entry| entry.kind != Kind::Folder);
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
