//! Caps that keep a small file from asking for much memory or time.

use std::sync::PoisonError;
use std::sync::RwLock;

use crate::base::{Error, ErrorKind, Result};

/// The largest asset that is read, in bytes. It also caps what compressed data inflates to.
pub(crate) const MAX_FILE_SIZE: u64 = 256 << 20;
pub(crate) const MAX_SIDE: usize = 16384;
const MAX_FRAMES: usize = 1 << 16;
const MAX_STEPS: usize = 1 << 20;
const MAX_PAGES: usize = 1 << 10;
const MAX_PIXELS: usize = 1 << 26;
const MAX_WORK: usize = 1 << 29;

/// What one asset has used of the limits.
#[derive(Clone, Default)]
pub(crate) struct Budget {
    frames: usize,
    steps: usize,
    pages: usize,
    pixels: usize,
    work: usize,
    /// It is one thread's share of the limits.
    is_share: bool,
}

/// Bounds the pixels that all threads hold at once: small assets share the room, and a large one
/// has it alone.
pub(crate) struct Turns {
    room: RwLock<()>,
    /// The pixels that each thread may hold.
    share: usize,
}

impl Turns {
    pub fn new(threads: usize) -> Self {
        Self { room: RwLock::new(()), share: MAX_PIXELS / 2 / threads.max(1) }
    }

    /// Runs `work` on a file of `size` bytes. A header may hide how large an asset is, so `work` is
    /// first given a thread's share, and run again if it passes that limit.
    pub fn take<T>(&self, size: u64, mut work: impl FnMut(Budget) -> Result<T>) -> Result<T> {
        if size <= self.share as u64 / 4 {
            let _shared = self.room.read().unwrap_or_else(PoisonError::into_inner);
            match work(Budget {
                pixels: MAX_PIXELS - self.share,
                is_share: true,
                ..Budget::default()
            }) {
                Err(error) if error.kind() == ErrorKind::Limit => {}
                outcome => return outcome,
            }
        }
        let _alone = self.room.write().unwrap_or_else(PoisonError::into_inner);
        work(Budget::default())
    }
}

impl Budget {
    /// Allows for one more frame, and gives its number of pixels.
    pub fn frame(&mut self, width: usize, height: usize) -> Result<usize> {
        let area = area(width, height)?;
        spend(&mut self.frames, 1, MAX_FRAMES, "frames")?;
        spend(&mut self.pixels, area, MAX_PIXELS, "pixels")?;
        Ok(area)
    }

    /// Fails if a share was too small. A decoder may have gone on without the picture that did not
    /// fit, and what it gives must not depend on the number of threads.
    pub(super) fn check_share(&self) -> Result<()> {
        if self.is_share { allow(self.pixels, MAX_PIXELS, "pixels") } else { Ok(()) }
    }

    /// Allows for a cycle of `len` frames.
    pub fn cycle(&mut self, len: usize) -> Result<()> {
        spend(&mut self.steps, len + 1, MAX_STEPS, "steps in its cycles")
    }

    /// Allows for one more texture page to be looked for.
    pub fn page(&mut self) -> Result<()> {
        spend(&mut self.pages, 1, MAX_PAGES, "texture pages")
    }

    /// Allows for drawing or inflating, which parts that overlap could multiply without end.
    pub fn work(&mut self, amount: usize) -> Result<()> {
        spend(&mut self.work, amount, MAX_WORK, "pixels to draw")
    }
}

/// The number of pixels in an image, if it is within the limits.
pub(crate) fn area(width: usize, height: usize) -> Result<usize> {
    if width.max(height) > MAX_SIDE || width * height > MAX_PIXELS {
        return Err(Error::new(
            ErrorKind::Limit,
            format!(
                "a picture of {width}x{height} is past the limit of {MAX_SIDE} pixels a side and {MAX_PIXELS} in all"
            ),
        ));
    }
    Ok(width * height)
}

fn spend(used: &mut usize, amount: usize, limit: usize, unit: &str) -> Result<()> {
    *used = used.saturating_add(amount);
    allow(*used, limit, unit)
}

pub(crate) fn allow(count: usize, limit: usize, unit: &str) -> Result<()> {
    if count > limit {
        return Err(Error::new(
            ErrorKind::Limit,
            format!("the asset is past the limit of {limit} {unit}"),
        ));
    }
    Ok(())
}

pub(crate) fn allow_frames(count: usize) -> Result<()> {
    allow(count, MAX_FRAMES, "frames")
}
