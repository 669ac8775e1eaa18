//! The formats that documents come in.

use std::fmt;
use std::path::Path;

use crate::base::object;
use crate::decoders::Format;
use crate::decoders::formats::sokoban;

/// A format of documents. All of them can be read and written.
///
/// ```
/// use pakkit::documents::DocumentFormat;
///
/// assert_eq!(DocumentFormat::for_path("Levels.SLC"), DocumentFormat::by_id("slc"));
/// assert_eq!(DocumentFormat::for_path("pak0.pak"), None);
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct DocumentFormat {
    id: &'static str,
    title: &'static str,
    extensions: &'static [&'static str],
}

impl DocumentFormat {
    /// The form in which saves are edited. It names the format that it stands for, and is
    /// therefore not among [`all`](Self::all).
    pub const JSON: Self = Self { id: "json", title: "JSON", extensions: &["json"] };

    pub(super) fn of(&Format { id, title, extensions, .. }: &Format) -> Self {
        Self { id, title, extensions }
    }

    /// Every format that a file can be identified as.
    pub fn all() -> impl Iterator<Item = Self> {
        Format::documents().map(Self::of)
    }

    /// The format with an id such as `slc` or `json`.
    pub fn by_id(id: &str) -> Option<Self> {
        Self::all().chain([Self::JSON]).find(|format| format.id.eq_ignore_ascii_case(id))
    }

    /// The format that a file of this name usually has.
    pub fn for_path(path: impl AsRef<Path>) -> Option<Self> {
        let extension = path.as_ref().extension()?;
        let is_named =
            |format: &Self| format.extensions.iter().any(|own| extension.eq_ignore_ascii_case(own));
        Self::all().chain([Self::JSON]).find(is_named)
    }

    /// The stable id, as `--format` takes it.
    pub fn id(self) -> &'static str {
        self.id
    }

    /// The name that people know the format by.
    pub fn title(self) -> &'static str {
        self.title
    }

    /// The usual extensions, without the dot.
    pub fn extensions(self) -> &'static [&'static str] {
        self.extensions
    }

    /// Whether it holds Sokoban levels, rather than a save.
    pub fn is_sokoban(self) -> bool {
        sokoban::by_id(self.id).is_some()
    }
}

object!(DocumentFormat, |format| {
    "id": format.id,
    "title": format.title,
    "extensions": format.extensions,
    "read": true,
    "write": true,
});

impl fmt::Debug for DocumentFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id)
    }
}
