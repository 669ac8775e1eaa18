//! Ending cleanly when the user or the system says stop.

/// The shell's code for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// If a handler cannot be set, saves are still safe: a temporary file may merely stay behind.
pub fn install() {
    let _ = ctrlc::set_handler(|| pakkit::exit_cleanly(INTERRUPTED));
    // With any handler in place, a write past the file size limit fails instead of killing us.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
}
