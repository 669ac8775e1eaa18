//! A rectangle of pixels, kept as palette indices where the format has them.

use std::borrow::Cow;

use crate::decoders::{CLEAR, Colour, Palette, normalise};

/// Pixels in rows from the top.
#[derive(Clone, Debug)]
pub(crate) struct Image {
    width: usize,
    height: usize,
    pub(crate) pixels: Pixels,
}

#[derive(Clone, Debug)]
pub(crate) enum Pixels {
    /// `clear` is see-through whatever its colour in the palette.
    Indexed {
        indices: Vec<u8>,
        palette: Palette,
        clear: Option<u8>,
    },
    Direct(Vec<Colour>),
}

/// A rectangle within an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Area {
    pub x: usize,
    pub y: usize,
    pub width: usize,
    pub height: usize,
}

impl Area {
    /// The area's rows, among pixels that lie `stride` to a row.
    pub fn rows<T>(self, pixels: &[T], stride: usize) -> impl Iterator<Item = &[T]> {
        (self.y..self.y + self.height).map(move |y| &pixels[y * stride + self.x..][..self.width])
    }
}

impl Image {
    /// An image of palette indices.
    ///
    /// # Panics
    /// If there are not `width` × `height` of them.
    pub fn indexed(width: usize, height: usize, indices: Vec<u8>, palette: Palette) -> Self {
        assert_eq!(indices.len(), width * height);
        Self { width, height, pixels: Pixels::Indexed { indices, palette, clear: None } }
    }

    /// An image of colours.
    ///
    /// # Panics
    /// If there are not `width` × `height` of them.
    pub fn direct(width: usize, height: usize, mut colours: Vec<Colour>) -> Self {
        assert_eq!(colours.len(), width * height);
        colours.iter_mut().for_each(|colour| *colour = normalise(*colour));
        Self { width, height, pixels: Pixels::Direct(colours) }
    }

    /// Like [`direct`](Self::direct), where alpha may be a mask for gloss or glow, so that the
    /// colours under it matter.
    pub fn with_mask(width: usize, height: usize, colours: Vec<Colour>) -> Self {
        assert_eq!(colours.len(), width * height);
        Self { width, height, pixels: Pixels::Direct(colours) }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Whether the image has no area.
    pub fn is_empty(&self) -> bool {
        self.width == 0 || self.height == 0
    }

    /// The colour of every pixel. Clear ones are `[0, 0, 0, 0]`.
    pub fn colours(&self) -> Cow<'_, [Colour]> {
        match &self.pixels {
            Pixels::Direct(colours) => colours.into(),
            Pixels::Indexed { indices, palette, clear } => {
                let table = colour_table(palette, *clear);
                indices.iter().map(|&index| table[usize::from(index)]).collect()
            }
        }
    }

    /// The palette, if the image is indexed.
    pub fn palette(&self) -> Option<&Palette> {
        match &self.pixels {
            Pixels::Indexed { palette, .. } => Some(palette),
            Pixels::Direct(_) => None,
        }
    }

    /// Makes one index see-through.
    pub(crate) fn with_clear(mut self, index: Option<u8>) -> Self {
        if let Pixels::Indexed { clear, .. } = &mut self.pixels {
            *clear = index;
        }
        self
    }

    pub(crate) fn area(&self) -> Area {
        Area { x: 0, y: 0, width: self.width, height: self.height }
    }

    pub(crate) fn crop(&self, area: Area) -> Self {
        let pixels = match &self.pixels {
            Pixels::Direct(colours) => {
                Pixels::Direct(area.rows(colours, self.width).collect::<Vec<_>>().concat())
            }
            Pixels::Indexed { indices, palette, clear } => Pixels::Indexed {
                indices: area.rows(indices, self.width).collect::<Vec<_>>().concat(),
                palette: palette.clone(),
                clear: *clear,
            },
        };
        Self { width: area.width, height: area.height, pixels }
    }
}

/// What each index looks like.
pub(crate) fn colour_table(palette: &Palette, clear: Option<u8>) -> [Colour; 256] {
    let mut table = palette.colours().map(normalise);
    if let Some(index) = clear {
        table[usize::from(index)] = CLEAR;
    }
    table
}
