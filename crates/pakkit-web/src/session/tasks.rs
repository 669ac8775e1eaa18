//! Work that outlasts a moment, which other requests ask about, cancel or wait for.

use std::sync::{Arc, Mutex, Weak};

use pakkit::Job;
use serde::Serialize;

use crate::base::{Place, lock};

pub struct Tasks {
    threads: usize,
    running: Mutex<Vec<Weak<Task>>>,
}

pub struct Task {
    /// The page chooses it, so that it can ask before the answer has come.
    id: Option<String>,
    /// The outermost place that it brings files for.
    uploads_to: Option<Place>,
    pub job: Job,
    pub progress: Mutex<Progress>,
}

/// In bytes.
#[derive(Clone, Copy, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

impl Tasks {
    pub(super) fn new(threads: usize) -> Self {
        Self { threads, running: Mutex::default() }
    }

    /// It runs until the result is dropped.
    pub fn start(&self, id: Option<String>, uploads_to: Option<&Place>) -> Arc<Task> {
        let (job, uploads_to) =
            (Job::new().threads(self.threads), uploads_to.map(Place::outermost));
        let task = Arc::new(Task { id, uploads_to, job, progress: Mutex::default() });
        let mut running = lock(&self.running);
        running.retain(|task| task.strong_count() > 0);
        running.push(Arc::downgrade(&task));
        task
    }

    pub fn find(&self, id: &str) -> Option<Arc<Task>> {
        self.first(|task| task.id.as_deref() == Some(id))
    }

    pub fn is_uploading_to(&self, place: &Place) -> bool {
        self.first(|task| task.uploads_to == Some(place.outermost())).is_some()
    }

    fn first(&self, fits: impl Fn(&Task) -> bool) -> Option<Arc<Task>> {
        lock(&self.running).iter().filter_map(Weak::upgrade).find(|task| fits(task))
    }
}
