//! What a format stores beside names and contents, as typed values under namespaced keys.

use std::fmt;

use crate::base::name::{hex, hex_byte};
use crate::base::{Error, Name, Result};

/// The value of an attribute.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// A whole number.
    Integer(i64),
    /// Text in no known encoding, kept as it is stored.
    Text(Name),
    /// Binary data, shown in hexadecimal.
    Bytes(Vec<u8>),
    /// A JSON document.
    Json(String),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::Bytes(bytes) => f.write_str(&hex(bytes)),
            Self::Json(json) => f.write_str(&crate::base::printable(json)),
        }
    }
}

/// The values that an attribute can take.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Domain {
    Integer { min: i64, max: i64 },
    Text { max_len: usize },
    OneOf(&'static [&'static str]),
    Bytes { max_len: usize },
    Json,
}

/// What dropping an attribute costs, and where extraction keeps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Changes what the data means. Dropping it needs consent.
    Essential,
    /// Bookkeeping, such as a time. Dropping it earns a warning.
    Incidental,
    /// Essential, and extracted as a file of its own instead of into the manifest.
    Sidecar,
    /// Worked out from the rest, such as free space. Shown, never written.
    Derived,
}

/// The declaration of an attribute. Formats keep these in statics and list them in their `Info`.
#[derive(Debug)]
pub(crate) struct Attribute {
    pub key: &'static str,
    pub domain: Domain,
    pub role: Role,
    /// What a writer picks when the attribute is absent, so that this value needs no keeping.
    pub usual: Option<&'static str>,
    /// It describes the entry's contents, so it goes when they are replaced.
    pub is_tied_to_contents: bool,
    /// It describes the archive with all its entries, so a copy of some of them goes without it.
    pub is_tied_to_whole: bool,
}

/// Seconds since 1970. Formats without a time zone are read as UTC.
pub(crate) static MTIME: Attribute =
    Attribute::integer("mtime", i64::MIN, i64::MAX).role(Role::Incidental).tied_to_contents();
/// Unix permission bits.
pub(crate) static MODE: Attribute = Attribute::integer("mode", 0, 0o7777).role(Role::Incidental);
/// Where a symbolic link leads.
pub(crate) static LINK: Attribute = Attribute::text("link", 65_535).tied_to_contents();
/// A remark on an entry or an archive.
pub(crate) static COMMENT: Attribute = Attribute::text("comment", 65_535);

impl Attribute {
    pub const fn new(key: &'static str, domain: Domain) -> Self {
        Self {
            key,
            domain,
            role: Role::Essential,
            usual: None,
            is_tied_to_contents: false,
            is_tied_to_whole: false,
        }
    }

    pub const fn integer(key: &'static str, min: i64, max: i64) -> Self {
        Self::new(key, Domain::Integer { min, max })
    }

    pub const fn text(key: &'static str, max_len: usize) -> Self {
        Self::new(key, Domain::Text { max_len })
    }

    pub const fn bytes(key: &'static str, max_len: usize) -> Self {
        Self::new(key, Domain::Bytes { max_len })
    }

    pub const fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub const fn tied_to_contents(self) -> Self {
        Self { is_tied_to_contents: true, ..self }
    }

    pub const fn tied_to_whole(self) -> Self {
        Self { is_tied_to_whole: true, ..self }
    }

    pub const fn usually(self, usual: &'static str) -> Self {
        Self { usual: Some(usual), ..self }
    }

    /// Whether a writer could not come up with `value` by itself.
    pub fn is_worth_keeping(&self, value: &Value) -> bool {
        self.role != Role::Derived && self.usual.is_none_or(|usual| value.to_string() != usual)
    }

    /// Reads a value as typed in a flag or stored in a manifest.
    pub fn parse(&self, text: &[u8]) -> Result<Value> {
        let utf8 = std::str::from_utf8(text).ok();
        let value = match self.domain {
            Domain::Integer { .. } => utf8.and_then(parse_integer).map(Value::Integer),
            Domain::Text { .. } => Some(Value::Text(text.into())),
            Domain::OneOf(choices) => choices
                .iter()
                .find(|choice| choice.as_bytes().eq_ignore_ascii_case(text))
                .map(|&choice| Value::Text(choice.into())),
            Domain::Bytes { .. } => {
                text.chunks(2).map(hex_byte).collect::<Option<_>>().map(Value::Bytes)
            }
            Domain::Json => utf8.map(|json| Value::Json(json.into())),
        };
        value.filter(|value| self.admits(value)).ok_or_else(|| {
            Error::refused(format!("{} cannot be \"{}\"", self.key, Name::from(text)))
                .advise(format!("it takes {}", self.domain))
        })
    }

