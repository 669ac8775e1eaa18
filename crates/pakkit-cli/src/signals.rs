//! Ending cleanly when the user or the system says stop.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use crate::output;

/// The shell's code for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;
/// For how long after a warning another Ctrl-C counts as the answer to it.
const PATIENCE: Duration = Duration::from_secs(10);

type Objection = Box<dyn Fn() -> bool + Send + Sync>;

static OBJECTION: OnceLock<Objection> = OnceLock::new();

type Act = Option<Box<dyn FnOnce() + Send>>;

/// What a command must undo when it is interrupted. The interruption waits while this is held.
pub fn last_act() -> MutexGuard<'static, Act> {
    static LAST_ACT: Mutex<Act> = Mutex::new(None);
    LAST_ACT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// If a handler cannot be set, saves are still safe: a temporary file may merely stay behind.
pub fn install(may_write_files: bool) {
    if may_write_files || !end_at_once() {
        end_after_cleaning_up();
    }
    // With any handler in place, a write past the file size limit fails instead of killing us.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

/// While there are unsaved changes, it takes a second Ctrl-C in the terminal to end the process.
pub fn warn_of(has_unsaved_changes: impl Fn() -> bool + Send + Sync + 'static) {
    let (was_typed, warned) = (Arc::new(AtomicBool::new(false)), Mutex::new(None::<Instant>));
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGINT, was_typed.clone());
    let objects = move || {
        if !has_unsaved_changes() {
            return false;
        }
        // The flag is set by a handler that may run just after this thread has woken.
        std::thread::sleep(Duration::from_millis(20));
        let is_ctrl_c = was_typed.swap(false, SeqCst) || cfg!(not(unix));
        let last = warned.lock().unwrap_or_else(PoisonError::into_inner).replace(Instant::now());
        let asks = is_ctrl_c
            && std::io::stderr().is_terminal()
            && last.is_none_or(|last| last.elapsed() > PATIENCE);
        output::warning(match asks {
            true => "there are unsaved changes; press Ctrl-C again to drop them",
            false => "the unsaved changes were dropped",
        });
        asks
    };
    OBJECTION.get_or_init(|| Box::new(objects));
}

fn end_after_cleaning_up() {
    let _ = ctrlc::set_handler(|| {
        if OBJECTION.get().is_some_and(|objects| objects()) {
            return;
        }
        let mut last_act = last_act();
        last_act.take().into_iter().for_each(|act| act());
        pakkit::exit_cleanly(INTERRUPTED)
    });
}

/// Spares the thread that cleaning up takes. Says whether it could.
#[cfg(unix)]
fn end_at_once() -> bool {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::flag::register_conditional_shutdown;
    let always = Arc::new(true.into());
    [SIGINT, SIGTERM, SIGHUP].into_iter().all(|signal| {
        register_conditional_shutdown(signal, INTERRUPTED, Arc::clone(&always)).is_ok()
    })
}

#[cfg(not(unix))]
fn end_at_once() -> bool {
    false
}
