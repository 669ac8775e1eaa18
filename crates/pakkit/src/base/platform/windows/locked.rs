//! Replacing a file in one step, with or without POSIX renames.
//!
//! NTFS on Windows 10 can rename over a file that is open, if its readers allow that. FAT32,
//! exFAT, many shares and Wine cannot, so there we close our own handles first. Moving the old
//! file aside would spare us that, but would leave a moment in which there is no pack.

use std::fs::{self, File};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::PoisonError;
use std::time::Duration;

use super::shared_file::{handles_of, replaced};

const DELETE: u32 = 0x1_0000;
const FILE_SHARE_READ: u32 = 0x1;
const FILE_SHARE_DELETE: u32 = 0x4;
const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x400_0000;
const ERROR_SHARING_VIOLATION: i32 = 32;
const ERROR_LOCK_VIOLATION: i32 = 33;
const ERROR_USER_MAPPED_FILE: i32 = 1224;

/// Virus scanners and the search index hold a file for a moment; a game holds it for good.
const ATTEMPTS: u32 = 40;
const PAUSE: Duration = Duration::from_millis(50);

/// A file that is open for writing, and that no other pakkit writes or replaces meanwhile.
pub struct Locked {
    file: File,
    /// Keeps other saves out even while `file` is closed. The system removes it, also after a kill.
    _lock_file: File,
}

impl Locked {
    /// A Windows lock would shut out readers too, so this denies write sharing instead.
    pub fn open(path: &Path) -> io::Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let lock_name = format!(".pakkit-lock-{:08x}.tmp", crc32fast::hash(name.as_bytes()));
        let mut exclusive = File::options();
        exclusive.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
        let _lock_file = exclusive.open(path.with_file_name(lock_name))?;
        let mut shared = File::options();
        shared.read(true).write(true).share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE);
        Ok(Self { file: shared.open(path)?, _lock_file })
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// Renames `new` to `path`, which is this file's, in one step.
    pub fn replace(self, path: &Path, new: &Path) -> io::Result<()> {
        match fs::rename(new, path) {
            Err(error) if may_be_in_use(&error) => self.close_and_replace(path, new),
            outcome => outcome,
        }
    }

    fn close_and_replace(self, path: &Path, new: &Path) -> io::Result<()> {
        let size_and_time = |metadata: fs::Metadata| (metadata.len(), metadata.modified().ok());
        let before = size_and_time(self.file.metadata()?);
        let is_unchanged = || fs::metadata(path).is_ok_and(|now| size_and_time(now) == before);

        let handles = handles_of(&self.file)?;
        // Readers on other threads wait for the outcome.
        let mut files: Vec<_> = handles
            .iter()
            .map(|handle| handle.write().unwrap_or_else(PoisonError::into_inner))
            .collect();
        files.iter_mut().for_each(|file| **file = None);
        drop(self.file);

        let outcome = rename_when_free(new, path, is_unchanged);
        if outcome.is_err() && is_unchanged() {
            files.iter_mut().for_each(|file| **file = File::open(path).ok());
        }
        outcome
    }
}

fn rename_when_free(new: &Path, path: &Path, is_unchanged: impl Fn() -> bool) -> io::Result<()> {
    let mut attempts = 1..=ATTEMPTS;
    while is_unchanged() {
        match fs::rename(new, path) {
            Err(error) if !may_be_in_use(&error) => return Err(error),
            Err(_) if attempts.next().is_some() => std::thread::sleep(PAUSE),
            // A rename says "access denied" for either cause. Opening the file tells them apart.
            Err(error) => {
                let alone = File::options().access_mode(DELETE).share_mode(0).open(path);
                return Err(alone.err().filter(is_in_use).unwrap_or(error));
            }
            Ok(()) => return Ok(()),
        }
    }
    Err(replaced())
}

/// Whether a failure is due to another program that has the file open.
pub fn is_in_use(error: &io::Error) -> bool {
    matches!(
        error.raw_os_error(),
        Some(ERROR_SHARING_VIOLATION | ERROR_LOCK_VIOLATION | ERROR_USER_MAPPED_FILE)
    )
}

fn may_be_in_use(error: &io::Error) -> bool {
    is_in_use(error) || error.kind() == io::ErrorKind::PermissionDenied
}
