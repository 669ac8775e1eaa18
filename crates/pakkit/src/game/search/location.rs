//! Finding one's way about a game's folders.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use crate::archive::Source;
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
        let name = name.as_ref();
        // Where case matters, a name that exists is the exact one, and listing can be spared.
        let is_plain = Path::new(name).file_name() == Some(name);
        if cfg!(target_os = "linux") && is_plain && self.path.join(name).exists() {
            return Some(self.join(name));
        }
        let names = self.names();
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

    /// What a path on the command line means: itself if it exists, or else a path from this
    /// folder. What lies in this folder goes by its path from here.
    pub fn find_named(&self, path: &Path) -> Option<Self> {
        if !path.exists() {
            return self.reach(path);
        }
        let inside = || {
            let [parent, own] = [folder_of(path), &self.path].map(|it| it.canonicalize().ok());
            self.reach(parent?.strip_prefix(own?).ok()?.join(path.file_name()?))
        };
        Some(inside().unwrap_or_else(|| Self::outside(path.components().as_path())))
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

    /// Whether something in this folder has one of these names, apart from its extensions.
    pub fn has_child_called(&self, stems: &[&str]) -> bool {
        self.names().iter().any(|name| {
            let stem = name.as_encoded_bytes().split(|byte| *byte == b'.').next().unwrap_or(&[]);
            stems.iter().any(|own| stem.eq_ignore_ascii_case(own.as_bytes()))
        })
    }

    /// Whether this file has these bytes at `offset`, which counts from the end if it is negative.
    pub fn holds_at(&self, offset: i64, expected: &[u8]) -> bool {
        Source::open(&self.path).is_ok_and(|file| {
            let start = if offset < 0 { file.len() } else { 0 }.saturating_add_signed(offset);
            file.read("the file", start, expected.len() as u64).is_ok_and(|it| it == expected)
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
