//! The text formats as assets. `show` lists their textures, and they are exported as they are.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::shaders;
use super::source_text::{self, MapSource};
use super::tokens::{Tokens, narrowed};
use super::vmt::{self, Vmt};
use crate::base::{Match, Name};
use crate::decoders::formats::common;
use crate::decoders::formats::models::md3;
use crate::decoders::scene::{Counts, Summary};
use crate::decoders::structured::{Structured, counted};
use crate::decoders::{AssetKind, Content, Expected, Format, Shape};

pub(in crate::decoders) static MAP_SOURCE: Format = Format {
    id: "map-source",
    title: "Quake map source",
    extensions: &["map"],
    shape: Shape::TEXT,
    kind: AssetKind::Map,
    probe: |head, hints| {
        let has_brush = source_text::begins_like_one(&narrowed(head))?;
        (has_brush || hints.has_extension(&["map"]))
            .then(|| Match::likely("it begins with an entity, as a map's source does"))?
    },
    decode: |bytes, _| {
        let text = narrowed(bytes);
        let map = MapSource::parse(&text)?;
        let summary = Summary::new(map.textures, Counts::Map { entities: map.entities.len() });
        Ok(Text { summary, shaders: Vec::new() }.into())
    },
    ..Format::DEFAULT
};

pub(in crate::decoders) static SHADERS: Format = Format {
    id: "quake3-shader",
    title: "Quake 3 shader script",
    extensions: &["shader"],
    shape: Shape::TEXT,
    kind: AssetKind::Text,
    expected: |hints| Expected::perhaps_if(hints.has_extension(&["shader"])),
    probe: |head, hints| {
        let has_block = || {
            Tokens::new(&narrowed(head), shaders::SYNTAX).nth(1).is_some_and(|it| it.is_mark(b'{'))
        };
        (hints.has_extension(&["shader"]) && has_block())
            .then(|| Match::likely("it is named as a script, and begins with a definition"))?
    },
    decode: |bytes, _| {
        let text = narrowed(bytes);
        // A script that the engine ignores is still text, and lint says what is wrong with it.
        let Ok(shaders) = shaders::parse(&text) else { return Ok(Content::Verbatim) };
        let stages = shaders.iter().flat_map(|shader| shader.look().stages);
        let summary = Summary::new(stages.flat_map(|stage| stage.pictures), Counts::Nothing {});
        Ok(Text { summary, shaders: shaders.iter().map(|it| it.name.into()).collect() }.into())
    },
    ..Format::DEFAULT
};

pub(in crate::decoders) static SKIN: Format = Format {
    id: "md3-skin",
    title: "Quake 3 model skin",
    extensions: &["skin"],
    expected: |hints| Expected::perhaps_if(hints.has_extension(&["skin"])),
    probe: |head, hints| {
        let is_list = || common::is_text(head) && head.contains(&b',');
        (hints.has_extension(&["skin"]) && is_list())
            .then(|| Match::likely("it is named as a skin, and pairs surfaces with shaders"))?
    },
    decode: |bytes, _| Ok(Text::of(md3::skin(&narrowed(bytes)).map(|(_, shader)| shader)).into()),
    ..SHADERS
};

pub(in crate::decoders) static VMT: Format = Format {
    id: "vmt",
    title: "Source material",
    extensions: &["vmt"],
    expected: |hints| Expected::perhaps_if(hints.has_extension(&["vmt"])),
    probe: |head, hints| {
        (hints.has_extension(&["vmt"]) && vmt::begins_like_one(&narrowed(head)))
            .then(|| Match::likely("it is named as a material, and has a block of parameters"))?
    },
    decode: |bytes, _| Ok(Text::of(Vmt::parse(&narrowed(bytes))?.textures).into()),
    ..SHADERS
};

#[derive(Serialize)]
struct Text {
    #[serde(flatten)]
    summary: Summary,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shaders: Vec<Name>,
}

impl Text {
    fn of<'a>(textures: impl IntoIterator<Item = &'a [u8]>) -> Self {
        Self { summary: Summary::new(textures, Counts::Nothing {}), shaders: Vec::new() }
    }
}

impl From<Text> for Content {
    fn from(text: Text) -> Self {
        Self::Structured(Arc::new(text))
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.shaders.is_empty() {
            writeln!(f, "{}", counted(self.shaders.len(), "shader"))?;
        }
        self.shaders.iter().try_for_each(|name| writeln!(f, "  {name}"))?;
        self.summary.fmt(f)
    }
}

impl Structured for Text {
    fn viewer(&self) -> &'static str {
        "text"
    }
}
