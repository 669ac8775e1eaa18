//! What decoding gives.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::structured::Structured;
use crate::base::{Error, Result};
use crate::decoders::{AssetKind, Image};

/// A decoded asset.
#[derive(Clone)]
pub(crate) enum Content {
    /// One picture or many.
    Pictures(Pictures),
    /// Samples.
    Sound(Sound),
    /// Levels, values or anything else that describes and exports itself.
    Structured(Arc<dyn Structured>),
    /// The bytes are in a form that other programs open already.
    Verbatim,
}

/// Frames, and the orders in which they are played.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pictures {
    /// In stored order.
    pub frames: Vec<Frame>,
    /// Positions in `frames`. Empty if the format stores no order.
    pub cycles: Vec<Vec<usize>>,
    /// How the engine shows the frames, as keys and values, where that is not the usual way.
    pub settings: BTreeMap<String, String>,
}

/// An image, and how it is placed and timed.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub(crate) image: Image,
    /// The point that is drawn at the object's position, counted from the top left corner.
    pub origin: (i32, i32),
    /// Empty if the format stores none.
    pub name: Vec<u8>,
    /// In milliseconds.
    pub duration: u16,
    /// Why the pixels are wrong, although the size is known.
    pub(crate) problem: Option<Error>,
}

impl Frame {
    pub(crate) fn new(image: Image) -> Self {
        Self { image, origin: (0, 0), name: Vec::new(), duration: 100, problem: None }
    }

    /// The width and the height.
    pub fn size(&self) -> (usize, usize) {
        (self.image.width(), self.image.height())
    }

    /// Whether the frame has no area.
    pub fn is_empty(&self) -> bool {
        self.image.is_empty()
    }

    /// The frame as a PNG file. The corner is stated as its origin only if it is a sprite's, which
    /// would otherwise be taken to have none.
    pub fn to_png(&self, kind: AssetKind) -> Result<Vec<u8>> {
        let is_stated = kind == AssetKind::Sprite || self.origin != (0, 0);
        self.image()?.to_png_with_origin(is_stated.then_some(self.origin))
    }

    /// The pixels, unless a palette or another file that they need is missing.
    pub fn image(&self) -> Result<&Image> {
        self.problem.clone().map_or(Ok(&self.image), Err)
    }
}

/// Unsigned 8-bit samples of one channel.
#[derive(Clone, Debug)]
pub(crate) struct Sound {
    /// Samples a second.
    pub rate: u16,
    /// 128 is silence.
    pub samples: Vec<u8>,
}

impl From<Vec<Frame>> for Content {
    fn from(frames: Vec<Frame>) -> Self {
        Self::Pictures(Pictures { frames, ..Pictures::default() })
    }
}

impl From<Frame> for Content {
    fn from(frame: Frame) -> Self {
        vec![frame].into()
    }
}

impl From<Image> for Content {
    fn from(image: Image) -> Self {
        Frame::new(image).into()
    }
}
