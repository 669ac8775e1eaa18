//! Truevision TGA: indexed, grey or direct, plain or run-length coded. It has no signature.
//!
//! After the 18-byte header come a comment, the colour map and the pixels, which are blue first
//! and from the bottom row up unless the descriptor byte says otherwise.
//!
//! The `image` crate would turn indices into colours, and an empty fourth byte into a picture that
//! is all clear, so this reader is our own.

use std::borrow::Cow;

use crate::base::{Error, Fields, Match, Result};
use crate::decoders::{
    AssetKind, CLEAR, Colour, Content, Context, Expected, Format, Hints, Image, Palette, Shape,
    channel,
};

const INDEXED: u8 = 1;
const DIRECT: u8 = 2;
const GREY: u8 = 3;
const RUN_LENGTH: u8 = 8;
const ALPHA_BITS: u8 = 0x0F;
const RIGHT_TO_LEFT: u8 = 0x10;
const TOP_DOWN: u8 = 0x20;

pub(crate) static FORMAT: Format = Format {
    id: "tga",
    title: "TGA picture",
    extensions: &["tga"],
    shape: Shape::Still,
    kind: AssetKind::Picture,
    expected: |hints| Expected::surely_if(hints.has_extension(&["tga"])),
    probe,
    decode,
    ..Format::DEFAULT
};

struct Header {
    comment_len: usize,
    colouring: u8,
    is_compressed: bool,
    first_index: usize,
    map_len: usize,
    map_entry_len: usize,
    width: usize,
    height: usize,
    pixel_len: usize,
    descriptor: u8,
}

impl Header {
    fn read(cursor: &mut Fields) -> Result<Self> {
        let [comment_len, has_map, image_type] = cursor.array()?;
        let (first_index, map_len, map_bits) = (cursor.size16()?, cursor.size16()?, cursor.u8()?);
        let (width, height, [bits, descriptor]) =
            (cursor.after(4)?.size16()?, cursor.size16()?, cursor.array()?);
        let colouring = image_type & !RUN_LENGTH;
        let is_colour = |bits| matches!(bits, 15 | 16 | 24 | 32);
        let is_known = match colouring {
            INDEXED => has_map == 1 && bits == 8,
            DIRECT => is_colour(bits),
            GREY => matches!(bits, 8 | 16),
            _ => false,
        };
        if !is_known
            || !(has_map == 0 || has_map == 1 && (is_colour(map_bits) || map_len == 0))
            || width == 0
            || height == 0
        {
            return Err(Error::damaged("it does not begin with a TGA header"));
        }
        Ok(Self {
            comment_len: comment_len.into(),
            colouring,
            is_compressed: image_type & RUN_LENGTH != 0,
            first_index,
            map_len: map_len * usize::from(has_map),
            map_entry_len: map_bits.div_ceil(8).max(1).into(),
            width,
            height,
            pixel_len: bits.div_ceil(8).into(),
            descriptor,
        })
    }
}

fn probe(head: &[u8], hints: &Hints) -> Option<Match> {
    let header = Header::read(&mut Fields::of_file(head)).ok()?;
    if hints.has_extension(&["tga"]) {
        return Match::likely("it has the name and the header of a TGA picture");
    }
    let plain_len = header.width as u64 * header.height as u64 * header.pixel_len as u64;
    let least = if header.is_compressed { plain_len / 128 } else { plain_len };
    (least..plain_len * 2 + 4096)
        .contains(&hints.size)
        .then(|| Match::possible("it could have a TGA header"))?
}

fn decode(bytes: &[u8], context: &mut Context) -> Result<Content> {
    let mut cursor = Fields::of_file(bytes);
    let header = Header::read(&mut cursor)?;
    let Header { width, height, pixel_len, .. } = header;
    let map = cursor
        .after(header.comment_len)?
        .part("the colour map")
        .bytes(header.map_len * header.map_entry_len)?;
    let len = context.budget.frame(width, height)? * pixel_len;
    cursor.part("the pixels");
    let stored = if header.is_compressed {
        Cow::Owned(expand(&mut cursor, len, pixel_len)?)
    } else {
        Cow::Borrowed(cursor.bytes(len)?)
    };
    let image = match (header.colouring, pixel_len) {
        (INDEXED, _) => {
            let colours = std::iter::repeat_n(CLEAR, header.first_index)
                .chain(map.chunks(header.map_entry_len).map(colour));
            Image::indexed(width, height, upright(stored.into(), &header), Palette::new(colours))
        }
        (GREY, 1) => Image::indexed(
            width,
            height,
            upright(stored.into(), &header),
            Palette::new((0..=255).map(|grey| [grey, grey, grey, 255])),
        ),
        (GREY, _) => {
            let colours =
                stored.as_chunks().0.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]);
            Image::direct(width, height, upright(colours.collect(), &header))
        }
        _ => {
            let mut colours: Vec<Colour> = stored.chunks(pixel_len).map(colour).collect();
            // Engines use the fourth byte even if it is not declared, but some tools leave it empty.
            if header.descriptor & ALPHA_BITS == 0 && colours.iter().all(|colour| colour[3] == 0) {
                colours.iter_mut().for_each(|colour| colour[3] = 255);
            }
            Image::direct(width, height, upright(colours, &header))
        }
    };
    Ok(image.into())
}

fn colour(pixel: &[u8]) -> Colour {
    match *pixel {
        [blue, green, red, alpha] => [red, green, blue, alpha],
        [blue, green, red] => [red, green, blue, 255],
        [low, high] => {
            let word = u16::from_le_bytes([low, high]);
            [channel(word, 10, 5), channel(word, 5, 5), channel(word, 0, 5), 255]
        }
        _ => CLEAR,
    }
}

/// A packet is a count less one and that many pixels, or with the top bit set one pixel to repeat.
fn expand(cursor: &mut Fields, len: usize, pixel_len: usize) -> Result<Vec<u8>> {
    let mut stored = Vec::with_capacity(len.min(cursor.rest().len().saturating_mul(128)));
    while stored.len() < len {
        let packet = cursor.u8()?;
        let run_len = ((usize::from(packet & 0x7F) + 1) * pixel_len).min(len - stored.len());
        if packet & 0x80 == 0 {
            stored.extend(cursor.bytes(run_len)?);
        } else {
            stored.extend(cursor.bytes(pixel_len)?.iter().cycle().take(run_len));
        }
    }
    Ok(stored)
}

fn upright<T>(mut pixels: Vec<T>, header: &Header) -> Vec<T> {
    let is_bottom_up = header.descriptor & TOP_DOWN == 0;
    if is_bottom_up {
        pixels.reverse();
    }
    // Reversing everything has also mirrored the rows.
    if is_bottom_up != (header.descriptor & RIGHT_TO_LEFT != 0) {
        pixels.chunks_mut(header.width).for_each(<[T]>::reverse);
    }
    pixels
}
