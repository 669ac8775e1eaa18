//! A game as its engine sees it: which packs load, in what order, and which copy of a file wins.
//!
//! ```
//! use pakkit::game::{Engine, Game, Launch};
//! # use pakkit::{Draft, Format, Job, Source};
//! # let folder = tempfile::tempdir()?;
//! # let quake = folder.path();
//! # std::fs::create_dir(quake.join("id1"))?;
//! # std::fs::create_dir(quake.join("mymod"))?;
//! # std::fs::write(quake.join("mymod/progs.dat"), "mine")?;
//! # let mut draft = Draft::new(Format::by_id("quake-pak")?);
//! # draft.add("progs.dat", Source::from_bytes("theirs"));
//! # draft.plan().save_as(quake.join("id1/pak0.pak"), &Job::new())?;
//!
//! let game = Game::open(quake, &Launch::new(Engine::by_id("quake")?).with_mod("mymod"))?;
//!
//! let progs = game.which("progs.dat");
//! assert_eq!(progs.winner.unwrap().source, "mymod");
//! assert_eq!(progs.hidden[0].source, "id1/pak0.pak");
//! assert_eq!(game.order().layers.len(), 3);
//! assert_eq!(game.conflicts(&Job::new()).conflicts.len(), 1);
//! assert!(game.lint().findings.is_empty());
//!
//! let files = game.merged();
//! assert_eq!(files.read(files.resolve("progs.dat")?)?, b"mine");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod conflicts;
mod contest;
mod engine;
mod identical;
mod launch;
mod layer;
mod lint;
mod order;
mod profiles;
mod survey;
mod which;

use std::fmt;
use std::path::Path;

pub use conflicts::{Conflicts, Override};
pub use engine::Engine;
pub use launch::{Host, Launch};
pub use lint::{Finding, Level, Lint, Rule, lint};
pub use order::{Loaded, Order, Skipped};
pub use which::{Candidate, Resolution};

use crate::archive::{Archive, Origin};
use crate::base::{AtPath, Error, Job, Result};
use crate::open::{FolderOptions, Opener};
use layer::{Layer, Unloaded};
use profiles::Profile;
use survey::Survey;

/// The packs and folders that an engine would load, opened and put in its search order.
pub struct Game {
    label: String,
    launch: Launch,
    opener: Opener,
    /// The first one that has a file wins.
    layers: Vec<Layer>,
    unloaded: Vec<Unloaded>,
    /// What came to light while loading. Lint adds the rest.
    findings: Vec<Finding>,
    problems: Vec<Error>,
}

impl Game {
    /// Opens the game in the folder `path`. For Doom, `path` is the IWAD.
    ///
    /// A damaged pack does not fail this: it is among the [`problems`](Self::problems).
    pub fn open(path: impl AsRef<Path>, launch: &Launch) -> Result<Self> {
        Self::open_with(path, launch, &Opener::new(), &Job::new())
    }

    /// Like [`open`](Self::open), within the limits and the confinement of `opener`, and on
    /// the threads of `job`.
    pub fn open_with(
        path: impl AsRef<Path>,
        launch: &Launch,
        opener: &Opener,
        job: &Job,
    ) -> Result<Self> {
        let path = path.as_ref();
        opener.allowed_roots.check(path)?;
        let mut opener = opener.clone().folders(FolderOptions::verbatim().job(job.clone()));
        opener.format = None;
        let survey = Survey::of(path, launch, &opener).at_path(path)?;
        let mut game = Self {
            label: path.display().to_string(),
            launch: launch.clone(),
            opener,
            layers: Vec::new(),
            unloaded: Vec::new(),
            findings: Vec::new(),
            problems: Vec::new(),
        };
        game.load(survey, job);
        let entries = game.layers.iter().map(|layer| layer.archive.entries().len() as u64);
        game.opener.limits.allow_entries(entries.sum()).at_path(path)?;
        (game.profile().settle)(&mut game);
        Ok(game)
    }

    /// The engine whose rules apply.
    pub fn engine(&self) -> Engine {
        self.launch.engine
    }

    /// The packs and folders that could not be read in full. Every answer lacks what they hide.
    pub fn problems(&self) -> &[Error] {
        &self.problems
    }

    /// What casts doubt on every answer, such as a fault that keeps the game from starting.
    pub fn warnings(&self) -> Vec<String> {
        let grave = self.findings.iter().filter(|finding| finding.rule.affects_whole_game());
        grave.map(Finding::to_string).collect()
    }

    /// The winning copy of every file, as one archive to list, search, extract or convert.
    ///
    /// Where the engine has no defined winner, one copy is taken and a warning names it.
    pub fn merged(&self) -> Archive {
        let contests = self.contests();
        let mut warnings = self.warnings();
        for contest in contests.iter().filter(|contest| contest.spots.len() > 1) {
            let doubt = if self.is_cumulative(contest) {
                "the game applies every copy"
            } else if !self.tied(&contest.spots).is_empty() {
                "the engine has no defined winner"
            } else {
                continue;
            };
            let first = contest.spots[0];
            let (name, source) = (&self.entry(first).name, &self.layers[first.layer].site.source);
            warnings.push(format!("{name}: {doubt}, and only the one from {source} is here"));
        }
        let mut index = Archive::gather(self.label.clone(), self.opener.limits, Vec::new());
        (index.problems, index.warnings) = (self.problems.clone(), warnings);
        if self.profile().has_lumps {
            return profiles::doom::merge(self, &contests, index);
        }
        let winners = contests.iter().map(|contest| contest.spots[0]);
        index.entries = winners.map(|spot| self.lend_as_requested(spot)).collect();
        index.entries.sort_by(|a, b| a.name.cmp(&b.name));
        Archive::new(index, None, Origin::Game { like: None })
    }

    fn profile(&self) -> &'static Profile {
        self.launch.engine.0
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Game({:?}, {:?}, {} layers)", self.label, self.engine(), self.layers.len())
    }
}
