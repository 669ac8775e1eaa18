//! What edits apply to: a source as it was when it was opened.

use std::sync::Arc;

use pakkit::game::Game;
use pakkit::{Archive, Draft, Format};

use crate::base::{Failure, Result};
use crate::view::Lenders;

/// Asking the disk about more files than this for every thumbnail would be felt.
const MOST_QUICK_FILES: usize = 2000;

pub struct Base {
    pub archive: Archive,
    pub lenders: Lenders,
    /// The game whose winning files the archive holds.
    pub game: Option<Arc<Game>>,
    /// It has no file yet.
    pub is_new: bool,
    /// Why it cannot be edited.
    pub locked: Option<String>,
    loose_files: usize,
}

impl Base {
    pub fn opened(archive: Archive, lenders: Lenders) -> Self {
        let (locked, loose_files) = match archive.format() {
            None => (
                Some("Only packs can be edited here. Save this folder as a pack first.".into()),
                archive.entries().len(),
            ),
            Some(format) if format.can_write() => (None, 0),
            Some(format) => {
                let title = format.title();
                (
                    Some(format!(
                        "pakkit does not write {title}. Save it as another format first."
                    )),
                    0,
                )
            }
        };
        Self { archive, lenders, game: None, is_new: false, locked, loose_files }
    }

    pub fn empty(format: Format, lenders: Lenders) -> Self {
        Self { is_new: true, ..Self::opened(Draft::new(format).plan().preview().clone(), lenders) }
    }

    pub fn of_game(game: Arc<Game>, lenders: Lenders) -> Self {
        let folders = game.order().layers.into_iter().filter(|layer| layer.is_folder);
        let loose_files = folders.map(|folder| folder.archive.entries().len()).sum();
        let merged = Self::opened(game.merged(), lenders);
        Self { game: Some(game), loose_files, ..merged }
            .locked("To edit a game, open one of its packs by itself.")
    }

    pub fn locked(self, why: &str) -> Self {
        Self { locked: Some(why.into()), ..self }
    }

    pub fn is_stale(&self) -> bool {
        self.game.as_ref().map_or_else(|| self.archive.is_stale(), |game| game.is_stale())
    }

    pub fn is_slow_to_check(&self) -> bool {
        self.loose_files > MOST_QUICK_FILES
    }

    pub(super) fn draft(&self) -> Result<Draft> {
        match (&self.locked, self.archive.format()) {
            (Some(why), _) => Err(Failure::refused(why)),
            (None, Some(format)) if self.is_new => Ok(Draft::new(format)),
            _ => Ok(Draft::edit(&self.archive)?),
        }
    }
}
