//! Content that is neither pixels nor samples: levels, saves and the like.

use std::any::Any;
use std::fmt;

use super::{Animation, Format, Pictures};
use crate::base::{Error, Result, printable};
use crate::codecs::starbound::Json;

/// Relative paths, each with its contents.
pub(crate) type Files = Vec<(String, Vec<u8>)>;

/// Content that describes and exports itself. `Display` gives whole lines that are safe for a
/// terminal, and `Serialize` an object.
pub(crate) trait Structured:
    Any + fmt::Display + erased_serde::Serialize + Send + Sync
{
    /// How a front should show it, such as `sokoban` or `values`.
    fn viewer(&self) -> &'static str;

    /// The forms that it can be exported in, such as `png` or `json`.
    fn exports(&self) -> &'static [&'static str] {
        &[]
    }

    /// Files that any program opens, under safe names.
    fn export(&self, _animation: Option<Animation>) -> Result<Files> {
        Ok(Files::new())
    }

    /// Its format, where reading all of it tells more than the probe could.
    fn format(&self) -> Option<&'static Format> {
        None
    }

    /// The pictures that are stored within it, such as a map's textures.
    fn pictures(&self) -> Option<&Pictures> {
        None
    }

    /// What its [`export`](Self::export) lacks.
    fn warnings(&self) -> &[String] {
        &[]
    }

    fn verify(&self) -> Checks {
        Checks::default()
    }

    /// The content in the format with this id, or `None` if that cannot hold such content.
    fn convert(&self, _id: &str) -> Result<Option<Converted>> {
        Ok(None)
    }
}

erased_serde::serialize_trait_object!(Structured);

/// What checking the content showed.
#[derive(Default)]
pub(crate) struct Checks {
    pub passed: usize,
    pub failures: Vec<Error>,
    pub notes: Vec<String>,
}

/// A file in another format, and what the user should know of it.
pub(crate) struct Converted {
    pub bytes: Vec<u8>,
    pub remarks: Vec<Remark>,
}

pub(crate) enum Remark {
    Loss(String),
    Warning(String),
}

impl Converted {
    pub fn exactly(bytes: Vec<u8>) -> Self {
        Self { bytes, remarks: Vec::new() }
    }

    /// A save's JSON form, with a loss noted unless converting it `back` gives the `original`.
    pub fn to_json(json: &Json, original: &[u8], back: impl Fn(&Json) -> Result<Vec<u8>>) -> Self {
        let bytes = json_file(json);
        let loss = match Json::parse_file(&bytes).and_then(|json| back(&json)) {
            Ok(bytes) if bytes == original => None,
            Ok(_) => Some("the save spells some values in an unusual way, so it would not come back byte for byte".into()),
            Err(error) => Some(format!("the JSON could not be converted back as it is ({error})")),
        };
        Self { bytes, remarks: loss.into_iter().map(Remark::Loss).collect() }
    }
}

pub(super) fn json_file(json: &Json) -> Vec<u8> {
    format!("{json:#}\n").into()
}

/// A value that serialises as its own text, so that `1.0` and the order of keys stay as they are.
pub(super) fn verbatim(json: &Json) -> Option<Box<serde_json::value::RawValue>> {
    serde_json::value::RawValue::from_string(json.to_string()).ok()
}

/// Writes one line that is safe for a terminal.
pub(crate) fn line(f: &mut fmt::Formatter<'_>, text: impl fmt::Display) -> fmt::Result {
    writeln!(f, "{}", printable(&text.to_string().replace('\t', " ")))
}

/// A number with its noun, which takes an `s` unless the number is 1.
pub(super) fn counted(number: usize, noun: &str) -> String {
    let ending = if noun.ends_with(['x', 'h']) { "es" } else { "s" };
    format!("{number} {noun}{}", if number == 1 { "" } else { ending })
}
