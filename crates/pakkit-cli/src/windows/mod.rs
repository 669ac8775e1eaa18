//! What a program has to do for itself on Windows: wildcards, double clicks and dropped files.

mod wildcards;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::ExitCode;

use crate::output::{self, Status};

/// Calls `run` with the command line that the user meant. `grammar` is built only if needed.
pub fn start(
    grammar: fn() -> clap::Command,
    run: impl FnOnce(Vec<OsString>) -> ExitCode,
) -> ExitCode {
    let mut line: Vec<OsString> = std::env::args_os().collect();
    let is_from_explorer = match &line[1..] {
        [] => has_own_window(),
        dropped => dropped.iter().all(|path| is_dropped(Path::new(path))),
    };
    if is_from_explorer {
        // Files that are dropped together lie in one folder, and the page lists its packs.
        let source = match &line[1..] {
            [first, _, ..] => Path::new(first).parent().map(OsString::from),
            at_most_one => at_most_one.first().cloned(),
        };
        line.splice(1.., ["browse".into()].into_iter().chain(source));
    }
    let code = wildcards::expand(line, grammar).map(run).unwrap_or_else(|message| {
        output::error(message);
        ExitCode::from(Status::Error as u8)
    });
    if is_from_explorer && has_own_window() && io::stderr().is_terminal() {
        // The window would close before anyone could read why the page did not open.
        output::note("press Enter to close this window");
        let _ = io::stdin().read_line(&mut String::new());
    }
    code
}

/// Explorer passes whole paths, so none can be taken for the name of a command.
fn is_dropped(path: &Path) -> bool {
    path.is_absolute() && path.exists()
}

/// Whether the console was made for this process alone. A shell would be attached to it too.
#[allow(unsafe_code)]
fn has_own_window() -> bool {
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetConsoleProcessList(ids: *mut u32, capacity: u32) -> u32;
    }
    let mut ids = [0; 2];
    // SAFETY: the call writes at most `capacity` ids.
    unsafe { GetConsoleProcessList(ids.as_mut_ptr(), ids.len() as u32) == 1 }
}
