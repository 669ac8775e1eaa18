//! Caps that keep a hostile or damaged file from using up the machine.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Error, ErrorKind, Remedy, Result};

/// How much one operation may take on. The defaults lie far above what real games bring.
///
/// ```
/// let mut limits = pakkit::Limits::default();
/// limits.max_decoded_size = 1 << 30;
/// let opener = pakkit::Opener::new().limits(limits);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Entries in an archive, or in all the nested archives that one search opens. 10 million.
    pub max_entries: u64,
    /// Archives inside archives. 8.
    pub max_depth: u32,
    /// Decoded bytes in one operation, across all nesting. 256 GiB.
    pub max_decoded_size: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_entries: 10_000_000, max_depth: 8, max_decoded_size: 256 << 30 }
    }
}

impl Limits {
    pub(crate) fn allow_entries(&self, count: u64) -> Result<()> {
        allow(count, self.max_entries, "entries", "max-entries")
    }

    pub(crate) fn allow_depth(&self, depth: u32) -> Result<()> {
        allow(depth.into(), self.max_depth.into(), "levels of nesting", "max-depth")
    }

    pub(crate) fn allow_decoded(&self, bytes: u64) -> Result<()> {
        allow(bytes, self.max_decoded_size, "decoded bytes", "max-decoded-size")
    }
}

#[inline]
fn allow(amount: u64, limit: u64, unit: &str, setting: &'static str) -> Result<()> {
    if amount <= limit { Ok(()) } else { Err(exceeded(amount, limit, unit, setting)) }
}

#[cold]
fn exceeded(amount: u64, limit: u64, unit: &str, setting: &'static str) -> Error {
    Error::new(ErrorKind::Limit, format!("{amount} {unit} are more than the limit of {limit}"))
        .suggest(Remedy::Setting(setting), "if you trust the file, raise the limit with {}")
}

/// What an operation that walks nested archives has used of its limits.
///
/// Spending an entry's stated size up front is enough, since readers stop at that size.
pub(crate) struct Budget {
    limits: Limits,
    entries: AtomicU64,
    archives: AtomicU64,
    decoded: AtomicU64,
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self { limits, entries: 0.into(), archives: 0.into(), decoded: 0.into() }
    }

    pub fn spend_entries(&self, count: usize) -> Result<()> {
        self.limits.allow_entries(add(&self.entries, count as u64))
    }

    /// Opening an archive costs as much as listing some hundreds of entries, so a small file of
    /// archives in archives would take minutes to reach the limit of entries.
    pub fn spend_archive(&self) -> Result<()> {
        let most = (self.limits.max_entries / 200).max(1000);
        allow(add(&self.archives, 1), most, "nested archives", "max-entries")
    }

    pub fn spend_decoded(&self, bytes: u64) -> Result<()> {
        self.limits.allow_decoded(add(&self.decoded, bytes))
    }
}

fn add(counter: &AtomicU64, amount: u64) -> u64 {
    counter.update(Relaxed, Relaxed, |sum| sum.saturating_add(amount)).saturating_add(amount)
}
