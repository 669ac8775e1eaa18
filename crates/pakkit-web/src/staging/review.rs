//! All that saving a workspace would do, in the packs inside it too.

use pakkit::Notice;
use serde::Serialize;

use super::edit::Target;
use super::{Tag, Workspace};
use crate::base::{Failure, Place, Reason, Result};

/// Further ones show as these are settled.
const MOST_CLASHES: usize = 200;

#[derive(Default)]
pub struct Review {
    pub changes: Vec<Change>,
    pub clashes: Vec<Clash>,
    /// Of the pack that was asked about.
    pub notices: Vec<Notice>,
    pub nested_notices: Vec<Notice>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "ChangeInfo"))]
pub struct Change {
    pub id: u64,
    /// The pack that it is made in.
    pub place: Place,
    pub verb: &'static str,
    pub subject: String,
    pub problem: Option<String>,
}

/// An entry that a change overwrites or deletes, and that another program has changed too.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Clash {
    pub change: u64,
    pub tag: Tag,
    pub place: Place,
    pub path: String,
    /// Its position without the staged changes, and with them unless they delete it.
    pub theirs: usize,
    pub mine: Option<usize>,
}

impl Review {
    /// Fails if a change would be left out, or would overwrite what the user has not seen.
    pub fn require_settled(&self) -> Result<()> {
        if let Some(problem) = self.changes.iter().find_map(|change| change.problem.as_ref()) {
            return Err(Failure::refused(format!("{problem}; undo that change first")));
        }
        self.clashes.first().map_or(Ok(()), |Clash { path, .. }| {
            let cause = format!("another program changed {path} too; choose which version to keep");
            Err(Failure::new(Reason::Clash, cause))
        })
    }
}

impl Workspace {
    pub fn review(&mut self, place: &Place) -> Review {
        let mut review = Review::default();
        if !self.is_unsaved() {
            return review;
        }
        if self.notices.is_none() {
            self.notices = self.rehearse(None).ok().map(|plan| plan.notices().into());
        }
        review.notices = self.notices.clone().unwrap_or_default();
        for staged in &self.staged {
            let (verb, subject) = staged.describe();
            let problem = staged.effect.problem.as_ref().map(Failure::to_string);
            review.changes.push(Change {
                id: staged.id,
                place: place.clone(),
                verb,
                subject,
                problem,
            });
        }
        review.clashes = self.clashes(place);
        for at in 0..self.nested.len() {
            self.review_nested(at, place, &mut review);
        }
        review.changes.sort_by_key(|change| change.id);
        review
    }

    /// The places that have changes of their own.
    pub fn unsaved(&self, place: &Place) -> Vec<Place> {
        let nested = (0..self.nested.len()).filter(|&at| self.nested[at].workspace.is_unsaved());
        let inner = nested.flat_map(|at| match self.nested[at].problem {
            Some(_) => vec![place.clone()],
            None => self.nested[at].workspace.unsaved(&self.place_of(at, place)),
        });
        self.has_own_changes().then(|| place.clone()).into_iter().chain(inner).collect()
    }

    fn place_of(&self, nested: usize, place: &Place) -> Place {
        let entry = &self.nested[nested].entry;
        let position = self.position(entry.tag);
        place.step_into(
            position.map_or_else(|| entry.path.to_string(), |at| self.view().address(at)),
        )
    }

    fn review_nested(&mut self, at: usize, place: &Place, review: &mut Review) {
        if !self.nested[at].workspace.is_unsaved() {
            return;
        }
        let (place, around) =
            (self.place_of(at, place), format!("in {}: ", self.base.archive.label()));
        let nested = &mut self.nested[at];
        let mut inner = nested.workspace.review(&place);
        if let Some(problem) = &nested.problem {
            inner.changes.iter_mut().for_each(|change| change.problem = Some(problem.to_string()));
            inner.clashes.clear();
        }
        review.changes.append(&mut inner.changes);
        review.clashes.append(&mut inner.clashes);
        // A nested pack's plan also speaks for the pack around it, which has spoken for itself.
        let own = inner.notices.into_iter().filter(|notice| !notice.message.starts_with(&around));
        review.nested_notices.extend(own.chain(inner.nested_notices).map(|mut notice| {
            notice.message = format!("in {}: {}", nested.entry.path, notice.message);
            notice
        }));
    }

    fn clashes(&self, place: &Place) -> Vec<Clash> {
        let mut open = self.identities.clashes.clone();
        let displaced =
            self.staged.iter().flat_map(|it| it.effect.displaced().map(|target| (it.id, target)));
        let clashing = displaced.filter(|(_, target)| open.remove(&target.tag));
        let clash = |(change, target): (u64, &Target)| {
            Some(Clash {
                change,
                tag: target.tag,
                place: place.clone(),
                path: target.path.to_string(),
                theirs: self.identities.position(target.tag)?,
                mine: self.position(target.tag),
            })
        };
        clashing.take(MOST_CLASHES).filter_map(clash).collect()
    }

    /// Settles every clash in one way, in the nested packs too.
    pub fn settle_all(&mut self, keeps_mine: bool) -> Result<()> {
        self.settle(&self.identities.clashes.clone(), keeps_mine)?;
        self.nested.iter_mut().try_for_each(|nested| nested.workspace.settle_all(keeps_mine))
    }
}
