//! The two ways in which work is spread over threads. Both give results in input order.

use std::collections::BTreeMap;
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::{Error, Job, Result};

/// Locks a mutex even if a thread panicked with it: that panic is on its way to the caller.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` on the calling thread and on as many of `threads - 1` more as the system grants.
fn on_threads(threads: usize, work: impl Fn() + Sync) {
    std::thread::scope(|scope| {
        for _ in 1..threads {
            let _ = std::thread::Builder::new().spawn_scoped(scope, &work);
        }
        work();
    });
}

/// Applies `work` to every item. Each thread has one `State` of its own, for buffers.
pub(crate) fn map<Item: Sync, State: Default, Out: Send>(
    threads: usize,
    items: &[Item],
    work: impl Fn(&mut State, &Item) -> Out + Sync,
) -> Vec<Out> {
    let next = AtomicUsize::new(0);
    let results = Mutex::new(Vec::with_capacity(items.len()));
    on_threads(threads.min(items.len()), || {
        let (mut state, mut mine) = (State::default(), Vec::new());
        loop {
            let at = next.fetch_add(1, Relaxed);
            let Some(item) = items.get(at) else { break };
            mine.push((at, work(&mut state, item)));
        }
        lock(&results).append(&mut mine);
    });
    let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
    results.sort_by_key(|(at, _)| *at);
    results.into_iter().map(|(_, out)| out).collect()
}

/// Makes room for `count` more items. Most of the cost of filling a long list is the first touch
/// of each page, so that is done here, on all threads.
pub(crate) fn reserve<T: Send>(job: &Job, list: &mut Vec<T>, count: usize) {
    const PAGE: usize = 4 << 10;
    const SHARE: usize = 2 << 20;
    list.reserve(count);
    let [page, share] = [PAGE, SHARE].map(|bytes| (bytes / size_of::<T>()).max(1));
    if count >= 2 * share {
        let shares = Mutex::new(list.spare_capacity_mut()[..count].chunks_mut(share));
        on_threads(job.thread_count().min(count / share), || {
            while let Some(share) = { lock(&shares).next() } {
                share.iter_mut().step_by(page).for_each(|slot| *slot = MaybeUninit::zeroed());
            }
        });
    }
}

/// Splits `items` into runs of about `target` bytes, so that small items are not handled singly.
pub(crate) fn batches<T>(items: &[T], target: u64, size: impl Fn(&T) -> u64) -> Vec<&[T]> {
    /// What an item costs beside its bytes, so that a run of empty ones ends too.
    const OVERHEAD: u64 = 256;
    let (mut runs, mut start, mut sum) = (Vec::new(), 0, 0u64);
    for (at, item) in items.iter().enumerate() {
        let cost = size(item).saturating_add(OVERHEAD);
        if at > start && sum.saturating_add(cost) > target {
            runs.push(&items[start..at]);
            (start, sum) = (at, 0);
        }
        sum = sum.saturating_add(cost);
    }
    runs.extend(Some(&items[start..]).filter(|run| !run.is_empty()));
    runs
}

/// Takes items from `input` in turn, transforms them at once and consumes the results in turn.
///
/// Each item comes with its weight in bytes. No new one is taken while those under way weigh
/// `window` or more, which bounds memory. The first error in input order ends the run.
pub(crate) fn pipeline<Item, State: Default, Out: Send>(
    threads: usize,
    window: u64,
    input: impl Iterator<Item = Result<(Item, u64)>> + Send,
    transform: impl Fn(&mut State, Item) -> Result<Out> + Sync,
    consume: impl FnMut(Out) -> Result<()> + Send,
) -> Result<()> {
    let input = Mutex::new(input.enumerate().fuse());
    let consume = Mutex::new(consume);
    let line =
        Line { state: Mutex::new(Queue::default()), room: Condvar::new(), window: window.max(1) };
    on_threads(threads, || {
        let _wake_the_others = StopOnPanic(&line);
        let mut state = State::default();
        while line.wait_for_room() {
            let Some((at, item)) = lock(&input).next() else { break };
            let weight = item.as_ref().map_or(0, |(_, weight)| *weight);
            lock(&line.state).weight += weight;
            let out = item.and_then(|(item, _)| transform(&mut state, item));
            line.deliver(at, weight, out, |out| lock(&consume)(out));
        }
    });
    lock(&line.state).error.take().map_or(Ok(()), Err)
}

struct Line<Out> {
    state: Mutex<Queue<Out>>,
    room: Condvar,
    window: u64,
}

struct Queue<Out> {
    waiting: BTreeMap<usize, (u64, Result<Out>)>,
    turn: usize,
    weight: u64,
    stopped: bool,
    error: Option<Error>,
}

impl<Out> Default for Queue<Out> {
    fn default() -> Self {
        Self { waiting: BTreeMap::new(), turn: 0, weight: 0, stopped: false, error: None }
    }
}

impl<Out> Line<Out> {
    fn wait_for_room(&self) -> bool {
        let queue = self
            .room
            .wait_while(lock(&self.state), |queue| !queue.stopped && queue.weight >= self.window);
        !queue.unwrap_or_else(PoisonError::into_inner).stopped
    }

    /// Queues a result, then consumes all whose turn has come. `turn` moves on only after a
    /// result is consumed, so one thread consumes at a time while the others go on working.
    fn deliver(
        &self,
        at: usize,
        weight: u64,
        out: Result<Out>,
        consume: impl Fn(Out) -> Result<()>,
    ) {
        let mut queue = lock(&self.state);
        queue.waiting.insert(at, (weight, out));
        while !queue.stopped {
            let turn = queue.turn;
            let Some((weight, out)) = queue.waiting.remove(&turn) else { break };
            drop(queue);
            let error = out.and_then(&consume).err();
            queue = lock(&self.state);
            queue.turn += 1;
            queue.weight -= weight;
            queue.stopped |= error.is_some();
            queue.error = error;
            // Waking a thread is slow, so it waits until there is room for a good deal of work.
            if queue.stopped || queue.weight <= self.window / 2 {
                self.room.notify_all();
            }
        }
    }
}

struct StopOnPanic<'a, Out>(&'a Line<Out>);

impl<Out> Drop for StopOnPanic<'_, Out> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            lock(&self.0.state).stopped = true;
            self.0.room.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pipeline_keeps_order_and_stops_at_the_first_error() {
        for threads in [1, 2, 7] {
            let mut seen = Vec::new();
            let fail_late = |(): &mut (), n: u32| {
                if n < 900 { Ok(n) } else { Err(Error::refused(n.to_string())) }
            };
            let input = (0..1000).map(|n| Ok((n, 1)));
            let result = pipeline(threads, 4, input, fail_late, |n| {
                seen.push(n);
                Ok(())
            });
            assert_eq!(result.unwrap_err().to_string(), "900");
            assert_eq!(seen, (0..900).collect::<Vec<_>>());
        }
    }
}
