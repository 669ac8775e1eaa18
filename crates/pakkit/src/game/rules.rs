//! What an engine's module provides. Shared code does everything else.

use super::checks::{Check, Obstacle};
use super::references::Conventions;
use super::search::{
    CopyId, Finding, Location, Matches, Outcome, PatchedFile, Profile, Rule, Settings, Stack,
    Survey,
};
use crate::archive::{Archive, Index, Origin};
use crate::base::Result;

/// One engine. A relative starts from another's, as in `Rules { detect, ..QUAKE }`.
pub(crate) struct Rules {
    pub profile: Profile,
    /// What shows that this file or folder is a game for the engine.
    pub detect: fn(&Location) -> Option<Evidence>,
    /// Lists the packs and folders that the engine searches, and those that it leaves out.
    pub survey: fn(&mut Survey) -> Result<()>,
    /// What the engine has against a pack that it has opened, beside its format and its size.
    pub obstacle: fn(&Settings, &Archive) -> Option<Obstacle>,
    /// Applies the rules that depend on what is in the packs.
    pub settle: fn(&mut Stack),
    pub namespace: Namespace,
    pub patching: Option<Patching>,
    /// How its maps and models refer to other files, if that is known.
    pub references: Option<&'static Conventions>,
    /// Why a pack of this name would not be loaded.
    pub name_fault: fn(&Profile, &Location) -> Option<(Rule, String)>,
    /// The engine's own lint rules, for one pack or folder and for a game with all its files.
    pub check_pack: fn(&mut Check),
    pub check_game: fn(&Stack, &[Vec<CopyId>]) -> Vec<Finding>,
}

/// How an engine names its files.
pub(crate) struct Namespace {
    pub find: fn(&Stack, &[u8]) -> Matches,
    /// Makes one archive of a game's files, each given as its copies.
    pub merge: fn(&Stack, &[Vec<CopyId>], Index) -> Archive,
    /// Whether that archive has all copies of a file that the engine applies all copies of.
    pub merge_keeps_every_copy: fn(&Stack) -> bool,
    pub check_names: fn(&mut Check),
}

/// How an engine applies the patches that `settle` has listed in the stack.
pub(crate) struct Patching {
    pub apply: fn(&Stack, &PatchedFile) -> Outcome,
    /// Like [`Namespace::merge`], with the patches applied and left out.
    pub flatten: fn(&Stack, Vec<Vec<CopyId>>, Index) -> Archive,
}

/// Of engines that share a base folder, the one with the strongest evidence is guessed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Evidence {
    /// The engine could run it, but nothing says that it does.
    Possible,
    /// The folders are the engine's usual ones.
    Layout,
    /// There is a file that points to this engine, though a relative may be using it.
    Trace,
    /// Its program or its own pack is there.
    Program,
}

impl Rules {
    pub const PLAIN: Self = Self {
        profile: Profile::PLAIN,
        detect: |_| None,
        survey: |_| Ok(()),
        obstacle: |_, _| None,
        settle: |_| (),
        namespace: Namespace::PATHS,
        patching: None,
        references: None,
        name_fault: |profile, pack| {
            let fault = || (Rule::PACK_NAME, profile.wrong_extension());
            profile.format_of(pack).is_none().then(fault)
        },
        check_pack: |_| (),
        check_game: |_, _| Vec::new(),
    };
}

impl Namespace {
    /// A file is asked for by the path that it is stored under.
    pub const PATHS: Self = Self {
        find: Stack::find_path,
        merge: |stack, files, mut index| {
            index.entries = files.iter().map(|copies| stack.lend_as_requested(copies[0])).collect();
            index.entries.sort_by(|a, b| a.name.cmp(&b.name));
            Archive::new(index, None, Origin::Game { like: None })
        },
        merge_keeps_every_copy: |_| false,
        check_names: |check| check.paths(),
    };
}
