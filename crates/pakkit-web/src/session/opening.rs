//! Reading a place from the disk.

use std::path::Path;
use std::sync::Arc;

use pakkit::game::{Game, Launch};
use pakkit::{FolderOptions, Format, Opener};

use super::Session;
use crate::base::{Failure, GameChoice, Place, Reason, Result, is_path, lock};
use crate::staging::Base;
use crate::view::Lenders;

impl Session {
    /// Opens the outermost file, folder or game of a place.
    pub fn open(&self, place: &Place) -> Result<Base> {
        let place = &place.outermost();
        let path = self.root.existing(&place.path)?;
        if let Some(choice) = &place.game {
            return self.open_game(place, choice, &path);
        }
        let opener = if path.is_dir() {
            let folders = FolderOptions::verbatim().job(self.job.clone());
            self.opener.clone().folders(if place.shallow {
                folders.exclude("/*/")
            } else {
                folders
            })
        } else {
            let format = place.format.as_deref().map(Format::by_id).transpose()?;
            format.into_iter().fold(self.opener_for(place), Opener::format)
        };
        let archive = self.root.admit(&opener, &path).open(&path)?;
        let base = Base::opened(archive, self.lenders_beside(place));
        Ok(match path.starts_with(self.root.path()) {
            true => base,
            false => base.locked("This is a link to a file elsewhere, which can only be read."),
        })
    }

    pub(super) fn opener_for(&self, place: &Place) -> Opener {
        let (given, opener) = &self.given;
        let is_in_given_folder = given.path.is_empty() && place.inside.is_empty();
        let opener = if place == given || is_in_given_folder { opener } else { &self.opener };
        if place.deleted { opener.clone().include_deleted(true) } else { opener.clone() }
    }

    fn open_game(&self, place: &Place, choice: &GameChoice, path: &Path) -> Result<Base> {
        if let Some(source) = &place.layer {
            let game = self.game(place)?;
            let layer = game.order().layers.into_iter().find(|layer| layer.source == *source);
            let layer = layer.ok_or_else(|| {
                Failure::new(Reason::NotFound, format!("the game does not load {source}"))
            })?;
            return Ok(Base::opened(layer.archive, self.lenders_in(&game))
                .locked("To edit this, open it by itself instead of through the game."));
        }
        let folder = self.root.existing(&place.game_folder(&self.root)?.path)?;
        let opener = self.root.admit(&self.opener, &folder);
        let (launch, opener) = match &self.launch {
            Some(launch) if choice.given => (launch.clone(), admit_settings(opener, launch)),
            _ => (choice.launch(&self.root, place)?, opener),
        };
        let game = Arc::new(Game::open_with(path, &launch, &opener, &self.job)?);
        Ok(Base::of_game(game.clone(), self.lenders_in(&game)))
    }

    /// How a place's game is started, in the terms of the page's controls.
    pub fn choice_of(&self, place: &Place) -> Option<GameChoice> {
        match (place.game.as_ref()?, &self.launch) {
            (choice, Some(launch)) if choice.given => Some(GameChoice::of(
                launch,
                &self.root.path().join(place.game_folder(&self.root).ok()?.path),
            )),
            (choice, _) => Some(choice.clone()),
        }
    }

    fn lenders_in(&self, game: &Game) -> Lenders {
        let layers = game.order().layers.into_iter().map(|layer| layer.archive).collect();
        Lenders { palette: lock(&self.palette).clone(), layers, nearby: None }
    }

    /// The packs in the same folder.
    pub(super) fn lenders_beside(&self, place: &Place) -> Lenders {
        let nearby = self.root.writable(&place.path).ok().map(|path| (self.opener.clone(), path));
        Lenders { palette: lock(&self.palette).clone(), layers: Vec::new(), nearby }
    }
}

/// The folders that the command line names, such as the player's own, may lie anywhere.
fn admit_settings(opener: Opener, launch: &Launch) -> Opener {
    let paths = launch.values().filter(|(id, _)| is_path(launch.engine(), id));
    paths.fold(opener, |opener, (_, path)| opener.clone().confine_to(path).unwrap_or(opener))
}
