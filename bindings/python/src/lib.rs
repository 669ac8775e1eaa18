//! The native half of the Python package. It is private and takes plain positional arguments:
//! keywords, defaults, documentation and report classes are in `python/pakkit`.

mod archive;
mod assets;
mod draft;
mod entry;
mod failure;
mod game;
mod interrupt;
mod opener;
mod reader;

use pyo3::prelude::*;

/// A report as the command's `--json` gives it, for Python to turn into data classes.
fn json(report: &impl serde::Serialize) -> String {
    serde_json::to_string(report).expect("reports have only text for keys")
}

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        archive::Archive,
        assets::Assets,
        draft::{Diff, Draft},
        entry::Entry,
        game::Game,
        opener::Opener,
        reader::Reader,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn formats() -> String {
        crate::json(&Vec::from_iter(pakkit::Format::all()))
    }

    #[pyfunction]
    fn engines() -> Vec<&'static str> {
        pakkit::game::Engine::all().map(pakkit::game::Engine::id).collect()
    }

    #[pymodule_init]
    fn init(_module: &Bound<'_, PyModule>) -> PyResult<()> {
        pakkit::Remedy::word_with(crate::failure::as_argument_or_call);
        Ok(())
    }
}
