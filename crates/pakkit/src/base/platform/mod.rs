//! Everything that differs between Unix (Linux, macOS) and Windows.

#[cfg(feature = "tools")]
mod open_folder;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io;
use std::path::{Path, PathBuf};

#[cfg(feature = "tools")]
pub(crate) use open_folder::*;
#[cfg(unix)]
pub(crate) use unix::*;
#[cfg(windows)]
pub(crate) use windows::*;

pub(crate) trait RealPath {
    /// Like [`Path::canonicalize`], which under Wine fails beyond 260 characters.
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        const ERROR_MORE_DATA: i32 = 234;
        match self.canonicalize() {
            Err(error) if cfg!(windows) && error.raw_os_error() == Some(ERROR_MORE_DATA) => {
                let whole = std::path::absolute(self)?;
                match whole.parent().zip(whole.file_name()) {
                    Some((folder, name)) if !whole.is_symlink() => {
                        Ok(folder.real_path()?.join(name))
                    }
                    _ => Err(error),
                }
            }
            outcome => outcome,
        }
    }
}

/// Whether a path that may hold `::` names a file or a folder.
///
/// On Windows no name holds `::`, but the system would take `a.pk3::$DATA` for the pack itself,
/// and `a.pk3::maps/../b.pak` for its neighbour.
pub(crate) fn exists_as_typed(path: &Path) -> bool {
    !(cfg!(windows) && path.to_string_lossy().contains("::")) && path.exists()
}

/// Whether this system would make something other than a file of this name: Windows takes `NUL`
/// for a device and `a:b` for a hidden stream of `a`.
pub(crate) fn is_reserved_here(file_name: &str) -> bool {
    cfg!(windows) && (file_name.contains(':') || is_device_name(file_name))
}

/// Whether Windows takes this file name for a device, whatever its extension.
pub(crate) fn is_device_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end_matches(' ');
    let is_one_of =
        |text: &str, words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    is_one_of(stem, &["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"])
        || stem.split_at_checked(3).is_some_and(|(port, number)| {
            is_one_of(port, &["COM", "LPT"])
                && matches!(number.as_bytes(), [b'0'..=b'9'] | [0xC2, 0xB2 | 0xB3 | 0xB9])
        })
}

/// The folder that a file is in.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
