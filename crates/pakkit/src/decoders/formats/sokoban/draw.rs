//! Boards as pictures, and solutions as animations.

use super::levels::play;
use super::{Board, Game, Ground, Level, Levels};
use crate::base::{Error, ErrorKind, Result};
use crate::decoders::structured::Files;
use crate::decoders::{Animation, Image, Palette};

/// The side of a square in pixels, unless the picture's side would then pass `MAX_SIDE`.
const TILE: usize = 32;
const MAX_SIDE: usize = 2048;
/// A longer solution makes several moves in each frame.
const MAX_FRAMES: usize = 5000;
/// In all the frames of one animation.
const MAX_PIXELS: usize = 1 << 31;
/// In one export, with the pixels that they come to. A level's picture is painted afresh, which
/// costs about as much as `STILL_COST` frames.
const MAX_ALL_FRAMES: u64 = 2_000_000;
const MAX_ALL_PIXELS: u64 = 1 << 38;
const STILL_COST: u64 = 32;
const STEP_MILLISECONDS: u16 = 120;
const PAUSE_MILLISECONDS: u16 = 1200;

/// A position in `COLOURS`.
#[derive(Clone, Copy)]
enum Ink {
    Outside,
    Floor,
    Seam,
    Brick,
    Mortar,
    Goal,
    Crate,
    CrateEdge,
    Placed,
    PlacedEdge,
    Player,
    Eye,
}

const COLOURS: [u32; 12] = [
    0x24272E, 0xE8E0CC, 0xD8CFB8, 0x7D8490, 0x565C68, 0xD1453B, 0xE0A23F, 0x94611B, 0x55B366,
    0x27703A, 0x2F6FD6, 0xFFFFFF,
];

#[derive(Clone, Copy)]
enum Piece {
    Box,
    Player,
}

/// The ink at a point of a square that is 32 units wide and high.
fn ink(ground: Ground, piece: Option<Piece>, x: usize, y: usize) -> Ink {
    // Doubled, so that the centre falls between two units.
    let (across, down) = ((2 * x).abs_diff(31), (2 * y).abs_diff(31));
    let (is_goal, ring) = (ground == Ground::Goal, across.max(down));
    let is_within = |radius: usize| across * across + down * down <= 4 * radius * radius;
    match (piece, ground) {
        (Some(Piece::Box), _) if ring < 28 => {
            match (ring > 22 || across.abs_diff(down) < 3, is_goal) {
                (true, true) => Ink::PlacedEdge,
                (false, true) => Ink::Placed,
                (true, false) => Ink::CrateEdge,
                (false, false) => Ink::Crate,
            }
        }
        (Some(Piece::Player), _) if (5..11).contains(&across) && (10..15).contains(&y) => Ink::Eye,
        (Some(Piece::Player), _) if is_within(11) => Ink::Player,
        (Some(Piece::Player), Ground::Goal) if is_within(14) => Ink::Goal,
        (_, Ground::Goal) if is_within(5) => Ink::Goal,
        (_, Ground::Wall) if y % 8 == 7 || (x + y / 8 * 8) % 16 == 15 => Ink::Mortar,
        (_, Ground::Wall) => Ink::Brick,
        (_, Ground::Outside) => Ink::Outside,
        _ if x == 31 || y == 31 => Ink::Seam,
        _ => Ink::Floor,
    }
}

fn tile(board: &Board) -> usize {
    (MAX_SIDE / board.width().max(board.height()).max(1)).clamp(1, TILE)
}

fn pixels(board: &Board) -> usize {
    board.width() * board.height() * tile(board).pow(2)
}

fn moves_per_frame(board: &Board, steps: &str) -> usize {
    steps.len().div_ceil(MAX_FRAMES.min(MAX_PIXELS / pixels(board))).max(1)
}

struct Canvas {
    ground: Vec<Ground>,
    columns: usize,
    tile: usize,
    pixels: Vec<u8>,
    palette: Palette,
}

