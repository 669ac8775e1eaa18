//! What a game is started with, apart from its engine.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use crate::base::{object, platform};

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

/// Something that changes the search order of some engines. [`Launch::set`](crate::game::Launch::set) applies one.
///
/// ```
/// let goldsrc = pakkit::game::Engine::by_id("goldsrc")?;
/// assert!(goldsrc.settings().iter().any(|setting| setting.id == "addons"));
/// # Ok::<(), pakkit::Error>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Setting {
    /// The stable id, such as `low-violence`.
    pub id: &'static str,
    /// What it does, as a phrase in lower case.
    pub description: &'static str,
    /// A word for its value, such as `FOLDER`. A switch has none.
    pub value_name: Option<&'static str>,
    /// Whether it takes several values.
    pub is_repeatable: bool,
    /// Whether its value is a path.
    pub is_path: bool,
    /// What is wrong with a value.
    pub(crate) fault: fn(&OsStr) -> Option<&'static str>,
    /// The id of the switch that says the opposite.
    pub(crate) opposite: Option<&'static str>,
}

object!(Setting, |setting| {
    "id": setting.id,
    "description": setting.description,
    "value_name": setting.value_name,
    "is_repeatable": setting.is_repeatable,
    "is_path": setting.is_path,
});

impl Setting {
    pub(crate) const fn switch(id: &'static str, description: &'static str) -> Self {
        let (value_name, opposite) = (None, None);
        Self {
            id,
            description,
            value_name,
            is_repeatable: false,
            is_path: false,
            fault: |_| None,
            opposite,
        }
    }

    pub(crate) const fn path(id: &'static str, name: &'static str, what: &'static str) -> Self {
        Self { value_name: Some(name), is_path: true, ..Self::switch(id, what) }
    }
}

pub(crate) static USER_DIR: Setting =
    Setting::path("user-dir", "FOLDER", "the player's own folder, such as ~/.quakespasm");

// These have methods on `Launch`. An engine declares any other setting in its own module.
pub(crate) static ADDONS: Setting =
    Setting::switch("addons", "search the _addon folders, which the game does not by default");
pub(crate) static HD: Setting = Setting {
    opposite: Some("no-hd"),
    ..Setting::switch("hd", "search the _hd folders and game_hd paths")
};
pub(crate) static NO_HD: Setting =
    Setting { opposite: Some("hd"), ..Setting::switch("no-hd", "do not search the _hd folders") };
pub(crate) static LOW_VIOLENCE: Setting =
    Setting::switch("low-violence", "search the _lv folders and game_lv paths");
pub(crate) static LANGUAGE: Setting = Setting {
    value_name: Some("NAME"),
    ..Setting::switch("language", "the game's language, such as french")
};
pub(crate) static APP: Setting = Setting {
    value_name: Some("N=FOLDER"),
    is_repeatable: true,
    fault: |value| {
        app_in(value).is_none().then_some("write it as the app's number, =, and its folder")
    },
    ..Setting::switch("app", "the folder that |appid_N| stands for")
};
pub(crate) static VANILLA: Setting =
    Setting::switch("vanilla", "follow the 1993 program, which does not merge sprites and flats");

/// The number and the folder in a value of [`APP`].
pub(crate) fn app_in(value: &OsStr) -> Option<(u32, PathBuf)> {
    let mut parts = value.as_encoded_bytes().splitn(2, |byte| *byte == b'=');
    let id = str::from_utf8(parts.next()?).ok()?.parse().ok()?;
    Some((id, platform::os_string(parts.next()?).into()))
}

#[derive(Clone, Debug)]
pub(crate) struct Settings {
    /// In load order.
    pub mods: Vec<PathBuf>,
    pub base: Option<PathBuf>,
    pub host: Host,
    /// By the id of their setting. That of a switch is empty.
    pub values: Vec<(&'static str, OsString)>,
}

impl Settings {
    pub fn all(&self, setting: &Setting) -> impl DoubleEndedIterator<Item = &OsStr> {
        self.values.iter().filter(|(id, _)| *id == setting.id).map(|(_, value)| value.as_os_str())
    }

    pub fn has(&self, setting: &Setting) -> bool {
        self.all(setting).next().is_some()
    }

    /// In lower case, unless it is English.
    pub fn language(&self) -> Option<String> {
        let language = self.all(&LANGUAGE).next()?.to_str()?.to_ascii_lowercase();
        (language != "english").then_some(language)
    }
}
