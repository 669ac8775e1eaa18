//! Following entries through a draft's edits, for a program that lets its user undo them.

use std::num::NonZero;
use std::sync::Arc;

use super::Draft;
use crate::archive::{Entry, Kind};
use crate::base::Name;

impl Draft {
    /// Gives each entry that has no [tag](Entry::tag) the one that `choose` picks, in the order of
    /// [`entries`](Self::entries).
    ///
    /// ```
    /// use pakkit::{Draft, Format, Source};
    ///
    /// let (mut draft, tag) = (Draft::new(Format::by_id("zip")?), std::num::NonZero::<u32>::MIN);
    /// draft.add("old.txt", Source::from_bytes("text"));
    /// draft.tag_entries(|_| tag);
    /// draft.rename("old.txt", "new.txt")?;
    /// assert_eq!(draft.plan().preview().entries()[0].tag(), Some(tag));
    /// # Ok::<(), pakkit::Error>(())
    /// ```
    pub fn tag_entries(&mut self, mut choose: impl FnMut(&Entry) -> NonZero<u32>) {
        self.settle();
        for entry in &mut self.entries {
            if entry.tag.is_none() && entry.kind != Kind::Folder {
                entry.tag = Some(choose(entry));
            }
        }
    }

    /// If the entry at `at` had the name of its group, as a map's label does, the group takes its
    /// new one, unless that would join two.
    pub(super) fn follow_label(&mut self, at: usize, old_name: &Name) {
        let Some(old) = self.entries[at].group.clone().filter(|group| **group == *old_name) else {
            return;
        };
        let name = Arc::new(self.entries[at].name.clone());
        let mut groups = self.entries.iter().filter_map(|entry| entry.group.as_ref());
        if !groups.any(|group| group.as_bytes().eq_ignore_ascii_case(name.as_bytes())) {
            let members =
                self.entries[at..].iter_mut().take_while(|it| it.group.as_ref() == Some(&old));
            members.for_each(|member| member.group = Some(name.clone()));
        }
    }
}

impl Entry {
    /// What [`Draft::tag_entries`] gave it. The tag stays through renames and moves, and into the
    /// plan's preview. It goes when the entry gets new contents, and is never saved.
    pub fn tag(&self) -> Option<NonZero<u32>> {
        self.tag
    }
}
