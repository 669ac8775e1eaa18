//! What follows from the engine version that a pack is made for.

use std::fmt;

use super::{FORMAT, NAMES, VERSION};
use crate::archive::Attributes;

/// Major, minor and patch.
#[derive(Clone, Copy)]
pub(super) struct Version(pub [u32; 3]);

impl Version {
    /// Reads `4`, `4.3` or `4.3.1`.
    pub fn of(attributes: &Attributes) -> Option<Self> {
        let text = std::str::from_utf8(attributes.bytes(&VERSION)?).ok()?;
        let mut numbers = [0; 3];
        for (at, number) in text.split('.').enumerate() {
            *numbers.get_mut(at)? = number.parse().ok()?;
        }
        Some(Self(numbers))
    }

    /// The layout of a pack with these attributes.
    pub fn format(self, attributes: &Attributes) -> u32 {
        let own = match self.0 {
            [..=2, ..] => 0,
            [3, ..] => 1,
            [4, ..=4, _] => 2,
            [4, 5 | 6, _] => 3,
            _ => 4,
        };
        attributes.integer(&FORMAT).map_or(own, |format| format as u32)
    }

    /// Whether a pack with these attributes stores its names with `res://`.
    pub fn has_scheme(self, attributes: &Attributes) -> bool {
        // Engines from 4.4 on take both forms, and earlier ones only this.
        self.0 < [4, 4, 0] || attributes.bytes(&NAMES) == Some(b"res")
    }

    /// The first two layouts say so with an offset of zero, and 4.4 brought a flag.
    pub fn can_remove(self, attributes: &Attributes) -> bool {
        self.format(attributes) != 2 || self.0 >= [4, 4, 0]
    }

    /// Sets the version, and the format if that does not follow from it.
    pub fn describe(self, format: u32, attributes: &mut Attributes) {
        attributes.set_text(&VERSION, self.to_string().as_bytes());
        if format != self.format(attributes) {
            attributes.set_integer(&FORMAT, format);
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(f, "{major}.{minor}.{patch}")
    }
}
