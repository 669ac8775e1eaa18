//! How a game is started: the engine, the mods and the settings that change its search order.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::engine::Engine;
use super::search::settings::{ADDONS, APP, HD, LANGUAGE, LOW_VIOLENCE, NO_HD, VANILLA};
use super::search::{Host, Location, Setting, Settings};
use crate::base::{Error, Remedy, Result};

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
    engine: Engine,
    pub(super) settings: Settings,
}

impl Launch {
    /// The base game with the engine's default settings, on this system.
    pub fn new(engine: Engine) -> Self {
        let host = match std::env::consts::OS {
            "windows" => Host::Windows,
            "macos" => Host::MacOs,
            _ => Host::Linux,
        };
        Self {
            engine,
            settings: Settings { mods: Vec::new(), base: None, host, values: Vec::new() },
        }
    }

    /// The engine whose rules apply.
    pub fn engine(&self) -> Engine {
        self.engine
    }

    /// The mods, in load order.
    pub fn mods(&self) -> &[PathBuf] {
        &self.settings.mods
    }

    /// The base folder, if one was named.
    pub fn base_folder(&self) -> Option<&Path> {
        self.settings.base.as_deref()
    }

    /// The system that the answers are for.
    pub fn target_host(&self) -> Host {
        self.settings.host
    }

    /// Each setting that is applied, by its id, with its value. That of a switch is empty.
    pub fn values(&self) -> impl Iterator<Item = (&'static str, &OsStr)> {
        self.settings.values.iter().map(|(id, value)| (*id, value.as_os_str()))
    }

    /// Loads a mod after those so far: a folder in the game's, or for Doom and Godot a file.
    pub fn with_mod(mut self, name: impl Into<PathBuf>) -> Self {
        self.settings.mods.push(name.into());
        self
    }

    /// Names a standalone game's base folder, in place of the engine's `id1` or `baseq3`.
    pub fn base(mut self, name: impl Into<PathBuf>) -> Self {
        self.settings.base = Some(name.into());
        self
    }

    /// Answers for another system than this one.
    pub fn host(mut self, host: Host) -> Self {
        self.settings.host = host;
        self
    }

    /// Applies one of the engine's [`settings`](Engine::settings). A switch ignores `value`.
    pub fn set(self, id: &str, value: impl AsRef<OsStr>) -> Result<Self> {
        let setting = Setting::all().find(|setting| setting.id == id);
        let setting =
            setting.ok_or_else(|| Error::refused(format!("there is no setting \"{id}\"")))?;
        let (name, value) = (Remedy::Setting(setting.id), value.as_ref());
        let engines: Vec<&str> = setting.engines().map(Engine::id).collect();
        let is_set = |id: &&str| self.settings.values.iter().any(|(own, _)| own == id);
        let (cause, advice) = if !engines.contains(&self.engine.id()) {
            let (engines, own) = (engines.join(", "), self.engine.id());
            (format!("{name} is for {engines}, not for {own}"), "leave it out")
        } else if let Some(opposite) = setting.opposite.filter(is_set) {
            (format!("{name} cannot be used with {}", Remedy::Setting(opposite)), "leave one out")
        } else if let Some(advice) = (setting.fault)(value) {
            (format!("\"{}\" is no value for {name}", value.display()), advice)
        } else {
            return Ok(self.with(setting, Some(value.into())));
        };
        Err(Error::refused(cause).advise(advice))
    }

    fn with(mut self, setting: &Setting, value: Option<OsString>) -> Self {
        self.settings.values.retain(|(id, _)| *id != setting.id || setting.is_repeatable);
        self.settings.values.extend(value.map(|value| (setting.id, value)));
        self
    }

    fn switch(self, setting: &Setting, is_on: bool) -> Self {
        self.with(setting, is_on.then(OsString::new))
    }

    /// GoldSrc: searches the `_addon` folders, which are off by default.
    pub fn addons(self, has_addons: bool) -> Self {
        self.switch(&ADDONS, has_addons)
    }

    /// Searches GoldSrc's `_hd` folders, on by default, or Source's `game_hd` paths, off by default.
    pub fn hd(self, has_hd: bool) -> Self {
        self.switch(&HD, has_hd).switch(&NO_HD, !has_hd)
    }

    /// Searches GoldSrc's `_lv` folders or Source's `game_lv` paths.
    pub fn low_violence(self, is_low_violence: bool) -> Self {
        self.switch(&LOW_VIOLENCE, is_low_violence)
    }

    /// GoldSrc and Source: the language by Steam's name for it, such as `french`.
    pub fn language(self, language: &str) -> Self {
        self.with(&LANGUAGE, Some(language.into()))
    }

    /// Source: the folder that `|appid_N|` stands for in gameinfo.txt.
    pub fn with_app(self, id: u32, folder: impl Into<PathBuf>) -> Self {
        let mut value = OsString::from(format!("{id}="));
        value.push(folder.into());
        self.with(&APP, Some(value))
    }

    /// Doom: follows the 1993 program, which merges no sprites or flats, instead of the ports.
    pub fn vanilla(self, is_vanilla: bool) -> Self {
        self.switch(&VANILLA, is_vanilla)
    }

    /// The launch that loads `path`, if that is a game or a folder of the engine's packs.
    /// `None` means that it is one pack, or files yet to be packed: see [`lint`](crate::game::lint()).
    pub fn for_game_at(&self, path: impl AsRef<Path>) -> Option<Self> {
        let (path, profile, settings) = (path.as_ref(), &self.engine.0.profile, &self.settings);
        if !settings.mods.is_empty() || settings.base.is_some() || self.engine.is_game(path) {
            return Some(self.clone());
        }
        let has_packs = Location::root(path).children().iter().any(|child| profile.is_pack(child));
        (!profile.base.is_empty() && has_packs).then(|| self.clone().base("."))
    }
}
