//! Noticing that a file has changed since it was opened.

use std::path::Path;
use std::time::SystemTime;

use super::Source;
use crate::base::{Error, ErrorKind, Result, platform};

/// What a file looked like at one moment.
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

    /// Locks the file at `path` against other saves, provided that it still looks like this.
    pub fn lock(&self, path: &Path) -> Result<platform::Locked> {
        let changed = || {
            Error::new(
                ErrorKind::Changed,
                "another program changed the file after it was opened, so nothing was saved",
            )
            .advise("open it again and repeat the change")
        };
        let file = platform::Locked::open(path)
            .map_err(|error| if path.exists() { error.into() } else { changed() })?;
        // Asked of the path, not of `file`: the last holder of the lock may have replaced it.
        if Self::of(&Source::open(path)?)? == *self { Ok(file) } else { Err(changed()) }
    }
}
