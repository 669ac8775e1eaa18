//! An edit in the list of changes, with what it did when it was last applied.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering};

use pakkit::{Draft, Entry, Name};

use super::edit::{Target, tags_of};
use super::identity::Identities;
use super::{Edit, Tag};
use crate::base::Failure;

pub struct Staged {
    pub id: u64,
    pub edit: Edit,
    pub effect: Effect,
    /// The entries that it brought in, which keep their tags from one replay to the next.
    made: HashMap<Name, Tag>,
}

#[derive(Default)]
pub struct Effect {
    pub added: Vec<Target>,
    pub replaced: Vec<Target>,
    pub removed: Vec<Target>,
    /// Those that got another name or place.
    pub moved: HashSet<Tag>,
    /// Why it did nothing, after an undo or a reopening.
    pub problem: Option<Failure>,
}

impl Effect {
    /// The entries whose contents are gone.
    pub fn displaced(&self) -> impl Iterator<Item = &Target> {
        self.replaced.iter().chain(&self.removed)
    }

    /// The entries whose contents are new.
    pub fn filled(&self) -> impl Iterator<Item = Tag> {
        self.added.iter().chain(&self.replaced).map(|target| target.tag)
    }
}

pub(super) fn next_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl Staged {
    pub(super) fn new(edit: Edit) -> Self {
        Self { id: next_id(), edit, effect: Effect::default(), made: HashMap::new() }
    }

    /// The effect is read off the draft, so the list of changes cannot say one thing and do another.
    pub(super) fn apply(&mut self, draft: &mut Draft, identities: &mut Identities) {
        let before = Target::all_in(draft);
        let mut targets: HashMap<Tag, &mut Name> =
            self.edit.targets_mut().map(|Target { tag, path }| (*tag, path)).collect();
        for now in &before {
            targets.entry(now.tag).and_modify(|path| path.clone_from(&now.path));
        }
        let mut effect = Effect { problem: self.edit.apply(draft).err(), ..Effect::default() };
        if effect.problem.is_some() {
            self.effect = effect;
            return;
        }
        match &self.edit {
            Edit::Rename(target, _) => effect.moved = [target.tag].into(),
            Edit::Move { entries, .. } => effect.moved = tags_of(entries),
            Edit::RenameFolder { .. } => {
                let renamed =
                    before.iter().zip(draft.entries()).filter(|(old, new)| old.path != *new.path());
                effect.moved = renamed.map(|(old, _)| old.tag).collect();
            }
            _ => {
                let mut heirs = Heirs::new(before, draft.entries());
                draft.tag_entries(|entry| {
                    let path = entry.path().into_owned();
                    let (list, tag) = match heirs.claim(&path) {
                        Some(tag) => (&mut effect.replaced, tag),
                        None => {
                            let made = self.made.entry(path.clone());
                            (&mut effect.added, *made.or_insert_with(|| identities.fresh()))
                        }
                    };
                    list.push(Target { tag, path });
                    tag
                });
                effect.removed = heirs.unclaimed();
            }
        }
        self.effect = effect;
    }

    /// A verb, and what it acts on.
    pub fn describe(&self) -> (&'static str, String) {
        let Effect { added, replaced, removed, .. } = &self.effect;
        match &self.edit {
            Edit::Add(_) | Edit::Import(_) if replaced.is_empty() => ("Add", first_few(added)),
            Edit::Add(_) | Edit::Import(_) if added.is_empty() => ("Replace", first_few(replaced)),
            Edit::Add(_) | Edit::Import(_) => {
                ("Add", format!("{}, and replace {}", first_few(added), first_few(replaced)))
            }
            Edit::Replace(target, _) => ("Replace", target.path.to_string()),
            Edit::Rename(target, name) => ("Rename", format!("{} → {name}", target.path)),
            Edit::RenameFolder { from, to } if to.is_empty() => {
                ("Move", format!("all in {from} to the top"))
            }
            Edit::RenameFolder { from, to } => ("Rename", format!("{from} → {to}")),
            Edit::Remove(targets) if removed.is_empty() => {
                ("Delete", format!("{} (gone already)", first_few(targets)))
            }
            Edit::Remove(_) => ("Delete", first_few(removed)),
            Edit::Move { entries, before } => {
                let place =
                    before.as_ref().map_or("to the end".into(), |it| format!("before {}", it.path));
                ("Move", format!("{} {place}", first_few(entries)))
            }
        }
    }
}

/// The tags that have gone from a list. An entry that has none, but the same path, inherits one.
pub(super) struct Heirs {
    lost: Vec<Option<Target>>,
    by_path: HashMap<Name, VecDeque<usize>>,
}

impl Heirs {
    pub fn new<'a>(before: Vec<Target>, after: impl Iterator<Item = &'a Entry>) -> Self {
        let kept: HashSet<Tag> = after.filter_map(Entry::tag).collect();
        let (mut lost, mut by_path) = (Vec::new(), HashMap::<Name, VecDeque<usize>>::new());
        for target in before.into_iter().filter(|target| !kept.contains(&target.tag)) {
            by_path.entry(target.path.clone()).or_default().push_back(lost.len());
            lost.push(Some(target));
        }
        Self { lost, by_path }
    }

    pub fn claim(&mut self, path: &Name) -> Option<Tag> {
        let at = self.by_path.get_mut(path)?.pop_front()?;
        self.lost[at].take().map(|target| target.tag)
    }

    fn unclaimed(self) -> Vec<Target> {
        self.lost.into_iter().flatten().collect()
    }
}

fn first_few(targets: &[Target]) -> String {
    const SHOWN: usize = 3;
    let shown: Vec<String> = targets.iter().take(SHOWN).map(|it| it.path.to_string()).collect();
    match targets.len() - shown.len() {
        0 => shown.join(", "),
        others => format!("{} and {others} more", shown.join(", ")),
    }
}
