//! Everything that differs between Unix (Linux, macOS) and Windows.

use std::fs::{File, Metadata};
use std::io;
use std::path::Path;

pub(crate) use system::*;

#[cfg(unix)]
mod system {
    use std::ffi::{OsStr, OsString};
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};

    use super::*;

    pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        file.read_at(buffer, offset)
    }

    pub fn write_all_at(file: &File, bytes: &[u8], offset: u64) -> io::Result<()> {
        file.write_all_at(bytes, offset)
    }

    pub fn os_string(bytes: &[u8]) -> OsString {
        OsStr::from_bytes(bytes).into()
    }

    /// What tells a file from another that has taken its name.
    pub fn identity(metadata: &Metadata) -> (u64, u64) {
        (metadata.dev(), metadata.ino())
    }

    pub fn is_executable(metadata: &Metadata) -> bool {
        metadata.mode() & 0o100 != 0
    }

    /// Lets whoever may read the file run it.
    pub fn make_executable(file: &File) -> io::Result<()> {
        let mode = file.metadata()?.mode();
        file.set_permissions(PermissionsExt::from_mode(mode | (mode & 0o444) >> 2))
    }

    /// Gives `file` the owner and permissions of the file that it will replace.
    pub fn inherit_access(file: &File, old: &Metadata) -> io::Result<()> {
        // Only root may give a file away, but anyone may keep a group that they are in.
        let _ = std::os::unix::fs::fchown(file, Some(old.uid()), Some(old.gid()))
            .or_else(|_| std::os::unix::fs::fchown(file, None, Some(old.gid())));
        if file.metadata()?.mode() == old.mode() {
            return Ok(());
        }
        file.set_permissions(old.permissions())
    }

    /// Opens a file for writing and keeps other pakkit writers out until it is closed.
    pub fn open_locked(path: &Path) -> io::Result<File> {
        let file = File::options().read(true).write(true).open(path)?;
        match file.lock() {
            Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(error),
            _ => Ok(file),
        }
    }

    /// How many files the process may have open.
    pub fn open_file_limit() -> usize {
        let limit = rustix::process::getrlimit(rustix::process::Resource::Nofile).current;
        limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX)
    }

    /// Makes the renames in a folder last through a power cut.
    pub fn sync_folder(folder: &Path) -> io::Result<()> {
        match File::open(folder)?.sync_all() {
            // Some network and FUSE file systems cannot sync a folder.
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported
                ) =>
            {
                Ok(())
            }
            other => other,
        }
    }
}

#[cfg(windows)]
mod system {
    use std::ffi::OsString;
    use std::os::windows::fs::{FileExt, MetadataExt, OpenOptionsExt};

    use super::*;

    // `seek_read` and `seek_write` move the file's cursor, on which nothing here relies.
    pub fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        file.seek_read(buffer, offset)
    }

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

    /// Opens a file for writing and keeps other writers out until it is closed.
    ///
    /// A Windows lock would shut out readers too, so this denies write sharing instead. Delete
    /// sharing lets the file be replaced while it is open.
    pub fn open_locked(path: &Path) -> io::Result<File> {
        const SHARE_READ_AND_DELETE: u32 = 0x1 | 0x4;
        File::options().read(true).write(true).share_mode(SHARE_READ_AND_DELETE).open(path)
    }

    /// Windows allows millions of handles.
    pub fn open_file_limit() -> usize {
        usize::MAX
    }

    /// NTFS journals renames, and a folder cannot be synced.
    pub fn sync_folder(_: &Path) -> io::Result<()> {
        Ok(())
    }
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
