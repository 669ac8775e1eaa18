//! Entry names: the stored bytes, and the text and lookup keys derived from them.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::hash::{Hash, Hasher};

pub(crate) use pkit::layout::{fold_byte, without_root};

/// An entry's name exactly as stored, less padding. No encoding is assumed.
///
/// `Display` is safe for a terminal: control characters and bytes that are not UTF-8 appear as
/// `\xNN`, and [`Name::unescape`] reverses that.
///
/// ```
/// use pakkit::Name;
///
/// let name = Name::from(&b"\xD1\xEE\xE4.wav"[..]);
/// assert_eq!(name.to_string(), r"\xD1\xEE\xE4.wav");
/// assert_eq!(Name::unescape(name.to_string().as_bytes()), name);
/// ```
#[derive(Clone)]
pub struct Name(Bytes);

/// Opening a large archive is mostly the cost of its memory, so a short name takes none of its own.
#[derive(Clone)]
enum Bytes {
    Short { len: u8, bytes: [u8; SHORT] },
    Long(Box<[u8]>),
}

const SHORT: usize = 22;

impl Name {
    /// The name in a fixed-width field, which ends at the first NUL or fills the field.
    #[inline]
    pub(crate) fn from_field(field: &[u8]) -> Self {
        until_nul(field).into()
    }

    /// The name that `pieces` spell one after another.
    #[inline]
    pub(crate) fn joined(pieces: &[&[u8]]) -> Self {
        let (mut bytes, mut len) = ([0; SHORT], 0);
        for piece in pieces {
            let Some(room) = bytes.get_mut(len..len + piece.len()) else {
                return pieces.concat().into();
            };
            room.copy_from_slice(piece);
            len += piece.len();
        }
        Self(Bytes::Short { len: len as u8, bytes })
    }

    /// The stored bytes.
    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        match &self.0 {
            Bytes::Short { len, bytes } => &bytes[..usize::from(*len)],
            Bytes::Long(bytes) => bytes,
        }
    }

    /// The name as text, if it is UTF-8.
    pub fn as_str(&self) -> Option<&str> {
        std::str::from_utf8(self.as_bytes()).ok()
    }

    /// The name itself if it is UTF-8, and otherwise its escaped form.
    pub fn to_text(&self) -> Cow<'_, str> {
        self.as_str().map_or_else(|| escape(self.as_bytes(), is_unprintable).into(), Cow::Borrowed)
    }

    /// Turns each `\xNN` into the byte that it stands for.
    pub fn unescape(text: &[u8]) -> Self {
        let mut bytes = Vec::with_capacity(text.len());
        let mut rest = text;
        while let [first, tail @ ..] = rest {
            let escaped = rest.strip_prefix(br"\x").and_then(|digits| hex_byte(digits.get(..2)?));
            bytes.push(escaped.unwrap_or(*first));
            rest = if escaped.is_some() { &rest[4..] } else { tail };
        }
        bytes.into()
    }

    pub(crate) fn len(&self) -> usize {
        self.as_bytes().len()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.as_str() {
            Some(text) if is_printable(text) => f.pad(text),
            _ => f.pad(&escape(self.as_bytes(), is_unprintable)),
        }
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}\"")
    }
}

impl Default for Name {
    fn default() -> Self {
        "".into()
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl Eq for Name {}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_bytes().cmp(other.as_bytes())
    }
}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_bytes().hash(state);
    }
}

