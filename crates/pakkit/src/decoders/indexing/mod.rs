//! From colours to the indices of a palette: a game's, or one that is made for the picture.

mod nearest;
mod own_palette;
mod shrink;

use std::ops::Range;

use nearest::Nearest;
pub(crate) use own_palette::own_palette;

use super::{Colour, Image, Palette, Pixels, Stencil, colour_table};

/// Whether a pixel is drawn, where it can only be drawn or not.
fn is_drawn(colour: &Colour) -> bool {
    colour[3] >= 128
}

/// A palette, and how pictures are fitted to it.
#[derive(Clone)]
pub(crate) struct Indexer {
    pub palette: Palette,
    /// The indices that a colour may be given. A picture that is indexed already may use any.
    pub usable: Range<usize>,
    /// Indices that glow in the dark, which shrinking keeps apart from the others.
    pub glowing: Range<usize>,
    pub dithers: bool,
}

impl Indexer {
    /// With all 256 colours, and without dithering.
    pub fn new(palette: Palette) -> Self {
        Self { palette, usable: 0..256, glowing: 0..0, dithers: false }
    }

    /// The indices of the pixels that are at least half opaque.
    pub fn index(&self, image: &Image) -> Stencil {
        let (width, height) = (image.width(), image.height());
        let cells = self.kept_indices(image).unwrap_or_else(|| {
            let (mut nearest, colours) = (self.nearest(self.usable.clone()), image.colours());
            if self.dithers {
                return self.dither(&colours, width, &mut nearest);
            }
            let index = |&colour @ [red, green, blue, _]: &Colour| {
                is_drawn(&colour).then(|| nearest.to([red, green, blue]))
            };
            colours.iter().map(index).collect()
        });
        Stencil { width, height, cells }
    }

    /// The darkest index, for a clear pixel where none can be.
    pub fn black(&self) -> u8 {
        let level =
            |&at: &usize| self.palette.colours()[at].map(u32::from)[..3].iter().sum::<u32>();
        self.usable.clone().min_by_key(level).unwrap_or(0) as u8
    }

    fn nearest(&self, among: Range<usize>) -> Nearest {
        Nearest::new(&self.palette, among)
    }

    /// The picture's own indices, if each that it draws has the same colour in this palette.
    fn kept_indices(&self, image: &Image) -> Option<Vec<Option<u8>>> {
        let Pixels::Indexed { indices, palette, clear } = &image.pixels else { return None };
        let (own, ours) = (colour_table(palette, *clear), self.palette.colours());
        let fits: [bool; 256] =
            std::array::from_fn(|at| !is_drawn(&own[at]) || own[at][..3] == ours[at][..3]);
        let cells: [_; 256] = std::array::from_fn(|at| is_drawn(&own[at]).then_some(at as u8));
        let all_fit = !fits.contains(&false) || indices.iter().all(|&at| fits[usize::from(at)]);
        all_fit.then(|| indices.iter().map(|&at| cells[usize::from(at)]).collect())
    }

    /// Floyd and Steinberg's method. Errors are in sixteenths, and do not cross clear pixels.
    fn dither(&self, colours: &[Colour], width: usize, nearest: &mut Nearest) -> Vec<Option<u8>> {
        let mut cells = Vec::with_capacity(colours.len());
        let mut below = vec![[0_i32; 3]; width + 2];
        for row in colours.chunks(width.max(1)) {
            let mut here = std::mem::replace(&mut below, vec![[0; 3]; width + 2]);
            for (x, colour) in row.iter().enumerate() {
                let wanted: [i32; 3] = std::array::from_fn(|channel| {
                    (i32::from(colour[channel]) + here[x + 1][channel] / 16).clamp(0, 255)
                });
                let index = is_drawn(colour).then(|| nearest.to(wanted.map(|level| level as u8)));
                cells.push(index);
                let Some(index) = index else { continue };
                let given = self.palette.colours()[usize::from(index)];
                for channel in 0..3 {
                    let error = wanted[channel] - i32::from(given[channel]);
                    here[x + 2][channel] += 7 * error;
                    below[x][channel] += 3 * error;
                    below[x + 1][channel] += 5 * error;
                    below[x + 2][channel] += error;
                }
            }
        }
        cells
    }
}

/// How opaque the pixels of a picture are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Opacity {
    Solid,
    /// Each is opaque or clear.
    Holes,
    Partial,
}

impl Image {
    pub fn opacity(&self) -> Opacity {
        let of = |colour: &Colour| match colour[3] {
            255 => Opacity::Solid,
            0 => Opacity::Holes,
            _ => Opacity::Partial,
        };
        let most = match &self.pixels {
            Pixels::Direct(colours) => colours.iter().map(of).max(),
            Pixels::Indexed { indices, palette, clear } => {
                let table = colour_table(palette, *clear).each_ref().map(of);
                let is_used = |kind: &Opacity| {
                    table.contains(kind)
                        && indices.iter().any(|&at| table[usize::from(at)] == *kind)
                };
                [Opacity::Partial, Opacity::Holes].into_iter().find(is_used)
            }
        };
        most.unwrap_or(Opacity::Solid)
    }

    /// Makes the pixels of one colour clear.
    pub fn without_colour(mut self, key: Colour) -> Self {
        let keyed = |colour: Colour| if colour == key { [0; 4] } else { colour };
        match &mut self.pixels {
            Pixels::Direct(colours) => {
                colours.iter_mut().for_each(|colour| *colour = keyed(*colour))
            }
            Pixels::Indexed { palette, .. } => {
                *palette = Palette::new(palette.colours().map(keyed))
            }
        }
        self
    }
}

impl Stencil {
    /// Rows of indices, with `clear` where nothing is painted.
    pub fn indices(&self, clear: u8) -> impl Iterator<Item = u8> {
        self.cells.iter().map(move |cell| cell.unwrap_or(clear))
    }
}
