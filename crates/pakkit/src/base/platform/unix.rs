//! Linux and macOS.

use std::ffi::{OsStr, OsString};
use std::fs::{File, Metadata};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, MetadataExt, PermissionsExt};
use std::path::Path;

/// A file that many threads read by position.
pub struct SharedFile(File);

impl SharedFile {
    pub fn new(file: File) -> Self {
        Self(file)
    }

    pub fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.0.read_at(buffer, offset)
    }

    pub fn metadata(&self) -> io::Result<Metadata> {
        self.0.metadata()
    }
}

/// A file that is open for writing, and that no other pakkit writes or replaces meanwhile.
pub struct Locked(File);

impl Locked {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::options().read(true).write(true).open(path)?;
        match file.lock() {
            Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(error),
            _ => Ok(Self(file)),
        }
    }

    pub fn file(&self) -> &File {
        &self.0
    }

    /// Renames `new` to `path`, which is this file's, in one step.
    pub fn replace(self, path: &Path, new: &Path) -> io::Result<()> {
        std::fs::rename(new, path)
    }
}

/// Whether a failure is due to another program that has the file open. Here that hinders nothing.
pub fn is_in_use(_: &io::Error) -> bool {
    false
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

/// Whether the file has a second name, through a hard link.
pub fn has_other_links(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.nlink() > 1)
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
            if matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported) =>
        {
            Ok(())
        }
        other => other,
    }
}
