//! The public handle on an engine's rules, and telling the engine from a game's folder.

use std::fmt;
use std::path::Path;

use super::engines::ENGINES;
use super::rules::{Evidence, Rules};
use super::search::{Location, Setting};
use crate::base::{AtPath, Error, Remedy, Result};

/// An engine whose rules for finding files are known.
///
/// ```
/// let engine = pakkit::game::Engine::by_id("goldsrc")?;
/// assert_eq!(engine.title(), "GoldSrc");
/// # Ok::<(), pakkit::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Engine(pub(crate) &'static Rules);

impl Engine {
    /// Every engine.
    pub fn all() -> impl Iterator<Item = Self> {
        ENGINES.iter().copied().map(Self)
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
        let clues: Vec<(Self, Evidence)> = Self::all()
            .filter_map(|engine| Some((engine, engine.evidence(path)?)))
            .filter(|(_, evidence)| *evidence > Evidence::Possible)
            .collect();
        let is_best = |(engine, own): &&(Self, Evidence)| {
            clues.iter().all(|(other, theirs)| other.base() != engine.base() || theirs <= own)
        };
        let fitting: Vec<Self> = clues.iter().filter(is_best).map(|(engine, _)| *engine).collect();
        let error = match fitting[..] {
            [engine] => return Ok(engine),
            [] => Error::refused("nothing here shows which engine this is for").suggest(
                Remedy::Use("engine"),
                &format!("{{}} with one of {}{}", ids(Self::all(), ", "), hint_at_base(path)),
            ),
            _ => Error::refused(format!("this could be for {}", ids(fitting, " or ")))
                .suggest(Remedy::Setting("engine"), "choose with {}"),
        };
        Err(error).at_path(path)
    }

    /// The stable id, such as `goldsrc`.
    pub fn id(self) -> &'static str {
        self.0.profile.id
    }

    /// The name that people know the engine by.
    pub fn title(self) -> &'static str {
        self.0.profile.title
    }

    /// The folder of the base game, if the engine has a usual one.
    pub fn base(self) -> Option<&'static str> {
        Some(self.0.profile.base).filter(|base| !base.is_empty())
    }

    /// Where a game is a file and not a folder, what that file is called, such as `IWAD`.
    pub fn game_file(self) -> Option<&'static str> {
        self.0.profile.game_file
    }

    /// What it can be started with, beside mods, a base folder and a host.
    pub fn settings(self) -> &'static [&'static Setting] {
        self.0.profile.settings
    }

    /// Whether its mods change files with patches: see [`Game::patched`](crate::game::Game::patched).
    pub fn has_patches(self) -> bool {
        self.0.patching.is_some()
    }

    /// Whether `path` is laid out as a game for this engine, as opposed to one pack or one mod.
    pub fn is_game(self, path: impl AsRef<Path>) -> bool {
        self.evidence(path.as_ref()).is_some()
    }

    fn evidence(self, path: &Path) -> Option<Evidence> {
        (self.0.detect)(&Location::root(path))
    }
}

impl Setting {
    /// The settings of all engines, each once.
    pub fn all() -> impl Iterator<Item = &'static Self> {
        let mut seen = std::collections::HashSet::new();
        Engine::all().flat_map(Engine::settings).copied().filter(move |it| seen.insert(it.id))
    }

    /// The engines that take this setting.
    pub fn engines(&self) -> impl Iterator<Item = Engine> {
        Engine::all().filter(|engine| engine.settings().iter().any(|own| own.id == self.id))
    }
}

/// Names the folder that looks like the base of a standalone game.
fn hint_at_base(path: &Path) -> String {
    let is_pack = |file: &Location| ENGINES.iter().any(|rules| rules.profile.is_pack(file));
    let mut folders = Location::root(path).children().into_iter();
    let base = folders.find(|folder| folder.children().iter().any(is_pack));
    let hint = |base: Location| format!(", and {} {}", Remedy::Setting("base"), base.source);
    base.map(hint).map(|hint| hint + " if that is the base game's folder").unwrap_or_default()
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
