//! What went wrong, and where.

use std::fmt;

/// The result of reading a file.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a file cannot be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The place in binary data. For text, `cause` names the line.
    pub offset: Option<u64>,
    /// What is wrong, and what to do if that is known.
    pub cause: String,
}

impl Error {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { offset: None, cause: cause.into() }
    }

    pub(crate) fn at(offset: u64, cause: impl Into<String>) -> Self {
        Self { offset: Some(offset), cause: cause.into() }
    }

    pub(crate) fn on_line(line: usize, cause: impl fmt::Display) -> Self {
        Self::new(format!("line {line}: {cause}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.offset.iter().try_for_each(|offset| write!(f, "at {offset:#x}: "))?;
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}
