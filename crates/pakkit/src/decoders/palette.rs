//! Colours, and tables of 256 of them.

use std::sync::Arc;

/// Red, green, blue and alpha.
pub(crate) type Colour = [u8; 4];

pub(crate) const CLEAR: Colour = [0; 4];
const BLACK: Colour = [0, 0, 0, 255];

/// 256 colours. Cloning is cheap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Palette(Arc<[Colour; 256]>);

impl Palette {
    /// The first 256 of `colours`, filled up with black.
    pub fn new(colours: impl IntoIterator<Item = Colour>) -> Self {
        let mut table = [BLACK; 256];
        table.iter_mut().zip(colours).for_each(|(slot, colour)| *slot = colour);
        Self(Arc::new(table))
    }

    /// Opaque colours from red, green and blue bytes.
    pub fn from_rgb(triples: &[u8]) -> Self {
        Self::new(triples.as_chunks().0.iter().map(|&[red, green, blue]| [red, green, blue, 255]))
    }

    /// The colour of each index.
    pub fn colours(&self) -> &[Colour; 256] {
        &self.0
    }

    /// Red, green and blue bytes.
    pub fn to_rgb(&self) -> impl Iterator<Item = u8> {
        self.0.iter().flat_map(|&[red, green, blue, _]| [red, green, blue])
    }

    /// The same colours but for the last.
    pub fn ending_with(&self, last: Colour) -> Self {
        Self::new(self.0[..255].iter().copied().chain([last]))
    }

    /// Half-Life's decals and glows: the index is the opacity of the last colour.
    pub(crate) fn tinted(&self) -> Self {
        let [red, green, blue, _] = self.0[255];
        Self::new((0..=255).map(|alpha| [red, green, blue, alpha]))
    }
}

/// Invisible pixels all get one value, so that equal pictures have equal bytes.
pub(crate) fn normalise(colour: Colour) -> Colour {
    if colour[3] == 0 { CLEAR } else { colour }
}

/// The `bits` bits of `word` from bit `shift` up, widened to 8 by repeating the top ones.
pub(crate) fn channel(word: u16, shift: u8, bits: u8) -> u8 {
    let high = ((word >> shift) as u8) << (8 - bits);
    high | high >> bits
}

pub(crate) fn from_rgb565(word: u16) -> Colour {
    [channel(word, 11, 5), channel(word, 5, 6), channel(word, 0, 5), 255]
}
