//! The lines in which two texts differ.

use std::time::Duration;

use axum::Json;
use pakkit::assets::decode_text;
use serde::{Deserialize, Serialize};
use similar::{ChangeTag, TextDiff};

use crate::base::{Failure, Place, Result};
use crate::session::Session;

const LARGEST_TEXT: u64 = 16 << 20;
const MOST_LINES: usize = 5000;
const CONTEXT: usize = 3;
/// After this the diff is still true, but may not be the shortest.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Deserialize)]
pub struct Request {
    old: Side,
    new: Side,
}

#[derive(Deserialize)]
struct Side {
    place: Place,
    entry: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LineDiff {
    /// Runs of changed lines, with a few around them. Line endings and encodings are overlooked.
    hunks: Vec<Vec<Line>>,
    added: usize,
    removed: usize,
    complete: bool,
    same_bytes: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Line {
    /// Its number in each text that has it.
    old: Option<usize>,
    new: Option<usize>,
    text: String,
}

pub fn compare(session: &Session, request: Request) -> Result<Json<LineDiff>> {
    let (old_bytes, new_bytes) = (read(session, &request.old)?, read(session, &request.new)?);
    let (old, new) = (decode_text(&old_bytes), decode_text(&new_bytes));
    let [old, new] = [&old, &new].map(|text| text.lines().collect::<Vec<_>>());
    let diff = TextDiff::configure().timeout(PATIENCE).diff_slices(&old, &new);
    let same_bytes = old_bytes == new_bytes;
    let mut all = LineDiff { hunks: Vec::new(), added: 0, removed: 0, complete: true, same_bytes };
    let mut room = MOST_LINES;
    for group in diff.grouped_ops(CONTEXT) {
        let mut hunk = Vec::new();
        for change in group.iter().flat_map(|op| diff.iter_changes(op)) {
            all.added += usize::from(change.tag() == ChangeTag::Insert);
            all.removed += usize::from(change.tag() == ChangeTag::Delete);
            all.complete = room > 0;
            if all.complete {
                let [old, new] = [change.old_index(), change.new_index()].map(|at| Some(at? + 1));
                hunk.push(Line { old, new, text: change.value().to_string() });
                room -= 1;
            }
        }
        all.hunks.extend(Some(hunk).filter(|hunk| !hunk.is_empty()));
    }
    Ok(Json(all))
}

fn read(session: &Session, Side { place, entry }: &Side) -> Result<Vec<u8>> {
    let view = session.view(place)?;
    let index = view.archive.resolve(entry)?;
    if view.entry(index)?.size() > LARGEST_TEXT {
        return Err(Failure::refused("texts of more than 16 MiB are not compared by line"));
    }
    view.checked(index, || Ok(view.archive.read(index)?))
}