impl AsRef<[u8]> for Name {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl From<&[u8]> for Name {
    #[inline]
    fn from(bytes: &[u8]) -> Self {
        let mut short = [0; SHORT];
        let Some(start) = short.get_mut(..bytes.len()) else {
            return Self(Bytes::Long(bytes.into()));
        };
        start.copy_from_slice(bytes);
        Self(Bytes::Short { len: bytes.len() as u8, bytes: short })
    }
}

impl From<Vec<u8>> for Name {
    fn from(bytes: Vec<u8>) -> Self {
        if bytes.len() > SHORT { Self(Bytes::Long(bytes.into())) } else { bytes[..].into() }
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        text.into_bytes().into()
    }
}

/// Text made safe for a terminal: control and text-direction characters become `\xNN`.
///
/// ```
/// assert_eq!(pakkit::printable("a\u{1b}[2J"), r"a\x1B[2J");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    if is_printable(text) {
        return text.into();
    }
    let mut out = String::new();
    text.chars().for_each(|c| push_char(&mut out, c, is_unprintable(c)));
    out.into()
}

fn is_printable(text: &str) -> bool {
    text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'))
        || !text.chars().any(is_unprintable)
}

pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}')
}

/// Writes backslashes, bytes that are not UTF-8 and the chosen characters as `\xNN`.
pub(crate) fn escape(bytes: &[u8], chosen: impl Fn(char) -> bool) -> String {
    let mut out = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        chunk.valid().chars().for_each(|c| push_char(&mut out, c, c == '\\' || chosen(c)));
        push_escapes(&mut out, chunk.invalid());
    }
    out
}

fn push_char(out: &mut String, c: char, escaped: bool) {
    if escaped { push_escapes(out, c.encode_utf8(&mut [0; 4]).as_bytes()) } else { out.push(c) }
}

fn push_escapes(out: &mut String, bytes: &[u8]) {
    for byte in bytes {
        let _ = write!(out, "\\x{byte:02X}");
    }
}

/// Lower-case hexadecimal.
pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes.iter().fold(String::with_capacity(bytes.len() * 2), |mut out, byte| {
        let _ = write!(out, "{byte:02x}");
        out
    })
}

/// The byte that two hexadecimal digits spell.
pub(crate) fn hex_byte(digits: &[u8]) -> Option<u8> {
    let [high, low] = *digits else { return None };
    let value = char::from(high).to_digit(16)? * 16 + char::from(low).to_digit(16)?;
    u8::try_from(value).ok()
}

/// The bytes before the first NUL, or all of them. Eight are looked at at once.
#[inline]
pub(crate) fn until_nul(field: &[u8]) -> &[u8] {
    const ONES: u64 = u64::MAX / 0xFF;
    let (words, tail) = field.as_chunks();
    let in_words = words.iter().enumerate().find_map(|(at, word)| {
        let word = u64::from_le_bytes(*word);
        let zeros = word.wrapping_sub(ONES) & !word & (ONES << 7);
        (zeros != 0).then(|| 8 * at + zeros.trailing_zeros() as usize / 8)
    });
    let in_tail = || Some(8 * words.len() + tail.iter().position(|byte| *byte == 0)?);
    &field[..in_words.or_else(in_tail).unwrap_or(field.len())]
}

/// Whether two names differ only in ASCII case, the kind of slash or a leading root.
pub(crate) fn same_when_folded(a: &[u8], b: &[u8]) -> bool {
    let (a, b) = (without_root(a), without_root(b));
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| fold_byte(*a) == fold_byte(*b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_survives_display_and_unescape() {
        for byte in 0..=255 {
            let name = Name::from(&[0xFF, b'\\', b'x', b'4', b'1', byte][..]);
            let shown = name.to_string();
            assert!(!shown.contains(char::is_control));
            assert_eq!(Name::unescape(shown.as_bytes()), name);
        }
    }

    #[test]
    fn a_field_ends_at_its_first_nul_wherever_that_is() {
        for (len, filler) in (0..=19).flat_map(|len| [1, 0x80, 0xFF].map(|filler| (len, filler))) {
            let mut field = [filler; 19];
            field.iter_mut().skip(len).step_by(3).for_each(|byte| *byte = 0);
            assert_eq!(until_nul(&field).len(), len);
        }
    }

    #[test]
    fn a_printable_name_keeps_its_backslash() {
        assert_eq!(Name::from(r"VILE\1").to_string(), r"VILE\1");
    }
}
