//! Changing the names in a folder that is held open, wherever its path may lead by now.
//!
//! Unix does that through the handle. Windows has only paths, which hold since a folder that is
//! open cannot be moved. `cap_std` would ask the system for that path, which Wine cannot tell
//! beyond 260 characters, so it is passed in.

use std::ffi::OsStr;
use std::path::Path;
use std::{fs, io};

use cap_std::fs::Dir;

pub(crate) fn create_folder_in(handle: &Dir, path: &Path, name: &str) -> io::Result<()> {
    if cfg!(windows) { fs::create_dir(path.join(name)) } else { handle.create_dir(name) }
}

pub(crate) fn remove_file_in(handle: &Dir, path: &Path, name: &str) -> io::Result<()> {
    if cfg!(windows) { fs::remove_file(path.join(name)) } else { handle.remove_file(name) }
}

pub(crate) fn rename_in(handle: &Dir, path: &Path, old: &OsStr, new: &str) -> io::Result<()> {
    if cfg!(windows) {
        fs::rename(path.join(old), path.join(new))
    } else {
        handle.rename(old, handle, new)
    }
}
