//! What went wrong, and on which line.

use std::fmt;

/// The result of reading a collection.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a collection cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// Counted from 1.
    pub line: usize,
    /// What is wrong.
    pub cause: String,
    /// The file may be sound, but is past a limit.
    pub is_limit: bool,
}

impl Error {
    pub(crate) fn damaged(line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into(), is_limit: false }
    }

    pub(crate) fn limit(line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into(), is_limit: true }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}

impl std::error::Error for Error {}
