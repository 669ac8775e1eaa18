//! Reading what editors save: PNG, BMP, JPEG, TGA, PCX and WAV.

mod png;
mod wav;

use std::io::Cursor;

use image::codecs::bmp::BmpDecoder;
use image::codecs::jpeg::JpegDecoder;
use image::metadata::Orientation;
use image::{ImageDecoder, ImageError};
pub(crate) use wav::Recording;

use super::{Budget, Colour, Content, Format, Hints, Image, Palette};
use crate::base::{Error, Result};

/// A picture as an editor saved it.
pub(crate) struct Artwork {
    pub image: Image,
    /// Only a PNG can have one.
    pub origin: Option<(i32, i32)>,
    /// The file has further frames, which were not read.
    pub is_animated: bool,
}

impl Artwork {
    pub const FORMATS: [&str; 5] = ["png", "bmp", "jpeg", "tga", "pcx"];

    pub fn read_png(bytes: &[u8], budget: &mut Budget) -> Result<Self> {
        png::read(bytes, budget)
    }

    /// Reads a file in one of [`FORMATS`](Self::FORMATS).
    pub fn read(format: &Format, bytes: &[u8], budget: &mut Budget) -> Result<Self> {
        let image = match format.id {
            "png" => return png::read(bytes, budget),
            "bmp" => bmp(bytes, budget)?,
            "jpeg" => jpeg(bytes, budget)?,
            _ => still(format, bytes, budget)?,
        };
        Ok(Self { image, origin: None, is_animated: false })
    }
}

fn still(format: &Format, bytes: &[u8], budget: &mut Budget) -> Result<Image> {
    let hints = Hints::of_file("", bytes.len() as u64);
    let frame = match format.decode_within(budget.clone(), bytes, hints, &())? {
        Content::Pictures(mut pictures) => pictures.frames.pop(),
        _ => None,
    };
    let frame = frame.ok_or_else(|| Error::unsupported("this is no picture"))?;
    budget.frame(frame.size().0, frame.size().1)?;
    frame.problem.map_or(Ok(frame.image), Err)
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::damaged(format!("the picture cannot be read ({error})")).advise("save it again")
}

fn bmp(bytes: &[u8], budget: &mut Budget) -> Result<Image> {
    let mut decoder = BmpDecoder::new(Cursor::new(bytes)).map_err(unreadable)?;
    // The crate gives indices only for plain rows of 8 bits, and panics on others.
    let has_plain_bytes = bytes[14] >= 40 && bytes.get(28..34) == Some(&[8, 0, 0, 0, 0, 0]);
    let palette = decoder.get_palette().filter(|_| has_plain_bytes);
    let Some(palette) = palette.map(|rgb| Palette::from_rgb(rgb.as_flattened())) else {
        return direct(decoder, budget);
    };
    decoder.set_indexed_color(true);
    let (width, height) = size_of(&decoder);
    let mut indices = vec![0; budget.frame(width, height)?];
    decoder.read_image(&mut indices).map_err(unreadable)?;
    Ok(Image::indexed(width, height, indices, palette))
}

fn jpeg(bytes: &[u8], budget: &mut Budget) -> Result<Image> {
    // The decoder fills in what is missing with grey.
    let last = |marker: &[u8]| memchr::memmem::rfind(bytes, marker);
    if last(b"\xFF\xD9") < memchr::memmem::find(bytes, b"\xFF\xDA")
        || last(b"\xFF\xD9") < last(b"\xFF\xDA\0\x0C\x03")
    {
        return Err(unreadable("it is cut short"));
    }
    let mut decoder = JpegDecoder::new(Cursor::new(bytes)).map_err(unreadable)?;
    if decoder.orientation().map_err(unreadable)? != Orientation::NoTransforms {
        return Err(Error::unsupported("the picture is stored turned or mirrored")
            .advise("save it upright, or as a PNG"));
    }
    direct(decoder, budget)
}

fn size_of(decoder: &impl ImageDecoder) -> (usize, usize) {
    let (width, height) = decoder.dimensions();
    (width as usize, height as usize)
}

fn direct(decoder: impl ImageDecoder, budget: &mut Budget) -> Result<Image> {
    let (size, channels) = (size_of(&decoder), decoder.color_type().bytes_per_pixel().into());
    from_channels::<ImageError>(size, channels, budget, |samples| decoder.read_image(samples))
}

/// Lets `fill` write grey or colour samples, with or without alpha, and widens them in place.
fn from_channels<E: std::fmt::Display>(
    (width, height): (usize, usize),
    channels: usize,
    budget: &mut Budget,
    fill: impl FnOnce(&mut [u8]) -> Result<(), E>,
) -> Result<Image> {
    let area = budget.frame(width, height)?;
    let mut colours: Vec<Colour> = vec![[0; 4]; area];
    let samples = colours.as_flattened_mut();
    fill(&mut samples[..area * channels]).map_err(unreadable)?;
    for at in (0..if channels < 4 { area } else { 0 }).rev() {
        let colour = match samples[at * channels..][..channels] {
            [red, green, blue] => [red, green, blue, 255],
            [grey, alpha] => [grey, grey, grey, alpha],
            _ => [samples[at], samples[at], samples[at], 255],
        };
        samples[at * 4..][..4].copy_from_slice(&colour);
    }
    Ok(Image::direct(width, height, colours))
}
