//! What checking an archive or an asset has found.

use crate::base::Error;

/// The outcome of [`Archive::verify`](crate::Archive::verify).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// The structure is sound and every checksum matches.
    Passed,
    /// Something is damaged.
    Failed,
    /// The structure is sound and every entry can be read, but there is no checksum to compare.
    Unchecked,
}

impl Verdict {
    /// The word for this verdict in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Unchecked => "unchecked",
        }
    }
}

/// What [`Archive::verify`](crate::Archive::verify) found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Verification {
    /// How many checksums matched.
    pub checksums: usize,
    /// All the damage.
    pub failures: Vec<Error>,
    /// Oddities that engines accept, such as entries that share bytes.
    pub notes: Vec<String>,
}

impl Verification {
    /// The outcome in a word.
    pub fn verdict(&self) -> Verdict {
        match (self.failures.len(), self.checksums) {
            (0, 0) => Verdict::Unchecked,
            (0, _) => Verdict::Passed,
            _ => Verdict::Failed,
        }
    }
}
