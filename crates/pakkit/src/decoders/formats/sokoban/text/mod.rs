//! SOK, and XSB, which is the same text without move lists.
//!
//! ```text
//! notes on the collection
//! for each level:      [title]  board  [notes]
//!   for each list:     [title]  moves  [notes]
//! ```
//!
//! Nothing marks a line's kind, so `lines` finds the boards and move lists by their looks, and
//! `read` shares out the text between them.

mod lines;
mod read;
mod rows;
mod write;

pub(crate) use read::read;
pub(crate) use write::{write_sok, write_xsb};

use crate::decoders::formats::sokoban::collection::value_of;

const COLLECTION_TITLE: &[&str] = &["Title", "Collection", "Set"];
const LEVEL_TITLE: &[&str] = &["Title"];
const AUTHOR: &[&str] = &["Author"];

/// Whether this is a `Key: value` line of a kind that is never a title.
fn is_field(line: &str) -> bool {
    const KEYS: &str = "Title,Collection,Set,Author,Comment,Comment-End,Comment_End,Copyright,\
        Date,Date Created,Date of Last Change,Description,Difficulty,Email,Game,ID,Optimizer,\
        Puzzle Type,Solver,Time,Url,View,Website,boxorder,goalorder";
    line.contains(':') && KEYS.split(',').any(|key| value_of(line, &[key]).is_some())
}

/// For each line, whether it lies in a block from `Comment:` to `Comment-End:`, where nothing
/// has a meaning.
fn comment_blocks<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<bool> {
    let (mut is_inside, mut start) = (Vec::new(), None);
    for (at, line) in lines.enumerate() {
        is_inside.push(false);
        if let Some(text) = value_of(line, &["Comment"]) {
            start = text.is_empty().then_some(at);
        } else if value_of(line, &["Comment-End", "Comment_End"]).is_some() {
            is_inside[start.take().unwrap_or(at)..].fill(true);
        }
    }
    is_inside
}
