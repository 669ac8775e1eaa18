//! The rules that lint knows, and what it reports under them.

use std::fmt;

use crate::base::{Name, object, printable};

/// How bad a [`Finding`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Level {
    /// It may surprise, or fail on another system.
    Warning,
    /// Something will not load.
    Error,
}

impl Level {
    /// The word for this level in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// One kind of fault.
///
/// ```
/// assert!(pakkit::game::Rule::all().any(|rule| rule.id() == "pack-gap"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    id: &'static str,
    level: Level,
}

macro_rules! rules {
    ($($name:ident $id:literal $level:ident,)*) => {
        impl Rule {
            $(pub(crate) const $name: Self = Self { id: $id, level: Level::$level };)*

            /// Every rule.
            pub fn all() -> impl Iterator<Item = Self> {
                [$(Self::$name),*].into_iter()
            }
        }
    };
}

rules! {
    PACK_GAP "pack-gap" Error,
    PACK_NAME "pack-name" Error,
    PACK_CASE "pack-case" Error,
    PACK_PLACE "pack-place" Error,
    PACK_FORMAT "pack-format" Error,
    PACK_ORDER "pack-order" Warning,
    EMPTY_PACK "empty-pack" Warning,
    DAMAGED "damaged-pack" Error,
    FOLDER_OFF "folder-off" Warning,
    TOO_MANY_PACKS "too-many-packs" Error,
    TOO_MANY_MODS "too-many-mods" Warning,
    TOO_MANY_ENTRIES "too-many-entries" Error,
    TOO_LARGE "pack-too-large" Error,
    ZIP_FEATURE "zip-feature" Error,
    VPK_VERSION "vpk-version" Warning,
    LFS_POINTER "lfs-pointer" Error,
    SHAREWARE "shareware" Error,
    WRONG_ROOT "wrong-root" Error,
    BARE_CONTENT_FOLDER "bare-content-folder" Error,
    LONG_PATH "long-path" Error,
    NON_ASCII_NAME "non-ascii-name" Warning,
    NAME_CLASH "name-clash" Warning,
    NAME_CASE "name-case" Warning,
    UNREACHABLE_NAME "unreachable-name" Error,
    HIDDEN_LOOSE_FILE "hidden-loose-file" Warning,
    IGNORED_FILE "ignored-file" Warning,
    UNREADABLE_FILE "unreadable-file" Warning,
    STRAY_FILE "stray-file" Warning,
    PACKED_LIBRARY "packed-library" Warning,
    PACKED_WAD "packed-wad" Warning,
    PACKED_SETTINGS "packed-settings" Warning,
    BAD_CONFIG "bad-config" Error,
    FALLBACK_LOOP "fallback-loop" Error,
    MISSING_SOURCE "missing-source" Warning,
    MARKER_RANGE "marker-range" Warning,
    INCOMPLETE_MAP "incomplete-map" Error,
    NEEDS_PORT "needs-port" Warning,
    SPRITE_SIDES "sprite-sides" Error,
    PNG_LUMP "png-lump" Error,
    BAD_METADATA "bad-metadata" Error,
    MISSING_DEPENDENCY "missing-dependency" Error,
    DEPENDENCY_CYCLE "dependency-cycle" Error,
    DUPLICATE_MOD "duplicate-mod" Warning,
    IDLE_PATCH "idle-patch" Warning,
    FAILED_PATCH "failed-patch" Error,
    FATAL_PATCH "fatal-patch" Error,
    UNRUN_PATCH "unrun-patch" Warning,
    MISSING_FILE "missing-file" Error,
    MISSING_WAD "missing-wad" Error,
    MISSING_TEXTURE "missing-texture" Error,
    REFERENCE_CASE "reference-case" Warning,
    LONG_REFERENCE "long-reference" Error,
    NON_ASCII_REFERENCE "non-ascii-reference" Warning,
    STALE_LIT "stale-lit" Warning,
    DUPLICATE_SHADER "duplicate-shader" Warning,
    BAD_SHADER "bad-shader" Warning,
    MOVED_MODEL "moved-model" Warning,
    UNREADABLE_MAP "unreadable-map" Error,
}

impl Rule {
    /// The stable id, such as `pack-gap`.
    pub fn id(self) -> &'static str {
        self.id
    }

    /// The level of its findings. One may be milder, where the fault does not bite on this host.
    pub fn level(self) -> Level {
        self.level
    }

    pub(crate) fn affects_whole_game(self) -> bool {
        [
            Self::TOO_MANY_PACKS,
            Self::TOO_MANY_MODS,
            Self::TOO_MANY_ENTRIES,
            Self::SHAREWARE,
            Self::NEEDS_PORT,
            Self::SPRITE_SIDES,
            Self::BARE_CONTENT_FOLDER,
            Self::UNREADABLE_FILE,
            Self::BAD_CONFIG,
            Self::FALLBACK_LOOP,
            Self::MISSING_SOURCE,
            Self::BAD_METADATA,
            Self::MISSING_DEPENDENCY,
            Self::DEPENDENCY_CYCLE,
        ]
        .contains(&self)
    }

    pub(crate) fn at(self, source: &str, message: impl Into<String>) -> Finding {
        let (source, message) = (source.into(), message.into());
        Finding { rule: self, level: self.level, source, entry: None, message }
    }
}

/// One thing that will fail or surprise in an engine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// What kind of fault it is.
    pub rule: Rule,
    /// How bad it is.
    pub level: Level,
    /// The pack or the folder that it is in.
    pub source: String,
    /// The entry that it is about, if it is about one.
    pub entry: Option<Name>,
    /// What is wrong, what follows from it and how to mend it.
    pub message: String,
}

impl Finding {
    pub(crate) fn softened(self) -> Self {
        Self { level: Level::Warning, ..self }
    }

    pub(crate) fn about(self, entry: &Name) -> Self {
        Self { message: format!("{entry}: {}", self.message), entry: Some(entry.clone()), ..self }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", printable(&self.source), printable(&self.message))
    }
}

object!(Finding, |finding| {
    "rule": finding.rule.id,
    "severity": finding.level.as_str(),
    "source": finding.source,
    "entry": finding.entry,
    "message": finding.message,
});

/// The first few of some names, for a message.
pub(crate) fn first_few(mut names: Vec<String>) -> String {
    const NAMED: usize = 5;
    if let more @ 2.. = names.len().saturating_sub(NAMED) {
        names.splice(NAMED.., [format!("and {more} more")]);
    }
    names.join(", ")
}
