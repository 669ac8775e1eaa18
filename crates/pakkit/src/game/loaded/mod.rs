//! A game whose packs and folders have been opened.

mod around;
mod layers;

use std::fmt;
use std::path::{Path, PathBuf};

use super::engine::Engine;
use super::launch::Launch;
use super::rules::Rules;
use super::search::{CopyId, Finding, Rule, Stack, Survey, first_few};
use crate::base::{AtPath, Error, Job, Remedy, Result, printable};
use crate::open::{FolderOptions, Opener};
pub(super) use layers::contents_of;

/// The packs and folders that an engine would load, opened and put in its search order.
pub struct Game {
    path: PathBuf,
    pub(super) launch: Launch,
    survey_digest: u64,
    pub(super) opener: Opener,
    pub(super) stack: Stack,
    /// The map or the model that it was opened around.
    pub(super) own_file: Option<CopyId>,
    /// Why it may not be what the user had in mind, if less than a game was named.
    pub(super) doubt_about_files: Option<String>,
}

impl Game {
    /// Opens the game in the folder `path`, or in its [file](Engine::game_file).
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
        let (path, rules) = (path.as_ref(), launch.engine().0);
        opener.allowed_roots.check(path)?;
        let mut opener = opener.clone().folders(FolderOptions::verbatim().job(job.clone()));
        opener.format = None;
        let survey = survey(path, launch, &opener).at_path(path)?;
        let survey_digest = survey.digest();
        let mut stack = layers::load(survey, rules, job);
        job.check()?;
        let allow_entries = |stack: &Stack| {
            let entries = stack.layers.iter().map(|layer| layer.archive.entries().len() as u64);
            opener.limits.allow_entries(entries.sum()).at_path(path)
        };
        allow_entries(&stack)?;
        (rules.settle)(&mut stack);
        // Packs inside packs may have joined.
        allow_entries(&stack)?;
        let (path, launch, own_file, doubt_about_files) = (path.into(), launch.clone(), None, None);
        Ok(Self { path, launch, survey_digest, opener, stack, own_file, doubt_about_files })
    }

    /// The engine whose rules apply.
    pub fn engine(&self) -> Engine {
        self.launch.engine()
    }

    /// The packs and folders that could not be read in full. Every answer lacks what they hide.
    pub fn problems(&self) -> &[Error] {
        &self.stack.problems
    }

    /// What casts doubt on every answer, such as a fault that keeps the game from starting, or
    /// packs that are there but not loaded.
    pub fn warnings(&self) -> Vec<String> {
        let unloaded = self.stack.unloaded.iter();
        let unloaded = unloaded.filter(|it| it.rule.is_some_and(|rule| rule != Rule::DAMAGED));
        let sources: Vec<String> =
            unloaded.map(|it| printable(&it.location.source).into()).collect();
        let left_out = (!sources.is_empty()).then(|| {
            let (title, order) = (self.engine().title(), Remedy::Action("order"));
            format!("{title} does not load {}; {order} says why", first_few(sources))
        });
        self.grave_findings().into_iter().chain(left_out).collect()
    }

    pub(super) fn grave_findings(&self) -> Vec<String> {
        let grave = self.stack.findings.iter().filter(|finding| finding.rule.affects_whole_game());
        grave.map(Finding::to_string).collect()
    }

    /// Whether the game has to be opened again: a pack or a loose file has changed, come or gone,
    /// or a file of settings now gives another search order.
    pub fn is_stale(&self) -> bool {
        let opener = self.opener.clone().job(Job::new());
        !survey(&self.path, &self.launch, &opener)
            .is_ok_and(|now| now.digest() == self.survey_digest)
            || self.stack.layers.iter().any(|layer| layer.archive.is_stale())
    }

    pub(super) fn rules(&self) -> &'static Rules {
        self.engine().0
    }

    pub(super) fn label(&self) -> String {
        self.path.display().to_string()
    }
}

fn survey<'a>(path: &Path, launch: &'a Launch, opener: &'a Opener) -> Result<Survey<'a>> {
    let rules = launch.engine().0;
    if !path.metadata()?.is_dir() && rules.profile.game_file.is_none() {
        return Err(Error::refused("a game is a folder, and this is a file").suggest(
            Remedy::Setting("engine"),
            "name the game's folder, or leave out {} to read one pack",
        ));
    }
    let mut survey = Survey::new(path, &rules.profile, &launch.settings, opener);
    (rules.survey)(&mut survey).map(|()| survey)
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Game({:?}, {:?}, {} layers)",
            self.label(),
            self.engine(),
            self.stack.layers.len()
        )
    }
}
