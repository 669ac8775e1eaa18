//! The JSON of the core types, which the command and the page share. Fields are only ever added.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::value::RawValue;

use super::extract::Extracted;
use super::identify::Identity;
use crate::archive::writer::Notice;
use crate::archive::{Attributes, Entry, Format, Value, Verification};
use crate::base::name::hex;
use crate::base::{Confidence, Error, Name, object};
use crate::write::Saved;

object!(Notice, |notice| { "severity": notice.severity.as_str(), "entry": notice.entry, "message": notice.message });
object!(Saved, |saved| { "size": saved.size, "dead_space": saved.dead_space });
object!(Extracted, |done| { "files": done.files, "size": done.size, "failures": done.failures, "warnings": done.warnings });
object!(Verification, |found| {
    "result": found.verdict().as_str(),
    "checksums": found.checksums,
    "failures": found.failures,
    "notes": found.notes,
});
object!(Identity, |identity| {
    "format": identity.format,
    "confidence": identity.confidence.map_or("none", Confidence::as_str),
    "reason": identity.reason,
});
object!(Format, |format| {
    "id": format.id(),
    "title": format.title(),
    "extensions": format.extensions(),
    "read": true,
    "write": format.can_write(),
    "append": format.can_append(),
    "compressions": format.compressions(),
});

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("name", &self.name)?;
        if self.name.as_str().is_none() {
            map.serialize_entry("name_hex", &hex(self.name.as_bytes()))?;
        }
        if let Some(group) = &self.group {
            map.serialize_entry("group", &**group)?;
        }
        map.serialize_entry("kind", self.kind.as_str())?;
        map.serialize_entry("size", &self.size)?;
        map.serialize_entry("stored_size", &self.stored_size())?;
        map.serialize_entry("compression", &self.compression())?;
        map.serialize_entry("attributes", &self.attributes)?;
        if let Some(problem) = self.problem() {
            map.serialize_entry("problem", problem)?;
        }
        map.end()
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_text())
    }
}

impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Serialize for Attributes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Integer(number) => number.serialize(serializer),
            Self::Text(text) => text.serialize(serializer),
            Self::Bytes(bytes) => hex(bytes).serialize(serializer),
            // Passed through as text, so that `1.0` and large integers stay as they are.
            Self::Json(json) => match serde_json::from_str::<&RawValue>(json) {
                Ok(raw) => raw.serialize(serializer),
                Err(_) => json.serialize(serializer),
            },
        }
    }
}
