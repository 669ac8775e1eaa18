//! What a decoder works with beside the asset's own bytes.

use crate::cursor::Cursor;
use crate::error::{Error, Result};
use crate::hints::Hints;
use crate::image::Image;
use crate::limits::Budget;
use crate::palette::Palette;

/// The games whose pictures share one palette that is stored elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// Doom, Heretic, Hexen and Strife.
    Doom,
    /// Quake and Hexen II.
    Quake,
    /// Quake 2.
    Quake2,
}

/// Another file that an asset is made of, by name.
#[derive(Clone, Copy, Debug)]
pub enum Companion<'a> {
    /// A texture page of a BAM V2.
    Page(&'a [u8]),
    /// A Doom lump outside all namespaces.
    Lump(&'a [u8]),
    /// A Doom wall patch.
    Patch(&'a [u8]),
}

/// Finds what an asset needs but does not hold.
pub trait Companions {
    /// The palette that the games of `family` keep in a file of its own.
    fn palette(&self, family: Family) -> Result<Palette>;
    /// The contents of a file.
    fn file(&self, companion: Companion) -> Result<Vec<u8>>;
}

pub(crate) struct Context<'a> {
    pub hints: Hints<'a>,
    pub companions: &'a dyn Companions,
    pub budget: Budget,
    /// Why the colours are wrong, if a palette was not to be had.
    pub missing_palette: Option<Error>,
}

impl Context<'_> {
    /// Without the palette decoding goes on in black, so that the asset can still be described.
    pub fn palette(&mut self, family: Family) -> Palette {
        self.companions.palette(family).unwrap_or_else(|error| {
            self.missing_palette = Some(error);
            Palette::new([])
        })
    }

    /// Reads rows of one index to a pixel.
    pub fn plain_image(
        &mut self,
        cursor: &mut Cursor,
        (width, height): (usize, usize),
        palette: Palette,
    ) -> Result<Image> {
        let indices = cursor.part("the pixels").take(self.budget.frame(width, height)?)?;
        Ok(Image::indexed(width, height, indices.into(), palette))
    }
}
