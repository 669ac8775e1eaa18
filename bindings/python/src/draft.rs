//! Making, editing and comparing archives.

use std::collections::HashSet;
use std::path::PathBuf;

use pakkit::{Format, Name, Source, compare};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::archive::{Archive, name_of};
use crate::failure::{Result, exceptions};
use crate::interrupt::interruptible;

#[pyclass(module = "pakkit._native")]
pub struct Draft(pakkit::Draft);

/// The format that is named, or else the one that suits `path` and what is copied there.
fn choose(id: Option<&str>, path: PathBuf, source: Option<&pakkit::Archive>) -> Result<Format> {
    Ok(match (id, source) {
        (Some(id), _) => Format::by_id(id),
        (None, Some(source)) => Format::for_copy_of(source, path),
        (None, None) => Format::for_path(path),
    }?)
}

#[pymethods]
impl Draft {
    #[staticmethod]
    fn create(
        py: Python<'_>,
        format: Option<&str>,
        path: PathBuf,
        source: Option<&Archive>,
    ) -> Result<Self> {
        let source = source.map(Archive::get).transpose()?;
        let format = choose(format, path, source.as_ref())?;
        Ok(Self(match source {
            Some(source) => py.detach(|| pakkit::Draft::copy_of(source, format)),
            None => pakkit::Draft::new(format),
        }))
    }

    #[staticmethod]
    fn edit(py: Python<'_>, archive: &Archive) -> Result<Self> {
        let archive = archive.get()?;
        Ok(Self(py.detach(|| pakkit::Draft::edit(&archive))?))
    }

    fn names(&self) -> Vec<String> {
        self.0.entries().map(|entry| entry.path().to_text().into_owned()).collect()
    }

    fn add_bytes(&mut self, name: &Bound<'_, PyAny>, contents: PyBackedBytes) -> PyResult<()> {
        self.0.add(name_of(name)?, Source::from_bytes(contents));
        Ok(())
    }

    fn add_file(&mut self, name: &Bound<'_, PyAny>, path: PathBuf) -> Result<()> {
        Ok(self.0.add_file(name_of(name)?, path)?)
    }

    fn add_entry(
        &mut self,
        name: &Bound<'_, PyAny>,
        source: &Archive,
        position: usize,
    ) -> Result<()> {
        Ok(self.0.add_entry(name_of(name)?, &source.get()?, position)?)
    }

    fn add_all(&mut self, prefix: &Bound<'_, PyAny>, source: &Archive) -> PyResult<()> {
        self.0.add_all(name_of(prefix)?, &source.get()?);
        Ok(())
    }

    /// Removes nothing if a name is not there, and gives the first such name.
    fn remove(&mut self, names: Vec<Bound<'_, PyAny>>) -> PyResult<Option<String>> {
        let names: Vec<Name> = names.iter().map(name_of).collect::<PyResult<_>>()?;
        let chosen: HashSet<&[u8]> = names.iter().map(Name::as_bytes).collect();
        let mut absent = chosen.clone();
        self.0.entries().for_each(|entry| _ = absent.remove(entry.path().as_bytes()));
        if let Some(name) = names.iter().find(|name| absent.contains(name.as_bytes())) {
            return Ok(Some(name.to_string()));
        }
        self.0.remove(|_, entry| chosen.contains(entry.path().as_bytes()));
        Ok(None)
    }

    fn rename(&mut self, old: &Bound<'_, PyAny>, new: &Bound<'_, PyAny>) -> Result<()> {
        Ok(self.0.rename(name_of(old)?, name_of(new)?)?)
    }

    fn set_attribute(
        &mut self,
        key: &str,
        value: &str,
        entry: Option<&Bound<'_, PyAny>>,
    ) -> Result<()> {
        Ok(match entry {
            Some(entry) => self.0.set_entry_attribute(name_of(entry)?, key, value),
            None => self.0.set_attribute(key, value),
        }?)
    }

    fn set_compression(&mut self, method: Option<&str>, level: Option<u8>) -> Result<()> {
        method.into_iter().try_for_each(|method| self.0.set_compression(method))?;
        level.into_iter().for_each(|level| self.0.set_level(level));
        Ok(())
    }

    fn notices(&self, py: Python<'_>) -> Result<String> {
        let draft = self.0.clone();
        interruptible(py, move |_| Ok(crate::json(&draft.plan().notices())))
    }

    /// Saves to `path`, or over the original. A refusal leaves the draft as it is, to be mended.
    fn save(
        &self,
        py: Python<'_>,
        path: Option<PathBuf>,
        force: bool,
        lossy: bool,
        append: bool,
    ) -> Result<String> {
        let draft = self.0.clone();
        interruptible(py, move |job| {
            let plan = draft.plan().allow_overwrite(force).allow_loss(lossy);
            let saved = match path {
                Some(path) => plan.save_as(path, job),
                None if append => plan.append(job),
                None => plan.save(job),
            }?;
            Ok(crate::json(&serde_json::json!({
                "format": plan.preview().format().map(Format::id),
                "entries": plan.preview().entries().len(),
                "size": saved.size,
                "dead_space": saved.dead_space,
                "notices": plan.notices(),
            })))
        })
    }
}

#[pyclass(frozen, module = "pakkit._native")]
pub struct Diff {
    inner: compare::Diff,
    new: pakkit::Archive,
}

#[pymethods]
impl Diff {
    #[new]
    fn between(py: Python<'_>, old: &Archive, new: &Archive) -> Result<Self> {
        let (old, new) = (old.get()?, new.get()?);
        interruptible(py, move |job| {
            Ok(Self { inner: compare::Diff::between(&old, &new, job)?, new })
        })
    }

    fn report(&self) -> String {
        crate::json(&self.inner)
    }

    fn failures<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        exceptions(py, &self.inner.failures)
    }

    fn patch(&self, format: Option<&str>, path: PathBuf) -> Result<Draft> {
        Ok(Draft(self.inner.patch(choose(format, path, Some(&self.new))?)))
    }
}
