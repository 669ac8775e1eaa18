//! The one place where bytes become text.

#[cfg(feature = "disks")]
pub(crate) mod charsets;

use std::borrow::Cow;

use encoding_rs::Encoding;

use super::{Error, ErrorKind, Result};

/// The likeliest encoding of text whose format names none. A byte order mark overrules it.
#[cfg(feature = "tools")]
pub(crate) fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

/// Text in whatever encoding its author saved it.
#[cfg(feature = "tools")]
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    guess_encoding(bytes).decode(bytes).0
}

/// Text whose format fixes `encoding`, unless a byte order mark names another.
pub(crate) fn decode_as<'a>(encoding: &'static Encoding, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
    let (text, encoding, is_damaged) = encoding.decode(bytes);
    let is_fault = |c| c == '\0' || (is_damaged && c == char::REPLACEMENT_CHARACTER);
    let Some(fault) = text.find(is_fault) else { return Ok(text) };
    let line = line_of(&text, fault);
    Err(Error::damaged(format!("line {line} is not {}", encoding.name()))
        .advise("save the file as UTF-8"))
}

/// Like [`decode_as`], for text in which a NUL is left for its reader to judge.
pub(crate) fn decode_with_nuls<'a>(
    encoding: &'static Encoding,
    bytes: &'a [u8],
) -> Result<Cow<'a, str>> {
    let (text, encoding, is_damaged) = encoding.decode(bytes);
    if !is_damaged {
        return Ok(text);
    }
    let line = line_of(&text, text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0));
    let cause = format!("this is not {}; save it as UTF-8", encoding.name());
    Err(Error::on_line(ErrorKind::Damaged, line, cause))
}

/// The number of the line that a position is on.
pub(crate) fn line_of(text: &str, position: usize) -> usize {
    text.bytes().take(position).filter(|byte| *byte == b'\n').count() + 1
}

impl Error {
    pub(crate) fn on_line(kind: ErrorKind, line: usize, cause: impl std::fmt::Display) -> Self {
        Self::new(kind, format!("line {line}: {cause}"))
    }
}

/// The text with `\n` for every line end, and without the mark that DOS puts after the last.
pub(crate) fn with_plain_line_ends(text: &str) -> String {
    text.trim_end_matches('\u{1A}').replace("\r\n", "\n").replace('\r', "\n")
}
