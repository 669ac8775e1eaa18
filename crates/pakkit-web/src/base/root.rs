//! The folder that the server stays under. Every path from the page goes through here.

use std::path::{Component, Path, PathBuf};

use pakkit::{Name, printable};

use super::{Failure, Reason, Result};

pub struct Root(PathBuf);

impl Root {
    pub fn new(folder: &Path) -> Result<Self> {
        real_path(folder).map(Self)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The real path of something that exists under the root.
    pub fn existing(&self, relative: &str) -> Result<PathBuf> {
        let real = real_path(&self.0.join(self.downward(relative)?))?;
        if real.starts_with(&self.0) { Ok(real) } else { Err(self.outside(relative)) }
    }

    /// The real path of a file under the root that may not exist yet.
    pub fn writable(&self, relative: &str) -> Result<PathBuf> {
        let path = self.0.join(self.downward(relative)?);
        // This holds for a link that leads nowhere too, which a save would follow.
        if path.symlink_metadata().is_ok() {
            return self.existing(relative);
        }
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return Err(self.outside(relative));
        };
        let folder = real_path(folder)?;
        if folder.starts_with(&self.0) {
            Ok(folder.join(name))
        } else {
            Err(self.outside(relative))
        }
    }

    /// The path that `relative` spells, unless it has a step that leads up or starts afresh.
    pub fn downward(&self, relative: &str) -> Result<PathBuf> {
        let path = from_text(relative);
        if path.components().all(|step| matches!(step, Component::Normal(_) | Component::CurDir)) {
            Ok(path)
        } else {
            Err(self.outside(relative))
        }
    }

    fn outside(&self, relative: &str) -> Failure {
        let (path, root) = (printable(relative), self.0.display());
        let advice = "start `pakkit browse` on a folder that holds both";
        Failure::new(Reason::Forbidden, format!("{path}: this leads out of {root}; {advice}"))
    }
}

pub fn real_path(path: &Path) -> Result<PathBuf> {
    path.canonicalize().map_err(|error| {
        let cause = Failure::from(error);
        Failure::new(cause.reason, format!("{}: {cause}", printable(&path.to_string_lossy())))
    })
}

/// A file name as the page spells it, with `\xNN` for bytes that are not UTF-8.
pub fn to_text(name: &std::ffi::OsStr) -> String {
    Name::from(name.as_encoded_bytes()).to_text().into_owned()
}

#[cfg(unix)]
fn from_text(text: &str) -> PathBuf {
    use std::os::unix::ffi::OsStrExt;
    let step = |step: &str| match Name::unescape(step.as_bytes()) {
        bytes if bytes.as_str().is_none() => std::ffi::OsStr::from_bytes(bytes.as_bytes()).into(),
        _ => std::ffi::OsString::from(step),
    };
    text.split('/').map(step).collect::<Vec<_>>().join("/".as_ref()).into()
}

#[cfg(not(unix))]
fn from_text(text: &str) -> PathBuf {
    text.into()
}
