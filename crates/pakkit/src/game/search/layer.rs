//! The packs and folders of a game: before they are opened, after, and when they are left out.

use std::sync::{Arc, OnceLock};

use foldhash::{HashMap, HashSet};

use super::finding::Rule;
use super::location::Location;
use crate::archive::Archive;
use crate::base::{Name, Result};

/// One entry of one layer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CopyId {
    pub layer: usize,
    pub index: usize,
}

/// How a pack or folder came to be loaded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Via {
    /// It lies where the engine looks.
    Layout,
    /// The user named it.
    Name,
    /// The user named it, to be merged into the base game.
    Merge,
    /// It is set to load with the base game.
    Autoload,
    /// It is set to load with a mod.
    AutoloadOfMod,
}

/// A pack or a folder of loose files that the engine searches.
pub(crate) struct Mount {
    pub location: Location,
    pub via: Via,
    /// The game folder that brought it in, for engines that search folder by folder.
    pub home: Option<String>,
    pub tie: Option<Tie>,
    /// The file is no pack, and is loaded whole under this name.
    pub as_entry: Option<Name>,
    /// It is the engine's own, or mostly programs and manuals, so lint leaves it alone.
    pub is_install_folder: bool,
    pub note: Option<String>,
}

impl Mount {
    pub fn new(location: Location) -> Self {
        let (home, tie, as_entry, note) = Default::default();
        Self { location, via: Via::Layout, home, tie, as_entry, is_install_folder: false, note }
    }

    /// A pack that comes with the engine.
    pub fn own_pack(location: Location) -> Self {
        let note = Some("the engine's own pack".into());
        Self { is_install_folder: true, note, ..Self::new(location) }
    }
}

/// A [`Mount`] that has been opened.
pub(crate) struct Layer {
    pub location: Location,
    pub archive: Archive,
    pub via: Via,
    pub home: Option<String>,
    pub tie: Option<Tie>,
    pub is_install_folder: bool,
    /// What the mod calls itself.
    pub name: Option<String>,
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
    /// Units with the same request compete.
    pub request: Name,
    /// The kind of thing that it is, where each kind has names of its own. Empty for the rest.
    pub namespace: &'static str,
    /// Its name without any folder or namespace, if it can be asked for so.
    pub short_name: Option<Name>,
    /// A path by which it can be asked for too.
    pub path: Option<Name>,
}

/// Marks layers that the engine sorts as equal, and may therefore load in any order.
#[derive(Clone)]
pub(crate) struct Tie {
    pub class: usize,
    /// The layer's number in its `precedence`.
    pub member: usize,
    /// `None` if no other layer of the class is sure to be loaded before this one.
    pub precedence: Option<Arc<dyn Precedence>>,
}

/// What all the orders that an engine may choose have in common.
pub(crate) trait Precedence: Send + Sync {
    fn surely_follows(&self, late: usize, early: usize) -> bool;
}

impl Layer {
    pub fn new(mount: Mount, archive: Archive) -> Self {
        let Mount { location, via, home, tie, is_install_folder, note, .. } = mount;
        let (name, unseen, picked, units) = Default::default();
        Self {
            location,
            archive,
            via,
            home,
            tie,
            is_install_folder,
            name,
            note,
            unseen,
            picked,
            units,
        }
    }

    /// One of its entries, as a pack that the engine loads with it.
    pub fn open_inner(&self, index: usize) -> Result<Self> {
        let name = self.archive.entries()[index].name.to_text();
        let joint = if self.location.is_folder { "/" } else { "::" };
        let source = format!("{}{joint}{name}", self.location.source);
        let location = Location { source, is_folder: false, ..self.location.clone() };
        let (home, is_install_folder) = (self.home.clone(), self.is_install_folder);
        let mount = Mount { via: self.via, home, is_install_folder, ..Mount::new(location) };
        Ok(Self::new(mount, self.archive.open_nested(index)?))
    }

    pub fn unit(&self, index: usize) -> Option<&Unit> {
        self.units.as_ref()?.get(self.place_of_unit(index)?)
    }

    fn place_of_unit(&self, index: usize) -> Option<usize> {
        let units = self.units.as_ref()?;
        match units.get(index) {
            // Mostly each entry is a unit.
            Some(unit) if unit.index == index => Some(index),
            _ => units.binary_search_by_key(&index, |unit| unit.index).ok(),
        }
    }

    pub fn set_request(&mut self, index: usize, request: Name) {
        if let (Some(at), Some(units)) = (self.place_of_unit(index), &mut self.units) {
            units[at].request = request;
        }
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
        let follows = |order: &Arc<dyn Precedence>| order.surely_follows(own.member, other.member);
        own.class != other.class || own.precedence.as_ref().is_some_and(follows)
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
