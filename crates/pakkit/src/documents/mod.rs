//! Sokoban collections and saved games: files that are read whole, and are no archives.
//!
//! ```
//! use pakkit::documents::Document;
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("tiny.sok");
//! std::fs::write(&path, "#####\n#@$.#\n#####\n\nSolution\nR\n")?;
//! let document = Document::open(&pakkit::Opener::new(), &path)?.expect("a collection");
//! assert_eq!(document.format().id(), "sok");
//! assert_eq!(document.verify().verdict(), pakkit::Verdict::Passed);
//! assert_eq!(document.export(None)?[0].0, "001.png");
//! println!("{document}\n{}", serde_json::to_string(&document)?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod conversion;
mod format;
mod open;
mod progress;

use std::fmt;
use std::sync::Arc;

pub use conversion::Conversion;
pub use format::DocumentFormat;
pub use progress::Progress;

use crate::archive::Verification;
use crate::base::Result;
pub use crate::decoders::Animation;
use crate::decoders::structured::{Checks, Structured, line};

/// A Sokoban collection, a save, or Baba Is You's save folder.
///
/// `Display` describes it in whole lines that are safe for a terminal, and `Serialize` as
/// `pakkit show --json` does.
#[derive(Clone)]
pub struct Document {
    label: String,
    format: DocumentFormat,
    pub(crate) content: Arc<dyn Structured>,
}

// Nothing changes a document once it is read.
impl std::panic::UnwindSafe for Document {}
impl std::panic::RefUnwindSafe for Document {}

impl Document {
    /// The format that it was read from. For a save's JSON form, that is the save's format.
    pub fn format(&self) -> DocumentFormat {
        self.format
    }

    /// Checks each level and replays each solution, or checks a save's structure.
    ///
    /// [`Verification::checksums`] counts the levels and solutions that passed.
    pub fn verify(&self) -> Verification {
        let Checks { passed, failures, notes } = self.content.verify();
        let failures = failures.into_iter().map(|failure| failure.in_file(&self.label)).collect();
        Verification { checksums: passed, failures, notes, ..Verification::default() }
    }

    /// Files that any program opens, each under a safe name for a folder of their own.
    ///
    /// A collection gives `001.png` and so on, and with `animation` also `001-solution-1.gif` for
    /// each valid solution. A save gives its JSON form.
    pub fn export(&self, animation: Option<Animation>) -> Result<Vec<(String, Vec<u8>)>> {
        self.content.export(animation).map_err(|error| error.in_file(&self.label))
    }
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        line(f, format_args!("{}: {}", self.label, self.format().title()))?;
        self.content.fmt(f)
    }
}

impl serde::Serialize for Document {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde::Serialize::serialize(&*self.content, serializer)
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Document({:?}, {:?})", self.label, self.format())
    }
}
