//! Surfaces that start clear and are drawn on.

use crate::decoders::{Area, CLEAR, Colour, Image, Palette};

/// For formats in which all 256 indices are colours, and a clear pixel is one left unpainted.
pub(crate) struct Stencil {
    pub width: usize,
    pub height: usize,
    pub cells: Vec<Option<u8>>,
}

impl Stencil {
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, cells: vec![None; width * height] }
    }

    /// Paints the painted pixels of `top`, as far as they fall inside.
    pub fn draw(&mut self, top: &Self, (left, upper): (i32, i32)) {
        let (to_x, from_x, width) = overlap(left, top.width, self.width);
        let (to_y, from_y, height) = overlap(upper, top.height, self.height);
        if width == 0 {
            return;
        }
        let rows = Area { x: from_x, y: from_y, width, height }.rows(&top.cells, top.width);
        for (from, to) in rows.zip(self.cells.chunks_mut(self.width).skip(to_y)) {
            from.iter().zip(&mut to[to_x..]).for_each(|(from, to)| *to = from.or(*to));
        }
    }

    /// An index that the picture does not use stands for clear. With none to spare, it turns direct.
    pub fn into_image(self, palette: &Palette) -> Image {
        const UNPAINTED: usize = 256;
        let mut is_used = [false; UNPAINTED + 1];
        self.cells.iter().for_each(|cell| is_used[cell.map_or(UNPAINTED, usize::from)] = true);
        let spare = (0..=255).rfind(|&index: &u8| !is_used[usize::from(index)]);
        if is_used[UNPAINTED] && spare.is_none() {
            let colour = |cell: &Option<u8>| {
                cell.map_or(CLEAR, |index| palette.colours()[usize::from(index)])
            };
            return Image::direct(self.width, self.height, self.cells.iter().map(colour).collect());
        }
        let indices = self.cells.iter().map(|cell| cell.or(spare).unwrap_or(0)).collect();
        Image::indexed(self.width, self.height, indices, palette.clone())
            .with_clear(spare.filter(|_| is_used[UNPAINTED]))
    }
}

/// Where `len` pixels placed at `offset` meet `0..room`: the start in each, and the length.
fn overlap(offset: i32, len: usize, room: usize) -> (usize, usize, usize) {
    let distance = offset.unsigned_abs() as usize;
    let (to, from) = if offset < 0 { (0, distance) } else { (distance, 0) };
    (to, from, len.saturating_sub(from).min(room.saturating_sub(to)))
}

/// Copies images into a clear one, each with its top left corner at a point. They must fit.
pub(crate) fn paste<'a>(
    width: usize,
    height: usize,
    images: impl IntoIterator<Item = (&'a Image, (usize, usize))>,
) -> Image {
    let mut colours: Vec<Colour> = vec![CLEAR; width * height];
    for (image, (x, y)) in images.into_iter().filter(|(image, _)| !image.is_empty()) {
        for (from, to) in
            image.colours().chunks(image.width()).zip(colours.chunks_mut(width).skip(y))
        {
            to[x..][..from.len()].copy_from_slice(from);
        }
    }
    Image::direct(width, height, colours)
}