    pub fn admits(&self, value: &Value) -> bool {
        match (self.domain, value) {
            (Domain::Integer { min, max }, Value::Integer(number)) => (min..=max).contains(number),
            (Domain::Text { max_len }, Value::Text(text)) => text.len() <= max_len,
            (Domain::OneOf(choices), Value::Text(text)) => choices.contains(&&*text.to_text()),
            (Domain::Bytes { max_len }, Value::Bytes(bytes)) => bytes.len() <= max_len,
            (Domain::Json, Value::Json(_)) => true,
            _ => false,
        }
    }
}

fn parse_integer(text: &str) -> Option<i64> {
    match text.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => i64::from_str_radix(digits, 16).ok(),
        Some(("0o", digits)) => i64::from_str_radix(digits, 8).ok(),
        _ => text.parse().ok(),
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer { min: i64::MIN, max: i64::MAX } => f.write_str("a whole number"),
            Self::Integer { min, max } => write!(f, "a number from {min} to {max}"),
            Self::Text { max_len } => write!(f, "text of up to {max_len} bytes"),
            Self::OneOf(choices) => write!(f, "one of {}", choices.join(", ")),
            Self::Bytes { max_len } => write!(f, "up to {max_len} bytes in hexadecimal"),
            Self::Json => f.write_str("JSON"),
        }
    }
}

/// The attributes of an entry or an archive, sorted by key.
#[derive(Clone, Default)]
pub struct Attributes(Option<Box<Pairs>>);

/// Behind a pointer, so that the many entries without attributes stay small.
#[derive(Clone, Default)]
struct Pairs(Vec<(&'static Attribute, Value)>);

impl Attributes {
    /// The value under `key`, such as `mtime` or `wad2.type`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.iter().find(|(other, _)| *other == key).map(|(_, value)| value)
    }

    /// Every key with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        self.declared().map(|(attribute, value)| (attribute.key, value))
    }

    pub(crate) fn declared(&self) -> impl Iterator<Item = (&'static Attribute, &Value)> {
        self.0.iter().flat_map(|pairs| &pairs.0).map(|(attribute, value)| (*attribute, value))
    }

    pub(crate) fn integer(&self, attribute: &Attribute) -> Option<i64> {
        match self.get(attribute.key)? {
            Value::Integer(number) => Some(*number),
            _ => None,
        }
    }

    /// The bytes of a text, binary or JSON value.
    pub(crate) fn bytes(&self, attribute: &Attribute) -> Option<&[u8]> {
        match self.get(attribute.key)? {
            Value::Text(text) => Some(text.as_bytes()),
            Value::Bytes(bytes) => Some(bytes),
            Value::Json(json) => Some(json.as_bytes()),
            Value::Integer(_) => None,
        }
    }

    pub(crate) fn set(&mut self, attribute: &'static Attribute, value: Value) {
        let pairs = &mut self.0.get_or_insert_default().0;
        match pairs.binary_search_by_key(&attribute.key, |(other, _)| other.key) {
            Ok(at) => pairs[at].1 = value,
            Err(at) => {
                pairs.reserve_exact(1);
                pairs.insert(at, (attribute, value));
            }
        }
    }

    pub(crate) fn set_integer(&mut self, attribute: &'static Attribute, number: impl Into<i64>) {
        self.set(attribute, Value::Integer(number.into()));
    }

    /// Sets a text attribute, unless `text` is empty.
    pub(crate) fn set_text(&mut self, attribute: &'static Attribute, text: &[u8]) {
        if !text.is_empty() {
            self.set(attribute, Value::Text(text.into()));
        }
    }

    /// Sets a binary attribute, unless `bytes` is empty.
    pub(crate) fn set_bytes(&mut self, attribute: &'static Attribute, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.set(attribute, Value::Bytes(bytes.into()));
        }
    }

    pub(crate) fn retain(&mut self, mut keep: impl FnMut(&'static Attribute, &Value) -> bool) {
        if let Some(pairs) = &mut self.0 {
            pairs.0.retain(|(attribute, value)| keep(attribute, value));
        }
    }
}

impl PartialEq for Attributes {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl fmt::Debug for Attributes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
