//! What every other layer uses: failures, paths under the root, places and streams.

mod failure;
mod place;
pub mod root;
pub mod stream;
pub mod wording;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use failure::Failure;
pub(crate) use failure::{Reason, Result};
#[cfg(test)]
pub use place::System;
pub use place::{GameChoice, Place};
pub use root::Root;

/// A panic in one request must not take the user's staged changes with it.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
