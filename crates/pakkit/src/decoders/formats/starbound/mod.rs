//! Describing and checking Starbound's saves.

mod sbvj01;

use std::fmt;
use std::sync::Arc;

use crate::base::{Match, Result, object};
use crate::codecs::starbound::Json;
use crate::decoders::structured::{
    Checks, Converted, Files, Structured, counted, json_file, line, verbatim,
};
use crate::decoders::{Animation, AssetKind, Content, Format, Hints, Shape};

pub(crate) static FORMAT: Format = Format {
    id: sbvj01::ID,
    title: "Starbound save",
    extensions: &["player", "clientcontext"],
    shape: Shape::Document,
    kind: AssetKind::Document,
    probe,
    decode: |bytes, _| Ok(Save::content(sbvj01::Save::read(bytes)?, bytes.into())),
    from_json: Some(|json| {
        let file = sbvj01::Save::from_json(json)?;
        let bytes = file.to_bytes();
        Ok(Save::content(file, bytes))
    }),
    ..Format::DEFAULT
};

fn probe(sample: &[u8], _: &Hints) -> Option<Match> {
    let rest = sample.strip_prefix(sbvj01::SIGNATURE)?;
    // Text that begins with the word lacks the identifier's length and the version's flag.
    let flag = rest.first().and_then(|len| rest.get(1 + usize::from(*len)));
    let claim = if matches!(flag, Some(0 | 1)) { Match::certain } else { Match::possible };
    claim("it begins with SBVJ01")
}

pub(crate) struct Save {
    pub file: sbvj01::Save,
    /// The bytes that it was read from. The format has more than one spelling for some values.
    pub original: Vec<u8>,
}

impl Save {
    fn content(file: sbvj01::Save, original: Vec<u8>) -> Content {
        Content::Structured(Arc::new(Self { file, original }))
    }
}

impl Structured for Save {
    fn viewer(&self) -> &'static str {
        "values"
    }

    fn exports(&self) -> &'static [&'static str] {
        &["json"]
    }

    fn export(&self, _: Option<Animation>) -> Result<Files> {
        Ok(vec![("save.json".into(), json_file(&self.file.to_json()))])
    }

    fn convert(&self, id: &str) -> Result<Option<Converted>> {
        Ok(match id {
            sbvj01::ID => Some(Converted::exactly(self.original.clone())),
            "json" => Some(Converted::to_json(&self.file.to_json(), &self.original, |json| {
                Ok(sbvj01::Save::from_json(json)?.to_bytes())
            })),
            _ => None,
        })
    }

    fn verify(&self) -> Checks {
        let extra = self.file.trailing.len();
        let note = format!("the file ends with {} of no known meaning", counted(extra, "byte"));
        Checks { notes: (extra > 0).then_some(note).into_iter().collect(), ..Checks::default() }
    }
}

/// A value in a few words.
pub(crate) fn summary(json: &Json) -> String {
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
