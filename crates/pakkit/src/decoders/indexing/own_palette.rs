//! A palette for pictures that bring their own.

use std::f32::consts::FRAC_1_SQRT_2;

use indexmap::IndexSet;
use quantette::PaletteSize;
use quantette::deps::palette::LinSrgb;
use quantette::wu::{BinnerF32x3, WuF32x3};

use super::is_drawn;
use crate::decoders::{Colour, Image, Palette, Pixels, colour_table};

/// More pixels than this tell no more about the colours.
const MOST_SAMPLES: usize = 1 << 20;

/// Brightness and two differences of colour, at right angles so that distances stay as they are.
/// A texture's colours mostly lie along the first, and cuts across it waste the fewest entries.
const AXES: [[f32; 3]; 3] = [
    [0.577_350_3; 3],
    [FRAC_1_SQRT_2, 0.0, -FRAC_1_SQRT_2],
    [0.408_248_3, -0.816_496_6, 0.408_248_3],
];

/// The palette that the pictures share if they draw only its first `len` colours. Otherwise their
/// colours, reduced to `len` if they are more.
pub(crate) fn own_palette(images: &[&Image], len: usize) -> Palette {
    if let Some(shared) = shared_palette(images, len) {
        return shared;
    }
    let colours: Vec<_> = images.iter().map(|image| image.colours()).collect();
    let drawn = || colours.iter().flat_map(|all| all.iter()).filter(|colour| is_drawn(colour));
    let mut distinct = IndexSet::<Colour, foldhash::fast::RandomState>::default();
    let are_few = drawn().all(|&[red, green, blue, _]| {
        distinct.insert([red, green, blue, 255]);
        distinct.len() <= len
    });
    if are_few {
        return Palette::new(distinct);
    }
    // An odd step does not keep to the same columns of a width that is a power of two.
    let step = (colours.iter().map(|all| all.len()).sum::<usize>() / MOST_SAMPLES) | 1;
    reduce(drawn().step_by(step), len).unwrap_or_else(|| Palette::new(distinct))
}

fn shared_palette(images: &[&Image], len: usize) -> Option<Palette> {
    let first = images.iter().find(|image| !image.is_empty())?.palette()?;
    let fits = |image: &&Image| match &image.pixels {
        Pixels::Indexed { indices, palette, clear } if palette == first => {
            let table = colour_table(palette, *clear);
            indices.iter().map(|&at| usize::from(at)).all(|at| at < len || !is_drawn(&table[at]))
        }
        _ => image.is_empty(),
    };
    let opaque = first.colours().map(|[red, green, blue, _]| [red, green, blue, 255]);
    images.iter().all(fits).then(|| Palette::new(opaque))
}

/// Wu's method, on a grid that spans just the colours that occur.
fn reduce<'a>(colours: impl Iterator<Item = &'a Colour>, len: usize) -> Option<Palette> {
    let mut ranges = [(f32::MAX, f32::MIN); 3];
    let turn = |colour: &Colour| {
        let [red, green, blue, _] = colour.map(f32::from);
        let point = AXES.map(|[r, g, b]| r * red + g * green + b * blue);
        for ((least, most), level) in ranges.iter_mut().zip(point) {
            if level < *least {
                *least = level;
            }
            if level > *most {
                *most = level;
            }
        }
        LinSrgb::new(point[0], point[1], point[2])
    };
    let points: Vec<LinSrgb<f32>> = colours.map(turn).collect();
    let grid = BinnerF32x3::<64, 16, 16>::new(ranges.map(|(least, most)| (least, most + 0.5)));
    let means =
        WuF32x3::run_slice(&points, grid).ok()?.palette(PaletteSize::from_usize_clamped(len));
    let turn_back = |mean: LinSrgb<f32>| {
        let level = |at: usize| {
            (AXES[0][at] * mean.red + AXES[1][at] * mean.green + AXES[2][at] * mean.blue).round()
                as u8
        };
        [level(0), level(1), level(2), 255]
    };
    Some(Palette::new(means.into_iter().map(turn_back)))
}
