//! Ending cleanly when the user or the system says stop.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// The shell's code for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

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
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
}

fn end_after_cleaning_up() {
    let _ = ctrlc::set_handler(|| {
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
    let always = std::sync::Arc::new(true.into());
    [SIGINT, SIGTERM, SIGHUP].into_iter().all(|signal| {
        register_conditional_shutdown(signal, INTERRUPTED, std::sync::Arc::clone(&always)).is_ok()
    })
}

#[cfg(not(unix))]
fn end_at_once() -> bool {
    false
}
