//! A save as JSON, for editing.
//!
//! `sections` is what counts. A file that is not laid out as the game does it also carries its
//! `original` text, to which edits are applied on the way back.

use super::ini::{self, Keys, Sections};
use super::{ID, Save};
use crate::base::{Error, Result};
use crate::codecs::starbound::Json;
use crate::decoders::encoding::Encoding;

impl Save {
    /// Each section as an object of strings.
    pub fn sections_as_json(&self) -> Json {
        let keys =
            |name| Json::object(self.keys(name).map(|(key, value)| (key, Some(value.into()))));
        Json::object(self.sections().map(|name| (name, Some(keys(name)))))
    }

    /// The form for editing.
    pub fn to_json(&self) -> Json {
        let is_usual = ini::rewrite("", &self.sections) == self.text;
        Json::object([
            ("format", Some(ID.into())),
            ("sections", Some(self.sections_as_json())),
            ("encoding", (self.encoding != Encoding::PLAIN).then(|| self.encoding.name().into())),
            ("byte_order_mark", self.encoding.has_mark.then_some(Json::Bool(true))),
            ("original", (!is_usual).then(|| self.text.as_str().into())),
        ])
    }

    /// The reverse of [`to_json`](Self::to_json).
    pub fn from_json(json: &Json) -> Result<Self> {
        json.allow_only(&["format", "sections", "encoding", "byte_order_mark", "original"])?;
        let named = |name: &Json| Encoding::named(name.as_str()?);
        let mut encoding =
            json.optional("encoding", "the name of an encoding", named)?.unwrap_or(Encoding::PLAIN);
        encoding.has_mark = json.get("byte_order_mark") == Some(&Json::Bool(true));
        let members = json.required("sections", "an object", Json::as_object)?;
        let sections = members.iter().map(|(name, keys)| Ok((name.clone(), section(name, keys)?)));
        let sections: Sections = sections.collect::<Result<_>>()?;
        let original = json.optional("original", "a string", Json::as_str)?;
        Ok(Self { encoding, text: ini::rewrite(original.unwrap_or_default(), &sections), sections })
    }
}

fn section(name: &str, keys: &Json) -> Result<Keys> {
    let unfit = |what: &str| Error::damaged(format!("in the section {name:?}, {what}"));
    if ini::sections(&format!("[{name}]")).keys().ne([name]) || name.contains('\0') {
        return Err(unfit("the name must be one line without spaces around it"));
    }
    let members = keys.as_object().ok_or_else(|| unfit("the keys must be in an object"))?;
    let key_and_value = |(key, value): &(String, Json)| {
        let value = match value {
            Json::String(text) => text.clone(),
            Json::Integer(_) | Json::Float(_) => value.to_string(),
            _ => {
                return Err(unfit(&format!("{key:?} must have a string or a number as its value")));
            }
        };
        let line = format!("[]\n{key}={value}");
        if ini::lines(&line).skip(1).map(|line| line.kind).ne([ini::Kind::Key(key, &value)])
            || line.contains('\0')
        {
            return Err(unfit(&format!(
                "{key:?} and its value do not make one line KEY=VALUE; remove line breaks, spaces around them, and any = from the key"
            )));
        }
        Ok((key.clone(), value))
    };
    members.iter().map(key_and_value).collect()
}
