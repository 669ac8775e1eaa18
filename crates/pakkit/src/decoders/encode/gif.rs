//! Animated GIF.

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

use super::changed_area;
use crate::decoders::{CLEAR, Colour, Image, Pixels, colour_table};

type Result<T, E = EncodingError> = std::result::Result<T, E>;

pub(super) fn animation(
    first: (Image, u16),
    rest: impl Iterator<Item = (Image, u16)>,
) -> Result<Vec<u8>> {
    let shared_palette = to_frame(&first.0)?.palette.unwrap_or_default();
    let (width, height) = (field(first.0.width())?, field(first.0.height())?);
    let mut encoder = Encoder::new(Vec::new(), width, height, &shared_palette)?;
    encoder.set_repeat(Repeat::Infinite)?;
    let first_has_holes = has_holes(&first.0);
    let mut frames = std::iter::once(first).chain(rest).peekable();
    let mut shown: Option<Image> = None;
    while let Some((image, duration)) = frames.next() {
        // A clear pixel shows what lies below it, so the frame before must wipe the whole canvas.
        let must_wipe = frames.peek().map_or(first_has_holes, |(next, _)| has_holes(next));
        let below = shown.filter(|_| !must_wipe);
        let area = below.map_or(image.area(), |below| changed_area(&below, &image));
        let frame = to_frame(&image.crop(area))?;
        encoder.write_frame(&Frame {
            left: field(area.x)?,
            top: field(area.y)?,
            // Browsers slow anything under two hundredths of a second down to ten.
            delay: (duration.saturating_add(5) / 10).max(2),
            dispose: if must_wipe { DisposalMethod::Background } else { DisposalMethod::Keep },
            palette: frame.palette.filter(|own| *own != shared_palette),
            ..frame
        })?;
        shown = (!must_wipe).then_some(image);
    }
    encoder.into_inner()
}

/// A GIF pixel is either opaque or clear.
fn is_hole(colour: &Colour) -> bool {
    colour[3] < 128
}

fn has_holes(image: &Image) -> bool {
    match &image.pixels {
        Pixels::Indexed { palette, clear: None, .. } if !palette.colours().iter().any(is_hole) => {
            false
        }
        _ => image.colours().iter().any(is_hole),
    }
}

fn to_frame(image: &Image) -> Result<Frame<'static>> {
    /// Of the quantiser, which only runs on more than 256 colours: 1 is best, 30 fastest.
    const SPEED: i32 = 10;
    let (width, height) = (field(image.width())?, field(image.height())?);
    Ok(match &image.pixels {
        Pixels::Indexed { indices, palette, clear } => {
            let table = colour_table(palette, *clear);
            let hole = (0..=255).find(|&index: &u8| is_hole(&table[usize::from(index)]));
            let merge =
                |&index: &u8| hole.filter(|_| is_hole(&table[usize::from(index)])).unwrap_or(index);
            let indices: Vec<u8> = indices.iter().map(merge).collect();
            let triples = table.map(|[r, g, b, _]| [r, g, b]);
            Frame::from_palette_pixels(width, height, indices, triples.as_flattened(), hole)
        }
        Pixels::Direct(colours) => {
            let harden = |colour: &Colour| {
                if is_hole(colour) { CLEAR } else { [colour[0], colour[1], colour[2], 255] }
            };
            let mut colours: Vec<Colour> = colours.iter().map(harden).collect();
            Frame::from_rgba_speed(width, height, colours.as_flattened_mut(), SPEED)
        }
    })
}

fn field(pixels: usize) -> Result<u16> {
    Ok(pixels.try_into().map_err(std::io::Error::other)?)
}
