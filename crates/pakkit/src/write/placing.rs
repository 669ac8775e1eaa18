//! Where a new entry goes in a draft: over the one that has its name, into its group, or last.

use std::sync::Arc;

use foldhash::HashMap;

use super::Draft;
use crate::archive::groups::sort_into_groups;
use crate::archive::lookup::{Likeness, Lookup};
use crate::archive::{Archive, Entry, Kind};
use crate::base::{Name, Remedy};

/// Tables of a draft's entries, which are made when they are first needed.
#[derive(Clone)]
pub(super) struct Tables {
    names: Lookup,
    /// By their names in upper case.
    groups: HashMap<Vec<u8>, Arc<Name>>,
}

impl Draft {
    /// `stays_apart` keeps an entry that this draft added under the same name, beside the new one.
    pub(super) fn put(&mut self, mut entry: Entry, stays_apart: bool) {
        if entry.group.is_none()
            && let Some((group, name)) = self.split_group(&entry.name)
        {
            (entry.name, entry.group) = (name, Some(group));
        }
        match self.rival_of(&entry) {
            Some(at) if !(stays_apart && self.entries[at].is_added) => {
                if entry.group.is_none() {
                    self.warn_if_ambiguous(&entry.name, at);
                }
                self.replace(at, entry);
            }
            _ => self.push(Entry { is_added: true, ..entry }),
        }
    }

    /// Entries wait at the end and join their groups all at once, since each move would shift
    /// all the positions in the tables.
    pub(super) fn push(&mut self, entry: Entry) {
        let shapes_a_group = entry.group.clone().is_some_and(|group| {
            let key = group.as_bytes().to_ascii_uppercase();
            self.tables().groups.insert(key, group).is_none() || entry.kind == Kind::Marker
        });
        if shapes_a_group {
            self.settle();
        } else {
            self.waiting += 1;
        }
        self.entries.push(entry);
        self.tables.iter_mut().for_each(|tables| tables.names.extend(&self.entries));
    }

    /// Moves the waiting entries into their groups.
    pub(super) fn settle(&mut self) {
        let first = self.entries.len() - std::mem::take(&mut self.waiting);
        if self.entries[first..].iter().any(|entry| entry.group.is_some()) {
            sort_into_groups(&mut self.entries, first);
            self.tables = None;
        }
    }

    /// Adds the unit that starts at `index` of `source`, in place of any that has `name`.
    pub(super) fn put_unit(&mut self, name: Name, source: &Archive, unit: std::ops::Range<usize>) {
        if source.native_format() != Some(self.format) {
            let (count, convert) = (unit.len(), Remedy::Action("convert"));
            let cause = format!("this stands for {count} entries that only work together");
            return self.review.violation(
                &name,
                format!("{cause}; put them in a file of their own with {convert}, and add that"),
            );
        }
        self.settle();
        let group = Some(Arc::new(name.clone()));
        let mut members: Vec<Entry> = unit
            .map(|at| Entry {
                group: group.clone(),
                established: false,
                is_added: true,
                ..source.lend(at)
            })
            .collect();
        let handler = self.format.handler();
        let old = self
            .find(name.as_bytes())
            .and_then(|at| Some(at..at + handler.unit_len(&self.entries[at..])?));
        members[0].name = name;
        self.entries.splice(old.unwrap_or(self.entries.len()..self.entries.len()), members);
        self.tables = None;
    }

    /// Says which entry a bare name was taken for, if several groups have one of that name.
    pub(super) fn warn_if_ambiguous(&mut self, asked: &Name, at: usize) {
        let (Some(tables), found) = (&self.tables, &self.entries[at]) else { return };
        let mut others = tables.names.alike(&self.entries, found.name.as_bytes());
        if others.any(|other| self.entries[other].group != found.group) {
            let path = found.path();
            self.review.warning(asked, format!("several entries have this name, and it was taken for {path}; to choose, name its map or range as in that path"));
        }
    }

    /// Gives the entry at `at` the contents of `new`. It keeps its name, and the attributes that
    /// do not describe the old contents.
    pub(super) fn replace(&mut self, at: usize, new: Entry) {
        let old = self.entries[at].clone();
        let mut attributes = old.attributes;
        attributes.retain(|attribute, _| !attribute.is_tied_to_contents);
        new.attributes
            .declared()
            .for_each(|(attribute, value)| attributes.set(attribute, value.clone()));
        self.entries[at] = Entry {
            name: old.name,
            group: old.group,
            established: old.established,
            is_added: true,
            attributes,
            ..new
        };
    }

    /// The entry that a reader would take for `entry`.
    pub(super) fn rival_of(&mut self, entry: &Entry) -> Option<usize> {
        let (info, name) = (self.format.info(), entry.name.as_bytes());
        let at = self.find(entry.path().as_bytes())?;
        let found = self.entries[at].name.as_bytes();
        let is_rival = match Likeness::of(found, name) {
            _ if info.ignores_case && found.eq_ignore_ascii_case(name) => true,
            Likeness::Same => true,
            Likeness::OtherSlashes => info.has_folders,
            Likeness::OtherCase => false,
        };
        is_rival.then_some(at)
    }

    /// For a name such as `E1M1/THINGS`: that group, and the name within it.
    pub(super) fn split_group(&mut self, name: &Name) -> Option<(Arc<Name>, Name)> {
        let bytes = name.as_bytes();
        let slash = bytes
            .iter()
            .position(|byte| *byte == b'/')
            .filter(|_| !self.format.info().has_folders)?;
        let group = self.tables().groups.get(&bytes[..slash].to_ascii_uppercase())?;
        Some((group.clone(), bytes[slash + 1..].into()))
    }

    pub(super) fn find(&mut self, name: &[u8]) -> Option<usize> {
        self.tables();
        self.tables.as_ref()?.names.find(&self.entries, self.format.info(), name)
    }

    fn tables(&mut self) -> &mut Tables {
        self.tables.get_or_insert_with(|| {
            let groups = self.entries.iter().filter_map(|entry| entry.group.clone());
            let groups =
                groups.map(|group| (group.as_bytes().to_ascii_uppercase(), group)).collect();
            Tables { names: Lookup::new(&self.entries), groups }
        })
    }
}
