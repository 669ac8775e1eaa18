//! Text in the encodings that editors save it in, and the way back to the same bytes.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::{Error, Result};

/// How a text file is encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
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

    /// Tells the encoding by content. What is neither UTF-8 nor UTF-16 is taken for Windows-1252.
    pub fn of(bytes: &[u8]) -> Self {
        if let Some((characters, _)) = encoding_rs::Encoding::for_bom(bytes) {
            return Self { characters, has_mark: true };
        }
        let characters = match bytes {
            [1..=255, 0, 1..=255, 0, ..] => UTF_16LE,
            [0, 1..=255, 0, 1..=255, ..] => UTF_16BE,
            _ if str::from_utf8(bytes).is_ok() => UTF_8,
            _ => WINDOWS_1252,
        };
        Self { characters, has_mark: false }
    }

    /// The name that [`named`](Self::named) takes.
    pub fn name(self) -> &'static str {
        self.characters.name()
    }

    /// Whether this is UTF-8 or UTF-16.
    pub fn is_unicode(self) -> bool {
        self.characters.output_encoding() == UTF_8
    }

    /// The text without its byte order mark. What cannot be decoded becomes U+FFFD.
    pub fn decode_lossily(self, bytes: &[u8]) -> String {
        self.characters.decode_with_bom_removal(bytes).0.into()
    }

    /// The text without its byte order mark.
    pub fn decode(self, bytes: &[u8]) -> Result<String> {
        let (text, is_damaged) = self.characters.decode_with_bom_removal(bytes);
        if !is_damaged {
            return Ok(text.into());
        }
        let line = line_of(&text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
        Err(Error::on_line(line, format_args!("this is not {}; save it as UTF-8", self.name())))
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
            _ => Err(Error::new(format!("{} cannot hold this text; choose UTF-8", self.name()))),
        }
    }
}

/// The text with `\n` for every line end, and without the mark that DOS puts after the last.
pub fn with_plain_line_ends(text: &str) -> String {
    text.trim_end_matches('\u{1A}').replace("\r\n", "\n").replace('\r', "\n")
}

/// The number of the line that a position is on.
pub(crate) fn line_of(text: &str, position: usize) -> usize {
    text.bytes().take(position).filter(|byte| *byte == b'\n').count() + 1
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
        assert!(Encoding::of(bytes).decode(bytes).unwrap_err().cause.starts_with("line 2"));
    }
}
