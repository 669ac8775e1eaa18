//! Taking apart the paths that maps and models hold. Either slash separates folders.

use crate::decoders::is_among;

/// The folders with their closing slash, and the file's own name.
pub(crate) fn split_folder(path: &[u8]) -> (&[u8], &[u8]) {
    path.split_at(path.iter().rposition(|byte| b"/\\".contains(byte)).map_or(0, |slash| slash + 1))
}

pub(crate) fn file_name(path: &[u8]) -> &[u8] {
    split_folder(path).1
}

/// What follows the last dot in the file's own name.
pub(crate) fn extension(path: &[u8]) -> Option<&[u8]> {
    let name = file_name(path);
    name.iter().rposition(|byte| *byte == b'.').map(|dot| &name[dot + 1..])
}

pub(crate) fn without_extension(path: &[u8]) -> &[u8] {
    &path[..path.len() - extension(path).map_or(0, |extension| extension.len() + 1)]
}

pub(crate) fn has_extension(path: &[u8], choices: &[&str]) -> bool {
    extension(path).is_some_and(|own| is_among(own, choices))
}

pub(crate) fn starts_with(path: &[u8], prefix: impl AsRef<[u8]>) -> bool {
    let prefix = prefix.as_ref();
    path.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}

/// `name` between `before` and `after`.
pub(crate) fn between(before: &str, name: &[u8], after: &str) -> Vec<u8> {
    [before.as_bytes(), name, after.as_bytes()].concat()
}

pub(crate) fn with_forward_slashes(path: &[u8]) -> Vec<u8> {
    path.iter().map(|byte| if *byte == b'\\' { b'/' } else { *byte }).collect()
}

/// `stem` with each of `extensions`.
pub(crate) fn with_each(stem: &[u8], extensions: &[&str]) -> Vec<Vec<u8>> {
    extensions.iter().map(|extension| [stem, extension.as_bytes()].join(&b'.')).collect()
}

/// The paths that Quake 3 tries for a picture or a sound: the written extension if it knows that,
/// and then each that it knows. Any other ending, as in `light.blend`, is part of the name.
pub(crate) fn with_fallbacks(path: &[u8], extensions: &[&str]) -> Vec<Vec<u8>> {
    match has_extension(path, extensions) {
        true => [vec![path.into()], with_each(without_extension(path), extensions)].concat(),
        false => with_each(path, extensions),
    }
}

/// The file in the game's folder that an entry of a GoldSrc map's `wad` key stands for.
pub(crate) fn wad_file(entry: &[u8]) -> Vec<u8> {
    between("", without_extension(file_name(entry)), ".wad")
}
