//! Describing and checking Starbound's saves.

use std::fmt;

use pakkit_saves::{Json, sbvj01};

use super::{counted, line, verbatim};
use crate::archive::Verification;
use crate::base::{Result, object};
use crate::formats::starbound::damaged;

#[derive(Clone)]
pub(super) struct Save {
    pub file: sbvj01::Save,
    /// The bytes that it was read from. The format has more than one spelling for some values.
    pub original: Vec<u8>,
}

impl Save {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        Ok(Self { file: sbvj01::Save::read(bytes).map_err(damaged)?, original: bytes.into() })
    }

    pub fn from_json(json: &Json) -> Result<Self> {
        let file = sbvj01::Save::from_json(json).map_err(damaged)?;
        Ok(Self { original: file.to_bytes(), file })
    }

    pub fn verify(&self) -> Verification {
        let extra = self.file.trailing.len();
        let note = format!("the file ends with {} of no known meaning", counted(extra, "byte"));
        Verification {
            notes: (extra > 0).then_some(note).into_iter().collect(),
            ..Verification::default()
        }
    }
}

/// A value in a few words.
pub(super) fn summary(json: &Json) -> String {
    const LONGEST: usize = 60;
    match json {
        Json::Array(items) => format!("[{}]", counted(items.len(), "item")),
        Json::Object(members) => format!("{{{}}}", counted(members.len(), "key")),
        Json::String(text) if text.chars().count() > LONGEST => format!("\"{text:.LONGEST$}...\""),
        _ => json.to_string(),
    }
}

impl fmt::Display for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sbvj01::Save { identifier, version, content, .. } = &self.file;
        let version = version.map(|version| format!(", version {version}")).unwrap_or_default();
        line(f, format_args!("{identifier}{version}"))?;
        for (label, key) in [("Name", "name"), ("Species", "species")] {
            let value = content.get("identity").and_then(|identity| identity.get(key)?.as_str());
            value.iter().try_for_each(|value| line(f, format_args!("{label}: {value}")))?;
        }
        match content {
            Json::Object(members) => members
                .iter()
                .try_for_each(|(key, value)| line(f, format_args!("  {key}: {}", summary(value)))),
            _ => line(f, format_args!("  {}", summary(content))),
        }
    }
}

object!(Save, |save| {
    "format": sbvj01::ID,
    "identifier": save.file.identifier,
    "version": save.file.version,
    "content": verbatim(&save.file.content),
});
