//! What can go wrong.

use core::fmt;

/// Why a pack or an entry cannot be read.
///
/// ```
/// assert_eq!(pkit::Pack::new(b"PK\x03\x04").unwrap_err(), pkit::Error::NotAPack);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The bytes do not begin with the signature.
    NotAPack,
    /// The pack has this version of the format, which is not 1.
    UnknownVersion(u16),
    /// The pack requires these feature bits, which this release does not know.
    UnknownFeatures(u32),
    /// The bytes end before the pack does.
    CutShort,
    /// The header fails its check or contradicts itself.
    DamagedHeader,
    /// A slot or a record fails its check, or the directory its checksum.
    DamagedDirectory,
    /// An entry's contents do not decode, or fail their checksum.
    DamagedEntry,
    /// The entry is compressed in a way that this call does not undo.
    Compressed,
    /// The buffer is shorter than the entry.
    BufferTooSmall,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::UnknownVersion(version) => {
                return write!(f, "the pack has format version {version}, and only 1 is known");
            }
            Self::UnknownFeatures(bits) => {
                return write!(f, "the pack requires unknown features ({bits:#x})");
            }
            Self::NotAPack => "the signature of a .pkit pack is missing",
            Self::CutShort => "the pack is cut short",
            Self::DamagedHeader => "the pack's header is damaged",
            Self::DamagedDirectory => "the pack's directory is damaged",
            Self::DamagedEntry => "the entry is damaged",
            Self::Compressed => "the entry is compressed; decode it, or pack it with --store",
            Self::BufferTooSmall => "the buffer is shorter than the entry",
        })
    }
}

impl core::error::Error for Error {}
