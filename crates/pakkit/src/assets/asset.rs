//! One decoded asset.

use std::borrow::Cow;
use std::fmt;

use pakkit_assets::{Content, Format, Frame, Shape};

use super::companions::PaletteSource;
use super::files::Naming;
use super::{AssetKind, blame};
use crate::base::{Error, ErrorKind, Result};

/// A decoded picture or sound, or a file that is in a common form already.
///
/// Its `Serialize` and `Display` forms are what `pakkit show` prints. [`Assets`](super::Assets)
/// makes one.
pub struct Asset {
    pub(super) format: &'static Format,
    pub(super) kind: AssetKind,
    pub(super) naming: Naming,
    pub(super) palette: Option<PaletteSource>,
    pub(super) label: String,
    pub(super) bytes: Vec<u8>,
    pub(super) content: Content,
}

impl Asset {
    /// The format's id, such as `bam`, or for a common form one such as `png` or `text`.
    pub fn format(&self) -> &'static str {
        self.format.id
    }

    /// What the asset is for.
    pub fn kind(&self) -> AssetKind {
        self.kind
    }

    /// The number of frames. A sound has none, and neither has a file in a common form.
    pub fn frame_count(&self) -> usize {
        self.frames().len()
    }

    /// One frame at its own size, as a PNG file. A frame with no area is an error.
    pub fn frame_png(&self, number: usize) -> Result<Vec<u8>> {
        let frame =
            self.frames().get(number).filter(|frame| !frame.is_empty()).ok_or_else(|| {
                Error::new(ErrorKind::NotFound, format!("there are no pixels for frame {number}"))
                    .in_file(&self.label)
            })?;
        frame
            .image()
            .and_then(|image| image.to_png_with_origin(frame.origin))
            .map_err(|error| blame(error, &self.label))
    }

    /// The media type and the bytes of a file that a browser can show or play: a sound as WAV, or
    /// a file in a common form as it is. `None` for an asset that has frames.
    pub fn media(&self) -> Option<(&'static str, Cow<'_, [u8]>)> {
        match (&self.content, self.format.shape) {
            (Content::Sound(sound), _) => Some(("audio/wav", sound.to_wav().into())),
            (_, Shape::Verbatim(media_type)) => Some((media_type, self.bytes.as_slice().into())),
            _ => None,
        }
    }

    /// Why some or all frames cannot be drawn: a palette, a page or a patch is missing.
    pub fn problem(&self) -> Option<Error> {
        self.lack().map(|error| blame(error, &self.label))
    }

    pub(super) fn lack(&self) -> Option<pakkit_assets::Error> {
        self.frames().iter().filter(|frame| !frame.is_empty()).find_map(|frame| frame.image().err())
    }

    pub(super) fn frames(&self) -> &[Frame] {
        match &self.content {
            Content::Pictures(pictures) => &pictures.frames,
            _ => &[],
        }
    }
}

impl fmt::Debug for Asset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Asset({:?}, {})", self.label, self.format.id)
    }
}
