//! PlayStation TIM, which is what a Resident Evil PAK holds.
//!
//! After u32 16 and u32 flags come a block of colour tables, if flag 8 is set, and a block of
//! pixels. A block is a u32 length, a position in video memory, a u16 width in 16-bit words and a
//! u16 height. The low flag bits choose 4, 8, 16 or 24 bits to a pixel. The console ignores the
//! bits above those, and some tools leave junk there.

use crate::base::{Error, Fields, Match, Result};
use crate::decoders::{
    AssetKind, CLEAR, Colour, Content, Context, Expected, Format, Hints, Image, Palette, Shape,
    channel,
};

const SIGNATURE: &[u8] = &[0x10, 0, 0, 0];
const MIXED_DEPTHS: usize = 4;
const HAS_COLOUR_TABLE: usize = 8;
const BLOCK_HEADER_LEN: usize = 12;

pub(crate) static FORMAT: Format = Format {
    id: "tim",
    title: "PlayStation TIM picture",
    extensions: &["tim"],
    shape: Shape::Still,
    kind: AssetKind::Picture,
    expected: |hints| Expected::perhaps_if(hints.has_extension(&["tim"])),
    probe,
    decode,
    ..Format::DEFAULT
};

fn probe(head: &[u8], hints: &Hints) -> Option<Match> {
    let mut header = Fields::of_file(head);
    header.signature(SIGNATURE).ok()?;
    header.size32().ok().filter(|flags| flags & MIXED_DEPTHS == 0)?;
    let (len, words, height) =
        (header.size32().ok()?, header.after(4).ok()?.size16().ok()?, header.size16().ok()?);
    let data_len = 2 * words as u64 * height as u64;
    // Some tools leave the block's header out of its length.
    let agrees = [data_len, data_len + BLOCK_HEADER_LEN as u64].contains(&(len as u64));
    (data_len > 0 && (agrees || hints.has_extension(&["tim"])))
        .then(|| Match::likely("it has a TIM header"))?
}

/// The bytes in a row, the number of rows, and the rows.
fn block<'a>(cursor: &mut Fields<'a>) -> Result<(usize, usize, &'a [u8])> {
    let (row_len, height) = (2 * cursor.after(8)?.size16()?, cursor.size16()?);
    Ok((row_len, height, cursor.bytes(row_len.saturating_mul(height))?))
}

fn colour(word: &[u8; 2]) -> Colour {
    let word = u16::from_le_bytes(*word);
    [channel(word, 0, 5), channel(word, 5, 5), channel(word, 10, 5), 255]
}

fn decode(bytes: &[u8], context: &mut Context) -> Result<Content> {
    let mut cursor = Fields::of_file(bytes);
    cursor.signature(SIGNATURE)?;
    let flags = cursor.size32()?;
    let table = (flags & HAS_COLOUR_TABLE != 0)
        .then(|| block(cursor.part("the colour table")))
        .transpose()?;
    let (row_len, height, data) = block(cursor.part("the pixels"))?;
    let bits = [4, 8, 16, 24][flags & 3];
    let width = row_len * 8 / bits;
    context.budget.frame(width, height)?;
    let image = match (bits, table) {
        // Direct pictures are backgrounds, which are copied to the screen with their black.
        (16, _) => Image::direct(width, height, data.as_chunks().0.iter().map(colour).collect()),
        (24, _) => {
            let pixels = data.chunks(row_len.max(1)).flat_map(|row| row.as_chunks().0);
            Image::direct(
                width,
                height,
                pixels.map(|&[red, green, blue]| [red, green, blue, 255]).collect(),
            )
        }
        (_, Some((_, _, table))) => {
            let colours = table
                .as_chunks()
                .0
                .iter()
                .map(|word| if *word == [0, 0] { CLEAR } else { colour(word) });
            let indices = if bits == 8 {
                data.into()
            } else {
                data.iter().flat_map(|pair| [pair & 15, pair >> 4]).collect()
            };
            Image::indexed(width, height, indices, Palette::new(colours))
        }
        (_, None) => return Err(Error::unsupported("this indexed TIM holds no colour table")),
    };
    Ok(image.into())
}