impl Canvas {
    /// The starting position.
    fn new(board: &Board) -> Self {
        let (ground, columns) = (board.ground(), board.width());
        let tile = tile(board);
        let palette = Palette::new(COLOURS.map(|colour| (colour << 8 | 0xFF).to_be_bytes()));
        let mut canvas = Self { pixels: vec![0; pixels(board)], ground, columns, tile, palette };
        (0..canvas.ground.len()).for_each(|square| canvas.paint(square, None));
        board.boxes().for_each(|square| canvas.paint(square, Some(Piece::Box)));
        board.players().for_each(|square| canvas.paint(square, Some(Piece::Player)));
        canvas
    }

    fn paint(&mut self, square: usize, piece: Option<Piece>) {
        let (tile, width) = (self.tile, self.columns * self.tile);
        let corner = square / self.columns * tile * width + square % self.columns * tile;
        let unit = |pixel: usize| (2 * pixel + 1) * 16 / tile;
        for y in 0..tile {
            for (x, pixel) in self.pixels[corner + y * width..][..tile].iter_mut().enumerate() {
                *pixel = ink(self.ground[square], piece, unit(x), unit(y)) as u8;
            }
        }
    }

    fn image(&self) -> Image {
        let width = self.columns * self.tile;
        Image::indexed(width, self.pixels.len() / width, self.pixels.clone(), self.palette.clone())
    }
}

/// The start, and then the position after each move of a valid solution.
fn frames(
    board: &Board,
    mut game: Game,
    steps: &str,
) -> impl ExactSizeIterator<Item = (Image, u16)> {
    let mut canvas = Canvas::new(board);
    let per_frame = moves_per_frame(board, steps);
    let (last, mut steps) = (steps.len().div_ceil(per_frame), steps.chars());
    (0..last + 1).map(move |frame| {
        for step in steps.by_ref().take(if frame == 0 { 0 } else { per_frame }) {
            canvas.paint(game.player(), None);
            if let Ok(Some(pushed_to)) = game.step(step) {
                canvas.paint(pushed_to, Some(Piece::Box));
            }
            canvas.paint(game.player(), Some(Piece::Player));
        }
        (
            canvas.image(),
            if frame == 0 || frame == last { PAUSE_MILLISECONDS } else { STEP_MILLISECONDS },
        )
    })
}

impl Levels {
    /// Run lengths let a small file ask for hours of drawing.
    fn allow_drawing(&self, is_animated: bool) -> Result<()> {
        let (mut all_frames, mut all_pixels) = (0, 0);
        for level @ Level { board, .. } in &self.collection.levels {
            let solutions = if is_animated { play(level).0 } else { Vec::new() };
            let steps = solutions
                .iter()
                .filter(|played| played.is_valid())
                .map(|played| &played.replay.steps);
            let frames: u64 =
                steps.map(|steps| (steps.len() / moves_per_frame(board, steps)) as u64 + 1).sum();
            all_frames += frames + 1;
            all_pixels += (frames + STILL_COST) * pixels(board) as u64;
        }
        if all_frames > MAX_ALL_FRAMES || all_pixels > MAX_ALL_PIXELS {
            let cause =
                format!("{all_frames} frames of this size are past the limit for one export");
            return Err(Error::new(ErrorKind::Limit, cause).advise("split the collection"));
        }
        Ok(())
    }

    pub(super) fn draw(&self, animation: Option<Animation>) -> Result<Files> {
        self.allow_drawing(animation.is_some())?;

        let mut files = Files::new();
        let levels = self.collection.levels.iter().zip(1..);
        for (level, number) in levels.filter(|(level, _)| level.board.width() > 0) {
            let board = &level.board;
            files.push((format!("{number:03}.png"), Canvas::new(board).image().to_png()?));
            let Some(animation) = animation else { continue };
            for (solution, count) in play(level).0.iter().zip(1..) {
                let Some(game) = Game::new(board).filter(|_| solution.is_valid()) else { continue };
                let file = animation.encode(frames(board, game, &solution.replay.steps))?;
                files.push((
                    format!("{number:03}-solution-{count}.{}", animation.extension()),
                    file,
                ));
            }
        }
        Ok(files)
    }
}
