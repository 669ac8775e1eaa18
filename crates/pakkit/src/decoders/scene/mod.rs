//! What a map or a model decodes to, whatever its format, and how that is described and exported.

mod buffer;
mod glb;
mod material;
pub(crate) mod mesh;
mod painter;
pub(crate) mod space;
pub(crate) mod tables;

use std::fmt;
use std::sync::Arc;

pub(crate) use material::{Blend, Texture};
use mesh::Geometry;
pub(crate) use painter::Painter;
use serde::Serialize;

use super::structured::{Files, Structured, counted, line};
use super::{Animation, Content, Pictures};
use crate::base::{Name, Result};

/// What `show` says of a map or a model.
#[derive(Serialize)]
pub(crate) struct Summary {
    /// As they are stored, once each.
    textures: Vec<Name>,
    #[serde(flatten)]
    counts: Counts,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum Counts {
    Map { entities: usize },
    Model { triangles: usize, frame_count: usize, skin_count: usize },
    Nothing {},
}

impl Summary {
    pub fn new(names: impl IntoIterator<Item = impl AsRef<[u8]>>, counts: Counts) -> Self {
        let mut seen = foldhash::HashSet::default();
        let names = names.into_iter().map(|name| Name::from(name.as_ref()));
        let is_new = |name: &Name| !name.as_bytes().is_empty() && seen.insert(name.clone());
        Self { textures: names.filter(is_new).collect(), counts }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.counts {
            Counts::Map { entities: 1 } => write!(f, "1 entity, ")?,
            Counts::Map { entities } => write!(f, "{entities} entities, ")?,
            Counts::Model { triangles, frame_count, skin_count } => {
                let counts =
                    [(triangles, "triangle"), (frame_count, "frame"), (skin_count, "skin")];
                counts
                    .iter()
                    .try_for_each(|(count, noun)| write!(f, "{}, ", counted(*count, noun)))?
            }
            Counts::Nothing {} => {}
        }
        writeln!(f, "{}", counted(self.textures.len(), "named texture"))?;
        self.textures.iter().try_for_each(|name| writeln!(f, "  {name}"))
    }
}

/// A map or a model with its materials. A [`Painter`] makes one.
#[derive(Serialize)]
pub(crate) struct Scene {
    #[serde(flatten)]
    summary: Summary,
    animations: Vec<Name>,
    #[serde(skip)]
    geometry: Geometry,
    /// The pictures that are stored in the file.
    #[serde(skip)]
    pictures: Pictures,
    /// What the glTF file lacks.
    warnings: Vec<String>,
}

impl From<Scene> for Content {
    fn from(scene: Scene) -> Self {
        Self::Structured(Arc::new(scene))
    }
}

impl fmt::Display for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.summary.fmt(f)?;
        let names: Vec<String> = self.animations.iter().map(Name::to_string).collect();
        if names.is_empty() { Ok(()) } else { line(f, format!("Animations: {}", names.join(", "))) }
    }
}

impl Scene {
    fn is_model(&self) -> bool {
        matches!(self.summary.counts, Counts::Model { .. })
    }
}

impl Structured for Scene {
    fn viewer(&self) -> &'static str {
        if self.is_model() { "model" } else { "map" }
    }

    fn exports(&self) -> &'static [&'static str] {
        let can_draw = self.pictures.frames.iter().any(|frame| frame.image().is_ok());
        if can_draw { &["gltf", "png"] } else { &["gltf"] }
    }

    fn export(&self, _: Option<Animation>) -> Result<Files> {
        Ok(vec![("scene.glb".into(), glb::write(&self.geometry, self.is_model())?)])
    }

    fn pictures(&self) -> Option<&Pictures> {
        Some(&self.pictures)
    }

    fn warnings(&self) -> &[String] {
        &self.warnings
    }
}
