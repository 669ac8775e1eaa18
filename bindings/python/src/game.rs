//! A game as its engine sees it.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use pakkit::game::{self, Engine, Host, Launch, Stock};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::archive::{self, Archive, name_of};
use crate::failure::Result;
use crate::interrupt::interruptible;
use crate::json;
use crate::opener::Opener;

#[pyclass(frozen, module = "pakkit._native")]
pub struct Game(Arc<game::Game>);

#[pymethods]
impl Game {
    #[new]
    fn open(
        opener: &Bound<'_, Opener>,
        path: PathBuf,
        engine: Option<&str>,
        mods: Vec<PathBuf>,
        base: Option<PathBuf>,
        host: Option<&str>,
        settings: Vec<(String, OsString)>,
    ) -> Result<Self> {
        let (py, opener) = (opener.py(), opener.get().inner.clone());
        let engine = py.detach(|| engine.map_or_else(|| Engine::guess(&path), Engine::by_id))?;
        let mut launch = mods.into_iter().fold(Launch::new(engine), Launch::with_mod);
        launch = base.into_iter().fold(launch, Launch::base);
        launch = host.map(host_named).transpose()?.into_iter().fold(launch, Launch::host);
        for (id, value) in settings {
            launch = launch.set(&id, value)?;
        }
        let game =
            interruptible(py, move |job| game::Game::open_with(path, &launch, &opener, job))?;
        Ok(Self(game.into()))
    }

    fn engine(&self) -> &'static str {
        self.0.engine().id()
    }

    /// What casts doubt on every answer.
    fn warnings(&self) -> Vec<String> {
        self.0.problems().iter().map(ToString::to_string).chain(self.0.warnings()).collect()
    }

    fn merged(&self, py: Python<'_>) -> Result<Archive> {
        let game = self.0.clone();
        interruptible(py, move |_| Ok(game.merged().into()))
    }

    fn which(&self, py: Python<'_>, path: &Bound<'_, PyAny>) -> PyResult<String> {
        let path = name_of(path)?;
        Ok(py.detach(|| json(&self.0.which(path))))
    }

    fn read<'py>(&self, py: Python<'py>, path: &Bound<'_, PyAny>) -> Result<Bound<'py, PyBytes>> {
        let path = name_of(path)?;
        let copy = py.detach(|| self.0.which(path).loaded().cloned())?;
        archive::read(py, &copy.archive, copy.index)
    }

    /// The contents, and what went wrong with a patch.
    fn patched<'py>(
        &self,
        py: Python<'py>,
        path: &Bound<'_, PyAny>,
    ) -> Result<(Bound<'py, PyBytes>, Vec<String>)> {
        let path = name_of(path)?;
        let file = py.detach(|| self.0.patched(path))?;
        let faults = file.steps.iter().flat_map(|step| {
            let faults = step.faults.iter().chain(&step.patch.reason);
            faults.map(|fault| format!("{}: {fault}", step.patch.source))
        });
        Ok((PyBytes::new(py, &file.read()?), faults.collect()))
    }

    /// The rows, the patterns that chose nothing, and what casts doubt on the rows.
    fn needs(
        &self,
        py: Python<'_>,
        patterns: Vec<String>,
        stock: Vec<PathBuf>,
    ) -> Result<(String, Vec<String>, Vec<String>)> {
        let game = self.0.clone();
        interruptible(py, move |job| {
            let stock = stock.iter().try_fold(Stock::default(), |all, it| all.with(&game, it))?;
            let report = game.needs(&patterns, &stock, job)?;
            let rows = json(&report.needs);
            let doubts = report.problems.iter().map(ToString::to_string).chain(report.warnings);
            Ok((rows, report.unmatched, doubts.collect()))
        })
    }

    fn order(&self) -> String {
        json(&self.0.order())
    }

    fn conflicts(&self, py: Python<'_>) -> Result<String> {
        let game = self.0.clone();
        interruptible(py, move |job| Ok(json(&game.conflicts(job).conflicts)))
    }

    fn lint(&self, py: Python<'_>) -> Result<String> {
        let game = self.0.clone();
        interruptible(py, move |_| Ok(json(&game.lint().findings)))
    }
}

fn host_named(name: &str) -> PyResult<Host> {
    match &*name.to_ascii_lowercase() {
        "linux" => Ok(Host::Linux),
        "macos" => Ok(Host::MacOs),
        "windows" => Ok(Host::Windows),
        _ => Err(PyValueError::new_err(format!(
            "host must be linux, macos or windows, not {name:?}"
        ))),
    }
}
