//! Why an asset could not be decoded or encoded. The caller adds the file's name.

use std::fmt;

/// The result of decoding or encoding.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of thing went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The bytes break their format's rules or are cut short.
    Damaged,
    /// The bytes are sound, but of a variant that is not handled.
    Unsupported,
    /// A size or a count is past its limit.
    Limit,
    /// Another file that the asset needs was not found or could not be read.
    Missing,
}

/// A cause, with the offset at which it showed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// What sort of thing went wrong.
    pub kind: ErrorKind,
    /// What went wrong.
    pub cause: String,
    /// Where in the asset's bytes.
    pub offset: Option<usize>,
}

impl Error {
    /// An error without an offset.
    pub fn new(kind: ErrorKind, cause: impl Into<String>) -> Self {
        Self { kind, cause: cause.into(), offset: None }
    }

    pub(crate) fn damaged(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Damaged, cause)
    }

    pub(crate) fn unsupported(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unsupported, cause)
    }

    pub(crate) fn limit(cause: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, cause)
    }

    pub(crate) fn at(mut self, offset: usize) -> Self {
        self.offset.get_or_insert(offset);
        self
    }

    /// For an error in a companion file or in inflated data, whose offset is not the asset's.
    pub(crate) fn within(self, part: impl fmt::Display) -> Self {
        Self::new(self.kind, format!("in {part}, {}", self.cause))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}
