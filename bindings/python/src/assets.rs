//! Pictures as RGBA.

use std::path::PathBuf;

use pakkit::assets;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::archive::Archive;
use crate::failure::Result;
use crate::opener::Opener;

/// Width, height, origin, duration in seconds, name and pixels.
type Frame<'py> = (u32, u32, (i32, i32), f64, Option<String>, Bound<'py, PyBytes>);

#[pyclass(frozen, module = "pakkit._native")]
pub struct Assets(assets::Assets);

#[pymethods]
impl Assets {
    #[new]
    fn new(
        py: Python<'_>,
        archive: &Archive,
        opener: &Opener,
        palette: Option<PathBuf>,
    ) -> Result<Self> {
        let assets = assets::Assets::new(&archive.get()?);
        Ok(Self(match palette {
            Some(palette) => py.detach(|| assets.with_palette(&opener.inner, palette))?,
            None => assets,
        }))
    }

    /// The id of the entry's format, if it is an asset, and its frames.
    fn frames<'py>(
        &self,
        py: Python<'py>,
        position: usize,
    ) -> Result<(Option<&'static str>, Vec<Frame<'py>>)> {
        let Some(asset) = py.detach(|| self.0.decode(position))? else {
            return Ok((None, Vec::new()));
        };
        let frame = |number| {
            py.check_signals()?;
            let frame = py.detach(|| asset.frame(number))?;
            let (seconds, pixels) = (frame.duration.as_secs_f64(), PyBytes::new(py, &frame.rgba));
            let name = frame.name.map(|name| name.to_text().into_owned());
            Ok((frame.width, frame.height, frame.origin, seconds, name, pixels))
        };
        Ok((Some(asset.format()), (0..asset.frame_count()).map(frame).collect::<Result<_>>()?))
    }
}
