//! All that one run of the server holds: its settings and a workspace for each open place.

mod settings;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use pakkit::assets::Assets;
use pakkit::game::{Game, Launch};
use pakkit::{FolderOptions, Format, Job, Opener, Source};
pub use settings::Settings;

use crate::base::{Failure, GameChoice, Place, Reason, Result, Root, lock};
use crate::staging::{Base, Stamp, Workspace};
use crate::view::{Lenders, View};

/// Each holds files open. Those with staged edits are kept besides.
const MOST_IDLE_WORKSPACES: usize = 16;

pub struct Session {
    pub root: Root,
    pub opener: Opener,
    pub job: Job,
    pub is_read_only: bool,
    pub max_upload: u64,
    pub palette: Option<PathBuf>,
    /// The game that the command line names.
    launch: Option<Launch>,
    /// The place that the command line names, and how it says to read that.
    given: (Place, Opener),
    /// What the page opens first, and the entry to choose in it.
    pub start: Option<(Place, Option<String>)>,
    /// The newest ZIP that was built for a download, under its number.
    pub download: Mutex<(u64, Option<Source>)>,
    /// The most recently used comes last.
    workspaces: Mutex<Vec<(Place, Arc<Mutex<Workspace>>)>>,
}

impl Session {
    pub fn new(settings: Settings) -> Result<Self> {
        let Settings {
            source,
            launch,
            palette,
            opener,
            source_opener,
            job,
            is_read_only,
            max_upload,
            ..
        } = settings;
        let (root, mut place) = Place::from_address(source.as_deref().unwrap_or(Path::new(".")))?;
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
            job,
            is_read_only,
            max_upload,
            palette,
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
        match self.workspace(&place) {
            Ok(_) => Ok((place, None)),
            Err(failure) if failure.reason == Reason::UnknownFormat => Ok(match place.parent() {
                Some((parent, entry)) => (parent, Some(entry.into())),
                None => (Place { shallow: true, ..Place::default() }, Some(place.path)),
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

    /// The entries of a place, with any staged edits.
    pub fn view(&self, place: &Place) -> Result<Arc<View>> {
        Ok(lock(&*self.workspace(place)?).view())
    }

    /// The game that a place is, or lies in.
    pub fn game(&self, place: &Place) -> Result<Arc<Game>> {
        let whole = Place { game: place.game.clone(), ..Place::at(&place.path) };
        let workspace = place.game.as_ref().map(|_| self.workspace(&whole)).transpose()?;
        let game = workspace.and_then(|workspace| lock(&workspace).game());
        game.ok_or_else(|| Failure::refused("this is not a game; open it with an engine"))
    }

    pub fn workspace(&self, place: &Place) -> Result<Arc<Mutex<Workspace>>> {
        match self.recall(place) {
            Some(workspace) => Ok(workspace),
            None => Ok(self.remember(place, self.open(place)?)),
        }
    }

    /// Like [`workspace`](Self::workspace), but as the disk has it now, unless edits are staged.
    pub fn fresh_workspace(&self, place: &Place) -> Result<Arc<Mutex<Workspace>>> {
        if self.recall(place).is_some_and(|known| lock(&known).may_be_outdated()) {
            self.forget(place);
        }
        self.workspace(place)
    }

    /// Starts a pack that exists only here until it is saved.
    pub fn create(&self, place: &Place, format: Format) -> Result<()> {
        if self.root.writable(&place.path)?.exists() {
            let cause = format!("{} exists already; open it or choose another name", place.path);
            return Err(Failure::refused(cause));
        }
        format
            .can_write()
            .then_some(())
            .ok_or_else(|| Failure::refused(format!("pakkit does not write {}", format.title())))?;
        // This drops the workspace of a pack that had the name and is gone.
        _ = self.fresh_workspace(place);
        self.remember(place, Base::New(format));
        Ok(())
    }

    pub fn forget(&self, place: &Place) {
        lock(&self.workspaces).retain(|(known, _)| known != place);
        self.forget_within(place);
    }

    /// Drops what was opened through a place whose entries have changed, unless it has edits.
    pub fn forget_within(&self, place: &Place) {
        let workspaces = lock(&self.workspaces).clone();
        for (inner, workspace) in workspaces {
            if inner.lies_within(place) && !lock(&workspace).is_unsaved() {
                lock(&self.workspaces).retain(|(_, known)| !Arc::ptr_eq(known, &workspace));
            }
        }
    }

    /// The places whose changes would be lost if the server ended now.
    pub fn unsaved(&self) -> Vec<Place> {
        let workspaces = lock(&self.workspaces).clone();
        let unsaved = workspaces.into_iter().filter(|(_, workspace)| lock(workspace).is_unsaved());
        unsaved.map(|(place, _)| place).collect()
    }

    /// Reads a place from the disk, or from the archive around it.
    pub fn open(&self, place: &Place) -> Result<Base> {
        if let Some((parent, entry)) = place.parent() {
            let parent = self.fresh_workspace(&parent)?;
            return lock(&parent).open_nested(self.opener_for(place), entry);
        }
        let path = self.root.existing(&place.path)?;
        if let Some(choice) = &place.game {
            return self.open_game(place, choice, &path);
        }
        if !path.is_dir() {
            let stamp = Some(Arc::new(Stamp::of(&path)?));
            return Ok(Base::Opened {
                archive: self.opener_for(place).open(&path)?,
                stamp,
                locked: None,
            });
        }
        let mut folders = FolderOptions::verbatim().job(self.job.clone());
        if place.shallow {
            folders = folders.exclude("/*/");
        }
        let archive = self.opener.clone().folders(folders).open(&path)?;
        let locked =
            Some("Only packs can be edited here. Save this folder as a pack first.".into());
        Ok(Base::Opened { archive, stamp: None, locked })
    }

    fn opener_for(&self, place: &Place) -> &Opener {
        let (given, opener) = &self.given;
        let is_in_given_folder = given.path.is_empty() && place.inside.is_empty();
        if place == given || is_in_given_folder { opener } else { &self.opener }
    }

    fn open_game(&self, place: &Place, choice: &GameChoice, path: &Path) -> Result<Base> {
        if let Some(source) = &place.layer {
            let layers = self.game(place)?.order().layers;
            let layer =
                layers.into_iter().find(|layer| layer.source == *source).ok_or_else(|| {
                    Failure::new(Reason::NotFound, format!("the game does not load {source}"))
                })?;
            let locked =
                Some("To edit this, open it by itself instead of through the game.".into());
            return Ok(Base::Opened { archive: layer.archive, stamp: None, locked });
        }
        let launch = match &self.launch {
            Some(launch) if choice.given => launch.clone(),
            _ => choice.launch(&self.root, place)?,
        };
        Ok(Base::Game(Arc::new(Game::open_with(path, &launch, &self.opener, &self.job)?)))
    }

    /// The other packs of the game, or those in the same folder.
    fn lenders(&self, place: &Place, base: &Base) -> Lenders {
        let game = match base {
            Base::Game(game) => Some(game.clone()),
            _ => self.game(place).ok(),
        };
        let layers = game.iter().flat_map(|game| game.order().layers);
        let path = self.root.writable(&place.path).ok().filter(|_| game.is_none());
        Lenders {
            palette: self.palette.clone(),
            layers: layers.map(|layer| layer.archive).collect(),
            nearby: path.map(|path| (self.opener.clone(), path)),
        }
    }

    fn recall(&self, place: &Place) -> Option<Arc<Mutex<Workspace>>> {
        let mut workspaces = lock(&self.workspaces);
        let at = workspaces.iter().position(|(known, _)| known == place)?;
        workspaces[at..].rotate_left(1);
        workspaces.last().map(|(_, workspace)| workspace.clone())
    }

    /// If another request was quicker to open the place, its workspace stays.
    fn remember(&self, place: &Place, base: Base) -> Arc<Mutex<Workspace>> {
        let lenders = self.lenders(place, &base);
        let workspace = Arc::new(Mutex::new(Workspace::new(base, lenders)));
        let mut workspaces = lock(&self.workspaces);
        if let Some((_, known)) = workspaces.iter().find(|(known, _)| known == place) {
            return known.clone();
        }
        let is_idle = |(_, workspace): &(Place, Arc<Mutex<Workspace>>)| {
            Arc::strong_count(workspace) == 1 && !lock(workspace).is_unsaved()
        };
        if workspaces.iter().filter(|known| is_idle(known)).count() >= MOST_IDLE_WORKSPACES
            && let Some(oldest) = workspaces.iter().position(is_idle)
        {
            workspaces.remove(oldest);
        }
        workspaces.push((place.clone(), workspace.clone()));
        workspace
    }
}
