//! An open place and the edits that are staged on it.
//!
//! Edits are a list that is replayed onto a fresh draft after each change. So any one of them can
//! be undone, and all of them can be carried over to a pack that another program has rewritten.

use std::fs::{File, Metadata};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use pakkit::game::Game;
use pakkit::{Archive, Draft, Format, Notice, Opener, Plan, Source};

use super::Edit;
use crate::base::{Failure, Result};
use crate::view::{Lenders, View};

/// What the edits apply to.
pub enum Base {
    /// A pack that has no file yet.
    New(Format),
    Game(Arc<Game>),
    Opened {
        archive: Archive,
        /// The outermost file, unless that is a folder or a game.
        stamp: Option<Arc<Stamp>>,
        /// Why it cannot be edited, where its format does not tell.
        locked: Option<String>,
    },
}

pub struct Staged {
    pub edit: Edit,
    /// Why it no longer applies, after an undo or a reopening.
    pub problem: Option<Failure>,
}

pub struct Workspace {
    base: Base,
    lenders: Lenders,
    staged: Vec<Staged>,
    notices: Vec<Notice>,
    view: Arc<View>,
}

impl Workspace {
    pub fn new(base: Base, lenders: Lenders) -> Self {
        let view = Arc::new(View::new(base.archive(), &lenders));
        Self { base, lenders, staged: Vec::new(), notices: Vec::new(), view }
    }

    pub fn view(&self) -> Arc<View> {
        self.view.clone()
    }

    pub fn staged(&self) -> &[Staged] {
        &self.staged
    }

    pub fn notices(&self) -> &[Notice] {
        &self.notices
    }

    pub fn is_new(&self) -> bool {
        matches!(self.base, Base::New(_))
    }

    pub fn is_unsaved(&self) -> bool {
        self.is_new() || !self.staged.is_empty()
    }

    pub fn stamp(&self) -> Option<&Arc<Stamp>> {
        match &self.base {
            Base::Opened { stamp, .. } => stamp.as_ref(),
            _ => None,
        }
    }

    pub fn game(&self) -> Option<Arc<Game>> {
        match &self.base {
            Base::Game(game) => Some(game.clone()),
            _ => None,
        }
    }

    /// Whether opening the place again would lose nothing and might show something else.
    pub fn may_be_outdated(&self) -> bool {
        let is_locked = matches!(self.base, Base::Opened { locked: Some(_), .. });
        !self.is_unsaved() && (is_locked || self.stamp().is_none_or(|file| file.has_changed()))
    }

    /// Why nothing can be staged here, as far as that is known without trying.
    pub fn obstacle(&self) -> Option<String> {
        let (archive, locked) = match &self.base {
            Base::New(_) => return None,
            Base::Game(_) => {
                return Some("To edit a game, open one of its packs by itself.".into());
            }
            Base::Opened { archive, locked, .. } => (archive, locked),
        };
        let unwritable = archive.format().filter(|format| !format.can_write()).map(|format| {
            format!("pakkit does not write {}. Save it as another format first.", format.title())
        });
        locked.clone().or(unwritable)
    }

    pub fn open_nested(&self, opener: &Opener, entry: &str) -> Result<Base> {
        let parent = &self.view.archive;
        let archive = opener.open_nested(parent, parent.resolve(entry)?)?;
        let locked = if self.is_unsaved() {
            Some("The pack around this one has unsaved changes. Save those first.".into())
        } else {
            self.obstacle()
                .map(|_| "What holds this pack cannot be edited. Save a copy first.".into())
        };
        Ok(Base::Opened { archive, stamp: self.stamp().cloned(), locked })
    }

    pub fn stage(&mut self, edit: Edit) -> Result<()> {
        let mut draft = self.replay()?;
        edit.apply(&mut draft)?;
        self.staged.push(Staged { edit, problem: None });
        self.show(draft);
        Ok(())
    }

    pub fn undo(&mut self, position: usize) -> Result<()> {
        if position >= self.staged.len() {
            return Err(Failure::refused("there is no such change to undo"));
        }
        self.staged.remove(position);
        self.refresh()
    }

    /// Carries the edits over to the pack as it is now.
    pub fn rebase(&mut self, base: Base) -> Result<()> {
        let old = std::mem::replace(&mut self.base, base);
        self.refresh().inspect_err(|_| self.base = old)
    }

    /// What saving would do. Nothing is saved while an edit is left out.
    pub fn plan(&mut self) -> Result<Plan> {
        let draft = self.replay()?;
        match self.staged.iter().find_map(|staged| staged.problem.as_ref()) {
            Some(problem) => Err(Failure::refused(format!("{problem}; undo that change first"))),
            None => Ok(draft.plan()),
        }
    }

    fn refresh(&mut self) -> Result<()> {
        if self.staged.is_empty() {
            (self.view, self.notices) =
                (Arc::new(View::new(self.base.archive(), &self.lenders)), Vec::new());
            return Ok(());
        }
        self.replay().map(|draft| self.show(draft))
    }

    fn replay(&mut self) -> Result<Draft> {
        if let Some(obstacle) = self.obstacle() {
            return Err(Failure::refused(obstacle));
        }
        let mut draft = match &self.base {
            Base::New(format) => Draft::new(*format),
            other => Draft::edit(&other.archive())?,
        };
        for staged in &mut self.staged {
            staged.problem = staged.edit.apply(&mut draft).err();
        }
        Ok(draft)
    }

    fn show(&mut self, draft: Draft) {
        let plan = draft.plan();
        let mut view = View::new(plan.preview().clone(), &self.lenders);
        view.touched = self.staged.iter().flat_map(|staged| staged.edit.touched()).collect();
        (self.view, self.notices) = (Arc::new(view), plan.notices().into());
    }
}

impl Base {
    fn archive(&self) -> Archive {
        match self {
            Self::New(format) => Draft::new(*format).plan().preview().clone(),
            Self::Game(game) => game.merged(),
            Self::Opened { archive, .. } => archive.clone(),
        }
    }
}

/// Tells whether a file is still what it was when it was opened.
pub struct Stamp {
    path: PathBuf,
    file: File,
    seen: Mark,
}

type Mark = Option<(u64, Option<SystemTime>)>;

impl Stamp {
    pub fn of(path: &Path) -> Result<Self> {
        // This refuses a pipe, whose opening would wait for ever.
        Source::open(path)?;
        let file = File::open(path)?;
        Ok(Self { path: path.into(), seen: mark(file.metadata()), file })
    }

    pub fn has_changed(&self) -> bool {
        mark(self.path.metadata()) != self.seen
    }

    /// Whether the very bytes that were opened changed, so that the entries now point at junk.
    /// A file that was replaced by a rename can still be read as it was.
    pub fn was_overwritten(&self) -> bool {
        mark(self.file.metadata()) != self.seen
    }
}

fn mark(metadata: std::io::Result<Metadata>) -> Mark {
    metadata.ok().map(|metadata| (metadata.len(), metadata.modified().ok()))
}
