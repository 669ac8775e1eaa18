//! Windows.

mod locked;
mod shared_file;

use std::ffi::OsString;
use std::fs::{File, Metadata};
use std::io;
use std::os::windows::fs::{FileExt, MetadataExt};
use std::path::Path;

pub use locked::{Locked, is_in_use};
pub use shared_file::SharedFile;

/// This moves the file's cursor, on which nothing here relies.
pub fn write_all_at(file: &File, mut bytes: &[u8], mut offset: u64) -> io::Result<()> {
    while !bytes.is_empty() {
        let written = file.seek_write(bytes, offset)?;
        if written == 0 {
            return Err(io::ErrorKind::WriteZero.into());
        }
        bytes = &bytes[written..];
        offset += written as u64;
    }
    Ok(())
}

pub fn os_string(bytes: &[u8]) -> OsString {
    String::from_utf8_lossy(bytes).into_owned().into()
}

/// What tells a file from another that has taken its name.
pub fn identity(metadata: &Metadata) -> (u64, u64) {
    (metadata.creation_time(), 0)
}

/// Whether the file has a second name, through a hard link.
pub fn has_other_links(path: &Path) -> bool {
    let information = File::open(path).and_then(winapi_util::file::information);
    information.is_ok_and(|file| file.number_of_links() > 1)
}

pub fn is_executable(_: &Metadata) -> bool {
    false
}

pub fn make_executable(_: &File) -> io::Result<()> {
    Ok(())
}

/// A new file takes its access list from its folder, as the old one usually did.
pub fn inherit_access(_: &File, _: &Metadata) -> io::Result<()> {
    Ok(())
}

/// Windows allows millions of handles.
pub fn open_file_limit() -> usize {
    usize::MAX
}

/// NTFS journals renames, and a folder cannot be synced.
pub fn sync_folder(_: &Path) -> io::Result<()> {
    Ok(())
}
