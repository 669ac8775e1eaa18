//! What a format says about the way its entries' contents are laid down, and what it hears back.

use crate::archive::{Codec, Entry};
use crate::base::Result;

/// How an entry's contents were written.
#[derive(Clone, Copy, Default)]
pub(crate) struct Body {
    /// Of the first stored byte, after any header.
    pub offset: u64,
    /// In stored bytes.
    pub len: u64,
    pub codec: Option<&'static Codec>,
    /// Of the decoded bytes, if the framing asked for it.
    pub crc32: u32,
}

/// What a format puts around each entry's contents.
pub(crate) trait Framing: Sync {
    /// Zeros follow each entry up to a multiple of this, and come before the first.
    fn alignment(&self) -> u64 {
        1
    }

    fn needs_crc32(&self) -> bool {
        false
    }

    /// Whether compressing `size` bytes to `encoded_len` is worth it. If not, they are stored.
    fn pays(&self, size: u64, encoded_len: u64) -> bool {
        encoded_len < size
    }

    /// Appends what goes before the contents. Its length may depend on `entry` alone, and
    /// `body.offset` is not known yet.
    fn header(&self, _entry: &Entry, _body: &Body, _out: &mut Vec<u8>) -> Result<()> {
        Ok(())
    }
}

/// Bare contents, one after another.
pub(crate) struct Unframed {
    pub alignment: u64,
}

impl Framing for Unframed {
    fn alignment(&self) -> u64 {
        self.alignment
    }
}
