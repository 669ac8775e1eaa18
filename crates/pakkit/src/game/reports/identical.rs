//! Whether two copies of a file have the same contents.

use std::io::Read;

use crate::archive::{Archive, Buffers, Entry};
use crate::base::{Budget, Error, Result};
use crate::game::search::{CopyId, Stack};

impl Stack {
    /// A copy that cannot be read, or not within the budget, is like no other.
    pub(super) fn has_same_contents(
        &self,
        copies: [CopyId; 2],
        budget: &Budget,
        buffers: &mut Buffers,
    ) -> bool {
        let copies = copies.map(|copy| self.followed(copy));
        let archives = copies.map(|copy| &self.layers[copy.layer].archive);
        let [ours, theirs] = copies.map(|copy| self.unit(copy));
        let mut pairs = ours.iter().zip(theirs);
        ours.len() == theirs.len()
            && pairs.clone().all(|(a, b)| a.size == b.size)
            && pairs.all(|(a, b)| {
                budget.spend_decoded(a.size.saturating_mul(2)).is_ok()
                    && require_same_bytes(archives, [a, b], buffers).is_ok()
            })
    }
}

/// Reads two entries of one size side by side, and stops at the first difference.
fn require_same_bytes(
    archives: [&Archive; 2],
    entries: [&Entry; 2],
    buffers: &mut Buffers,
) -> Result<()> {
    let (mut other, mut theirs) = (archives[1].open_reader(entries[1])?, Vec::new());
    archives[0].stream(entries[0], buffers, |ours| {
        theirs.resize(ours.len(), 0);
        other.read_exact(&mut theirs)?;
        (theirs == ours).then_some(()).ok_or_else(|| Error::refused("the copies differ"))
    })?;
    Ok(())
}
