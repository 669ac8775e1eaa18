//! The search order, and what is left out of it.

use crate::archive::Archive;
use crate::base::{Error, object};
use crate::game::engine::Engine;
use crate::game::loaded::Game;

/// Where an engine looks for a file, and where it does not.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Order {
    /// The engine whose rules applied.
    pub engine: Engine,
    /// The first of these that has a file wins.
    pub layers: Vec<Loaded>,
    /// The packs and folders that are not searched.
    pub skipped: Vec<Skipped>,
    /// See [`Game::problems`].
    pub problems: Vec<Error>,
    /// Those of [`Game::warnings`] that do not just repeat `skipped`.
    pub warnings: Vec<String>,
}

/// A pack, or a folder of loose files, that the engine searches.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// Its path, relative to the game's folder.
    pub source: String,
    /// What the mod calls itself, if it does.
    pub name: Option<String>,
    /// Its contents. A folder's are without the packs in it.
    pub archive: Archive,
    /// Whether it is a folder.
    pub is_folder: bool,
    /// Whether the engine may just as well search it before the one above it.
    pub is_tied: bool,
    /// What puts it in this place, if its name does not show that.
    pub note: Option<String>,
}

/// A pack or a folder that the engine does not search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Skipped {
    /// Its path, relative to the game's folder.
    pub source: String,
    /// Why, and how to have it loaded.
    pub reason: String,
}

object!(Order, |order| {
    "engine": order.engine,
    "layers": order.layers,
    "skipped": order.skipped,
    "problems": order.problems,
    "warnings": order.warnings,
});
object!(Loaded, |layer| {
    "source": layer.source,
    "kind": if layer.is_folder { "folder" } else { "pack" },
    "entries": layer.archive.entries().len(),
    "tied": layer.is_tied,
    "note": layer.note,
    "name": layer.name,
});
object!(Skipped, |skipped| { "source": skipped.source, "reason": skipped.reason });

impl Game {
    /// The search order, and each pack that is not loaded.
    pub fn order(&self) -> Order {
        let layers = self.stack.layers.iter().enumerate().map(|(at, layer)| Loaded {
            source: layer.location.source.clone(),
            name: layer.name.clone(),
            archive: layer.archive.clone(),
            is_folder: layer.location.is_folder,
            is_tied: at > 0 && !self.stack.layers[at - 1].surely_beats(layer),
            note: layer.note.clone(),
        });
        Order {
            engine: self.engine(),
            layers: layers.collect(),
            skipped: self.skipped(),
            problems: self.stack.problems.clone(),
            warnings: self.grave_findings(),
        }
    }

    pub(super) fn skipped(&self) -> Vec<Skipped> {
        let skipped = self.stack.unloaded.iter().map(|unloaded| Skipped {
            source: unloaded.location.source.clone(),
            reason: unloaded.reason.clone(),
        });
        skipped.collect()
    }
}
