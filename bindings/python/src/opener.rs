//! Opening paths, bytes and Python's own files.

use std::io;
use std::path::PathBuf;

use pakkit::{FolderOptions, Format, Limits, Source};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::archive::Archive;
use crate::failure::Result;
use crate::interrupt::interruptible;

#[pyclass(frozen, module = "pakkit._native")]
pub struct Opener {
    pub inner: pakkit::Opener,
    folders: FolderOptions,
}

#[pymethods]
impl Opener {
    /// A limit of `None` is the usual one.
    #[new]
    fn new(
        format: Option<&str>,
        deleted: bool,
        follow_links: bool,
        limits: (Option<u64>, Option<u32>, Option<u64>),
    ) -> Result<Self> {
        let ((entries, depth, decoded_size), mut limits) = (limits, Limits::default());
        limits.max_entries = entries.unwrap_or(limits.max_entries);
        limits.max_depth = depth.unwrap_or(limits.max_depth);
        limits.max_decoded_size = decoded_size.unwrap_or(limits.max_decoded_size);
        let folders = FolderOptions::new().follow_links(follow_links);
        let inner =
            pakkit::Opener::new().limits(limits).include_deleted(deleted).folders(folders.clone());
        let format = format.map(Format::by_id).transpose()?;
        Ok(Self { inner: format.into_iter().fold(inner, pakkit::Opener::format), folders })
    }

    fn open(&self, py: Python<'_>, address: PathBuf) -> Result<Archive> {
        open_with(py, self.inner.clone(), |opener| opener.open(address))
    }

    /// A folder that is about to be packed into `output`.
    fn open_folder(
        &self,
        py: Python<'_>,
        folder: PathBuf,
        output: PathBuf,
        exclude: Vec<String>,
        no_manifest: bool,
    ) -> Result<Archive> {
        let options = self.folders.clone().without_output(output).ignore_manifest(no_manifest);
        let options = exclude.into_iter().fold(options, FolderOptions::exclude);
        open_with(py, self.inner.clone().folders(options), |opener| opener.open(folder))
    }

    fn open_bytes(&self, py: Python<'_>, bytes: PyBackedBytes, label: String) -> Result<Archive> {
        let source = Source::from_bytes(bytes);
        open_with(py, self.inner.clone(), move |opener| opener.open_source(source, &label))
    }

    /// `read_at(offset, count)` gives exactly those bytes, on any thread.
    fn open_reader(
        &self,
        py: Python<'_>,
        size: u64,
        read_at: Py<PyAny>,
        label: String,
    ) -> Result<Archive> {
        let source = Source::from_reader(size, move |offset, buffer| {
            let call = |py: Python<'_>| {
                read_at
                    .call1(py, (offset, buffer.len()))?
                    .extract::<PyBackedBytes>(py)
                    .map_err(PyErr::from)
            };
            let bytes =
                Python::attach(call).map_err(|error| io::Error::other(error.to_string()))?;
            io::Read::read_exact(&mut &*bytes, buffer)
        });
        open_with(py, self.inner.clone(), move |opener| opener.open_source(source, &label))
    }

    fn open_nested(&self, py: Python<'_>, parent: &Archive, position: usize) -> Result<Archive> {
        let parent = parent.get()?;
        open_with(py, self.inner.clone(), move |opener| opener.open_nested(&parent, position))
    }

    fn identify(&self, py: Python<'_>, address: PathBuf) -> Result<String> {
        let opener = self.inner.clone();
        interruptible(py, move |job| Ok(crate::json(&opener.job(job.clone()).identify(address)?)))
    }
}

fn open_with(
    py: Python<'_>,
    opener: pakkit::Opener,
    open: impl FnOnce(pakkit::Opener) -> pakkit::Result<pakkit::Archive> + Send + 'static,
) -> Result<Archive> {
    interruptible(py, |job| open(opener.job(job.clone()))).map(Archive::from)
}
