//! An open source, the edits that are staged on it, and the packs that were opened inside it.
//!
//! Edits are a list that is replayed onto a fresh draft after each change. They point at entries
//! by tag, so any one can be undone, and all can be carried over to a pack that was rewritten.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use pakkit::{Draft, Job, Name, Notice, Opener, Plan};

use super::edit::Target;
use super::identity::Identities;
use super::staged::{Heirs, Staged, next_id};
use super::{Base, Edit, Tag};
use crate::base::{Failure, Result};
use crate::view::View;

/// Each may hold its pack in memory. Those with edits are kept besides.
const MOST_IDLE_NESTED: usize = 4;

pub struct Workspace {
    pub(super) base: Base,
    /// Tells this base from the next, as an id tells one edit from another.
    base_id: u64,
    base_view: Arc<View>,
    job: Job,
    pub(super) identities: Identities,
    pub(super) staged: Vec<Staged>,
    /// The entries with the edits applied, and the tag of each, if there are edits.
    edited: Option<(Arc<View>, Vec<Option<Tag>>)>,
    /// Of the plan, once one has been made.
    pub(super) notices: Option<Vec<Notice>>,
    /// The most recently used comes last.
    pub(super) nested: Vec<Nested>,
    is_spent: bool,
}

pub(super) struct Nested {
    pub entry: Target,
    pub workspace: Workspace,
    /// Why its edits have nowhere to go.
    pub problem: Option<Failure>,
    /// The id of the base or the edit that gave the entry the contents that were opened.
    contents: u64,
    opener: Opener,
}

impl Workspace {
    pub fn new(base: Base, job: Job) -> Self {
        Self {
            base_id: next_id(),
            base_view: Arc::new(View::new(base.archive.clone(), &base.lenders)),
            identities: Identities::of(&base.archive),
            base,
            job,
            staged: Vec::new(),
            edited: None,
            notices: None,
            nested: Vec::new(),
            is_spent: false,
        }
    }

    pub fn base(&self) -> &Base {
        &self.base
    }

    /// The entries with the edits applied.
    pub fn view(&self) -> Arc<View> {
        self.edited.as_ref().map_or(&self.base_view, |(view, _)| view).clone()
    }

    pub fn unedited_view(&self) -> Arc<View> {
        self.base_view.clone()
    }

    pub fn is_unsaved(&self) -> bool {
        self.has_own_changes() || self.nested.iter().any(|nested| nested.workspace.is_unsaved())
    }

    pub(super) fn has_own_changes(&self) -> bool {
        (self.base.is_new && !self.is_spent) || !self.staged.is_empty()
    }

    pub fn is_stale(&self) -> bool {
        self.is_spent || self.base.is_stale()
    }

    /// Draws pictures with another palette from now on.
    pub fn lend_palette(&mut self, palette: &Path) -> Result<()> {
        self.base.lenders.palette = Some(palette.into());
        self.base_view = Arc::new(View::new(self.base.archive.clone(), &self.base.lenders));
        self.nested.iter_mut().try_for_each(|nested| nested.workspace.lend_palette(palette))?;
        self.refresh()
    }

    /// Forgets all edits, since they were saved or are not wanted.
    pub fn discard(&mut self) {
        (self.staged, self.edited, self.notices, self.nested) = Default::default();
        self.identities = Identities::of(&self.base.archive);
        self.is_spent = true;
    }

    /// The entries at these positions of the view.
    pub fn targets(&self, positions: &[usize]) -> Result<Vec<Target>> {
        let view = self.view();
        let target = |&at: &usize| {
            let path = view.entry(at)?.path().into_owned();
            let cause = || format!("the format needs {path}, and adds it by itself");
            let tag = self.tag_at(at).ok_or_else(|| Failure::refused(cause()))?;
            Ok(Target { tag, path })
        };
        positions.iter().map(target).collect()
    }

    fn tag_at(&self, position: usize) -> Option<Tag> {
        match &self.edited {
            Some((_, tags)) => *tags.get(position)?,
            None => self.identities.tags.get(position).copied(),
        }
    }

    fn order(&self) -> impl Iterator<Item = Option<Tag>> {
        (0..self.view().paths.len()).map(|at| self.tag_at(at))
    }

    /// Where an entry is in the view.
    pub(super) fn position(&self, tag: Tag) -> Option<usize> {
        self.order().position(|own| own == Some(tag))
    }

    /// The edit that gives the first of the entries at `positions`, which rise, the position `to`.
    pub fn moving(&self, positions: &[usize], to: usize) -> Result<Edit> {
        let others = (0..self.view().paths.len()).filter(|at| positions.binary_search(at).is_err());
        let before = others.skip(to).find(|&at| self.tag_at(at).is_some());
        let before = self.targets(before.as_slice())?.pop();
        Ok(Edit::Move { entries: self.targets(positions)?, before })
    }

