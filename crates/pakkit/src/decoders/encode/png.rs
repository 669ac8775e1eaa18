//! PNG and APNG.

use std::io::Write;

use png::{ColorType, DeflateCompression, Encoder, EncodingError, Filter};

use super::{changed_area, failed};
use crate::base::Error;
use crate::decoders::{Image, Pixels, colour_table};

const LEVEL: u8 = 2;
/// Compressing at once holds the result twice.
const LARGEST_AT_ONCE: usize = 64 << 20;

impl Image {
    /// The image as a PNG file. An indexed image keeps its indices and its palette.
    pub fn to_png(&self) -> Result<Vec<u8>, Error> {
        self.to_png_with_origin(None)
    }

    /// The origin goes into a `grAb` chunk, which Doom's ports and editors read.
    pub fn to_png_with_origin(&self, origin: Option<(i32, i32)>) -> Result<Vec<u8>, Error> {
        self.write_png(origin).map_err(|error| failed("PNG", error))
    }

    fn write_png(&self, origin: Option<(i32, i32)>) -> Result<Vec<u8>> {
        let mut file = Vec::new();
        let mut encoder = start(&mut file, self)?;
        let data = match &self.pixels {
            Pixels::Direct(colours) => colours.as_flattened(),
            Pixels::Indexed { indices, palette, clear } => {
                let table = colour_table(palette, *clear);
                encoder.set_color(ColorType::Indexed);
                // Filters subtract neighbours, which means nothing for indices.
                encoder.set_filter(Filter::NoFilter);
                encoder.set_palette(table.map(|[r, g, b, _]| [r, g, b]).as_flattened().to_vec());
                if let Some(last) = table.iter().rposition(|colour| colour[3] < 255) {
                    encoder.set_trns(table.map(|colour| colour[3])[..=last].to_vec());
                }
                indices
            }
        };
        let mut writer = encoder.write_header()?;
        if let Some((x, y)) = origin {
            let origin = [x.to_be_bytes(), y.to_be_bytes()];
            writer.write_chunk(png::chunk::ChunkType(*b"grAb"), origin.as_flattened())?;
        }
        if data.len() <= LARGEST_AT_ONCE {
            writer.write_image_data(data)?;
        } else {
            let mut stream = writer.stream_writer_with_size(1 << 20)?;
            stream.write_all(data)?;
            stream.finish()?;
        }
        writer.finish()?;
        Ok(file)
    }
}

type Result<T, E = EncodingError> = std::result::Result<T, E>;

pub(super) fn animation(
    count: usize,
    (mut shown, duration): (Image, u16),
    rest: impl Iterator<Item = (Image, u16)>,
) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = start(&mut file, &shown)?;
    encoder.set_animated(field(count)?, 0)?;
    encoder.set_frame_delay(duration, 1000)?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(shown.colours().as_flattened())?;
    for (image, duration) in rest {
        let area = changed_area(&shown, &image);
        writer.reset_frame_position()?;
        writer.set_frame_dimension(field(area.width)?, field(area.height)?)?;
        writer.set_frame_position(field(area.x)?, field(area.y)?)?;
        writer.set_frame_delay(duration, 1000)?;
        writer.write_image_data(image.crop(area).colours().as_flattened())?;
        shown = image;
    }
    writer.finish()?;
    Ok(file)
}

fn start<'a>(file: &'a mut Vec<u8>, image: &Image) -> Result<Encoder<'static, &'a mut Vec<u8>>> {
    let mut encoder = Encoder::new(file, field(image.width())?, field(image.height())?);
    encoder.set_color(ColorType::Rgba);
    encoder.set_deflate_compression(DeflateCompression::Level(LEVEL));
    Ok(encoder)
}

fn field(number: usize) -> Result<u32> {
    number.try_into().map_err(|_| EncodingError::LimitsExceeded)
}
