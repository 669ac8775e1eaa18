//! How a game is started: the engine, the mods and the settings that change its search order.

use std::path::{Path, PathBuf};

use super::Engine;
use super::profiles::starbound;
use super::survey::Site;

/// The system that a game runs on. It decides whether letter case matters in names on disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Host {
    /// Letter case matters.
    Linux,
    /// Letter case is ignored.
    MacOs,
    /// Letter case is ignored.
    Windows,
}

/// What would be on the engine's command line and in its settings.
///
/// ```
/// use pakkit::game::{Engine, Launch};
///
/// let launch = Launch::new(Engine::by_id("goldsrc")?).with_mod("cstrike").addons(true);
/// # Ok::<(), pakkit::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Launch {
    pub(super) engine: Engine,
    pub(super) mods: Vec<PathBuf>,
    pub(super) base: Option<PathBuf>,
    pub(super) host: Host,
    pub(super) has_addons: bool,
    pub(super) has_hd: Option<bool>,
    pub(super) is_low_violence: bool,
    pub(super) language: Option<String>,
    pub(super) apps: Vec<(u32, PathBuf)>,
    pub(super) is_vanilla: bool,
}

impl Launch {
    /// The base game with the engine's default settings, on this system.
    pub fn new(engine: Engine) -> Self {
        Self {
            engine,
            mods: Vec::new(),
            base: None,
            host: match std::env::consts::OS {
                "windows" => Host::Windows,
                "macos" => Host::MacOs,
                _ => Host::Linux,
            },
            has_addons: false,
            has_hd: None,
            is_low_violence: false,
            language: None,
            apps: Vec::new(),
            is_vanilla: false,
        }
    }

    /// The engine whose rules apply.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// Loads a mod after those so far: a folder in the game's, or for Doom a file.
    pub fn with_mod(mut self, name: impl Into<PathBuf>) -> Self {
        self.mods.push(name.into());
        self
    }

    /// Names a standalone game's base folder, in place of the engine's `id1` or `baseq3`.
    pub fn base(self, name: impl Into<PathBuf>) -> Self {
        Self { base: Some(name.into()), ..self }
    }

    /// Answers for another system than this one.
    pub fn host(self, host: Host) -> Self {
        Self { host, ..self }
    }

    /// GoldSrc: searches the `_addon` folders, which are off by default.
    pub fn addons(self, has_addons: bool) -> Self {
        Self { has_addons, ..self }
    }

    /// Searches GoldSrc's `_hd` folders, on by default, or Source's `game_hd` paths, off by default.
    pub fn hd(self, has_hd: bool) -> Self {
        Self { has_hd: Some(has_hd), ..self }
    }

    /// Searches GoldSrc's `_lv` folders or Source's `game_lv` paths.
    pub fn low_violence(self, is_low_violence: bool) -> Self {
        Self { is_low_violence, ..self }
    }

    /// GoldSrc and Source: the language by Steam's name for it, such as `french`.
    pub fn language(self, language: &str) -> Self {
        let language = Some(language.to_ascii_lowercase()).filter(|name| name != "english");
        Self { language, ..self }
    }

    /// Source: the folder that `|appid_N|` stands for in gameinfo.txt.
    pub fn with_app(mut self, id: u32, folder: impl Into<PathBuf>) -> Self {
        self.apps.push((id, folder.into()));
        self
    }

    /// Doom: follows the 1993 program, which merges no sprites or flats, instead of the ports.
    pub fn vanilla(self, is_vanilla: bool) -> Self {
        Self { is_vanilla, ..self }
    }

    /// The launch that loads `path`, if that is a game or a folder of the engine's packs.
    /// `None` means that it is one pack, or files yet to be packed: see [`lint`](super::lint()).
    pub fn for_game_at(&self, path: impl AsRef<Path>) -> Option<Self> {
        let (path, profile) = (path.as_ref(), self.engine.0);
        if !self.mods.is_empty() || self.base.is_some() || self.engine.is_game(path) {
            return Some(self.clone());
        }
        let children = Site::root(path).children();
        let is_pack = |child: &Site| !child.is_folder && profile.format_of(child).is_some();
        if profile.id == "starbound" && starbound::holds_mods(&children) {
            return Some(self.clone());
        }
        (!profile.base.is_empty() && children.iter().any(is_pack)).then(|| self.clone().base("."))
    }
}
