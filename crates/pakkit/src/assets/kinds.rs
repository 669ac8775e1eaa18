//! The formats that are decoded.

use crate::base::object;
use crate::decoders::Format;

/// A picture or sound format that is decoded.
///
/// ```
/// assert!(pakkit::assets::AssetFormat::all().any(|format| format.id() == "bam"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct AssetFormat(&'static Format);

impl AssetFormat {
    /// Every one, without the common forms that are passed on as they are.
    pub fn all() -> impl Iterator<Item = Self> {
        Format::decoded().map(Self)
    }

    /// A name that never changes, such as `doom-flat`.
    pub fn id(self) -> &'static str {
        self.0.id
    }

    /// A name for people.
    pub fn title(self) -> &'static str {
        self.0.title
    }

    /// File extensions without their dots, the usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        self.0.extensions
    }
}

object!(AssetFormat, |format| {
    "id": format.id(),
    "title": format.title(),
    "extensions": format.extensions(),
    "read": true,
    "write": false,
    "asset": true,
});
