//! A Doom map as an asset. It is a run of lumps, so it is found by its label and by no probe.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::doom::{DoomMap, Plan};
use crate::decoders::scene::{Counts, Summary};
use crate::decoders::structured::Structured;
use crate::decoders::{AssetKind, Companion, Content, Format, Shape};

pub(crate) static DOOM: Format = Format {
    id: "doom-map",
    title: "Doom map",
    shape: Shape::Scene,
    kind: AssetKind::Map,
    decode: |_, context| {
        let lump = |name: &str| context.companions.file(Companion::MapLump(name.as_bytes()));
        DoomMap::read(lump).map(Content::from)
    },
    ..Format::DEFAULT
};

#[derive(Serialize)]
struct Described {
    #[serde(flatten)]
    summary: Summary,
    plan: Plan,
}

impl From<DoomMap> for Content {
    fn from(DoomMap { walls, flats, plan }: DoomMap) -> Self {
        let counts = Counts::Map { entities: plan.things.len() };
        let summary = Summary::new(walls.iter().chain(&flats), counts);
        Self::Structured(Arc::new(Described { summary, plan }))
    }
}

impl fmt::Display for Described {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.summary.fmt(f)
    }
}

impl Structured for Described {
    fn viewer(&self) -> &'static str {
        "plan"
    }
}
