//! PNG, with its indices if it has them, and the origin in its `grAb` chunk.

use std::io::Cursor;

use png::{ColorType, Decoder, Transformations};

use super::{Artwork, from_channels, unreadable};
use crate::base::{Fields, Result};
use crate::decoders::{Budget, Image, Palette};

pub(super) fn read(bytes: &[u8], budget: &mut Budget) -> Result<Artwork> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(unreadable)?;
    let (width, height) = (header.width as usize, header.height as usize);
    let is_indexed = header.color_type == ColorType::Indexed;
    budget.clone().frame(width, height)?;
    if !is_indexed {
        decoder.set_transformations(Transformations::normalize_to_color8());
    }
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let is_animated = reader.info().animation_control.is_some_and(|frames| frames.num_frames > 1);
    let (colour_type, depth) = reader.output_color_type();
    let image = if is_indexed {
        let (bits, area) = (depth as usize, budget.frame(width, height)?);
        let row_len = (width * bits).div_ceil(8);
        let mut packed = vec![0; row_len * height];
        reader.next_frame(&mut packed).map_err(unreadable)?;
        let index = |at: usize| {
            let bit = at % width * bits;
            packed[at / width * row_len + bit / 8] << (bit % 8) >> (8 - bits)
        };
        let indices = if bits == 8 { packed } else { (0..area).map(index).collect() };
        Image::indexed(width, height, indices, palette(reader.info())?)
    } else {
        let fill = |samples: &mut [u8]| reader.next_frame(samples).map(drop);
        from_channels((width, height), colour_type.samples(), budget, fill)?
    };
    Ok(Artwork { image, origin: origin(bytes).ok(), is_animated })
}

fn palette(info: &png::Info) -> Result<Palette> {
    let triples = info.palette.as_deref().ok_or_else(|| unreadable("it has no palette"))?;
    let alphas = info.trns.as_deref().unwrap_or_default().iter().copied();
    let colours = triples.as_chunks().0.iter().zip(alphas.chain(std::iter::repeat(255)));
    Ok(Palette::new(colours.map(|(&[red, green, blue], alpha)| [red, green, blue, alpha])))
}

/// The crate passes over chunks that it does not know.
fn origin(bytes: &[u8]) -> Result<(i32, i32)> {
    let mut chunks = Fields::new(bytes, 0).big_endian(true);
    chunks.skip(8)?;
    loop {
        let len = chunks.size32()?;
        if chunks.array()? == *b"grAb" && len == 8 {
            return Ok((chunks.i32()?, chunks.i32()?));
        }
        chunks.after(len)?.skip(4)?;
    }
}
