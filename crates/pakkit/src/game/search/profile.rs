//! The facts about an engine that shared code acts on.

use std::borrow::Cow;

use super::location::Location;
use super::settings::Setting;
use crate::base::Remedy;

pub(crate) struct Profile {
    pub id: &'static str,
    pub title: &'static str,
    /// The base game's folder, if the engine has a fixed one.
    pub base: &'static str,
    /// The base folders of standalone games, one of which is taken if `base` is not there.
    pub other_bases: &'static [&'static str],
    /// What the game is called, if it is a file.
    pub game_file: Option<&'static str>,
    pub settings: &'static [&'static Setting],

    /// Each extension that marks a pack, with each format that the engine reads it as.
    pub packs: &'static [(&'static str, &'static str)],
    /// Likewise for archives that it loads as one asset, such as a set of textures.
    pub asset_packs: &'static [(&'static str, &'static str)],
    pub zip: ZipReader,
    pub max_entries: Option<(usize, Excess)>,
    /// Packs have signed 32-bit offsets.
    pub ends_at_2_gib: bool,
    pub repeats: Repeats,

    pub in_packs: Matching,
    pub ignores_case_on_disk: bool,
    /// A loose file that is not found is sought again in lower case.
    pub retries_in_lower_case: bool,
    pub has_utf8_names: bool,
    /// A leading slash in a request is dropped.
    pub drops_root: bool,
    /// What a request may start with, such as `res://`.
    pub scheme: &'static str,
    /// The longest path that the engine can ask for.
    pub max_path: usize,
    /// Why the engine turns a request down without searching.
    pub refuses: fn(&[u8]) -> Option<&'static str>,
    /// Whether all copies of this file take effect, so that none hides another.
    pub accumulates: fn(&[u8]) -> bool,
    /// Files and folders that belong at the top of a pack, separated by spaces.
    pub landmarks: &'static str,

    /// The rules for two packs in one folder and for two folders, in words.
    pub between_packs: &'static str,
    pub between_folders: &'static str,
}

/// What an engine's code for ZIP files can do.
#[derive(Clone, Copy)]
pub(crate) struct ZipReader {
    pub has_zip64: bool,
    /// The compression methods.
    pub methods: &'static [&'static str],
}

impl ZipReader {
    pub const BASIC: Self = Self { has_zip64: false, methods: &["deflate"] };
    pub const WITH_ZIP64: Self = Self { has_zip64: true, ..Self::BASIC };
}

/// Which of two entries of one name in one pack is found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Repeats {
    FirstWins,
    LastWins,
    /// The one that a binary search of the sorted names meets first.
    MetBySearch,
    Undefined,
}

/// What becomes of a pack with too many entries.
#[derive(Clone, Copy)]
pub(crate) enum Excess {
    Fatal,
    Skipped,
}

/// Which differences between a request and a stored name are overlooked.
#[derive(Clone, Copy)]
pub(crate) struct Matching {
    pub ignores_case: bool,
    pub ignores_slashes: bool,
}

impl Matching {
    pub const EXACT: Self = Self { ignores_case: false, ignores_slashes: false };
    pub const ANY_CASE: Self = Self { ignores_case: true, ignores_slashes: false };
    pub const ANY_CASE_OR_SLASH: Self = Self { ignores_case: true, ignores_slashes: true };

    /// The one spelling that all matching names share.
    pub fn fold(self, mut name: Cow<'_, [u8]>) -> Cow<'_, [u8]> {
        if self.ignores_case && name.iter().any(u8::is_ascii_uppercase) {
            name.to_mut().make_ascii_lowercase();
        }
        if self.ignores_slashes && name.contains(&b'\\') {
            name.to_mut().iter_mut().filter(|byte| **byte == b'\\').for_each(|byte| *byte = b'/');
        }
        name
    }
}

impl Profile {
    pub const PLAIN: Self = Self {
        id: "",
        title: "",
        base: "",
        other_bases: &[],
        game_file: None,
        settings: &[],
        packs: &[("pak", "quake-pak")],
        asset_packs: &[],
        zip: ZipReader::BASIC,
        max_entries: None,
        ends_at_2_gib: true,
        repeats: Repeats::FirstWins,
        in_packs: Matching::ANY_CASE,
        ignores_case_on_disk: false,
        retries_in_lower_case: false,
        has_utf8_names: false,
        drops_root: false,
        scheme: "",
        max_path: usize::MAX,
        refuses: |_| None,
        accumulates: |_| false,
        landmarks: "",
        between_packs: "the pack with the highest number wins",
        between_folders: "a mod wins over the base game, and a later mod over an earlier one",
    };

    pub fn reads(&self, format: &str) -> bool {
        self.packs.iter().any(|(_, own)| *own == format)
    }

    pub fn is_pack(&self, location: &Location) -> bool {
        !location.is_folder && self.format_of(location).is_some()
    }

    /// The id of the format that the engine would read a file of this name as.
    pub fn format_of(&self, location: &Location) -> Option<&'static str> {
        let extension = location.extension();
        self.packs.iter().find(|(own, _)| *own == extension).map(|(_, format)| *format)
    }

    /// Says that the engine loads only packs with these `names`, and to give a pack `mend`.
    pub fn wrong_name(&self, names: &str, mend: &str) -> String {
        format!(
            "{} loads only {names}, so this name is never loaded; give it {mend}, with {} if its \
             format differs",
            self.title,
            Remedy::Action("convert")
        )
    }

    pub fn wrong_extension(&self) -> String {
        let mut extensions: Vec<&str> = self.packs.iter().map(|(own, _)| *own).collect();
        extensions.dedup();
        self.wrong_name(&format!("files that end in .{}", extensions.join(" or .")), "that ending")
    }

    /// `name` with `/` for `\`, if the engine takes them for the same.
    pub fn with_own_slashes<'a>(&self, name: &'a [u8]) -> Cow<'a, [u8]> {
        Matching { ignores_case: false, ..self.in_packs }.fold(name.into())
    }

    /// A path as the engine tidies it before it searches.
    pub fn as_request<'a>(&self, path: &'a [u8]) -> Cow<'a, [u8]> {
        let path = path.strip_prefix(self.scheme.as_bytes()).unwrap_or(path);
        match path {
            [b'/' | b'\\', rest @ ..] if self.drops_root => self.with_own_slashes(rest),
            _ => self.with_own_slashes(path),
        }
    }
}

pub(crate) fn has_any(name: &[u8], parts: &[&str]) -> bool {
    parts.iter().any(|part| name.windows(part.len()).any(|window| window == part.as_bytes()))
}
