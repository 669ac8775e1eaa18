//! What each engine does, as data where that suffices and as a function where it does not.

pub(super) mod doom;
mod goldsrc;
mod key_values;
pub(super) mod pack_folder;
mod quake;
mod source;
pub(super) mod starbound;

use std::borrow::Cow;

use super::contest::Spot;
use super::survey::{Site, Survey};
use super::{Game, Resolution, Rule};
use crate::base::Result;

pub(super) static PROFILES: [&Profile; 9] = [
    &quake::QUAKE,
    &quake::QUAKE2,
    &quake::QUAKE3,
    &quake::IOQUAKE3,
    &quake::DARKPLACES,
    &goldsrc::GOLDSRC,
    &doom::DOOM,
    &source::SOURCE,
    &starbound::STARBOUND,
];

const LIBRARIES: (&str, Rule, &str) = (
    ".dll .so .dylib",
    Rule::PACKED_LIBRARY,
    "the system loads libraries from disk, so one in a pack may not load; ship it loose",
);

pub(super) struct Profile {
    pub id: &'static str,
    pub title: &'static str,
    /// The base game's folder, if the engine has a fixed one.
    pub base: &'static str,
    /// Each extension that marks a pack, with the format that the engine reads it as.
    pub packs: &'static [(&'static str, &'static str)],
    pub pack_names: PackNames,
    /// The extensions of folders that are loaded like packs.
    pub pack_folders: &'static [&'static str],
    pub loose_wins: bool,
    pub in_packs: Matching,
    pub ignores_case_on_disk: bool,
    pub repeats: Repeats,
    /// Names are Doom's lumps, not paths.
    pub has_lumps: bool,
    /// A leading slash in a request is dropped.
    pub drops_root: bool,
    pub skips_empty_packs: bool,
    pub max_entries: Option<(usize, Excess)>,
    pub max_packs: usize,
    pub max_mods: usize,
    /// The longest path that the engine can ask for.
    pub max_path: usize,
    /// Files and folders that belong at the top of a pack, separated by spaces.
    pub landmarks: &'static str,
    /// Packs have signed 32-bit offsets.
    pub ends_at_2_gib: bool,
    /// The endings of files that should not be packed, each with its rule and message.
    pub better_loose: &'static [(&'static str, Rule, &'static str)],
    /// Whether a path has the engine's usual layout, as opposed to being one pack or one mod.
    pub is_game: fn(&Profile, &Site) -> bool,
    /// The rules for two packs in one folder and for two folders, as `which` words them.
    pub between_packs: &'static str,
    pub between_folders: &'static str,
    /// Why the engine turns a request down without searching.
    pub refuses: fn(&[u8]) -> Option<&'static str>,
    pub survey: fn(&mut Survey) -> Result<()>,
    /// Applies the rules that depend on what is in the packs.
    pub settle: fn(&mut Game),
    /// Whether all copies of this path take effect, so that none hides another.
    pub is_cumulative: fn(&[u8]) -> bool,
    pub add_patches: fn(&Game, &[u8], &[Spot], &mut Resolution),
}

/// Which of a folder's packs are loaded. The last one loaded wins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PackNames {
    /// `pak0.pak` upwards, until one is missing.
    UntilGap,
    /// Whichever of `pak0.pak` to `pak9.pak` exist.
    UpToNine,
    /// All, sorted as upper-case text.
    SortedUpper,
    /// All, sorted as lower-case text, the PAKs before the rest.
    SortedLower,
    /// The engine has its own way.
    Other,
}

/// Which of two entries of one name in one pack is found.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repeats {
    FirstWins,
    LastWins,
    /// The one that a binary search of the sorted names meets first.
    MetBySearch,
    Undefined,
}

/// What becomes of a pack with too many entries.
#[derive(Clone, Copy)]
pub(super) enum Excess {
    Fatal,
    Skipped,
}

/// Which differences between a request and a stored name are overlooked.
#[derive(Clone, Copy)]
pub(super) struct Matching {
    pub ignores_case: bool,
    pub ignores_slashes: bool,
}

impl Matching {
    const EXACT: Self = Self { ignores_case: false, ignores_slashes: false };
    const ANY_CASE: Self = Self { ignores_case: true, ignores_slashes: false };
    const ANY_CASE_OR_SLASH: Self = Self { ignores_case: true, ignores_slashes: true };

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
    const PLAIN: Self = Self {
        id: "",
        title: "",
        base: "",
        packs: &[("pak", "quake-pak")],
        pack_names: PackNames::Other,
        pack_folders: &[],
        loose_wins: false,
        in_packs: Matching::ANY_CASE,
        ignores_case_on_disk: false,
        repeats: Repeats::FirstWins,
        has_lumps: false,
        drops_root: false,
        skips_empty_packs: false,
        max_entries: None,
        max_packs: usize::MAX,
        max_mods: usize::MAX,
        max_path: usize::MAX,
        landmarks: "",
        ends_at_2_gib: true,
        better_loose: &[],
        is_game: |profile, root| {
            root.child_in_any_case(profile.base).is_some_and(|it| it.is_folder)
        },
        between_packs: "the pack with the highest number wins",
        between_folders: "a mod wins over the base game, and a later mod over an earlier one",
        refuses: |_| None,
        survey: quake::survey,
        settle: |_| (),
        is_cumulative: |_| false,
        add_patches: |_, _, _, _| (),
    };

    /// The id of the format that the engine would read a file of this name as.
    pub fn format_of(&self, site: &Site) -> Option<&'static str> {
        let extension = site.extension();
        self.packs.iter().find(|(own, _)| *own == extension).map(|(_, format)| *format)
    }

    /// `name` with `/` for `\`, if the engine takes them for the same.
    pub fn with_own_slashes<'a>(&self, name: &'a [u8]) -> Cow<'a, [u8]> {
        Matching { ignores_case: false, ..self.in_packs }.fold(name.into())
    }

    /// A path as the engine tidies it before it searches.
    pub fn as_request<'a>(&self, path: &'a [u8]) -> Cow<'a, [u8]> {
        match path {
            [b'/' | b'\\', rest @ ..] if self.drops_root => self.with_own_slashes(rest),
            _ => self.with_own_slashes(path),
        }
    }
}

fn contains(name: &[u8], part: &str) -> bool {
    name.windows(part.len()).any(|window| window == part.as_bytes())
}
