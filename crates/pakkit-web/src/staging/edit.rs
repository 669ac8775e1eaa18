//! One staged change.

use std::collections::{HashMap, HashSet};

use pakkit::{Archive, Draft, Entry, Name, Source};

use crate::base::{Failure, Result};
use crate::view::shown_path;

pub enum Edit {
    Add(Vec<(Name, Source)>),
    Replace(Target, Source),
    Rename(Target, Name),
    /// Both paths end in `/`.
    RenameFolder {
        from: String,
        to: String,
    },
    Remove(Vec<Target>),
}

/// An entry, named so that it is found again when those before it come and go.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Target {
    path: Name,
    /// How many earlier entries have the same path.
    occurrence: usize,
}

impl Target {
    /// The targets for positions in `archive`, which are in rising order.
    pub fn at(archive: &Archive, indexes: &[usize]) -> Vec<Self> {
        let all = Self::all(archive.entries().iter()).enumerate();
        all.filter(|(at, _)| indexes.binary_search(at).is_ok()).map(|(_, target)| target).collect()
    }

    fn all<'a>(entries: impl Iterator<Item = &'a Entry>) -> impl Iterator<Item = Self> {
        let mut counts = HashMap::new();
        entries.map(move |entry| {
            let occurrence =
                *counts.entry(entry.path()).and_modify(|count| *count += 1).or_insert(0);
            Self { path: entry.path().into_owned(), occurrence }
        })
    }

    fn address_in(&self, draft: &Draft) -> Result<String> {
        let mut alike = draft.entries().enumerate().filter(|(_, entry)| *entry.path() == self.path);
        let (position, _) = alike
            .nth(self.occurrence)
            .ok_or_else(|| Failure::refused(format!("{} is no longer in the pack", self.path)))?;
        Ok(format!("#{position}"))
    }
}

impl Edit {
    /// If this fails, the draft is as it was.
    pub fn apply(&self, draft: &mut Draft) -> Result<()> {
        match self {
            Self::Add(files) => {
                files.iter().for_each(|(name, contents)| draft.add(name.clone(), contents.clone()));
            }
            Self::Replace(target, contents) => {
                draft.set_contents(target.address_in(draft)?, contents.clone())?;
            }
            Self::Rename(target, name) => draft.rename(target.address_in(draft)?, name.clone())?,
            Self::RenameFolder { from, to } => rename_folder(draft, from, to)?,
            Self::Remove(targets) => {
                let targets: HashSet<&Target> = targets.iter().collect();
                let is_chosen: Vec<bool> =
                    Target::all(draft.entries()).map(|target| targets.contains(&target)).collect();
                draft.remove(|position, _| is_chosen[position]);
            }
        }
        Ok(())
    }

    /// A verb, and what it acts on.
    pub fn describe(&self) -> (&'static str, String) {
        match self {
            Self::Add(files) => ("Add", first_few(files.iter().map(|(name, _)| name))),
            Self::Replace(target, _) => ("Replace", target.path.to_string()),
            Self::Rename(target, name) => ("Rename", format!("{} → {name}", target.path)),
            Self::RenameFolder { from, to } => ("Rename", format!("{from} → {to}")),
            Self::Remove(targets) => {
                ("Delete", first_few(targets.iter().map(|target| &target.path)))
            }
        }
    }

    /// The paths to mark in the table.
    pub fn touched(&self) -> Vec<String> {
        match self {
            Self::Add(files) => files.iter().map(|(name, _)| shown_path(name)).collect(),
            Self::Replace(Target { path, .. }, _) | Self::Rename(_, path) => vec![shown_path(path)],
            Self::RenameFolder { to, .. } => vec![to.clone()],
            Self::Remove(_) => Vec::new(),
        }
    }
}

fn rename_folder(draft: &mut Draft, from: &str, to: &str) -> Result<()> {
    let moved = |entry: &Entry| {
        let rest = shown_path(entry.name()).strip_prefix(from).map(|rest| format!("{to}{rest}"))?;
        Some(Name::unescape(rest.as_bytes()))
    };
    let new_names: HashSet<Name> = draft.entries().filter_map(moved).collect();
    if new_names.is_empty() {
        return Err(Failure::refused(format!("no stored name starts with {from}")));
    }
    let is_in_the_way = |entry: &&Entry| new_names.contains(entry.name()) && moved(entry).is_none();
    if let Some(entry) = draft.entries().find(is_in_the_way) {
        let name = entry.name();
        return Err(Failure::refused(format!("there is already an entry named \"{name}\"")));
    }
    draft.rename_all(moved);
    Ok(())
}

fn first_few<'a>(names: impl ExactSizeIterator<Item = &'a Name>) -> String {
    const SHOWN: usize = 3;
    let others = names.len().saturating_sub(SHOWN);
    let shown = names.take(SHOWN).map(Name::to_string).collect::<Vec<_>>().join(", ");
    if others == 0 { shown } else { format!("{shown} and {others} more") }
}
