//! The public handle on an engine's profile, and telling the engine from a game's folder.

use std::fmt;
use std::path::Path;

use super::profiles::{PROFILES, Profile};
use super::survey::Site;
use crate::base::{AtPath, Error, Result};

/// An engine whose rules for finding files are known.
///
/// ```
/// let engine = pakkit::game::Engine::by_id("goldsrc")?;
/// assert_eq!(engine.title(), "GoldSrc");
/// # Ok::<(), pakkit::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Engine(pub(super) &'static Profile);

impl Engine {
    /// Every engine.
    pub fn all() -> impl Iterator<Item = Self> {
        PROFILES.into_iter().map(Self)
    }

    /// The engine with an id such as `ioquake3`.
    pub fn by_id(id: &str) -> Result<Self> {
        Self::all().find(|engine| engine.id().eq_ignore_ascii_case(id)).ok_or_else(|| {
            Error::refused(format!("there is no engine \"{id}\""))
                .advise(format!("choose one of {}", ids(Self::all(), ", ")))
        })
    }

    /// The engine of the game at `path`, if its files leave no doubt.
    ///
    /// Where a port and its original share a layout, the port's program or packs tell them apart.
    /// Failing that, `id1` means Quake, but `baseq3` is refused: its two engines disagree on
    /// loose files, and both are in common use.
    pub fn guess(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        path.metadata().at_path(path)?;
        let mut fitting: Vec<Self> = Self::all().filter(|engine| engine.is_game(path)).collect();
        let root = Site::root(path);
        let has_program = |prefixes: &[&str]| {
            let mut names = root.children().into_iter().map(|child| child.lower_name());
            names.any(|name| prefixes.iter().any(|prefix| name.starts_with(prefix)))
        };
        let has_pk3 = || {
            let folders = root.children();
            folders.iter().flat_map(Site::children).any(|file| file.extension() == "pk3")
        };
        let is_darkplaces = has_program(&["darkplaces"]) || has_pk3();
        let is_ioquake3 = has_program(&["ioquake3", "ioq3"]);
        let is_quake3 = !is_ioquake3 && has_program(&["quake3.", "q3ded"]);
        fitting.retain(|engine| match engine.id() {
            "quake" => !is_darkplaces,
            "darkplaces" => is_darkplaces,
            "quake3" => !is_ioquake3,
            "ioquake3" => !is_quake3,
            _ => true,
        });
        let error = match fitting[..] {
            [engine] => return Ok(engine),
            [] => Error::refused("nothing here shows which engine this is for")
                .advise(format!("pass --engine with one of {}", ids(Self::all(), ", "))),
            _ => Error::refused(format!("this could be for {}", ids(fitting, " or ")))
                .advise("choose with --engine"),
        };
        Err(error).at_path(path)
    }

    /// The stable id, as `--engine` takes it.
    pub fn id(self) -> &'static str {
        self.0.id
    }

    /// The name that people know the engine by.
    pub fn title(self) -> &'static str {
        self.0.title
    }

    pub(super) fn is_game(self, path: &Path) -> bool {
        (self.0.is_game)(self.0, &Site::root(path))
    }
}

fn ids(engines: impl IntoIterator<Item = Engine>, separator: &str) -> String {
    engines.into_iter().map(Engine::id).collect::<Vec<_>>().join(separator)
}

impl PartialEq for Engine {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Engine {}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id())
    }
}

impl serde::Serialize for Engine {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}
