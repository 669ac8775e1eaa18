//! A whole game as one pak, in which each asset has its patches applied.

use super::apply::{apply, looks_like_json};
use super::attach::{is_patch, target_of};
use super::document::read_json;
use super::operation::Dialect;
use crate::archive::{Archive, Entry, Format, Index, Origin, Source};
use crate::base::{Error, Name};
use crate::codecs::starbound::Json;
use crate::game::search::{CopyId, PatchedFile, Rule, Stack};

pub(super) fn flatten(
    stack: &Stack,
    files: Vec<Vec<CopyId>>,
    mut index: Index,
    dialect: Dialect,
) -> Archive {
    let file_at = |path: &[u8]| stack.patched.get(&path.to_ascii_lowercase());
    for copies in files {
        let entry = stack.lend_as_requested(copies[0]);
        let name = entry.name.as_bytes();
        let entry = if is_patch(name, dialect) {
            // Without its file here, a patch is for a game that this pak will be a mod of.
            let target = target_of(name, dialect).and_then(file_at);
            let is_pending = target.is_some_and(|file| file.copies.is_empty());
            is_pending.then(|| joined(stack, &copies, entry, &mut index))
        } else if let Some(file) = file_at(name).filter(|file| !file.patches.is_empty()) {
            Some(patched(stack, file, &entry.name, dialect, &mut index).unwrap_or(entry))
        } else {
            Some(entry)
        };
        index.entries.extend(entry);
    }
    index.entries.sort_by(|a, b| a.name.cmp(&b.name));
    let first = stack.layers.last().filter(|layer| !layer.location.is_folder);
    index.attributes = first.map(|layer| layer.archive.attributes().clone()).unwrap_or_default();
    Archive::new(index, None, Origin::Game { like: Format::by_id("starbound-pak").ok() })
}

fn patched(
    stack: &Stack,
    file: &PatchedFile,
    name: &Name,
    dialect: Dialect,
    index: &mut Index,
) -> Option<Entry> {
    let outcome = apply(stack, file, dialect);
    for step in &outcome.steps {
        let (source, patch) = (stack.source(step.patch.copy), &stack.entry(step.patch.copy).name);
        index.warnings.extend(step.patch.doubt.map(|doubt| format!("{source}: {patch}: {doubt}")));
        for (rule, message) in &step.faults {
            if *rule == Rule::FAILED_PATCH {
                index.warnings.push(format!("{source}: {patch}: {message}"));
            } else if outcome.document.is_ok() {
                index.problems.push(Error::unsupported(message).in_entry(patch).in_file(source));
            }
        }
    }
    match outcome.document {
        Ok(document) => {
            return Some(Entry::detached(
                name.clone(),
                Source::from_bytes(format!("{document:#}\n")),
            ));
        }
        // The retail game never looks at the patches of a picture or a script.
        Err(_) if dialect == Dialect::Retail && !looks_like_json(stack, file) => {
            index.warnings.push(format!("{name}: this is not JSON, so its patches do nothing"));
        }
        Err(error) => index.problems.push(error),
    }
    None
}

/// The patches of one name as one list of batches.
fn joined(stack: &Stack, copies: &[CopyId], last: Entry, index: &mut Index) -> Entry {
    if copies.len() == 1 {
        return last;
    }
    let mut batches = Vec::new();
    for copy in copies.iter().rev() {
        match read_json(&stack.layers[copy.layer].archive, copy.index) {
            Ok(Json::Array(items)) if items.iter().all(|it| it.as_array().is_some()) => {
                batches.extend(items);
            }
            Ok(batch @ Json::Array(_)) => batches.push(batch),
            _ => {
                let cause = "this is no array of operations, so it cannot be joined with the other \
                             patches of its name";
                let error = Error::unsupported(cause).in_entry(&last.name);
                index.problems.push(error.in_file(stack.source(*copy)));
            }
        }
    }
    index.warnings.push(format!(
        "{}: no source has its file, so the {} patches of this name are joined into one, in which \
         a batch that fails may stop those after it",
        last.name,
        copies.len()
    ));
    Entry::detached(last.name, Source::from_bytes(format!("{:#}\n", Json::Array(batches))))
}
