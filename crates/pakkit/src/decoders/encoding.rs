//! The encoding of a document, and the way back to the same bytes.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

use crate::base::{Error, Result, text};

/// How a text file is encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Encoding {
    characters: &'static encoding_rs::Encoding,
    /// Whether the file begins with a byte order mark.
    pub has_mark: bool,
}

impl Encoding {
    /// UTF-8 without a byte order mark.
    pub const PLAIN: Self = Self { characters: UTF_8, has_mark: false };

    /// The encoding with a name such as `windows-1251`.
    pub fn named(name: &str) -> Option<Self> {
        let characters = encoding_rs::Encoding::for_label_no_replacement(name.as_bytes())?;
        Some(Self { characters, has_mark: false })
    }

    pub fn of(bytes: &[u8]) -> Self {
        let characters = stated(bytes).unwrap_or_else(|| text::guess_encoding(bytes));
        Self { characters, has_mark: encoding_rs::Encoding::for_bom(bytes).is_some() }
    }

    /// The name that [`named`](Self::named) takes.
    pub fn name(self) -> &'static str {
        self.characters.name()
    }

    /// Whether this is UTF-8 or UTF-16.
    pub fn is_unicode(self) -> bool {
        self.characters.output_encoding() == UTF_8
    }

    /// The text without its byte order mark.
    pub fn decode(self, bytes: &[u8]) -> Result<String> {
        text::decode_with_nuls(self.characters, bytes).map(String::from)
    }

    /// The bytes of a file that holds `text`.
    pub fn encode(self, text: &str) -> Result<Vec<u8>> {
        let text = if self.has_mark { &format!("\u{FEFF}{text}") } else { text };
        if self.characters == UTF_16LE {
            return Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        }
        if self.characters == UTF_16BE {
            return Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        match self.characters.encode(text) {
            (bytes, _, false) => Ok(bytes.into()),
            _ => {
                Err(Error::damaged(format!("{} cannot hold this text; choose UTF-8", self.name())))
            }
        }
    }
}

/// The encoding that a byte order mark names. No library knows UTF-16 without one, in which some
/// Sokoban programs save, and which a document's two opening ASCII characters give away.
fn stated(bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    match bytes {
        [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
        [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
        _ => encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| encoding),
    }
}

/// Rules out binary files by their first bytes.
pub(crate) fn could_be_text(sample: &[u8]) -> bool {
    let head = &sample[..sample.len().min(super::HEAD_LEN)];
    !head.contains(&0) || stated(head).is_some_and(|stated| !stated.decode(head).0.contains('\0'))
}

/// A sample of a file as probes see it, which go by ASCII alone. `None` if it is no text.
pub(super) fn rough_text(sample: &[u8]) -> Option<String> {
    let text = could_be_text(sample).then(|| stated(sample).unwrap_or(UTF_8).decode(sample).0)?;
    Some(text::with_plain_line_ends(&text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_encoding_reads_alike_and_is_written_back_as_it_was() {
        let files: [&[u8]; 6] = [
            b"[a\xC3\xA9]",
            b"\xEF\xBB\xBF[a\xC3\xA9]",
            b"[a\xE9]",
            b"\xFF\xFE[\0a\0\xE9\0]\0",
            b"\xFE\xFF\0[\0a\0\xE9\0]",
            b"[\0a\0\xE9\0]\0",
        ];
        for bytes in files {
            let encoding = Encoding::of(bytes);
            assert_eq!(encoding.decode(bytes).unwrap(), "[aé]");
            assert_eq!(encoding.encode("[aé]").unwrap(), bytes);
        }
    }

    #[test]
    fn damage_is_reported_with_its_line() {
        let bytes = b"\xEF\xBB\xBFone\ntwo \xFF";
        assert!(Encoding::of(bytes).decode(bytes).unwrap_err().reason().starts_with("line 2"));
    }
}
