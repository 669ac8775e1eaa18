//! All that one run of the server holds: its settings and a workspace for each open place.

mod opening;
mod settings;
mod tasks;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, TryLockError};

use pakkit::assets::Assets;
use pakkit::game::{Game, Launch};
use pakkit::{Format, Job, Opener, Source};
pub use settings::Settings;
pub use tasks::{Progress, Tasks};

use crate::base::{Failure, GameChoice, Place, Reason, Result, Root, lock};
use crate::staging::{Base, Workspace};
use crate::view::{View, as_address};

/// Each holds files open. Those with staged edits are kept besides.
const MOST_IDLE_WORKSPACES: usize = 16;

type Shared = Arc<Mutex<Workspace>>;

pub struct Session {
    pub root: Root,
    pub opener: Opener,
    pub job: Job,
    pub is_read_only: bool,
    pub max_upload: u64,
    palette: Mutex<Option<PathBuf>>,
    /// The game that the command line names.
    pub launch: Option<Launch>,
    /// The place that the command line names, and how it says to read that.
    given: (Place, Opener),
    /// What the page opens first, and the entry to choose in it.
    pub start: Option<(Place, Option<String>)>,
    /// The newest ZIP that was built for a download, under its number.
    pub download: Mutex<(u64, Option<Source>)>,
    pub tasks: Tasks,
    /// One for each outermost place. The most recently used comes last.
    workspaces: Mutex<Vec<(Place, Shared)>>,
}

impl Session {
    pub fn new(settings: Settings) -> Result<Self> {
        let Settings {
            source,
            launch,
            palette,
            opener,
            source_opener,
            threads,
            follows_links,
            is_read_only,
            max_upload,
            ..
        } = settings;
        let (root, mut place) =
            Place::from_address(source.as_deref().unwrap_or(Path::new(".")), follows_links)?;
        place.game = launch.as_ref().map(|launch| GameChoice {
            engine: launch.engine().id().into(),
            given: true,
            ..GameChoice::default()
        });
        if let Some(palette) = &palette {
            Assets::open(&Opener::new(), palette)?;
        }
        let mut session = Self {
            opener: opener.confine_to(root.path())?,
            given: (place.clone(), source_opener.confine_to(root.path())?),
            root,
            job: Job::new().threads(threads),
            tasks: Tasks::new(threads),
            is_read_only,
            max_upload,
            palette: Mutex::new(palette),
            launch,
            start: None,
            download: Mutex::default(),
            workspaces: Mutex::default(),
        };
        session.start = source.map(|_| session.starting_point(place)).transpose()?;
        Ok(session)
    }

    /// A file that is no pack is shown among its neighbours, which may hold its palette.
    fn starting_point(&self, place: Place) -> Result<(Place, Option<String>)> {
        match self.view(&place) {
            Ok(_) => Ok((place, None)),
            Err(failure) if failure.reason == Reason::UnknownFormat => Ok(match place.parent() {
                Some((parent, entry)) => (parent, Some(entry.into())),
                None => {
                    (Place { shallow: true, ..Place::default() }, Some(as_address(&place.path)))
                }
            }),
            Err(failure) => Err(failure),
        }
    }

    pub fn allow_writing(&self) -> Result<()> {
        if self.is_read_only {
            let cause = "editing is turned off; start `pakkit browse` without --read-only";
            return Err(Failure::new(Reason::Forbidden, cause));
        }
        Ok(())
    }

    /// The entries of a place as the disk has them now, or with the edits that are staged on it.
    pub fn view(&self, place: &Place) -> Result<Arc<View>> {
        self.view_in(&self.workspace(place)?, place)
    }

    /// Like [`view`](Self::view), for the many requests that draw one screen. In a huge folder it
    /// leaves it to the reading of each entry to notice a change.
    pub fn shown_view(&self, place: &Place) -> Result<Arc<View>> {
        match self.recall(place).filter(|known| lock(known).base().is_slow_to_check()) {
            Some(known) => self.view_in(&known, place),
            None => self.view(place),
        }
    }

    fn view_in(&self, outermost: &Shared, place: &Place) -> Result<Arc<View>> {
        let mut outermost = lock(outermost);
        let (workspace, _) = self.enter(&mut outermost, place)?;
        Ok(if place.unedited { workspace.unedited_view() } else { workspace.view() })
    }

    /// The game that a place is, or lies in, as the disk has it now.
    pub fn game(&self, place: &Place) -> Result<Arc<Game>> {
        let whole = Place { game: place.game.clone(), ..Place::at(&place.path) };
        let workspace = place.game.as_ref().map(|_| self.workspace(&whole)).transpose()?;
        let game = workspace.and_then(|workspace| lock(&workspace).base().game.clone());
        game.ok_or_else(|| Failure::refused("this is not a game; open it with an engine"))
    }

