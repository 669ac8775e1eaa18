//! Keeping reads under chosen folders, wherever links lead.

use std::path::{Path, PathBuf};

use super::platform::RealPath;
use super::{AtPath, Error, Result};

/// The real paths under which files may be read. With none, there is no restriction.
#[derive(Clone, Debug, Default)]
pub(crate) struct AllowedRoots(Vec<PathBuf>);

impl AllowedRoots {
    pub fn allow(&mut self, path: &Path) -> Result<()> {
        self.0.push(path.real_path().at_path(path)?);
        Ok(())
    }

    pub fn check(&self, path: &Path) -> Result<()> {
        let Some(first) = self.0.first() else { return Ok(()) };
        let real = path.real_path().at_path(path)?;
        if self.0.iter().any(|allowed| real.starts_with(allowed)) {
            return Ok(());
        }
        Err(Error::refused(format!("this leads out of {}", first.display()))
            .advise("start from a folder that holds both"))
        .at_path(path)
    }
}
