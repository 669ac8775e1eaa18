//! Long work that leaves the interpreter free and obeys Ctrl-C.

use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use pakkit::Job;
use pyo3::prelude::*;

use crate::failure::Result;

const BETWEEN_CHECKS: Duration = Duration::from_millis(20);

/// Runs `work` on a thread of its own, since Python handles signals only on the calling one.
///
/// An exception from a signal handler cancels the job, and is raised once the work has tidied
/// up. A second one is raised at once.
pub fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&Job) -> pakkit::Result<T> + Send + 'static,
) -> Result<T> {
    let (job, (sender, receiver)) = (Job::new(), mpsc::channel());
    let workers_job = job.clone();
    let worker = std::thread::spawn(move || _ = sender.send(work(&workers_job)));
    // Only this thread receives, but `detach` cannot know that.
    let (receiver, mut interruption) = (Mutex::new(receiver), None);
    loop {
        match py.detach(|| receiver.lock().expect("never poisoned").recv_timeout(BETWEEN_CHECKS)) {
            Ok(outcome) => return interruption.map_or_else(|| Ok(outcome?), Err),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                std::panic::resume_unwind(worker.join().expect_err("it ended without sending"))
            }
        }
        if let Err(signal) = py.check_signals() {
            job.cancel();
            if interruption.is_some() {
                return Err(signal.into());
            }
            interruption = Some(signal.into());
        }
    }
}
