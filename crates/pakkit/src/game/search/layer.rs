//! The packs and folders of a game: before they are opened, after, and when they are left out.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};

use super::finding::Rule;
use super::location::Location;
use crate::archive::Archive;
use crate::base::Name;

/// A pack or a folder of loose files that the engine searches.
pub(crate) struct Mount {
    pub location: Location,
    /// The game folder that brought it in, for engines that search folder by folder.
    pub home: Option<String>,
    pub tie: Option<Tie>,
    /// The file is no pack, and is loaded whole under this name.
    pub as_entry: Option<Name>,
    /// It is mostly programs and manuals, which lint leaves alone.
    pub is_install_folder: bool,
}

impl Mount {
    pub fn new(location: Location) -> Self {
        Self { location, home: None, tie: None, as_entry: None, is_install_folder: false }
    }
}

/// A [`Mount`] that has been opened.
pub(crate) struct Layer {
    pub location: Location,
    pub archive: Archive,
    pub home: Option<String>,
    pub tie: Option<Tie>,
    pub is_install_folder: bool,
    /// What puts the layer where it is, if its name does not show that.
    pub note: Option<String>,
    /// Entries that the engine passes over, and why.
    pub unseen: HashMap<usize, &'static str>,
    /// Of each repeated name, the entry that is found, where its position does not tell.
    pub picked: HashSet<usize>,
    /// What can be asked for, sorted by position. `None` means each entry, by its own name.
    pub units: Option<Vec<Unit>>,
}

/// A run of entries that is found, and replaced, as one.
pub(crate) struct Unit {
    pub index: usize,
    pub len: usize,
    pub request: Name,
}

/// Marks layers that the engine sorts as equal, and may therefore load in any order.
#[derive(Clone)]
pub(crate) struct Tie {
    pub class: usize,
    /// For each member of the class that brings this layer in, how many layers it loads first.
    pub turns: BTreeMap<usize, usize>,
}

impl Layer {
    pub fn new(mount: Mount, archive: Archive) -> Self {
        let Mount { location, home, tie, is_install_folder, .. } = mount;
        let (note, unseen, picked, units) = Default::default();
        Self { location, archive, home, tie, is_install_folder, note, unseen, picked, units }
    }

    pub fn unit(&self, index: usize) -> Option<&Unit> {
        let units = self.units.as_ref()?;
        units.binary_search_by_key(&index, |unit| unit.index).ok().map(|at| &units[at])
    }

    /// Whether the engine asks the host for each file, and not a list of its own.
    pub fn is_loose(&self) -> bool {
        self.location.is_folder && self.units.is_none()
    }

    /// Has the engine pass over each entry for whose name `why` gives a reason.
    pub fn pass_over(&mut self, why: impl Fn(&[u8]) -> Option<&'static str>) {
        let entries = self.archive.entries().iter().enumerate();
        self.unseen
            .extend(entries.filter_map(|(at, entry)| Some((at, why(entry.name.as_bytes())?))));
    }

    /// Whether this layer, which comes first in our order, does so in every order of the engine's.
    pub fn surely_beats(&self, other: &Self) -> bool {
        let (Some(own), Some(other)) = (&self.tie, &other.tie) else { return true };
        let is_later = |(by, turn)| other.turns.get(by).is_some_and(|other| other < turn);
        own.class != other.class || own.turns.iter().all(is_later)
    }
}

/// A pack or folder that is there, but that the engine does not search.
pub(crate) struct Unloaded {
    pub location: Location,
    pub rule: Option<Rule>,
    pub reason: String,
    /// The pack, or the folder and its packs. Opened only to say that a file in question is there.
    pub contents: OnceLock<Vec<(String, Archive)>>,
}

impl Unloaded {
    pub fn new(location: Location, rule: Option<Rule>, reason: impl Into<String>) -> Self {
        Self { location, rule, reason: reason.into(), contents: OnceLock::new() }
    }
}
