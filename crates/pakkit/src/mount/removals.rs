//! Leaving out of a listing what a patch above has removed.

use super::{Mount, path};
use crate::base::Result;

/// Whether anything is left of the file or folder at `path` in `mount`.
pub(super) fn spare(
    above: &[Mount],
    mount: &Mount,
    path: Vec<u8>,
    is_folder: bool,
) -> Result<bool> {
    let mut pending = vec![(path, is_folder)];
    while let Some((path, is_folder)) = pending.pop() {
        let mut verdicts = above.iter().map(|patch| touches(patch, &path, is_folder));
        if !verdicts.try_fold(false, |any, verdict| verdict.map(|touches| any | touches))? {
            return Ok(true);
        }
        if is_folder {
            mount.list(&path, &mut |name, is_folder| {
                pending.push((path::join(&path, name), is_folder))
            })?;
        }
    }
    Ok(false)
}

/// Whether `patch` removes this file, or any file in this folder.
fn touches(patch: &Mount, path: &[u8], is_folder: bool) -> Result<bool> {
    let removed = patch.layer.removals()?;
    Ok(match path::within(path, &patch.point) {
        Some(inner) if is_folder => {
            let prefix = [inner, b"/"].concat();
            let next = removed.get(removed.partition_point(|name| **name < *prefix));
            next.is_some_and(|name| name.starts_with(&prefix))
        }
        Some(inner) => removed.binary_search_by(|name| (**name).cmp(inner)).is_ok(),
        None => {
            let holds_point = *patch.point == *path || path::within(&patch.point, path).is_some();
            is_folder && holds_point && !removed.is_empty()
        }
    })
}
