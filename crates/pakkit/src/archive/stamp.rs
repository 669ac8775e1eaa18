//! Noticing that a file has changed since it was opened.

use std::fs::Metadata;
use std::hash::BuildHasher;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Source;
use crate::base::{Error, ErrorKind, Result, platform};

/// A digest of a file's size and time, small enough for every entry of a folder to keep one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct FileState(NonZero<u32>);

impl FileState {
    pub fn of(metadata: &Metadata) -> Self {
        let hasher = foldhash::quality::FixedState::default();
        let digest = hasher.hash_one((metadata.len(), metadata.modified().ok()));
        Self(NonZero::new(digest as u32).unwrap_or(NonZero::<u32>::MAX))
    }

    /// The state of what is at `path` now, if anything is.
    pub fn at(path: &Path) -> Option<Self> {
        path.metadata().ok().as_ref().map(Self::of)
    }
}

/// A file or folder that an archive depends on, as it was when it was read. It may have been absent.
#[derive(Clone)]
pub(crate) struct Watched {
    pub path: PathBuf,
    state: Option<FileState>,
}

impl Watched {
    /// Call this before reading, so that no later change can go unnoticed.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self { state: FileState::at(&path), path }
    }

    pub fn has_changed(&self) -> bool {
        FileState::at(&self.path) != self.state
    }
}

/// What a pack looked like at one moment.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Stamp {
    identity: (u64, u64),
    len: u64,
    modified: Option<SystemTime>,
    /// An append ends by changing the header alone, perhaps within one tick of the file clock.
    head: Vec<u8>,
}

impl Stamp {
    pub fn of(source: &Source) -> Result<Self> {
        let head = source.read("the header", 0, source.len().min(128))?;
        let metadata = source.file().map(|file| file.metadata()).transpose()?;
        Ok(Self {
            identity: metadata.as_ref().map(platform::identity).unwrap_or_default(),
            len: source.len(),
            modified: metadata.and_then(|metadata| metadata.modified().ok()),
            head,
        })
    }

    /// Whether the file at `path` still looks like this.
    pub fn matches(&self, path: &Path) -> bool {
        Source::open(path).and_then(|source| Self::of(&source)).is_ok_and(|now| now == *self)
    }

    /// Whether an open file has been written to since it looked like this, or can no longer be read.
    pub fn was_rewritten(&self, file: &platform::SharedFile) -> bool {
        !file
            .metadata()
            .is_ok_and(|now| (now.len(), now.modified().ok()) == (self.len, self.modified))
    }

    /// Locks the file at `path` against other saves, provided that it still looks like this.
    pub fn lock(&self, path: &Path) -> Result<platform::Locked> {
        let file = platform::Locked::open(path)
            .map_err(|error| if path.exists() { error.into() } else { changed_before_save() })?;
        // Asked of the path, not of `file`: the last holder of the lock may have replaced it.
        if Self::of(&Source::open(path)?)? == *self { Ok(file) } else { Err(changed_before_save()) }
    }
}

pub(crate) fn changed_before_save() -> Error {
    Error::new(
        ErrorKind::Changed,
        "another program changed the file after it was opened, so nothing was saved",
    )
    .advise("open it again and repeat the change")
}