    /// The workspace of the outermost place. It follows the disk, unless edits are staged on it.
    pub fn workspace(&self, place: &Place) -> Result<Shared> {
        let Some(known) = self.recall(place) else {
            return Ok(self.remember(place, self.open(place)?));
        };
        let mut workspace = lock(&known);
        if !workspace.is_unsaved() && workspace.is_stale() {
            workspace.rebase(self.open(place)?)?;
        }
        drop(workspace);
        Ok(known)
    }

    /// Steps from the outermost workspace to that of `place`. Also gives the place by its names.
    pub fn enter<'a>(
        &self,
        outermost: &'a mut Workspace,
        place: &Place,
    ) -> Result<(&'a mut Workspace, Place)> {
        let (mut workspace, mut asked, mut named) =
            (outermost, place.outermost(), place.outermost());
        for entry in &place.inside {
            let view = workspace.view();
            let position = view.archive.resolve(entry)?;
            (asked, named) =
                (asked.step_into(entry.clone()), named.step_into(view.address(position)));
            workspace = workspace.enter(position, &self.opener_for(&asked))?;
        }
        Ok((workspace, named))
    }

    /// Starts a pack that exists only here until it is saved.
    pub fn create(&self, place: &Place, format: Format) -> Result<()> {
        if self.root.writable(&place.path)?.exists() {
            let cause = format!("{} exists already; open it or choose another name", place.path);
            return Err(Failure::refused(cause));
        }
        if !format.can_write() {
            return Err(Failure::refused(format!("pakkit does not write {}", format.title())));
        }
        let base = || Base::empty(format, self.lenders_beside(place));
        let known = self.remember(place, base());
        // A pack that had the name and is gone may have left its workspace.
        let mut workspace = lock(&known);
        if workspace.is_unsaved() { Ok(()) } else { workspace.rebase(base()) }
    }

    /// Takes the colours that a pack lacks from this file under the root, in every place.
    pub fn choose_palette(&self, relative: &str) -> Result<()> {
        let path = self.root.existing(relative)?;
        Assets::open(&self.root.admit(&self.opener, &path), &path)?;
        *lock(&self.palette) = Some(path.clone());
        let workspaces = lock(&self.workspaces).clone();
        workspaces.iter().try_for_each(|(_, workspace)| lock(workspace).lend_palette(&path))
    }

    /// The places whose changes would be lost if the server ended now.
    pub fn unsaved(&self) -> Vec<Place> {
        let workspaces = lock(&self.workspaces).clone();
        workspaces.iter().flat_map(|(place, workspace)| lock(workspace).unsaved(place)).collect()
    }

    /// Whether there are any such places. It does not wait long for one that is in use.
    pub fn has_unsaved(&self) -> bool {
        let is_unsaved = |workspace: &Shared| {
            (0..20).find_map(|_| match workspace.try_lock() {
                Ok(workspace) => Some(workspace.is_unsaved()),
                Err(TryLockError::Poisoned(workspace)) => Some(workspace.get_ref().is_unsaved()),
                Err(TryLockError::WouldBlock) => {
                    std::thread::sleep(std::time::Duration::from_millis(10));
                    None
                }
            })
        };
        let workspaces = lock(&self.workspaces).clone();
        workspaces.iter().any(|(_, workspace)| is_unsaved(workspace).unwrap_or(true))
    }

    fn recall(&self, place: &Place) -> Option<Shared> {
        let (mut workspaces, place) = (lock(&self.workspaces), place.outermost());
        let at = workspaces.iter().position(|(known, _)| *known == place)?;
        workspaces[at..].rotate_left(1);
        workspaces.last().map(|(_, workspace)| workspace.clone())
    }

    /// If another request was quicker to open the place, its workspace stays.
    fn remember(&self, place: &Place, base: Base) -> Shared {
        let workspace = Arc::new(Mutex::new(Workspace::new(base, self.job.clone())));
        let (mut workspaces, place) = (lock(&self.workspaces), place.outermost());
        if let Some((_, known)) = workspaces.iter().find(|(known, _)| *known == place) {
            return known.clone();
        }
        let is_idle = |(_, workspace): &(Place, Shared)| {
            Arc::strong_count(workspace) == 1 && !lock(workspace).is_unsaved()
        };
        if workspaces.iter().filter(|known| is_idle(known)).count() >= MOST_IDLE_WORKSPACES
            && let Some(oldest) = workspaces.iter().position(is_idle)
        {
            workspaces.remove(oldest);
        }
        workspaces.push((place, workspace.clone()));
        workspace
    }
}
