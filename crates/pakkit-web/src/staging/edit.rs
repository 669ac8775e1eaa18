//! What a change asks for, and doing that to a draft.

use std::collections::HashSet;

use pakkit::assets::Imported;
use pakkit::{Draft, Entry, Name, Source};

use super::Tag;
use crate::base::{Failure, Result};
use crate::view::shown_path;

pub enum Edit {
    Add(Vec<(Name, Source)>),
    Import(Imported),
    Replace(Target, Source),
    Rename(Target, Name),
    /// Both paths end in `/`, unless they are the top.
    RenameFolder {
        from: String,
        to: String,
    },
    Remove(Vec<Target>),
    /// Puts entries before another, or last.
    Move {
        entries: Vec<Target>,
        before: Option<Target>,
    },
}

#[derive(Clone, PartialEq)]
pub struct Target {
    pub tag: Tag,
    /// What it was last called. This is only for messages.
    pub path: Name,
}

impl Target {
    pub fn all_in(draft: &Draft) -> Vec<Self> {
        let target =
            |entry: &Entry| Some(Self { tag: entry.tag()?, path: entry.path().into_owned() });
        draft.entries().filter_map(target).collect()
    }

    fn position_in(&self, draft: &Draft) -> Result<usize> {
        let position = draft.entries().position(|entry| entry.tag() == Some(self.tag));
        position.ok_or_else(|| Failure::refused(format!("{} is no longer in the pack", self.path)))
    }
}

impl Edit {
    /// If this fails, the draft is as it was.
    pub fn apply(&self, draft: &mut Draft) -> Result<()> {
        match self {
            Self::Add(files) => {
                files.iter().for_each(|(name, contents)| draft.add(name.clone(), contents.clone()));
            }
            Self::Import(imported) => imported.apply(draft),
            Self::Replace(target, contents) => {
                draft.set_contents_at(target.position_in(draft)?, contents.clone())?;
            }
            Self::Rename(target, name) => {
                draft.rename_at(target.position_in(draft)?, name.clone())?
            }
            Self::RenameFolder { from, to } => rename_folder(draft, from, to)?,
            Self::Remove(targets) => {
                let tags = tags_of(targets);
                draft.remove(|_, entry| entry.tag().is_some_and(|tag| tags.contains(&tag)));
            }
            Self::Move { entries, before } => move_entries(draft, entries, before.as_ref())?,
        }
        Ok(())
    }

    pub(super) fn targets_mut(&mut self) -> impl Iterator<Item = &mut Target> {
        let (many, one): (&mut [Target], _) = match self {
            Self::Replace(target, _) | Self::Rename(target, _) => (&mut [], Some(target)),
            Self::Remove(targets) => (targets, None),
            Self::Move { entries, before } => (entries, before.as_mut()),
            Self::Add(_) | Self::Import(_) | Self::RenameFolder { .. } => (&mut [], None),
        };
        many.iter_mut().chain(one)
    }

    /// Takes out what would overwrite or delete these entries, and tells whether anything is left.
    pub(super) fn spare(&mut self, tags: &HashSet<Tag>, is_spared: impl Fn(&Name) -> bool) -> bool {
        match self {
            Self::Add(files) => {
                files.retain(|(name, _)| !is_spared(name));
                !files.is_empty()
            }
            Self::Remove(targets) => {
                targets.retain(|target| !tags.contains(&target.tag));
                !targets.is_empty()
            }
            _ => false,
        }
    }
}

pub(super) fn tags_of(targets: &[Target]) -> HashSet<Tag> {
    targets.iter().map(|target| target.tag).collect()
}

fn move_entries(draft: &mut Draft, entries: &[Target], before: Option<&Target>) -> Result<()> {
    let tags = tags_of(entries);
    let is_chosen: Vec<bool> =
        draft.entries().map(|entry| entry.tag().is_some_and(|tag| tags.contains(&tag))).collect();
    if !is_chosen.contains(&true) {
        entries.iter().try_for_each(|target| target.position_in(draft).map(drop))?;
    }
    let gap = before.map_or(Ok(is_chosen.len()), |target| target.position_in(draft))?;
    let above = (0..gap).rev().filter(|&at| is_chosen[at]).zip((0..gap).rev());
    let below = (gap..is_chosen.len()).filter(|&at| is_chosen[at]).zip(gap..);
    Ok(above.chain(below).try_for_each(|(from, to)| draft.move_entry(from, to))?)
}

fn rename_folder(draft: &mut Draft, from: &str, to: &str) -> Result<()> {
    let moved = |entry: &Entry| {
        let rest = shown_path(entry.name()).strip_prefix(from).map(|rest| format!("{to}{rest}"))?;
        Some(Name::unescape(rest.as_bytes()))
    };
    let new_names: HashSet<Name> = draft.entries().filter_map(moved).collect();
    if new_names.is_empty() {
        return rename_group(draft, from, to);
    }
    let is_in_the_way = |entry: &&Entry| new_names.contains(entry.name()) && moved(entry).is_none();
    if let Some(entry) = draft.entries().find(is_in_the_way) {
        let name = entry.name();
        return Err(Failure::refused(format!("there is already an entry named \"{name}\"")));
    }
    draft.rename_all(moved);
    Ok(())
}

/// A folder that no stored name has is a group of entries, which may be named by its first.
fn rename_group(draft: &mut Draft, from: &str, to: &str) -> Result<()> {
    let lies_in = |entry: &Entry, folder: &str| {
        let path = shown_path(&entry.path());
        path.get(..folder.len()).is_some_and(|start| start.eq_ignore_ascii_case(folder))
    };
    let first = draft.entries().enumerate().find(|(_, entry)| lies_in(entry, from));
    let first = first.map(|(at, entry)| (at, format!("{}/", entry.name()) == from));
    let cause = match first {
        None => format!("no stored name starts with {from}"),
        Some((_, false)) => {
            format!("{from} stands for the entries between two markers, and has no name of its own")
        }
        Some(_) if draft.entries().any(|entry| lies_in(entry, to)) => {
            format!("\"{to}\" is taken; choose another name")
        }
        Some((at, true)) => {
            return Ok(draft.rename_at(at, Name::unescape(to.trim_end_matches('/').as_bytes()))?);
        }
    };
    Err(Failure::refused(cause))
}
