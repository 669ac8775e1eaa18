//! Listing, reading, extracting and checking an archive.

use std::io::Read;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use pakkit::{Extraction, Name, Patterns};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyBytes, PyDict, PyInt, PyString};

use crate::entry::{Entry, dictionary_of};
use crate::failure::{Result, exceptions};
use crate::interrupt::interruptible;
use crate::reader::Reader;

/// So much is read between two checks for Ctrl-C.
const STRETCH: u64 = 16 << 20;

#[pyclass(frozen, module = "pakkit._native")]
pub struct Archive {
    /// Empty once it is closed.
    inner: Mutex<Option<pakkit::Archive>>,
    id: u64,
}

impl From<pakkit::Archive> for Archive {
    fn from(archive: pakkit::Archive) -> Self {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        Self { inner: Some(archive).into(), id: OPENED.fetch_add(1, Relaxed) }
    }
}

impl Archive {
    pub fn get(&self) -> PyResult<pakkit::Archive> {
        let inner = self.inner.lock().unwrap_or_else(PoisonError::into_inner).clone();
        inner.ok_or_else(|| PyValueError::new_err("the archive is closed"))
    }

    /// The position that an entry, a name or a position stands for.
    fn resolve(&self, archive: &pakkit::Archive, key: &Bound<'_, PyAny>) -> Result<usize> {
        // A stored name such as `#1` counts before the position that it looks like.
        let by_name = |name: &[u8]| archive.find(name).map_or_else(|| archive.resolve(name), Ok);
        let position = if let Ok(text) = key.cast::<PyString>() {
            by_name(text.to_cow()?.as_bytes())
        } else if let Ok(entry) = key.cast::<Entry>() {
            match entry.get() {
                own if own.owner == self.id => Ok(own.index),
                foreign => by_name(foreign.inner.path().as_bytes()),
            }
        } else if let Ok(bytes) = key.cast::<PyBytes>() {
            by_name(bytes.as_bytes())
        } else if key.is_instance_of::<PyInt>() {
            let (position, count) = (key.extract::<isize>()?, archive.entries().len());
            let from_start = if position < 0 { count.checked_add_signed(position) } else { None };
            archive.resolve(format!("#{}", from_start.unwrap_or(position as usize)))
        } else {
            let found = key.get_type().name()?;
            let cause = format!("expected a name, a position or an Entry, not {found}");
            return Err(PyTypeError::new_err(cause).into());
        };
        Ok(position?)
    }
}

#[pymethods]
impl Archive {
    fn close(&self) {
        let archive = self.inner.lock().unwrap_or_else(PoisonError::into_inner).take();
        drop(archive);
    }

    fn label(&self) -> PyResult<String> {
        Ok(self.get()?.label().into())
    }

    fn format(&self) -> PyResult<Option<&'static str>> {
        Ok(self.get()?.format().map(pakkit::Format::id))
    }

    fn count(&self) -> PyResult<usize> {
        Ok(self.get()?.entries().len())
    }

    fn attributes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        dictionary_of(py, self.get()?.attributes())
    }

    fn problems<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        exceptions(py, self.get()?.problems())
    }

    fn warnings(&self) -> PyResult<Vec<String>> {
        Ok(self.get()?.warnings().into())
    }

    fn entry(&self, key: &Bound<'_, PyAny>) -> Result<Entry> {
        let archive = self.get()?;
        let index = self.resolve(&archive, key)?;
        Ok(Entry { inner: archive.entries()[index].clone(), index, owner: self.id })
    }

    fn entries(&self, start: usize, count: usize) -> PyResult<Vec<Entry>> {
        let archive = self.get()?;
        let chosen = archive.entries().iter().enumerate().skip(start).take(count);
        Ok(chosen
            .map(|(index, entry)| Entry { inner: entry.clone(), index, owner: self.id })
            .collect())
    }

    /// The positions that match, and the patterns that match nothing.
    fn select(
        &self,
        py: Python<'_>,
        patterns: Vec<PyBackedStr>,
    ) -> Result<(Vec<usize>, Vec<String>)> {
        let (archive, patterns) = (self.get()?, Patterns::new(patterns)?);
        let selection = py.detach(|| patterns.select(&archive));
        Ok((selection.indexes, selection.unmatched))
    }

    fn read<'py>(&self, key: &Bound<'py, PyAny>) -> Result<Bound<'py, PyBytes>> {
        let archive = self.get()?;
        read(key.py(), &archive, self.resolve(&archive, key)?)
    }

    fn open(&self, key: &Bound<'_, PyAny>) -> Result<Reader> {
        let archive = self.get()?;
        let position = self.resolve(&archive, key)?;
        Ok(key.py().detach(|| Reader::new(archive, position))?)
    }

    /// The files and bytes written, the warnings and the failures. `None` chooses every entry.
    fn extract<'py>(
        &self,
        py: Python<'py>,
        folder: PathBuf,
        positions: Option<Vec<usize>>,
        force: bool,
    ) -> Result<(String, Vec<Bound<'py, PyAny>>)> {
        let archive = self.get()?;
        let done = interruptible(py, move |job| {
            let extraction = match positions {
                Some(positions) => Extraction::of(&archive, &positions)?,
                None => Extraction::of_all(&archive),
            };
            extraction.allow_overwrite(force).write(folder, job)
        })?;
        Ok((crate::json(&done), exceptions(py, &done.failures)?))
    }

    fn verify(&self, py: Python<'_>) -> Result<String> {
        let archive = self.get()?;
        interruptible(py, move |job| Ok(crate::json(&archive.verify(job)?)))
    }
}

/// The checked contents of the entry at `position`.
pub fn read<'py>(
    py: Python<'py>,
    archive: &pakkit::Archive,
    position: usize,
) -> Result<Bound<'py, PyBytes>> {
    if archive.entries()[position].size() <= STRETCH {
        return Ok(PyBytes::new(py, &py.detach(|| archive.read(position))?));
    }
    let (mut reader, mut contents) = (py.detach(|| archive.reader(position))?, Vec::new());
    let mut read_on = || reader.by_ref().take(STRETCH).read_to_end(&mut contents);
    while py.detach(&mut read_on).map_err(pakkit::Error::from)? > 0 {
        py.check_signals()?;
    }
    Ok(PyBytes::new(py, &contents))
}

/// A name as Python gives it: bytes as they are, or text in which `\xNN` stands for a byte.
pub fn name_of(name: &Bound<'_, PyAny>) -> PyResult<Name> {
    match name.cast::<PyBytes>() {
        Ok(bytes) => Ok(bytes.as_bytes().into()),
        Err(_) => Ok(Name::unescape(name.extract::<PyBackedStr>()?.as_bytes())),
    }
}
