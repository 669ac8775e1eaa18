//! Comparing and searching sources by content, through nested archives.

mod diff;
mod pairing;
mod patch;
mod search;

pub use diff::{Change, Diff, Side};
pub use search::{Hit, Search};

use crate::archive::parts::Neighbourhood;
use crate::archive::{Archive, Probe, Source};
use crate::base::{Budget, Confidence, ErrorKind, Result};
use crate::open::Opener;

/// Opens an entry's `contents` if they are clearly a sound archive. Only a limit is an error:
/// anything else that does not open is simply taken as bytes.
fn open_if_archive(
    parent: &Archive,
    index: usize,
    contents: &Source,
    budget: &Budget,
) -> Result<Option<Archive>> {
    let name = parent.entries()[index].name.to_text();
    let claims = Probe::new(contents, &name, &Neighbourhood::Nowhere)?.claims();
    let Some(&(format, _)) =
        claims.first().filter(|(_, claim)| claim.confidence >= Confidence::Likely)
    else {
        return Ok(None);
    };
    match Opener::new().limits(*parent.limits()).format(format).open_contents(
        parent,
        index,
        contents.clone(),
        None,
    ) {
        Ok(nested)
            if nested.problems().is_empty()
                && nested.entries().iter().all(|entry| entry.problem().is_none()) =>
        {
            let cost = nested.total_size().max(nested.index().source.len());
            budget
                .spend_entries(nested.entries().len())
                .and(budget.spend_decoded(cost))
                .map_err(|error| error.in_file(nested.label()))?;
            Ok(Some(nested))
        }
        Err(error) if error.kind() == ErrorKind::Limit => Err(error),
        _ => Ok(None),
    }
}
