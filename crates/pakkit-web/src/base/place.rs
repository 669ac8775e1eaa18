//! How the page names a pack, a folder or a game.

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

impl GameChoice {
    /// `place` is the game's folder, or a file whose mods are files beside it.
    pub fn launch(&self, root: &Root, place: &Place) -> Result<Launch> {
        let is_file = root.existing(&place.path)?.is_file();
        let beside = Place::at(place.path.rsplit_once('/').map_or("", |(folder, _)| folder));
        let locate = |name: &String| match is_file {
            true => root.existing(&beside.join(&name.as_str().into()).path),
            false => root.downward(name),
        };
        let mut launch = Launch::new(Engine::by_id(&self.engine)?);
        for name in &self.mods {
            launch = launch.with_mod(locate(name)?);
        }
        for (id, value) in &self.settings {
            launch = launch.set(id, value)?;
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
    pub fn from_address(address: &Path) -> Result<(Root, Self)> {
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
        Ok((Root::new(folder)?, Self { inside, ..Self::at(name) }))
    }

    /// The place around a nested one, and the entry that leads from there to here.
    pub fn parent(&self) -> Option<(Self, &str)> {
        let (last, outer) = self.inside.split_last()?;
        Some((Self { inside: outer.into(), ..self.clone() }, last))
    }

    /// Whether this is a layer or a nested archive of `outer`, at any depth.
    pub fn lies_within(&self, outer: &Self) -> bool {
        self != outer
            && (&self.path, &self.game, self.shallow) == (&outer.path, &outer.game, outer.shallow)
            && (self.layer == outer.layer || (outer.layer.is_none() && outer.inside.is_empty()))
            && self.inside.starts_with(&outer.inside)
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
