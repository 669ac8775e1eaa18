//! What planning a save has found: violations, losses and warnings.

use std::fmt;

use crate::base::{Name, printable};

/// What a [`Notice`] means for a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// Worth knowing. The save goes ahead.
    Warning,
    /// Something would be dropped or changed. The save needs [`Plan::allow_loss`](crate::Plan::allow_loss).
    Loss,
    /// The format cannot hold this. The save is refused.
    Violation,
}

impl Severity {
    /// The word for this severity in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Warning => "warning",
            Self::Loss => "loss",
            Self::Violation => "violation",
        }
    }
}

/// Something that planning found. `Display` is safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Notice {
    /// What it means for the save.
    pub severity: Severity,
    /// The entry concerned, unless it concerns the whole archive.
    pub entry: Option<Name>,
    /// The cause, and what to do.
    pub message: String,
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entry.iter().try_for_each(|name| write!(f, "{name}: "))?;
        f.write_str(&printable(&self.message))
    }
}

/// The notices of a plan in the making. Pass `None` for a name to speak of the whole archive.
#[derive(Clone, Default)]
pub(crate) struct Review {
    pub notices: Vec<Notice>,
}

impl Review {
    pub fn violation<'a>(
        &mut self,
        entry: impl Into<Option<&'a Name>>,
        message: impl Into<String>,
    ) {
        self.note(Severity::Violation, entry.into(), message.into());
    }

    pub fn loss<'a>(&mut self, entry: impl Into<Option<&'a Name>>, message: impl Into<String>) {
        self.note(Severity::Loss, entry.into(), message.into());
    }

    pub fn warning<'a>(&mut self, entry: impl Into<Option<&'a Name>>, message: impl Into<String>) {
        self.note(Severity::Warning, entry.into(), message.into());
    }

    pub fn note(&mut self, severity: Severity, entry: Option<&Name>, message: String) {
        self.notices.push(Notice { severity, entry: entry.cloned(), message });
    }
}
