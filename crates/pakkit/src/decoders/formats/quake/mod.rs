//! Quake, Quake 2 and Half-Life. Half-Life's formats are Quake's with a palette of their own.

pub(crate) mod picture;
pub(crate) mod sprite;
pub(crate) mod texture;

use crate::base::{Error, Fields, Result};
use crate::decoders::Palette;

pub(crate) const CLEAR: u8 = 255;
const CLEAR_INDEX: Option<u8> = Some(CLEAR);

/// Half-Life's form: a u16 count, then red, green and blue for each colour.
fn own_palette(cursor: &mut Fields) -> Result<Palette> {
    match cursor.part("the palette").size16()? {
        count @ 1..=256 => Ok(Palette::from_rgb(cursor.bytes(3 * count)?)),
        count => Err(Error::damaged(format!("a palette cannot have {count} colours"))
            .at(cursor.offset() - 2)),
    }
}

/// Appends a palette in Half-Life's form, and the two bytes that its tools pad a lump with.
pub(crate) fn put_palette(lump: &mut Vec<u8>, palette: &Palette) {
    lump.extend(256_u16.to_le_bytes().into_iter().chain(palette.to_rgb()).chain([0, 0]));
}

/// The palette after a texture or a picture, whose count the engine does not look at.
fn closing_palette(cursor: &mut Fields) -> Result<Palette> {
    own_palette(&mut cursor.clone())
        .or_else(|error| cursor.after(2)?.bytes(768).map(Palette::from_rgb).map_err(|_| error))
}

/// Whether `len` bytes are a palette of 256 colours in Half-Life's form, padded or not.
fn is_palette_len(len: u64) -> bool {
    (770..=776).contains(&len)
}
