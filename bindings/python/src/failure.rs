//! From the library's errors to Python's exceptions, and remedies in Python's words.

use pakkit::Remedy;
use pyo3::prelude::*;

pub type Result<T> = std::result::Result<T, Failure>;

/// Lets `?` pass on an error from either side.
pub struct Failure(PyErr);

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<pakkit::Error> for Failure {
    fn from(error: pakkit::Error) -> Self {
        Python::attach(|py| {
            Self(exception(py, &error).map_or_else(|other| other, PyErr::from_value))
        })
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

/// The subclass of `pakkit.Error` that stands for `error`.
pub fn exception<'py>(py: Python<'py>, error: &pakkit::Error) -> PyResult<Bound<'py, PyAny>> {
    let details = (
        format!("{:?}", error.kind()),
        error.to_string(),
        error.file(),
        error.entry().map(pakkit::Name::to_text),
        error.offset(),
        error.remedy().map(|remedy| keyword(remedy.id())),
    );
    py.import("pakkit._errors")?.call_method1("build", details)
}

pub fn exceptions<'py>(
    py: Python<'py>,
    errors: &[pakkit::Error],
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    errors.iter().map(|error| exception(py, error)).collect()
}

pub fn as_argument_or_call(remedy: Remedy) -> String {
    const SWITCHES: [&str; 6] =
        ["append", "deleted", "follow-links", "force", "lossy", "no-manifest"];
    let argument =
        |id| format!("{}={}", keyword(id), if SWITCHES.contains(&id) { "True" } else { "..." });
    match remedy {
        Remedy::Use("keep-path") => "pass the whole path as the name".into(),
        Remedy::Use(id) => format!("pass {}", argument(id)),
        Remedy::Action("order") => "Game.order()".into(),
        Remedy::Action("list") => "Archive.namelist()".into(),
        Remedy::Action(id @ ("convert" | "extract" | "verify")) => format!("Archive.{id}()"),
        Remedy::Action(id @ ("create" | "formats" | "identify")) => format!("pakkit.{id}()"),
        Remedy::Action(id) => format!("the command `pakkit {id}`"),
        setting => argument(setting.id()),
    }
}

fn keyword(id: &str) -> String {
    id.replace('-', "_")
}