    /// The path for a file that is dropped at the top. If a deleted entry had that name, in a folder
    /// that only stood for its group and has gone with it, the file is meant to take its place.
    pub fn path_for(&self, name: Name) -> Name {
        if name.as_bytes().contains(&b'/') {
            return name;
        }
        let entries = self.base.archive.entries();
        let removed = self.staged.iter().flat_map(|staged| &staged.effect.removed);
        let ending = [b"/", name.as_bytes()].concat();
        let mut alike = removed.filter(|target| target.path.as_bytes().ends_with(&ending));
        let Some(gone) = alike.next_back() else { return name };
        let folder = &gone.path.as_bytes()[..gone.path.as_bytes().len() - name.as_bytes().len()];
        let was_grouped =
            self.identities.position(gone.tag).is_some_and(|at| *entries[at].name() == name);
        let is_shown = self.view().paths.iter().any(|path| path.as_bytes().starts_with(folder));
        if was_grouped && !is_shown { gone.path.clone() } else { name }
    }

    pub fn stage(&mut self, edit: Edit) -> Result<()> {
        let mut draft = self.replay()?;
        let order: Option<Vec<_>> =
            matches!(edit, Edit::Move { .. }).then(|| self.order().collect());
        let mut staged = Staged::new(edit);
        staged.apply(&mut draft, &mut self.identities);
        if let Some(problem) = staged.effect.problem.take() {
            return Err(problem);
        }
        // Moving the same entries step by step is one change.
        let moves =
            |it: &Staged| matches!(it.edit, Edit::Move { .. }).then(|| it.effect.moved.clone());
        let continues = order.is_some() && self.staged.last().and_then(moves) == moves(&staged);
        self.staged.push(staged);
        self.show(draft);
        if order.is_some_and(|order| self.order().eq(order)) {
            self.undo(self.staged.len() - 1)?;
            return Err(Failure::refused(
                "nothing moves, as it is there already or the format sets the order",
            ));
        }
        if continues {
            self.staged.remove(self.staged.len() - 2);
        }
        Ok(())
    }

    /// The plan as it would be with one more edit, which is not staged.
    pub fn rehearse(&mut self, edit: Option<&Edit>) -> Result<Plan> {
        let mut draft = self.replay()?;
        edit.iter().try_for_each(|edit| edit.apply(&mut draft))?;
        Ok(draft.plan())
    }

    pub fn undo(&mut self, position: usize) -> Result<()> {
        if position >= self.staged.len() {
            return Err(Failure::refused("there is no such change to undo"));
        }
        // A conversion extends tables as it finds them, so it holds on to what came before it.
        let filled: HashSet<Tag> = self.staged[position].effect.filled().collect();
        let imports =
            self.staged[position + 1..].iter().filter(|it| matches!(it.edit, Edit::Import(_)));
        let mut rewritten = imports.flat_map(|import| &import.effect.replaced);
        if let Some(Target { path, .. }) = rewritten.find(|target| filled.contains(&target.tag)) {
            return Err(Failure::refused(format!(
                "a later conversion builds on this {path}; undo that first"
            )));
        }
        self.staged.remove(position);
        self.refresh()
    }

    /// Finds a change here or in a nested pack: its workspace, and its position in that one's list.
    pub fn find(&mut self, change: u64) -> Option<(&mut Self, usize)> {
        match self.staged.iter().position(|staged| staged.id == change) {
            Some(position) => Some((self, position)),
            None => self.nested.iter_mut().find_map(|nested| nested.workspace.find(change)),
        }
    }

    /// Ends clashes, in favour of the staged versions or of those in the pack.
    pub fn settle(&mut self, tags: &HashSet<Tag>, keeps_mine: bool) -> Result<()> {
        if keeps_mine || tags.is_empty() {
            self.identities.clashes.retain(|tag| !tags.contains(tag));
            return Ok(());
        }
        let (base, base_tags) = (&self.base.archive, &self.identities.tags);
        self.staged.retain_mut(|Staged { edit, effect, .. }| {
            let spared = effect.displaced().filter(|target| tags.contains(&target.tag));
            let paths: HashSet<&Name> = spared.map(|target| &target.path).collect();
            let is_spared = |name: &Name| {
                paths.contains(name)
                    || base.find(name).is_some_and(|at| tags.contains(&base_tags[at]))
            };
            paths.is_empty() || edit.spare(tags, is_spared)
        });
        self.refresh()
    }

    /// Carries the edits over to the pack as it is now.
    pub fn rebase(&mut self, base: Base) -> Result<()> {
        if !self.is_unsaved() {
            *self = Self::new(base, self.job.clone());
            return Ok(());
        }
        base.draft()?;
        let seen = self.identities.carry_over(&self.base.archive, &base.archive, &self.job);
        self.base_view = Arc::new(View::new(base.archive.clone(), &base.lenders));
        (self.base, self.base_id, self.is_spent) = (base, next_id(), false);
        self.refresh()?;
        self.identities.find_clashes(&seen, &self.displaced());
        Ok(())
    }

    /// What saving would do. The nested packs that have edits are built for it.
    pub fn plan(&mut self) -> Result<Plan> {
        let mut draft = self.replay()?;
        let targets = Target::all_in(&draft);
        for nested in self.nested.iter_mut().filter(|nested| nested.workspace.is_unsaved()) {
            let position = targets.iter().position(|target| target.tag == nested.entry.tag);
            let position = position.ok_or_else(|| gone(&nested.entry))?;
            let contents = nested.workspace.plan()?.allow_loss(true).build(&self.job)?;
            draft.set_contents_at(position, contents)?;
        }
        Ok(draft.plan())
    }

