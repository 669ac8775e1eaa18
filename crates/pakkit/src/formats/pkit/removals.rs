//! The names that a patch removes from whatever it is mounted over.

use pkit::layout::MAX_NAME;

use super::REMOVED;
use crate::archive::Attributes;
use crate::archive::writer::{Outline, Review};
use crate::base::Name;
use crate::base::name::escape;

/// No file on Windows has this in its name. Elsewhere it is escaped.
const SEPARATOR: char = '|';

pub(crate) fn names(attributes: &Attributes) -> impl Iterator<Item = Name> {
    let names =
        attributes.bytes(&REMOVED).unwrap_or_default().split(|byte| *byte == SEPARATOR as u8);
    names.filter(|name| !name.is_empty()).map(Name::unescape)
}

/// Adds to the names that are removed.
pub(super) fn add(attributes: &mut Attributes, more: Vec<Name>) {
    let all = names(attributes).chain(more).collect();
    set(attributes, all);
}

fn set(attributes: &mut Attributes, mut names: Vec<Name>) {
    names.sort_unstable();
    names.dedup();
    let escaped = names.iter().map(|name| escape(name.as_bytes(), |c| c == SEPARATOR));
    attributes.retain(|attribute, _| attribute.key != REMOVED.key);
    attributes
        .set_text(&REMOVED, escaped.collect::<Vec<_>>().join(&SEPARATOR.to_string()).as_bytes());
}

/// A name that the pack itself holds is replaced, not removed.
pub(super) fn prepare(outline: &mut Outline, review: &mut Review) {
    let mut removed: foldhash::HashSet<Name> = names(&outline.attributes).collect();
    if !removed.is_empty() {
        outline.entries.iter().for_each(|entry| _ = removed.remove(&entry.name));
    }
    set(&mut outline.attributes, removed.into_iter().collect());
    for name in names(&outline.attributes) {
        if name.as_str().is_none() || name.len() > MAX_NAME {
            let rule = format!("only a name of up to {MAX_NAME} bytes in UTF-8 can be removed");
            review.violation(&name, format!("{rule}; choose another format for the patch"));
        }
    }
}
