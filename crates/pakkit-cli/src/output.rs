//! Exit statuses, colours, and messages on standard error.

use std::fmt::Display;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use pakkit::Remedy;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const CAUTION: Style = AnsiColor::Yellow.on_default().bold();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();

/// How a command ended. Of two, the greater one counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    /// A difference, a failed check, a lint error, no match or an unknown file.
    Negative = 1,
    Error = 2,
}

impl Status {
    pub fn negative_if(is_negative: bool) -> Self {
        if is_negative { Self::Negative } else { Self::Done }
    }
}

/// Why a command stopped early.
pub struct Failure(pub String);

pub type Outcome = Result<Status, Failure>;

impl From<pakkit::Error> for Failure {
    fn from(error: pakkit::Error) -> Self {
        Self(error.to_string())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.downcast::<pakkit::Error>() {
            Ok(ours) => ours.into(),
            Err(error) => Self(format!("standard output: {}", pakkit::Error::from(error))),
        }
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self(message)
    }
}

/// Prints one labelled line on standard error. Whatever the text holds, it stays text.
pub fn message(style: Style, label: &str, text: impl Display) {
    let line = format!("{style}{label}:{style:#} {}\n", pakkit::printable(&text.to_string()));
    // With standard error gone there is nobody left to tell.
    let _ = anstream::stderr().write_all(line.as_bytes());
}

pub fn error(text: impl Display) {
    message(BAD, "error", text);
}

pub fn warning(text: impl Display) {
    message(CAUTION, "warning", text);
}

pub fn note(text: impl Display) {
    message(STRONG, "note", text);
}

/// Prints every error, and gives the status that they call for.
pub fn errors(errors: impl IntoIterator<Item = impl Display>) -> Status {
    match errors.into_iter().inspect(|text| error(text)).count() {
        0 => Status::Done,
        _ => Status::Error,
    }
}

/// Prints the first warnings, and how many more there are.
pub fn warnings(warnings: impl IntoIterator<Item = impl Display>) {
    const SHOWN: usize = 20;
    let mut warnings = warnings.into_iter();
    warnings.by_ref().take(SHOWN).for_each(warning);
    if let more @ 1.. = warnings.count() {
        warning(format_args!("and {more} more; --json lists them all"));
    }
}

/// A path made safe for a terminal.
pub fn shown(path: &std::path::Path) -> String {
    pakkit::printable(&path.to_string_lossy()).into_owned()
}

/// How the command words what a message recommends.
pub fn as_flag_or_command(remedy: Remedy) -> String {
    match remedy {
        Remedy::Use(id) => format!("pass --{id}"),
        Remedy::Action(id) => format!("`pakkit {id}`"),
        other => format!("--{}", other.id()),
    }
}
