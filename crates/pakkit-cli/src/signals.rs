//! Ending cleanly when the user or the system says stop.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use crate::output;

/// The shell's code for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;
/// For how long after a warning another Ctrl-C counts as the answer to it.
const PATIENCE: Duration = Duration::from_secs(10);

type Objection = dyn Fn() -> Option<&'static str> + Send + Sync;

static OBJECTION: OnceLock<Box<Objection>> = OnceLock::new();

/// If a handler cannot be set, saves are still safe: a temporary file may merely stay behind.
pub fn install() {
    let was_typed = Arc::new(AtomicBool::new(cfg!(not(unix))));
    let (is_ctrl_c, mut warned) = (was_typed.clone(), None::<Instant>);
    let _ = ctrlc::set_handler(move || {
        let Some(objection) = OBJECTION.get().and_then(|objection| objection()) else {
            pakkit::exit_cleanly(INTERRUPTED)
        };
        // The flag is set by a handler that may run just after this thread has woken.
        std::thread::sleep(Duration::from_millis(20));
        let can_ask = is_ctrl_c.swap(cfg!(not(unix)), SeqCst) && std::io::stderr().is_terminal();
        if !can_ask || warned.is_some_and(|warned| warned.elapsed() < PATIENCE) {
            output::warning(format_args!("{objection}, which are now dropped"));
            pakkit::exit_cleanly(INTERRUPTED)
        }
        output::warning(format_args!("{objection}; press Ctrl-C again to drop them"));
        warned = Some(Instant::now());
    });
    #[cfg(unix)]
    {
        use signal_hook::{consts, flag};
        let _ = flag::register(consts::SIGINT, was_typed);
        // With any handler in place, a write past the file size limit fails instead of killing us.
        let _ = flag::register(consts::SIGXFSZ, Arc::default());
    }
}

/// While `objection` names changes that would be lost, it takes a second Ctrl-C to end the process.
pub fn warn_first(objection: impl Fn() -> Option<&'static str> + Send + Sync + 'static) {
    OBJECTION.get_or_init(|| Box::new(objection));
}
