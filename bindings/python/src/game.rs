//! A game as its engine sees it.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use pakkit::game::{self, Engine, Host, Launch};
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