    /// The workspace of the pack that is the entry at a position of the view.
    pub fn enter(&mut self, position: usize, opener: &Opener) -> Result<&mut Self> {
        let entry = self.targets(&[position])?.remove(0);
        let nested = match self.nested.iter().position(|nested| nested.entry.tag == entry.tag) {
            Some(at) => self.nested.remove(at),
            None => Nested {
                workspace: Self::new(self.open_nested(position, opener)?, self.job.clone()),
                contents: self.contents_of(entry.tag),
                opener: opener.clone(),
                problem: None,
                entry,
            },
        };
        let is_idle = |nested: &Nested| !nested.workspace.is_unsaved();
        if self.nested.iter().filter(|nested| is_idle(nested)).count() >= MOST_IDLE_NESTED
            && let Some(oldest) = self.nested.iter().position(is_idle)
        {
            self.nested.remove(oldest);
        }
        let last = self.nested.len();
        self.nested.push(nested);
        Ok(&mut self.nested[last].workspace)
    }

    fn open_nested(&self, position: usize, opener: &Opener) -> Result<Base> {
        let view = self.view();
        let archive =
            view.checked(position, || Ok(opener.open_nested(&view.archive, position)?))?;
        let base = Base::opened(archive, self.base.lenders.clone());
        Ok(match self.base.locked {
            Some(_) => base.locked("What holds this pack cannot be edited. Save a copy first."),
            None => base,
        })
    }

    fn contents_of(&self, tag: Tag) -> u64 {
        let fills = |staged: &&Staged| staged.effect.filled().any(|own| own == tag);
        self.staged.iter().rfind(fills).map_or(self.base_id, |staged| staged.id)
    }

    /// Has the nested packs follow their entries.
    fn refresh_nested(&mut self) {
        let mut all = std::mem::take(&mut self.nested);
        all.retain_mut(|nested| {
            let (position, contents) =
                (self.position(nested.entry.tag), self.contents_of(nested.entry.tag));
            if !nested.workspace.is_unsaved() {
                return nested.problem.is_none()
                    && position.is_some()
                    && contents == nested.contents;
            }
            let mut follow = || {
                let position = position.ok_or_else(|| gone(&nested.entry))?;
                nested.entry.path = self.view().entry(position)?.path().into_owned();
                if contents != nested.contents {
                    nested.workspace.rebase(self.open_nested(position, &nested.opener)?)?;
                    nested.contents = contents;
                }
                Ok(())
            };
            nested.problem = follow().err();
            true
        });
        self.nested = all;
    }

    fn refresh(&mut self) -> Result<()> {
        if !self.staged.is_empty() {
            return self.replay().map(|draft| self.show(draft));
        }
        (self.edited, self.notices) = (None, None);
        self.follow_edits();
        Ok(())
    }

    fn replay(&mut self) -> Result<Draft> {
        let mut draft = self.base.draft()?;
        let mut tags = self.identities.tags.clone().into_iter();
        draft.tag_entries(|_| tags.next().unwrap_or_else(|| self.identities.fresh()));
        self.staged.iter_mut().for_each(|staged| staged.apply(&mut draft, &mut self.identities));
        Ok(draft)
    }

    fn show(&mut self, draft: Draft) {
        let (drafted, plan) = (Target::all_in(&draft), draft.plan());
        let entries = plan.preview().entries();
        let mut heirs = Heirs::new(drafted, entries.iter());
        let tags: Vec<_> =
            entries.iter().map(|it| it.tag().or_else(|| heirs.claim(&it.path()))).collect();
        let effects = self.staged.iter().map(|staged| &staged.effect);
        let touched: HashSet<Tag> = effects
            .flat_map(|effect| effect.filled().chain(effect.moved.iter().copied()))
            .collect();
        let mut view = View::new(plan.preview().clone(), &self.base.lenders);
        view.touched = (0..tags.len())
            .filter(|&at| tags[at].is_some_and(|tag| touched.contains(&tag)))
            .collect();
        (self.edited, self.notices) = (Some((Arc::new(view), tags)), Some(plan.notices().into()));
        self.follow_edits();
    }

    fn follow_edits(&mut self) {
        // Entries that a folder took along are not looked for by their contents.
        let chosen = self.staged.iter().filter(|it| !matches!(it.edit, Edit::RenameFolder { .. }));
        let moved = chosen.flat_map(|staged| staged.effect.moved.iter().copied()).collect();
        self.identities.watch(&self.base.archive, &self.displaced(), &moved, &self.job);
        self.refresh_nested();
    }

    fn displaced(&self) -> HashSet<Tag> {
        self.staged.iter().flat_map(|staged| staged.effect.displaced()).map(|it| it.tag).collect()
    }
}

fn gone(entry: &Target) -> Failure {
    Failure::refused(format!("{} is no longer in the pack", entry.path))
}
