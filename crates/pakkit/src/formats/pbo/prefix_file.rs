//! `$PBOPREFIX$`, the file in which a mod's source folder states its prefix.
//!
//! It holds the bare prefix, or lines of `key=value` with one for `prefix`.

use super::PREFIX;
use crate::archive::Entry;
use crate::archive::writer::{Outline, Review};
use crate::base::text;

const NAMES: [&[u8]; 2] = [b"$PBOPREFIX$", b"$PBOPREFIX$.txt"];
const LONGEST_FILE: u64 = 4096;

/// Gives a PBO that is made from a folder the prefix that the folder asks for, unless it has one.
pub(super) fn apply(outline: &mut Outline, review: &mut Review) {
    if !outline.is_from_folder || outline.attributes.bytes(&PREFIX).is_some() {
        return;
    }
    let is_the_file = |entry: &&Entry| {
        !entry.established
            && NAMES.iter().any(|own| own.eq_ignore_ascii_case(entry.name.as_bytes()))
    };
    let Some(file) = outline.entries.iter().find(is_the_file) else { return };
    let head = outline.head_of(file, LONGEST_FILE);
    let text = match text::decode_as(encoding_rs::UTF_8, &head) {
        Ok(text) => text::with_plain_line_ends(&text),
        Err(error) => return review.violation(&file.name, error.to_string()),
    };
    let prefix = prefix_in(&text).unwrap_or_default().replace('/', "\\");
    outline.attributes.set_text(&PREFIX, prefix.as_bytes());
}

fn prefix_in(text: &str) -> Option<&str> {
    let lines = text.lines().map(|line| line.split("//").next().unwrap_or_default().trim());
    lines.filter(|line| !line.is_empty()).find_map(|line| match line.split_once('=') {
        Some((key, value)) => {
            let value = value.trim_matches([' ', '\t', '"', ';']);
            key.trim().eq_ignore_ascii_case("prefix").then_some(value)
        }
        None => Some(line),
    })
}
