//! Whether two copies of a file have the same contents.

use std::io::Read;

use super::Game;
use super::contest::Spot;
use super::profiles::doom;
use crate::archive::{Archive, Buffers, Entry};
use crate::base::{Budget, Error, Result};

impl Game {
    /// A copy that cannot be read, or not within the budget, is like no other.
    pub(super) fn has_same_contents(
        &self,
        spots: [Spot; 2],
        budget: &Budget,
        buffers: &mut Buffers,
    ) -> bool {
        let archives = spots.map(|spot| &self.layers[spot.layer].archive);
        let [ours, theirs] = spots.map(|spot| match self.profile().has_lumps {
            true => doom::unit_of(self, spot),
            false => std::slice::from_ref(self.entry(spot)),
        });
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
