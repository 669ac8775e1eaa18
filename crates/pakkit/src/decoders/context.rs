//! What a decoder works with beside the asset's own bytes.

use crate::base::{Error, ErrorKind, Fields, Name, Result};
use crate::decoders::formats::maps::shaders::Shaders;
use crate::decoders::limits::Budget;
use crate::decoders::{Hints, Image, Palette};

/// The games whose pictures share one palette that is stored elsewhere.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Family {
    /// Doom, Heretic, Hexen and Strife.
    Doom,
    /// Quake and Hexen II.
    Quake,
    /// Quake 2.
    Quake2,
}

/// Another file that an asset is made of, by name.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Companion<'a> {
    /// A texture page of a BAM V2.
    Page(&'a [u8]),
    /// A Doom lump outside all namespaces.
    Lump(&'a [u8]),
    /// A Doom wall patch.
    Patch(&'a [u8]),
    /// A file by its path in the game.
    Path(&'a [u8]),
    /// A lump of the Doom map whose label the asset is.
    MapLump(&'a [u8]),
}

impl<'a> Companion<'a> {
    pub fn name(self) -> &'a [u8] {
        let (Self::Page(name)
        | Self::Lump(name)
        | Self::Patch(name)
        | Self::Path(name)
        | Self::MapLump(name)) = self;
        name
    }
}

/// Finds what an asset needs but does not hold.
pub(crate) trait Companions {
    /// The palette that the games of `family` keep in a file of its own.
    fn palette(&self, family: Family) -> Result<Palette>;
    /// The contents of a file.
    fn file(&self, companion: Companion) -> Result<Vec<u8>>;
    /// The definitions in the game's shader scripts.
    fn shaders(&self) -> Option<&Shaders> {
        None
    }
    /// The names of the `.skin` files in the asset's own folder.
    fn skins_beside(&self) -> Vec<Name> {
        Vec::new()
    }
}

/// For a file that is read by itself.
impl Companions for () {
    fn palette(&self, _: Family) -> Result<Palette> {
        Err(Error::new(ErrorKind::NotFound, "no palette was given"))
    }

    fn file(&self, companion: Companion) -> Result<Vec<u8>> {
        let name = companion.name().escape_ascii();
        Err(Error::new(ErrorKind::NotFound, format!("{name} was not given")))
    }
}

/// For a file that needs nothing but this palette.
impl Companions for Palette {
    fn palette(&self, _: Family) -> Result<Palette> {
        Ok(self.clone())
    }

    fn file(&self, companion: Companion) -> Result<Vec<u8>> {
        ().file(companion)
    }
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
        cursor: &mut Fields,
        (width, height): (usize, usize),
        palette: Palette,
    ) -> Result<Image> {
        let indices = cursor.part("the pixels").bytes(self.budget.frame(width, height)?)?;
        Ok(Image::indexed(width, height, indices.into(), palette))
    }
}
