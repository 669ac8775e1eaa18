//! Addresses such as `outer.pk3::maps/e1.wad`.

use std::path::{Path, PathBuf};

use super::{AtPath, Error, Result, platform};

/// Whether an address leads into an archive, and is not just the path of a file.
pub(crate) fn names_an_entry(address: &Path) -> bool {
    !split_address(address).1.is_empty()
}

/// Fails if an output is written as an address, which would make a loose file of that very name.
pub(crate) fn require_plain_path(output: &Path) -> Result<()> {
    match split_address(output) {
        (_, steps) if steps.is_empty() => Ok(()),
        // The new file may lie in a folder that has `::` in its name.
        _ if output.parent().is_some_and(Path::is_dir)
            && !output.file_name().is_some_and(|name| names_an_entry(name.as_ref())) =>
        {
            Ok(())
        }
        _ => Err(Error::refused("an output cannot lie inside an archive")
            .advise("write it as a file, and then add that"))
        .at_path(output),
    }
}

/// Splits an address at each `::` that is not part of an existing path.
pub(crate) fn split_address(address: &Path) -> (PathBuf, Vec<&[u8]>) {
    let bytes = address.as_os_str().as_encoded_bytes();
    let mut cuts = Vec::new();
    for at in 0..bytes.len() {
        if bytes[at..].starts_with(b"::") && cuts.last().is_none_or(|last| last + 2 <= at) {
            cuts.push(at);
        }
    }
    cuts.push(bytes.len());
    let path_until = |end: usize| PathBuf::from(platform::os_string(&bytes[..end]));
    if cuts.len() == 1 {
        return (address.into(), Vec::new());
    }
    let first =
        cuts.iter().rposition(|&end| platform::exists_as_typed(&path_until(end))).unwrap_or(0);
    (
        path_until(cuts[first]),
        cuts[first..].windows(2).map(|pair| &bytes[pair[0] + 2..pair[1]]).collect(),
    )
}
