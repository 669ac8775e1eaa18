//! Writing the forms that any program opens.

mod clip;
mod gif;
mod png;
mod sheet;
mod wav;

pub(crate) use clip::Clip;

use crate::base::{Error, Result};
use crate::decoders::{Area, Image, Pixels};

/// A file format for moving pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Animation {
    /// Opens everywhere, but has 256 colours to a frame and no partly clear pixels.
    Gif,
    /// Animated PNG, which loses nothing.
    Apng,
}

impl Animation {
    /// The usual file extension, without its dot.
    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Gif => "gif",
            Self::Apng => "png",
        }
    }

    /// Encodes an endless loop of images of one size, each with its duration in milliseconds.
    ///
    /// Frames are taken one at a time, and only what changes between them is stored.
    pub(crate) fn encode(
        self,
        mut frames: impl ExactSizeIterator<Item = (Image, u16)>,
    ) -> Result<Vec<u8>> {
        let count = frames.len();
        let first = frames.next().filter(|(image, _)| !image.is_empty());
        let first = first.ok_or_else(|| Error::unsupported("the animation has no pixels"))?;
        let canvas = first.0.area();
        let rest = frames.inspect(|(image, _)| assert_eq!(image.area(), canvas));
        match self {
            Self::Gif => gif::animation(first, rest).map_err(|error| failed("GIF", error)),
            Self::Apng => png::animation(count, first, rest).map_err(|error| failed("PNG", error)),
        }
    }
}

fn failed(format: &str, error: impl std::fmt::Display) -> Error {
    Error::unsupported(format!("no {format} file can be made of this: {error}"))
}

/// The smallest area, of at least one pixel, outside which two images of one size are alike.
fn changed_area(before: &Image, after: &Image) -> Area {
    match (&before.pixels, &after.pixels) {
        (
            Pixels::Indexed { indices: old, palette, clear },
            Pixels::Indexed { indices: new, palette: new_palette, clear: new_clear },
        ) if (palette, clear) == (new_palette, new_clear) => difference(old, new, after.width()),
        _ => difference(&before.colours(), &after.colours(), after.width()),
    }
}

fn difference<T: PartialEq>(old: &[T], new: &[T], width: usize) -> Area {
    let rows = old.chunks(width).zip(new.chunks(width)).enumerate();
    let spans = rows.filter(|(_, (old, new))| old != new).filter_map(|(y, (old, new))| {
        let differs = |x: &usize| old[*x] != new[*x];
        Some(((0..width).find(differs)?, y, (0..width).rfind(differs)?, y))
    });
    let (left, top, right, bottom) = spans
        .reduce(|all, row| (all.0.min(row.0), all.1, all.2.max(row.2), row.3))
        .unwrap_or_default();
    Area { x: left, y: top, width: right - left + 1, height: bottom - top + 1 }
}
