//! What sets one port apart, and building the one list of lumps from all that it loads.

use super::files::{Takes, takes_only_wads};
use super::iwad::Iwad;
use super::lumps::{COMMON_NAMESPACES, is_patch_file, lump_name, request_in, units};
use crate::archive::Archive;
use crate::base::{Name, Result};
use crate::game::rules::Evidence;
use crate::game::search::{CopyId, Host, Layer, Location, Stack, Survey, Unit, Via};

pub(super) struct Port {
    /// The port's own files, which are sought beside the IWAD.
    pub before_iwad: &'static [&'static str],
    pub after_iwad: &'static [&'static str],
    pub takes: fn(&Location) -> Takes,
    pub goes_on_without_a_mod: bool,
    /// What the autoload setting brings for the IWAD, or for one mod.
    pub autoload: fn(&Survey, &Location, Option<&Location>) -> Result<Vec<Location>>,
    /// The ranges of a WAD whose lumps have names of their own.
    pub namespaces: &'static [&'static str],
    /// Each entry of an archive or a folder, in load order.
    pub list: fn(&Listing) -> Vec<(usize, Role)>,
    /// When a DeHackEd patch is applied, given whether it is a file of its own.
    pub turn_of_patch: fn(Via, bool) -> u8,
}

/// An archive or a folder that is about to be listed.
pub(super) struct Listing<'a> {
    pub archive: &'a Archive,
    pub location: &'a Location,
    /// `None` for a mod that is checked by itself.
    pub iwad: Option<&'a Iwad>,
    pub host: Host,
}

/// What a port makes of a file in an archive.
pub(super) enum Role {
    Lump {
        namespace: &'static str,
        name: Name,
        path: Option<Name>,
    },
    /// It can be asked for only by this path.
    File(Name),
    Wad,
    /// It is meant to be left out.
    Unused(&'static str),
    /// It is left out, though it looks meant to count.
    Missed(&'static str),
}

impl Port {
    pub const PLAIN: Self = Self {
        before_iwad: &[],
        after_iwad: &[],
        takes: takes_only_wads,
        goes_on_without_a_mod: false,
        autoload: |_, _, _| Ok(Vec::new()),
        namespaces: &COMMON_NAMESPACES,
        list: |_| Vec::new(),
        turn_of_patch: |_, _| 0,
    };

    /// Gives each layer its units, opens the WADs in archives, and puts all units in sequence.
    pub fn list_lumps(&self, stack: &mut Stack) {
        let iwad = Iwad::in_stack(stack);
        // Until the end, layers are numbered in load order.
        let (mut loaded, mut sequence, mut missed) = (Vec::<Layer>::new(), Vec::new(), Vec::new());
        for mut layer in std::mem::take(&mut stack.layers).into_iter().rev() {
            let number = loaded.len();
            if !is_archive(&layer) {
                loaded.push(self.list_wad(layer, number, &mut sequence));
                continue;
            }
            let (archive, location, host) = (&layer.archive, &layer.location, stack.settings.host);
            let (mut units, mut wads) = (Vec::new(), Vec::new());
            for (index, role) in
                (self.list)(&Listing { archive, location, iwad: iwad.as_ref(), host })
            {
                let copy = CopyId { layer: number, index };
                match role {
                    Role::Wad => {
                        let wad = stack.open_inner(&layer, index, &["doom-wad"]);
                        let number = number + 1 + wads.len();
                        wads.extend(wad.map(|wad| self.list_wad(wad, number, &mut sequence)));
                        continue;
                    }
                    Role::Unused(reason) => _ = layer.unseen.insert(index, reason),
                    Role::Missed(reason) => missed.push((copy, reason)),
                    Role::Lump { .. } | Role::File(_) => {}
                }
                units.push(unit_for(&layer.archive, index, role));
                sequence.push(copy);
            }
            units.sort_unstable_by_key(|unit| unit.index);
            loaded.push(Layer { units: Some(units), ..layer });
            loaded.append(&mut wads);
        }
        let count = loaded.len();
        let renumbered = |copy: CopyId| CopyId { layer: count - 1 - copy.layer, ..copy };
        stack.layers = loaded.into_iter().rev().collect();
        stack.sequence = Some(sequence.into_iter().rev().map(renumbered).collect());
        missed.into_iter().for_each(|(copy, reason)| stack.ignore(renumbered(copy), reason));
        reorder(stack, |stack, copy| {
            let layer = &stack.layers[copy.layer];
            let is_file = is_patch_file(layer.location.name().as_bytes())
                || is_patch_file(stack.entry(copy).name.as_bytes());
            let turn = std::cmp::Reverse((self.turn_of_patch)(layer.via, is_file));
            stack.request_for(copy).eq_ignore_ascii_case(b"DEHACKED").then_some(turn)
        });
    }

    fn list_wad(&self, wad: Layer, number: usize, sequence: &mut Vec<CopyId>) -> Layer {
        let units = units(wad.archive.entries(), self.namespaces);
        sequence.extend(units.iter().map(|unit| CopyId { layer: number, index: unit.index }));
        Layer { units: Some(units), ..wad }
    }
}

pub(super) fn is_archive(layer: &Layer) -> bool {
    layer.location.is_folder || layer.archive.format().is_some_and(|it| it.id() != "doom-wad")
}

fn unit_for(archive: &Archive, index: usize, role: Role) -> Unit {
    let (namespace, short_name, path) = match role {
        Role::Lump { namespace, name, path } => (namespace, Some(name), path),
        Role::File(path) => ("", None, Some(path)),
        _ => {
            let path = &archive.entries()[index].name;
            ("", Some(lump_name(path.as_bytes())), Some(path.clone()))
        }
    };
    let request = short_name.as_ref().map(|name| request_in(namespace, name));
    let request = request.or_else(|| path.clone()).unwrap_or_default();
    Unit { index, len: 1, request, namespace, short_name, path }
}

/// Sorts the units that have a key among their own places in the sequence.
pub(super) fn reorder<Key: Ord>(stack: &mut Stack, key: impl Fn(&Stack, CopyId) -> Option<Key>) {
    let mut sequence = stack.sequence.take().unwrap_or_default();
    let chosen = sequence.iter().enumerate();
    let (places, mut copies): (Vec<usize>, Vec<_>) =
        chosen.filter_map(|(at, copy)| Some((at, (key(stack, *copy)?, *copy)))).unzip();
    copies.sort_by(|a, b| a.0.cmp(&b.0));
    places.into_iter().zip(copies).for_each(|(at, (_, copy))| sequence[at] = copy);
    stack.sequence = Some(sequence);
}

/// Any IWAD can be run, and the port's program or own pack beside it says that it is.
pub(super) fn detect(root: &Location, stems: &[&str]) -> Option<Evidence> {
    let folder = Location::root(crate::base::platform::folder_of(&root.path));
    let is_there = || folder.has_child_called(stems);
    root.holds_at(0, b"IWAD")
        .then(|| if is_there() { Evidence::Program } else { Evidence::Possible })
}

/// The base game's patch, those in files of their own, then those in the mods' WADs.
pub(super) fn files_before_lumps(via: Via, is_file: bool) -> u8 {
    match via {
        Via::Layout => 0,
        _ if is_file => 1,
        _ => 2,
    }
}
