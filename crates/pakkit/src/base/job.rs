//! How long work is run: on how many threads, who hears of its progress, and until when.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::{Error, ErrorKind, Result};

type Listener = dyn Fn(u64, u64) + Send + Sync;

/// Threads and progress reporting for long work. The result never depends on either.
///
/// ```
/// let job = pakkit::Job::new().threads(2).on_progress(|done, total| eprintln!("{done}/{total}"));
/// ```
#[derive(Clone, Default)]
pub struct Job {
    threads: Option<NonZero<usize>>,
    listener: Option<Arc<Listener>>,
    is_cancelled: Arc<AtomicBool>,
}

impl Job {
    /// One thread for each core, and no reports.
    pub fn new() -> Self {
        Self::default()
    }

    /// Caps the threads. Zero means one for each core.
    pub fn threads(self, count: usize) -> Self {
        Self { threads: NonZero::new(count), ..self }
    }

    /// Calls `listener` from any thread with the bytes done and the bytes in all.
    pub fn on_progress(self, listener: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// Makes all work under this job and its clones end soon, with [`ErrorKind::Cancelled`].
    /// A save that is cancelled leaves the old file as it was.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// The same threads and the same end, for a step whose progress would only confuse.
    pub(crate) fn quiet(&self) -> Self {
        Self { listener: None, ..self.clone() }
    }

    /// Fails if the job has been cancelled.
    pub(crate) fn check(&self) -> Result<()> {
        match self.is_cancelled.load(Relaxed) {
            true => Err(Error::new(ErrorKind::Cancelled, "the work was cancelled")),
            false => Ok(()),
        }
    }

    pub(crate) fn thread_count(&self) -> usize {
        const MOST: usize = 64;
        self.threads
            .or_else(|| std::thread::available_parallelism().ok())
            .map_or(1, NonZero::get)
            .min(MOST)
    }

    pub(crate) fn start(&self, total: u64) -> Progress {
        Progress { threads: self.thread_count(), job: self.clone(), done: 0.into(), total }
    }
}

/// A job under way.
pub(crate) struct Progress {
    pub threads: usize,
    job: Job,
    done: AtomicU64,
    total: u64,
}

impl Progress {
    /// Counts bytes as done, and fails if the job has been cancelled.
    pub fn advance(&self, bytes: u64) -> Result<()> {
        if let Some(listener) = &self.job.listener {
            let done = self.done.fetch_add(bytes, Relaxed).saturating_add(bytes);
            listener(done.min(self.total), self.total);
        }
        self.job.check()
    }
}
