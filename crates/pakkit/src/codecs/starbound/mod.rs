//! JSON as Starbound has it: integers are exact, `1` is not `1.0`, and keys keep their order.
//!
//! The parser is our own, since the crates for JSON with comments reject the raw line breaks in
//! strings that the game accepts, and cannot carry a number that is not finite.

pub(crate) mod binary;
mod parse;
mod print;

use crate::base::text::{decode_with_nuls, with_plain_line_ends};
use crate::base::{Error, ErrorKind, Result};

/// How deep arrays and objects may be nested.
pub(crate) const MAX_DEPTH: usize = 256;

const MAX_VALUES: usize = 2_000_000;

/// Counts the values of one file, each of which takes far more memory than its byte or two there.
#[derive(Default)]
struct Tally(usize);

impl Tally {
    /// A deep value counts several times, for the indentation that its text needs.
    fn add(&mut self, depth: usize) -> Result<()> {
        self.0 += 1 + depth / 16;
        if self.0 > MAX_VALUES {
            let cause = format!("it is past the limit of {MAX_VALUES} values");
            return Err(Error::new(ErrorKind::Limit, cause));
        }
        Ok(())
    }
}

/// Text has no way to spell NaN or infinity, so they appear as an object with this one key and
/// the number's 16 hexadecimal digits.
const NOT_FINITE: &str = "$float64";

/// An object's keys and values, in order.
pub(crate) type Members = Vec<(String, Json)>;

/// A JSON value. `{}` prints it as strict JSON on one line, and `{:#}` with indentation.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Json {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number without a fraction or an exponent.
    Integer(i64),
    /// Any other number.
    Float(f64),
    /// A string.
    String(String),
    /// An array.
    Array(Vec<Json>),
    /// An object.
    Object(Members),
}

impl Json {
    /// Reads text by the game's rules, which allow comments but no repeated key.
    pub fn parse(text: &str) -> Result<Self> {
        parse::document(text)
    }

    /// Like [`parse`](Self::parse), for a file in UTF-8, or in UTF-16 with its mark, with any line ends.
    pub fn parse_file(bytes: &[u8]) -> Result<Self> {
        Self::parse(&with_plain_line_ends(&decode_with_nuls(encoding_rs::UTF_8, bytes)?))
    }

    /// An object of those members that have a value.
    pub(crate) fn object<'a>(members: impl IntoIterator<Item = (&'a str, Option<Self>)>) -> Self {
        let present = members.into_iter().filter_map(|(key, value)| Some((key.into(), value?)));
        Self::Object(present.collect())
    }

    /// The member `key` as `convert` reads it, or `None` if it is absent or null. `wanted` says
    /// what it must be.
    pub(crate) fn optional<'a, T>(
        &'a self,
        key: &str,
        wanted: &str,
        convert: impl FnOnce(&'a Self) -> Option<T>,
    ) -> Result<Option<T>> {
        let value = self.get(key).filter(|value| **value != Self::Null);
        value.map(|value| convert(value).ok_or_else(|| must_be(key, wanted))).transpose()
    }

    /// Like [`optional`](Self::optional), for a member that must be there.
    pub(crate) fn required<'a, T>(
        &'a self,
        key: &str,
        wanted: &str,
        convert: impl FnOnce(&'a Self) -> Option<T>,
    ) -> Result<T> {
        self.get(key).and_then(convert).ok_or_else(|| must_be(key, wanted))
    }

    /// Fails if there is any other key, which would otherwise be dropped unseen.
    pub(crate) fn allow_only(&self, keys: &[&str]) -> Result<()> {
        match self.as_object().into_iter().flatten().find(|(key, _)| !keys.contains(&&**key)) {
            Some((key, _)) => Err(Error::damaged(format!(
                "the key {key:?} has no place at the top; the keys there are {}",
                keys.join(", ")
            ))),
            None => Ok(()),
        }
    }

    /// The value under `key`, if this is an object that has it.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_object()?.iter().find(|(own, _)| own == key).map(|(_, value)| value)
    }

    /// The members, if this is an object.
    pub fn as_object(&self) -> Option<&Members> {
        if let Self::Object(members) = self { Some(members) } else { None }
    }

    /// The items, if this is an array.
    pub fn as_array(&self) -> Option<&[Self]> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(text) = self { Some(text) } else { None }
    }
}

fn must_be(key: &str, wanted: &str) -> Error {
    Error::damaged(format!("\"{key}\" must be {wanted}"))
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Self::String(text.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn strict(text: &str) -> String {
        Json::parse(text).unwrap().to_string()
    }

    #[test]
    fn numbers_and_order_are_kept_exactly() {
        let text = r#"{"z":1,"a":1.0,"min":-9223372036854775808,"odd":9007199254740993,"e":1e300,"n":-0.0}"#;
        assert_eq!(strict(text), text);
    }

    #[test]
    fn what_the_game_accepts_becomes_strict_json() {
        let text = "\u{FEFF}// one\n{ /* two */ \"a\" : \"x\n\t//\\ud83d\\ude00\\/\", \"b\": [2.] } // end";
        assert_eq!(strict(text), r#"{"a":"x\n\t//😀/","b":[2.0]}"#);
    }

    #[test]
    fn what_the_game_rejects_is_rejected_with_line_and_cause() {
        for (text, cause) in [
            ("{\n\"a\": 1,\n}", "line 3: a comma"),
            ("[1,]", "a comma"),
            ("{\"a\":1,\n\"a\":2}", "line 2: the key \"a\" is there twice"),
            ("{'a':1}", "a key in double quotes"),
            ("[.5]", "a value"),
            ("[+1]", "a value"),
            ("[01]", "01 is not a number"),
            ("[1e999]", "too large"),
            ("[9223372036854775808]", "too large"),
            ("[\"\\ud800\"]", "escape"),
            ("{} x", "the end of the text"),
            ("/* open", "never closed"),
            ("", "the text ends"),
        ] {
            let error = Json::parse(text).unwrap_err();
            assert!(error.reason().contains(cause), "{text}: {error}");
        }
    }

    #[test]
    fn nesting_is_bounded() {
        let nested = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
        assert!(Json::parse(&nested(MAX_DEPTH)).is_ok());
        assert!(Json::parse(&nested(MAX_DEPTH + 1)).unwrap_err().reason().contains("nested"));
    }

    #[test]
    fn numbers_that_are_not_finite_survive_as_text() {
        for bits in [f64::INFINITY.to_bits(), 0xFFF8_0000_0000_0001] {
            let text = Json::Float(f64::from_bits(bits)).to_string();
            assert!(matches!(Json::parse(&text), Ok(Json::Float(back)) if back.to_bits() == bits));
        }
    }
}
