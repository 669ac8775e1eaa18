//! Files that are not finished yet, and their removal when a save fails or is interrupted.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard};

use super::parallel::lock;

const PREFIX: &str = ".pakkit-";
const SUFFIX: &str = ".tmp";

static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static INTERRUPTION: RwLock<()> = RwLock::new(());

/// Removes every unfinished file of this process and ends it with `code`.
///
/// Call this from the thread that handles Ctrl-C. A save that is switching to its new file
/// completes first; every other save leaves its target as it was.
///
/// ```no_run
/// pakkit::exit_cleanly(130);
/// ```
pub fn exit_cleanly(code: i32) -> ! {
    let _no_further_steps = INTERRUPTION.write();
    for path in lock(&UNFINISHED).iter() {
        let _ = fs::remove_file(path);
    }
    std::process::exit(code)
}

/// Holds off [`exit_cleanly`] during a short step that must not be left half done. Not reentrant.
pub(crate) fn uninterrupted() -> RwLockReadGuard<'static, ()> {
    INTERRUPTION.read().unwrap_or_else(PoisonError::into_inner)
}

/// Whether a file is one of ours that is not finished, or that a killed process left behind.
pub(crate) fn is_temporary(file_name: &[u8]) -> bool {
    file_name.starts_with(PREFIX.as_bytes()) && file_name.ends_with(SUFFIX.as_bytes())
}

/// A file that is removed on drop, unless it was kept.
pub(crate) struct Temporary {
    path: PathBuf,
    kept: bool,
}

impl Temporary {
    pub fn create(folder: &Path) -> io::Result<(Self, File)> {
        Self::create_with(folder, |name| File::create_new(folder.join(name)))
    }

    /// Lets `create_new` make the file in `folder` under a fresh name.
    pub fn create_with(
        folder: &Path,
        create_new: impl Fn(&str) -> io::Result<File>,
    ) -> io::Result<(Self, File)> {
        static COUNTER: AtomicU64 = AtomicU64::new(0);
        let _step = uninterrupted();
        loop {
            let name =
                format!("{PREFIX}{}-{}{SUFFIX}", std::process::id(), COUNTER.fetch_add(1, Relaxed));
            match create_new(&name) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                created => return created.map(|file| (Self::adopt(folder.join(name)), file)),
            }
        }
    }

    /// Takes charge of a file that must not outlive a failure.
    pub fn adopt(path: PathBuf) -> Self {
        lock(&UNFINISHED).push(path.clone());
        Self { path, kept: false }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Leaves the file alone from now on.
    pub fn keep(mut self) {
        self.kept = true;
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let mut unfinished = lock(&UNFINISHED);
        if !self.kept {
            let _ = fs::remove_file(&self.path);
        }
        unfinished.retain(|path| *path != self.path);
    }
}
