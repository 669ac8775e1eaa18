//! How the page names a pack, a folder or a game.

use std::ffi::OsStr;
use std::path::Path;

use pakkit::Name;
use pakkit::game::{Engine, Host, Launch};
use serde::{Deserialize, Serialize};

use super::Result;
use super::root::{self, Root};

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct Place {
    /// A file or a folder under the root, with `/` between its steps.
    pub path: String,
    /// The entries to step into, outermost first. Each is a name or a position such as `#17`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inside: Vec<String>,
    /// Of a folder, only the files that lie directly in it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shallow: bool,
    /// Sees the path as this engine does.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub game: Option<GameChoice>,
    /// One of the game's packs or folders, in place of the merged tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub layer: Option<String>,
    /// Reads the file at `path` as this format, instead of telling by content.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub format: Option<String>,
    /// Also lists the deleted entries of formats that keep them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub deleted: bool,
    /// Leaves out the staged changes of the innermost pack.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unedited: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
pub struct GameChoice {
    pub engine: String,
    pub mods: Vec<String>,
    pub base: Option<String>,
    /// The system that the game runs on, if not this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<System>,
    /// The engine's settings by id. The value of a switch is empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub settings: Vec<(String, String)>,
    /// Takes the mods and all other settings from the command line instead.
    pub given: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum System {
    Linux,
    MacOs,
    Windows,
}

/// Whether the value of an engine's setting is a path.
pub fn is_path(engine: Engine, id: &str) -> bool {
    engine.settings().iter().any(|setting| setting.id == id && setting.is_path)
}

impl GameChoice {
    /// What the command line said, with its paths as seen from the game's `folder`.
    pub fn of(launch: &Launch, folder: &Path) -> Self {
        let text = |path: &Path| {
            let real = root::real_path(path)
                .ok()
                .filter(|_| !folder.join(path).exists() || path.is_absolute());
            let below = real.as_deref().and_then(|real| real.strip_prefix(folder).ok());
            root::to_text(below.unwrap_or(path).as_os_str())
        };
        let setting = |(id, value): (&str, &OsStr)| match is_path(launch.engine(), id) {
            true => (id.into(), text(value.as_ref())),
            false => (id.into(), root::to_text(value)),
        };
        let is_elsewhere = launch.target_host() != Launch::new(launch.engine()).target_host();
        Self {
            engine: launch.engine().id().into(),
            mods: launch.mods().iter().map(|path| text(path)).collect(),
            base: launch.base_folder().map(text),
            host: is_elsewhere.then(|| match launch.target_host() {
                Host::Windows => System::Windows,
                Host::MacOs => System::MacOs,
                _ => System::Linux,
            }),
            settings: launch.values().map(setting).collect(),
            given: false,
        }
    }

    /// `place` is the game's folder, or a file whose mods are files beside it.
    pub fn launch(&self, root: &Root, place: &Place) -> Result<Launch> {
        let folder = place.game_folder(root)?;
        let in_folder = |name: &String| root.existing(&folder.join(&name.as_str().into()).path);
        let locate = |name: &String| match folder.path == place.path {
            true => root.downward(name),
            false => in_folder(name),
        };
        let mut launch = Launch::new(Engine::by_id(&self.engine)?);
        for name in &self.mods {
            launch = launch.with_mod(locate(name)?);
        }
        for (id, value) in &self.settings {
            launch = match is_path(launch.engine(), id) {
                true => launch.set(id, in_folder(value)?)?,
                false => launch.set(id, value)?,
            };
        }
        launch = match self.host {
            Some(System::Linux) => launch.host(Host::Linux),
            Some(System::MacOs) => launch.host(Host::MacOs),
            Some(System::Windows) => launch.host(Host::Windows),
            None => launch,
        };
        Ok(self.base.as_ref().map(locate).transpose()?.into_iter().fold(launch, Launch::base))
    }
}

impl Place {
    pub fn at(path: impl Into<String>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// The root and the place for what a user typed, such as `mods/outer.pk3::maps/e1.wad`.
    pub fn from_address(address: &Path, follows_links: bool) -> Result<(Root, Self)> {
        let text = address.to_string_lossy();
        let mut cuts = text.match_indices("::").map(|(at, _)| at).collect::<Vec<_>>().into_iter();
        let (path, inside) = match cuts.rfind(|&at| Path::new(&text[..at]).exists()) {
            Some(at) if !address.exists() => {
                (Path::new(&text[..at]), text[at + 2..].split("::").map(String::from).collect())
            }
            _ => (address, Vec::new()),
        };
        let real = root::real_path(path)?;
        let (folder, name) = match (real.parent(), real.file_name()) {
            (Some(folder), Some(name)) if !real.is_dir() => (folder, root::to_text(name)),
            _ => (&*real, String::new()),
        };
        Ok((Root::new(folder, follows_links)?, Self { inside, ..Self::at(name) }))
    }

    /// The place around a nested one, and the entry that leads from there to here.
    pub fn parent(&self) -> Option<(Self, &str)> {
        let (last, outer) = self.inside.split_last()?;
        Some((Self { inside: outer.into(), ..self.clone() }, last))
    }

    /// The folder of a game, which for one that is a file is where its mods lie too.
    pub fn game_folder(&self, root: &Root) -> Result<Self> {
        Ok(match root.existing(&self.path)?.is_file() {
            true => Self::at(self.path.rsplit_once('/').map_or("", |(folder, _)| folder)),
            false => Self::at(&self.path),
        })
    }

    /// The file, folder or game that all the rest lies in.
    pub fn outermost(&self) -> Self {
        Self { inside: Vec::new(), unedited: false, ..self.clone() }
    }

    /// Whether this is a folder on disk, given that it is no archive.
    pub fn is_on_disk(&self) -> bool {
        self.game.is_none() && self.inside.is_empty()
    }

    pub fn step_into(&self, entry: String) -> Self {
        Self { inside: [&self.inside[..], &[entry]].concat(), ..self.clone() }
    }

    /// The place of a file in this folder.
    pub fn join(&self, name: &Name) -> Self {
        let separator = if self.path.is_empty() { "" } else { "/" };
        Self::at(format!("{}{separator}{}", self.path, name.to_text()))
    }
}
