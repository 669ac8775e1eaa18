//! Comparing and searching sources by content, through nested archives.

mod diff;
mod pairing;
mod patch;
mod scan;
mod search;

pub use diff::{Change, Diff, Side};
pub use search::{Hit, Search};

use super::nested::{format_of, spend};
use crate::archive::{Archive, Source};
use crate::base::{Budget, ErrorKind, Result};
use crate::open::Opener;

/// Opens an entry's `contents` if they are clearly a sound archive. Only a limit is an error:
/// anything else that does not open is simply taken as bytes.
fn open_if_archive(
    parent: &Archive,
    index: usize,
    contents: &Source,
    budget: &Budget,
) -> Result<Option<Archive>> {
    let Some(format) = format_of(parent, index, contents)? else { return Ok(None) };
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
            spend(budget, &nested).map(|()| Some(nested))
        }
        Err(error) if error.kind() == ErrorKind::Limit => Err(error),
        _ => Ok(None),
    }
}
