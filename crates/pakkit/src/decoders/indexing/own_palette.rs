//! A palette for pictures that bring their own.

use std::f32::consts::FRAC_1_SQRT_2;

use indexmap::IndexMap;
use quantette::PaletteSize;
use quantette::deps::palette::LinSrgb;
use quantette::wu::{BinnerF32x3, WuF32x3};

use super::is_drawn;
use crate::decoders::{Colour, Image, Palette, Pixels, colour_table};

/// More pixels than this tell no more about the colours.
const MOST_SAMPLES: usize = 1 << 20;
/// So few colours lie close together, and the cells of the crate's grid would merge many of them.
const MOST_WITHOUT_GRID: usize = 8192;

/// A colour along [`AXES`].
type Point = [f32; 3];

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
    let mut counts = IndexMap::<[u8; 3], u32, foldhash::fast::RandomState>::default();
    let are_few = drawn().all(|&[red, green, blue, _]| {
        *counts.entry([red, green, blue]).or_default() += 1;
        counts.len() <= MOST_WITHOUT_GRID
    });
    if counts.len() <= len {
        return Palette::new(counts.into_keys().map(|[red, green, blue]| [red, green, blue, 255]));
    }
    // An odd step does not keep to the same columns of a width that is a power of two.
    let step = (colours.iter().map(|all| all.len()).sum::<usize>() / MOST_SAMPLES) | 1;
    let means = (!are_few).then(|| cut_grid(drawn().step_by(step), len)).flatten();
    let means = means.unwrap_or_else(|| {
        let weighed = counts.into_iter().map(|(colour, count)| (turn(colour), count as f32));
        cut_colours(&mut weighed.collect::<Vec<_>>(), len)
    });
    Palette::new(means.into_iter().map(turn_back))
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

fn turn(colour: [u8; 3]) -> Point {
    let [red, green, blue] = colour.map(f32::from);
    AXES.map(|[r, g, b]| r * red + g * green + b * blue)
}

fn turn_back([x, y, z]: Point) -> Colour {
    let level = |at: usize| (AXES[0][at] * x + AXES[1][at] * y + AXES[2][at] * z).round() as u8;
    [level(0), level(1), level(2), 255]
}

/// Wu's method, on a grid that spans just the colours that occur.
fn cut_grid<'a>(colours: impl Iterator<Item = &'a Colour>, len: usize) -> Option<Vec<Point>> {
    let mut ranges = [(f32::MAX, f32::MIN); 3];
    let place = |&[red, green, blue, _]: &Colour| {
        let point = turn([red, green, blue]);
        for ((least, most), level) in ranges.iter_mut().zip(point) {
            *least = if level < *least { level } else { *least };
            *most = if level > *most { level } else { *most };
        }
        LinSrgb::new(point[0], point[1], point[2])
    };
    let points: Vec<LinSrgb<f32>> = colours.map(place).collect();
    let grid = BinnerF32x3::<64, 16, 16>::new(ranges.map(|(least, most)| (least, most + 0.5)));
    let means =
        WuF32x3::run_slice(&points, grid).ok()?.palette(PaletteSize::from_usize_clamped(len));
    Some(means.into_iter().map(|mean| [mean.red, mean.green, mean.blue]).collect())
}

/// Colours that are to share an entry, each with its number of pixels.
struct Cluster<'a> {
    members: &'a mut [(Point, f32)],
    mean: Point,
    /// The axis along which they differ most, and the squared error along it.
    widest: (usize, f32),
}

impl<'a> Cluster<'a> {
    fn new(members: &'a mut [(Point, f32)]) -> Self {
        let (mut pixels, mut sums, mut errors) = (0.0_f32, [0.0_f32; 3], [0.0_f32; 3]);
        for (point, count) in members.iter() {
            pixels += count;
            sums = [0, 1, 2].map(|axis| sums[axis] + point[axis] * count);
        }
        let mean: Point = sums.map(|sum| sum / pixels);
        for (point, count) in members.iter() {
            errors =
                [0, 1, 2].map(|axis| errors[axis] + (point[axis] - mean[axis]).powi(2) * count);
        }
        let widest = errors.into_iter().enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
        Self { widest: widest.filter(|_| members.len() > 1).unwrap_or((0, -1.0)), members, mean }
    }

    fn split(self) -> [Self; 2] {
        let (axis, mut below) = (self.widest.0, 0);
        for at in 0..self.members.len() {
            if self.members[at].0[axis] < self.mean[axis] {
                self.members.swap(below, at);
                below += 1;
            }
        }
        let below = usize::clamp(below, 1, self.members.len() - 1);
        let (lower, upper) = self.members.split_at_mut(below);
        [lower, upper].map(Self::new)
    }
}

/// Halves the worst cluster until there are `len`, which is fewer than the colours.
fn cut_colours(colours: &mut [(Point, f32)], len: usize) -> Vec<Point> {
    let mut clusters = vec![Cluster::new(colours)];
    while clusters.len() < len {
        let error = |at: &usize| clusters[*at].widest.1;
        let worst = (0..clusters.len()).max_by(|a, b| error(a).total_cmp(&error(b)));
        let halves = clusters.swap_remove(worst.unwrap_or(0)).split();
        clusters.extend(halves);
    }
    clusters.iter().map(|cluster| cluster.mean).collect()
}
