//! Which patches apply to which asset. They run on top of the winner, whoever that is.

use super::document::read_json;
use super::operation::Dialect;
use crate::base::{Error, Result};
use crate::codecs::starbound::Json;
use crate::game::search::{CopyId, Patch, PatchedFile, Rule, Stack};

pub(super) fn has_ending(name: &[u8], ending: &str) -> bool {
    name[name.len().saturating_sub(ending.len())..].eq_ignore_ascii_case(ending.as_bytes())
}

/// The asset that a patch of this name is for.
pub(super) fn target_of(name: &[u8], dialect: Dialect) -> Option<&[u8]> {
    let name = match (dialect, name) {
        (Dialect::Open, [rest @ .., b'0'..=b'9']) => rest,
        (Dialect::Open, _) if has_ending(name, ".lua") => &name[..name.len() - ".lua".len()],
        _ => name,
    };
    has_ending(name, ".patch").then(|| &name[..name.len() - ".patch".len()])
}

fn is_list(name: &[u8], dialect: Dialect) -> bool {
    dialect == Dialect::Open && has_ending(name, ".patchlist")
}

pub(super) fn is_patch(name: &[u8], dialect: Dialect) -> bool {
    target_of(name, dialect).is_some() || is_list(name, dialect)
}

/// A patch attaches only to an asset that is known by the time the patch is met.
pub(super) fn settle(stack: &mut Stack, dialect: Dialect) {
    let copies = stack.layers.iter().enumerate().rev().flat_map(|(layer, own)| {
        (0..own.archive.entries().len()).map(move |index| CopyId { layer, index })
    });
    let in_load_order: Vec<CopyId> = copies.filter(|it| stack.why_unseen(*it).is_none()).collect();
    let mut files = std::mem::take(&mut stack.patched);
    for &copy in &in_load_order {
        let name = stack.entry(copy).name.as_bytes();
        let patches = match target_of(name, dialect) {
            Some(target) => vec![(target.into(), Patch { copy, part: None, doubt: None })],
            None if is_list(name, dialect) => listed_in(stack, copy).unwrap_or_else(|error| {
                let message = format!("the game does not start with this list: {}", error.reason());
                let finding = Rule::BAD_CONFIG.at(stack.source(copy), message);
                stack.findings.push(finding.about(&stack.entry(copy).name));
                Vec::new()
            }),
            None => continue,
        };
        for (target, patch) in patches {
            files.entry(target.to_ascii_lowercase()).or_default().patches.push(patch);
        }
    }
    if files.is_empty() {
        return;
    }
    let mut key = Vec::new();
    for &copy in in_load_order.iter().rev() {
        key.clear();
        key.extend(stack.entry(copy).name.as_bytes().iter().map(u8::to_ascii_lowercase));
        if let Some(file) = files.get_mut(&key) {
            file.copies.push(copy);
        }
    }
    files.values_mut().for_each(|file| judge(stack, file));
    stack.patched = files;
}

/// Sets aside the patches that come too early, and marks those of which that is not settled.
fn judge(stack: &Stack, file: &mut PatchedFile) {
    let mut previous = None;
    for mut patch in std::mem::take(&mut file.patches) {
        let own = patch.copy;
        if file.copies.iter().rev().all(|copy| is_surely_met_after(stack, *copy, own)) {
            file.idle.push(own);
            continue;
        }
        let follows = |other: &CopyId| *other == own || is_surely_met_after(stack, own, *other);
        if !file.copies.iter().rev().any(follows) {
            patch.doubt =
                Some("undefined: it applies only if the game happens to meet the file first");
        } else if patch.part.is_none() && !previous.iter().all(follows) {
            patch.doubt = Some("undefined: it may also be applied before the patch above");
        }
        previous = Some(own);
        file.patches.push(patch);
    }
}

/// The game goes through a pak as its index does, and through a folder as the disk lists it.
fn is_surely_met_after(stack: &Stack, late: CopyId, early: CopyId) -> bool {
    let layer = &stack.layers[late.layer];
    match late.layer == early.layer {
        true => !layer.location.is_folder && late.index > early.index,
        false => late.layer < early.layer && layer.surely_beats(&stack.layers[early.layer]),
    }
}

/// Each target in a `.patchlist` with each patch for it, which is in the list or in the same mod.
fn listed_in(stack: &Stack, list: CopyId) -> Result<Vec<(Vec<u8>, Patch)>> {
    const MOST: usize = 1 << 20;
    let (archive, mut pairs) = (&stack.layers[list.layer].archive, Vec::new());
    let Json::Array(groups) = read_json(archive, list.index)? else {
        return Err(Error::damaged("it must be an array"));
    };
    for (number, group) in groups.iter().enumerate() {
        let patches = group.required("patches", "an array", Json::as_array)?;
        let paths = group.required("paths", "an array", Json::as_array)?;
        if pairs.len() + paths.len() * patches.len() > MOST {
            return Err(Error::unsupported(format!(
                "pakkit follows {MOST} patches of a list at most"
            )));
        }
        for (at, patch) in patches.iter().enumerate() {
            let in_file = |path| {
                let missing = || Error::damaged(format!("the mod has no {path}"));
                Ok::<_, Error>((
                    CopyId { index: archive.find(path).ok_or_else(missing)?, ..list },
                    None,
                ))
            };
            let (copy, part) = patch.as_str().map_or(Ok((list, Some([number, at]))), in_file)?;
            for path in paths {
                let path =
                    path.as_str().ok_or_else(|| Error::damaged("a path must be a string"))?;
                let target = path.trim_start_matches('/').into();
                pairs.push((target, Patch { copy, part, doubt: None }));
            }
        }
    }
    Ok(pairs)
}
