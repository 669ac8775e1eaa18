//! An open entry, beneath Python's `BufferedReader`.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::failure::Result;

#[pyclass(frozen, module = "pakkit._native")]
pub struct Reader {
    archive: pakkit::Archive,
    index: usize,
    state: Mutex<State>,
}

enum State {
    /// The entry is decoded as it is read, for as long as that happens in order.
    Streamed {
        stream: Box<dyn Read + Send>,
        position: u64,
    },
    Decoded(pakkit::Source),
}

impl Reader {
    pub fn new(archive: pakkit::Archive, index: usize) -> pakkit::Result<Self> {
        let state = State::Streamed { stream: Box::new(archive.reader(index)?), position: 0 };
        Ok(Self { archive, index, state: state.into() })
    }

    fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        if matches!(*state, State::Streamed { position, .. } if position != offset) {
            *state = State::Decoded(self.archive.source(self.index)?);
        }
        match &mut *state {
            State::Streamed { stream, position } => {
                stream.read_exact(buffer).map(|()| *position += buffer.len() as u64)
            }
            State::Decoded(source) => {
                let mut reader = source.reader();
                reader.seek(SeekFrom::Start(offset))?;
                reader.read_exact(buffer)
            }
        }
    }
}

#[pymethods]
impl Reader {
    fn size(&self) -> u64 {
        self.archive.entries()[self.index].size()
    }

    /// Up to `count` bytes from `offset` on; none only at the end.
    fn read_at<'py>(
        &self,
        py: Python<'py>,
        offset: u64,
        count: u64,
    ) -> Result<Bound<'py, PyBytes>> {
        const MOST: u64 = 16 << 20;
        let mut bytes = vec![0; self.size().saturating_sub(offset).min(count).min(MOST) as usize];
        if !bytes.is_empty() {
            py.detach(|| self.fill(offset, &mut bytes)).map_err(pakkit::Error::from)?;
        }
        Ok(PyBytes::new(py, &bytes))
    }
}
