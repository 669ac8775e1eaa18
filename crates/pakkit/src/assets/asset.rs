//! One decoded asset.

use std::borrow::Cow;
use std::fmt;
use std::time::Duration;

use super::companions::PaletteSource;

use super::{AssetKind, blame};
use crate::base::{Error, ErrorKind, Name, Result};
use crate::decoders::{self, Content, Format, Shape};

/// A decoded picture or sound, or a file that is in a common form already.
///
/// Its `Serialize` and `Display` forms are what `pakkit show` prints. [`Assets`](super::Assets)
/// makes one.
pub struct Asset {
    pub(crate) format: &'static Format,
    pub(crate) kind: AssetKind,
    /// Of its name, the part before the extension, and the extension.
    pub(crate) stem_and_extension: (Vec<u8>, Vec<u8>),
    pub(crate) palette: Option<PaletteSource>,
    pub(crate) label: String,
    pub(crate) bytes: Vec<u8>,
    pub(crate) content: Content,
}

// Nothing changes an asset once it is decoded.
impl std::panic::UnwindSafe for Asset {}
impl std::panic::RefUnwindSafe for Asset {}

/// The pixels of one frame, and how it is placed and timed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// The point that is drawn at the object's position, counted from the top left corner.
    pub origin: (i32, i32),
    /// How long it is shown in an animation.
    pub duration: Duration,
    /// Its own name, if the format stores one.
    pub name: Option<Name>,
    /// Red, green, blue and alpha for each pixel, in rows from the top. Alpha is not multiplied in.
    pub rgba: Vec<u8>,
}

/// A decoded sound.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Samples {
    /// Samples a second, in each channel.
    pub rate: u32,
    /// 1 for mono.
    pub channels: u16,
    /// One sample of each channel in turn. 0 is silence.
    pub data: Vec<i16>,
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

    /// One frame as RGBA. It may have no area.
    pub fn frame(&self, number: usize) -> Result<Frame> {
        let frame = self.frames().get(number).ok_or_else(|| self.no_pixels(number))?;
        let image = frame.image().map_err(|error| blame(error, &self.label))?;
        Ok(Frame {
            width: image.width() as u32,
            height: image.height() as u32,
            origin: frame.origin,
            duration: Duration::from_millis(frame.duration.into()),
            name: (!frame.name.is_empty()).then(|| frame.name.as_slice().into()),
            rgba: image.colours().into_owned().into_flattened(),
        })
    }

    /// The orders in which the frames are played, by their numbers. Many formats store none.
    pub fn cycles(&self) -> &[Vec<usize>] {
        match &self.content {
            Content::Pictures(pictures) => &pictures.cycles,
            _ => &[],
        }
    }

    /// The samples of a sound that is decoded. One in a common form is left to [`media`](Self::media).
    pub fn samples(&self) -> Option<Samples> {
        let Content::Sound(sound) = &self.content else { return None };
        let data = sound.samples.iter().map(|sample| (i16::from(*sample) - 128) << 8).collect();
        Some(Samples { rate: sound.rate.into(), channels: 1, data })
    }

    /// One frame at its own size, as a PNG file. A frame with no area is an error.
    pub fn frame_png(&self, number: usize) -> Result<Vec<u8>> {
        let frame = self.frames().get(number).filter(|frame| !frame.is_empty());
        let frame = frame.ok_or_else(|| self.no_pixels(number))?;
        frame.to_png(self.kind).map_err(|error| blame(error, &self.label))
    }

    fn no_pixels(&self, number: usize) -> Error {
        Error::new(ErrorKind::NotFound, format!("there are no pixels for frame {number}"))
            .in_file(&self.label)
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
        let drawn = self.frames().iter().filter(|frame| !frame.is_empty());
        drawn.filter_map(|frame| frame.image().err()).map(|error| blame(error, &self.label)).next()
    }

    /// What its glTF file lacks, such as a texture that was not found.
    pub fn warnings(&self) -> &[String] {
        match &self.content {
            Content::Structured(content) => content.warnings(),
            _ => &[],
        }
    }

    pub(crate) fn frames(&self) -> &[decoders::Frame] {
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
