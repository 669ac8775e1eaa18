//! MD5 and the SHAs, of an entry or of a stretch of a file.

use std::ops::Range;

use md5::Digest;

use crate::archive::source::BUFFER;
use crate::archive::writer::{Body, Review, Sink};
use crate::archive::{Check, Source, Window};
use crate::base::name::hex;
use crate::base::{Error, Result, parallel};

/// A digest that a file states for an entry, and that of the entry's bytes so far.
pub(super) struct Stated<H, const N: usize> {
    method: &'static str,
    stated: [u8; N],
    hasher: H,
}

impl<H: Digest + Send + 'static, const N: usize> Stated<H, N> {
    pub fn boxed(method: &'static str, stated: [u8; N]) -> Box<dyn Check> {
        Box::new(Self { method, stated, hasher: H::new() })
    }
}

impl<H: Digest + Send, const N: usize> Check for Stated<H, N> {
    fn update(&mut self, bytes: &[u8]) {
        self.hasher.update(bytes);
    }

    fn confirm(self: Box<Self>) -> Result<()> {
        confirm(&format!("the {} checksum", self.method), &self.stated, &self.hasher.finalize())
    }
}

/// Fails unless the two agree. `what` names the checksum.
pub(super) fn confirm(what: &str, stated: &[u8], found: &[u8]) -> Result<()> {
    if stated == found {
        return Ok(());
    }
    Err(Error::damaged(format!("{what} is {}, not the stated {}", hex(found), hex(stated)))
        .advise("the data is damaged, so restore it from another copy"))
}

/// Hands a range of `source` to `consume`, a buffer at a time.
pub(super) fn read_through(
    source: &Source,
    range: Range<u64>,
    window: &mut Window,
    mut consume: impl FnMut(&[u8]),
) -> Result<()> {
    range.clone().step_by(BUFFER).try_for_each(|offset| {
        let len = (range.end - offset).min(BUFFER as u64) as usize;
        window.read(source, offset, len).map(&mut consume)
    })
}

pub(super) fn digest_of<H: Digest>(source: &Source, window: &mut Window) -> Result<Vec<u8>> {
    let mut hasher = H::new();
    read_through(source, 0..source.len(), window, |bytes| hasher.update(bytes))?;
    Ok(hasher.finalize().to_vec())
}

/// What `sum` makes of each body that has been written, worked out on all threads.
pub(super) fn sum_bodies<T: Send>(
    sink: &mut Sink,
    bodies: &[Body],
    sum: impl Fn(&Source, &mut Window) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let (file, progress) = (sink.written()?, &sink.settings().progress);
    let sums = parallel::map(sink.threads(), bodies, |window, body| {
        progress.advance(0)?;
        sum(&file.slice(body.offset, body.len)?, window)
    });
    sums.into_iter().collect()
}

/// A save works out a whole file's checksum afresh, which must not hide damage without a word.
pub(super) fn report_stale(outcome: Option<Result<()>>, review: &mut Review) {
    if let Some(Err(error)) = outcome {
        review.loss(None, format!("a new checksum would hide this: {error}"));
    }
}
