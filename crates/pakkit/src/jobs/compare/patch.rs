//! A pack of just what is new or changed, to load over the old version.

use foldhash::HashSet;

use super::Diff;
use crate::archive::lookup::Likeness;
use crate::archive::writer::Rules;
use crate::archive::{Entry, Format, Kind};
use crate::base::Name;
use crate::write::Draft;

impl Diff {
    /// A draft of what is new or changed. It also removes what is gone, if the format can. If not,
    /// the plan warns of each removal.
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
        let removed = self.removed.iter().filter(|change| !is_nested(change));
        self.remove_through(&mut draft, removed.map(|change| &change.name));
        for failure in &self.failures {
            draft
                .review
                .loss(None, format!("the patch may lack what could not be compared: {failure}"));
        }
        draft
    }

    fn remove_through<'a>(&self, patch: &mut Draft, names: impl Iterator<Item = &'a Name>) {
        let rules = patch.format.writer().map_or(Rules::OPEN, |writer| writer.rules());
        if rules.note_removals.is_none() && rules.removal_mark.is_none() {
            let cause = "this was removed, but a patch cannot remove anything";
            let warning = format!("{cause}; the old copy will still load");
            return names.for_each(|name| patch.review.warning(name, &warning));
        }
        // One copy of a repeated name may have gone while another stays.
        let is_gone = |name: &&Name| {
            let left = self.new.find(name).map(|at| self.new.entries()[at].name.as_bytes());
            left.is_none_or(|left| Likeness::of(left, name.as_bytes()) == Likeness::OtherCase)
        };
        let names: Vec<Name> = names.filter(is_gone).cloned().collect();
        if let Some(mark) = rules.removal_mark {
            for name in names {
                patch.review.warning(
                    &name,
                    format!("this was removed, which the patch says with {}", mark.key),
                );
                let mut entry = Entry::bare(name, Kind::Special);
                entry.attributes.set_integer(mark, 1);
                patch.entries.push(entry);
            }
        } else if let Some(note_removals) = rules.note_removals.filter(|_| !names.is_empty()) {
            let warning =
                "the patch removes files, so a game needs pakkit 0.1.1 or later to load it";
            patch.review.warning(None, warning);
            note_removals(&mut patch.attributes, names);
        }
    }
}
