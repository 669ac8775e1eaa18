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

mod baba;
mod conversion;
mod format;
mod open;
mod progress;
mod recognise;
mod sokoban;
mod starbound;

use std::fmt;

pub use conversion::Conversion;
pub use format::DocumentFormat;
pub use progress::Progress;
pub(crate) use recognise::probe;

use crate::archive::Verification;
use crate::base::Result;

/// A file format for moving pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Animation {
    /// GIF.
    Gif,
    /// Animated PNG.
    Apng,
}

/// A Sokoban collection, a save, or Baba Is You's save folder.
///
/// `Display` describes it in whole lines that are safe for a terminal, and `Serialize` as
/// `pakkit show --json` does.
#[derive(Clone)]
pub struct Document {
    label: String,
    content: Content,
}

#[derive(Clone)]
enum Content {
    Sokoban(sokoban::Levels),
    Baba(baba::Saves),
    Starbound(starbound::Save),
}

/// Relative paths, each with its contents.
type Files = Vec<(String, Vec<u8>)>;

impl Document {
    /// The format that it was read from. For a save's JSON form, that is the save's format.
    pub fn format(&self) -> DocumentFormat {
        match &self.content {
            Content::Sokoban(levels) => levels.format,
            Content::Baba(_) => DocumentFormat::BABA,
            Content::Starbound(_) => DocumentFormat::SBVJ01,
        }
    }

    /// Checks each level and replays each solution, or checks a save's structure.
    ///
    /// [`Verification::checksums`] counts the levels and solutions that passed.
    pub fn verify(&self) -> Verification {
        let mut found = match &self.content {
            Content::Sokoban(levels) => levels.verify(),
            Content::Baba(saves) => saves.verify(),
            Content::Starbound(save) => save.verify(),
        };
        found.failures =
            found.failures.into_iter().map(|failure| failure.in_file(&self.label)).collect();
        found
    }

    /// Files that any program opens, each under a safe name for a folder of their own.
    ///
    /// A collection gives `001.png` and so on, and with `animation` also `001-solution-1.gif` for
    /// each valid solution. A save gives its JSON form.
    pub fn export(&self, animation: Option<Animation>) -> Result<Vec<(String, Vec<u8>)>> {
        match &self.content {
            Content::Sokoban(levels) => {
                levels.export(animation).map_err(|error| error.in_file(&self.label))
            }
            Content::Baba(saves) => Ok(saves.export()),
            Content::Starbound(save) => {
                Ok(vec![("save.json".into(), json_file(&save.file.to_json()))])
            }
        }
    }
}

fn json_file(json: &pakkit_saves::Json) -> Vec<u8> {
    format!("{json:#}\n").into()
}

/// A value that serialises as its own text, so that `1.0` and the order of keys stay as they are.
fn verbatim(json: &pakkit_saves::Json) -> crate::archive::Value {
    crate::archive::Value::Json(json.to_string())
}

/// Writes one line that is safe for a terminal.
fn line(f: &mut fmt::Formatter<'_>, text: impl fmt::Display) -> fmt::Result {
    writeln!(f, "{}", crate::base::printable(&text.to_string().replace('\t', " ")))
}

/// A number with its noun, which takes an `s` unless the number is 1.
fn counted(number: usize, noun: &str) -> String {
    let ending = if noun.ends_with(['x', 'h']) { "es" } else { "s" };
    format!("{number} {noun}{}", if number == 1 { "" } else { ending })
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        line(f, format_args!("{}: {}", self.label, self.format().title()))?;
        match &self.content {
            Content::Sokoban(levels) => levels.fmt(f),
            Content::Baba(saves) => saves.fmt(f),
            Content::Starbound(save) => save.fmt(f),
        }
    }
}

impl serde::Serialize for Document {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.content {
            Content::Sokoban(levels) => levels.serialize(serializer),
            Content::Baba(saves) => saves.serialize(serializer),
            Content::Starbound(save) => save.serialize(serializer),
        }
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Document({:?}, {:?})", self.label, self.format())
    }
}
