//! The smaller copies of a texture, which an engine draws at a distance.

use super::Indexer;
use crate::decoders::Stencil;

/// Red, green and blue added up over some pixels, and their number. 64 pixels fit.
type Sum = [u16; 4];

impl Indexer {
    /// Copies of a half, a quarter and an eighth of the size. Both sides are multiples of 8.
    ///
    /// A pixel is clear if most of those that it stands for are, and glows if most of the others do.
    pub fn shrink(&self, full: &Stencil) -> [Stencil; 3] {
        let dull = self.usable.start..if self.glowing.is_empty() {
            self.usable.end
        } else {
            self.glowing.start
        };
        let mut nearest = [dull, self.glowing.clone()].map(|among| self.nearest(among));
        let of_index: [[Sum; 2]; 256] = std::array::from_fn(|index| {
            let ([red, green, blue, _], mut sums) = (self.palette.colours()[index], [[0; 4]; 2]);
            sums[usize::from(self.glowing.contains(&index))] = [red, green, blue, 1].map(u16::from);
            sums
        });
        let of_cell = |cell: &Option<u8>| cell.map_or([[0; 4]; 2], |at| of_index[usize::from(at)]);
        let half = halve(&full.cells, full.width, of_cell);
        let quarter = halve(&half, full.width / 2, |sums| *sums);
        let eighth = halve(&quarter, full.width / 4, |sums| *sums);
        [(half, 2), (quarter, 4), (eighth, 8)].map(|(blocks, side)| {
            let cell = |sums: &[Sum; 2]| {
                let (dull, glowing) = (sums[0][3], sums[1][3]);
                let side_of_most = usize::from(glowing > dull);
                let [red, green, blue, count] = sums[side_of_most];
                (usize::from(dull + glowing) * 2 >= side * side).then(|| {
                    let mean = [red, green, blue].map(|sum| ((sum + count / 2) / count) as u8);
                    nearest[side_of_most].to(mean)
                })
            };
            let cells = blocks.iter().map(cell).collect();
            Stencil { width: full.width / side, height: full.height / side, cells }
        })
    }
}

/// Adds up each square of four.
fn halve<T>(items: &[T], width: usize, sums_of: impl Fn(&T) -> [Sum; 2]) -> Vec<[Sum; 2]> {
    let mut blocks = Vec::with_capacity(items.len() / 4);
    for rows in items.chunks_exact(2 * width.max(1)) {
        let (upper, lower) = rows.split_at(width);
        let squares = upper.as_chunks().0.iter().zip(lower.as_chunks().0);
        blocks.extend(squares.map(|([a, b], [c, d])| {
            let [a, b, c, d] = [a, b, c, d].map(&sums_of);
            [0, 1].map(|kind| {
                [0, 1, 2, 3].map(|at| a[kind][at] + b[kind][at] + c[kind][at] + d[kind][at])
            })
        }));
    }
    blocks
}
