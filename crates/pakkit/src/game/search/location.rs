//! Finding one's way about a game's folders.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use crate::base::Name;
use crate::base::platform::folder_of;

/// A file or folder of a game.
#[derive(Clone)]
pub(crate) struct Location {
    pub path: PathBuf,
    /// Relative to the game's folder, with `/`.
    pub source: String,
    pub is_folder: bool,
}

impl Location {
    pub fn root(path: &Path) -> Self {
        Self { path: path.into(), source: ".".into(), is_folder: path.is_dir() }
    }

    /// Something that may lie anywhere, and goes by the name that it was given under.
    pub fn outside(path: &Path) -> Self {
        Self { source: path.to_string_lossy().into(), ..Self::root(path) }
    }

    fn join(&self, name: &std::ffi::OsStr) -> Self {
        let (path, name) = (self.path.join(name), Name::from(name.as_encoded_bytes()));
        let source = match self.source.as_str() {
            "." => name.to_text().into(),
            folder => format!("{folder}/{}", name.to_text()),
        };
        Self { is_folder: path.is_dir(), path, source }
    }

    pub fn parent(&self) -> Self {
        match self.source.rsplit_once('/').unwrap_or((".", &self.source)) {
            (_, "." | "..") => self.join("..".as_ref()),
            (folder, _) => Self { source: folder.into(), ..Self::root(folder_of(&self.path)) },
        }
    }

    /// What is in this folder, sorted by name.
    pub fn children(&self) -> Vec<Self> {
        self.names().iter().map(|name| self.join(name)).collect()
    }

    fn names(&self) -> BTreeSet<std::ffi::OsString> {
        self.path.read_dir().into_iter().flatten().flatten().map(|item| item.file_name()).collect()
    }

    /// The child of exactly this name, or else of this name in other letter case.
    pub fn child_in_any_case(&self, name: impl AsRef<std::ffi::OsStr>) -> Option<Self> {
        let (names, name) = (self.names(), name.as_ref());
        let other = || names.iter().find(|other| other.eq_ignore_ascii_case(name));
        names.get(name).or_else(other).map(|name| self.join(name))
    }

    /// Follows a path from here, overlooking letter case.
    pub fn reach(&self, path: impl AsRef<Path>) -> Option<Self> {
        let path = path.as_ref();
        if path.has_root() {
            return path.exists().then(|| Self::outside(path));
        }
        path.components().try_fold(self.clone(), |location, step| match step {
            Component::Normal(name) => location.child_in_any_case(name),
            Component::ParentDir => Some(location.parent()),
            _ => Some(location),
        })
    }

    pub fn has_folder(&self, name: &str) -> bool {
        self.child_in_any_case(name).is_some_and(|child| child.is_folder)
    }

    /// Whether something in this folder has a name that starts with one of these.
    pub fn has_child_like(&self, prefixes: &[&str]) -> bool {
        let mut names = self.names().into_iter().map(|name| name.to_ascii_lowercase());
        names.any(|name| {
            prefixes.iter().any(|it| name.as_encoded_bytes().starts_with(it.as_bytes()))
        })
    }

    pub fn name(&self) -> &str {
        self.source.rsplit('/').next().unwrap_or_default()
    }

    pub fn lower_name(&self) -> String {
        self.name().to_ascii_lowercase()
    }

    /// In lower case.
    pub fn extension(&self) -> String {
        self.name().rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase()
    }
}
