//! One item of an archive. This is the one native class that users see.

use std::borrow::Cow;

use pakkit::{Attributes, Value};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::failure::exception;

/// One item of an archive. Names may repeat, so an entry is known by its position.
#[pyclass(frozen, module = "pakkit")]
pub struct Entry {
    pub inner: pakkit::Entry,
    /// The position in the archive, from 0.
    #[pyo3(get)]
    pub index: usize,
    /// The id of the archive that `index` counts in.
    pub owner: u64,
}

#[pymethods]
impl Entry {
    /// The stored name. If it is not UTF-8, odd bytes are written as `\xNN`.
    #[getter]
    fn name(&self) -> Cow<'_, str> {
        self.inner.name().to_text()
    }

    /// The stored name, byte for byte.
    #[getter]
    fn raw_name(&self) -> &[u8] {
        self.inner.name().as_bytes()
    }

    /// The name under the folder that the format suggests, such as `E1M1/THINGS`.
    #[getter]
    fn path(&self) -> String {
        self.inner.path().to_text().into_owned()
    }

    /// `file`, `marker` (such as `S_START`) or `special` (a link or a device).
    #[getter]
    fn kind(&self) -> &'static str {
        self.inner.kind().as_str()
    }

    /// The size of the contents in bytes, once decoded.
    #[getter]
    fn size(&self) -> u64 {
        self.inner.size()
    }

    /// The bytes that the contents take in the archive.
    #[getter]
    fn stored_size(&self) -> u64 {
        self.inner.stored_size()
    }

    /// The compression method, such as `deflate`, if there is one.
    #[getter]
    fn compression(&self) -> Option<&'static str> {
        self.inner.compression()
    }

    /// What the format stores beside the name and the contents.
    #[getter]
    fn attributes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        dictionary_of(py, self.inner.attributes())
    }

    /// Why the contents cannot be read, if the index already shows it.
    #[getter]
    fn problem<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.inner.problem().map(|problem| exception(py, problem)).transpose()
    }

    fn __eq__(&self, other: &Self) -> bool {
        (self.owner, self.index) == (other.owner, other.index)
    }

    fn __hash__(&self) -> usize {
        self.index
    }

    fn __repr__(&self) -> String {
        format!("<Entry #{} '{}', {} bytes>", self.index, self.inner.path(), self.size())
    }
}

pub fn dictionary_of<'py>(
    py: Python<'py>,
    attributes: &Attributes,
) -> PyResult<Bound<'py, PyDict>> {
    let dictionary = PyDict::new(py);
    for (key, value) in attributes.iter() {
        let value = match value {
            Value::Bytes(bytes) => PyBytes::new(py, bytes).into_any(),
            other => py.import("json")?.call_method1("loads", (crate::json(other),))?,
        };
        dictionary.set_item(key, value)?;
    }
    Ok(dictionary)
}
