//! Playing a sprite's cycles, with the frames lined up on their origins.

use std::borrow::Cow;

use super::Animation;
use crate::base::Result;
use crate::decoders::limits::{self, Budget};
use crate::decoders::{Frame, Pictures, paste};

/// One cycle as an animation file.
#[derive(Clone, Debug)]
pub(crate) struct Clip {
    /// The cycle's number.
    pub cycle: usize,
    /// Where the origins of all its frames lie.
    pub origin: (i64, i64),
    /// The GIF or APNG file.
    pub file: Vec<u8>,
}

/// The smallest rectangle that holds frames whose origins coincide.
#[derive(Clone, Copy, Default)]
pub(super) struct Stage {
    pub width: usize,
    pub height: usize,
    pub origin: (i64, i64),
}

impl Stage {
    /// `None` if no frame has an area. Such frames often have junk for an origin.
    pub fn of<'a>(frames: impl Iterator<Item = &'a Frame>) -> Option<Self> {
        let reach = |frame: &Frame| {
            let ((width, height), (x, y)) = (frame.size(), frame.origin);
            [x.into(), y.into(), width as i64 - i64::from(x), height as i64 - i64::from(y)]
        };
        let [left, up, right, down] = frames
            .filter(|frame| !frame.is_empty())
            .map(reach)
            .reduce(|all, one| std::array::from_fn(|side| all[side].max(one[side])))?;
        let side = |len: i64| len.try_into().unwrap_or(usize::MAX);
        Some(Self { width: side(left + right), height: side(up + down), origin: (left, up) })
    }

    /// Where the top left corner of one of its frames lies.
    pub fn corner(&self, frame: &Frame) -> (usize, usize) {
        let (x, y) = if frame.is_empty() {
            self.origin
        } else {
            (frame.origin.0.into(), frame.origin.1.into())
        };
        ((self.origin.0 - x) as usize, (self.origin.1 - y) as usize)
    }
}

impl Pictures {
    /// An animation of each cycle that shows anything. Without cycles, all frames make one.
    pub fn clips(&self, animation: Animation) -> Result<Vec<Clip>> {
        let cycles: Cow<[Vec<usize>]> = match self.cycles.as_slice() {
            [] => vec![(0..self.frames.len()).collect()].into(),
            cycles => cycles.into(),
        };
        let (mut budget, mut staged) = (Budget::default(), Vec::new());
        for (cycle, numbers) in cycles.iter().enumerate() {
            let frames: Vec<&Frame> = numbers.iter().map(|&number| &self.frames[number]).collect();
            let Some(stage) = Stage::of(frames.iter().copied()) else { continue };
            frames.iter().try_for_each(|frame| frame.image().map(drop))?;
            budget.work(limits::area(stage.width, stage.height)?.saturating_mul(frames.len()))?;
            staged.push((cycle, stage, frames));
        }
        let encode = |(cycle, stage, frames): (usize, Stage, Vec<&Frame>)| {
            let images = frames.into_iter().map(|frame| {
                (
                    paste(stage.width, stage.height, [(&frame.image, stage.corner(frame))]),
                    frame.duration,
                )
            });
            Ok(Clip { cycle, origin: stage.origin, file: animation.encode(images)? })
        };
        staged.into_iter().map(encode).collect()
    }
}
