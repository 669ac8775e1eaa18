//! The folder that the server stays under. Every path from the page goes through here.

use std::path::{Component, Path, PathBuf};

use pakkit::{Name, Opener, printable};

use super::{Failure, Reason, Result};

/// How many folders deep the links to a game's packs are looked for.
const LINK_DEPTH: usize = 4;

pub struct Root {
    path: PathBuf,
    /// Links under it may lead out for reading, but never for writing.
    pub follows_links: bool,
}

impl Root {
    pub fn new(folder: &Path, follows_links: bool) -> Result<Self> {
        Ok(Self { path: real_path(folder)?, follows_links })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The real path of something that exists under the root, to be read.
    pub fn existing(&self, relative: &str) -> Result<PathBuf> {
        let real = real_path(&self.path.join(self.downward(relative)?))?;
        if self.follows_links { Ok(real) } else { self.require_within(real, relative) }
    }

    fn require_within(&self, real: PathBuf, relative: &str) -> Result<PathBuf> {
        if real.starts_with(&self.path) { Ok(real) } else { Err(self.outside(relative)) }
    }

    /// Lets `opener` read what is at the real `path` and where the links in it lead, if links are followed.
    pub fn admit(&self, opener: &Opener, path: &Path) -> Opener {
        let mut admitted = Vec::new();
        if self.follows_links {
            admitted.push(path.into());
            find_links(path, LINK_DEPTH, &mut admitted);
        }
        let allow = |opener: Opener, path| opener.clone().confine_to(path).unwrap_or(opener);
        admitted.into_iter().fold(opener.clone(), allow)
    }

    /// The real path of a file under the root that may not exist yet.
    pub fn writable(&self, relative: &str) -> Result<PathBuf> {
        let path = self.path.join(self.downward(relative)?);
        // This holds for a link that leads nowhere too, which a save would follow.
        if path.symlink_metadata().is_ok() {
            return self.require_within(real_path(&path)?, relative);
        }
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return Err(self.outside(relative));
        };
        self.require_within(real_path(folder)?.join(name), relative)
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
        let (path, root) = (printable(relative), self.path.display());
        let advice = "start `pakkit browse` on a folder that holds both";
        Failure::new(Reason::Forbidden, format!("{path}: this leads out of {root}; {advice}"))
    }
}

fn find_links(folder: &Path, depth: usize, links: &mut Vec<PathBuf>) {
    for item in folder.read_dir().into_iter().flatten().flatten() {
        let Ok(kind) = item.file_type() else { continue };
        links.extend(kind.is_symlink().then(|| item.path()));
        if depth > 1 && !kind.is_file() {
            find_links(&item.path(), depth - 1, links);
        }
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
