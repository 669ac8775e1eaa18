//! Paths in the mounted tree.

use std::borrow::Cow;

use crate::base::{Error, Name, Result};

/// A path with single `/` between its steps and none at its ends. `\` counts as `/`.
#[inline]
pub(super) fn clean(path: &[u8]) -> Result<Cow<'_, [u8]>> {
    let is_odd_start = |byte: u8| (byte == b'/') | (byte == b'.');
    // Without branches, so that the compiler looks at many bytes at once.
    let needs_a_look = path
        .iter()
        .zip(path.iter().skip(1))
        .fold(false, |any, (&a, &b)| any | (a == b'\\') | ((a == b'/') & is_odd_start(b)));
    match path {
        [b'/' | b'.', ..] | [.., b'/' | b'\\'] => rebuild(path).map(Cow::Owned),
        _ if needs_a_look => rebuild(path).map(Cow::Owned),
        _ => Ok(Cow::Borrowed(path)),
    }
}

fn rebuild(path: &[u8]) -> Result<Vec<u8>> {
    let steps = path.split(|byte| matches!(byte, b'/' | b'\\'));
    let steps: Vec<&[u8]> = steps.filter(|step| !matches!(*step, b"" | b".")).collect();
    if steps.contains(&&b".."[..]) {
        return Err(Error::refused(format!("the path \"{}\" holds \"..\"", Name::from(path)))
            .advise("spell it out from the root"));
    }
    Ok(steps.join(&b'/'))
}

/// The rest of a clean path, if it lies inside the clean `folder`.
#[inline]
pub(super) fn within<'a>(path: &'a [u8], folder: &[u8]) -> Option<&'a [u8]> {
    match folder {
        [] => Some(path).filter(|path| !path.is_empty()),
        _ => path.strip_prefix(folder)?.strip_prefix(b"/"),
    }
}

/// A path's first step, and whether more follow.
pub(super) fn first_step(path: &[u8]) -> (&[u8], bool) {
    path.iter().position(|byte| *byte == b'/').map_or((path, false), |slash| (&path[..slash], true))
}

/// The path of `name` in the clean `folder`.
pub(super) fn join(folder: &[u8], name: &[u8]) -> Vec<u8> {
    if folder.is_empty() { name.into() } else { [folder, b"/", name].concat() }
}
