//! Reading what the user names as a clean install.

use std::path::Path;

use crate::archive::Archive;
use crate::base::{AtPath, ErrorKind, Job, Result, text};
use crate::decoders::could_be_text;
use crate::game::loaded::Game;
use crate::game::references::Stock;
use crate::game::search::Location;

impl Stock {
    /// Counts a pack, a folder or a text file with one name on each line as stock, in place of the
    /// engine's shipped packs. A folder is a clean install of `game`, or one of its game folders.
    pub fn with(mut self, game: &Game, address: impl AsRef<Path>) -> Result<Self> {
        let address = address.as_ref();
        let archives = match address.is_dir() {
            true => in_folder(game, address)?,
            false => match game.opener.open(address) {
                Err(error) if error.kind() == ErrorKind::UnknownFormat => {
                    let list = game.opener.open_bytes(address)?;
                    let list = list.read("the list", 0, list.len()).at_path(address)?;
                    could_be_text(&list).then_some(()).ok_or(error)?;
                    self.names.extend(names_in(&text::decode(&list)));
                    Vec::new()
                }
                pack => vec![pack?],
            },
        };
        if let Some(problem) = archives.iter().flat_map(Archive::problems).next() {
            return Err(problem.clone());
        }
        self.archives.splice(..0, archives);
        Ok(Self { is_named: true, ..self })
    }
}

/// In search order.
fn in_folder(game: &Game, folder: &Path) -> Result<Vec<Archive>> {
    let (root, mut launch) = (Location::root(folder), game.launch.clone());
    let base = launch.settings.base.clone().unwrap_or_else(|| game.stack.profile.base.into());
    let has_base = base.file_name().is_some() && root.reach(&base).is_some();
    if has_base || game.engine().is_game(folder) {
        launch.settings.mods.retain(|name| name.is_relative() && root.reach(name).is_some());
        launch.settings.base.take_if(|_| !has_base);
        let clean = Game::open_with(folder, &launch, &game.opener, &Job::new())?;
        return clean.problems().first().cloned().map_or_else(|| Ok(vec![clean.merged()]), Err);
    }
    let packs = root.children().into_iter().filter(|child| game.stack.profile.is_pack(child));
    let packs = packs.rev().map(|pack| game.opener.open(pack.path));
    [game.opener.open(folder)].into_iter().chain(packs).collect()
}

fn names_in(list: &str) -> impl Iterator<Item = Vec<u8>> {
    let lines = list.split(['\r', '\n']).map(|line| line.trim().trim_matches('"'));
    let names =
        lines.filter(|line| !line.is_empty() && !line.starts_with("//") && !line.starts_with('#'));
    names.map(|name| Stock::key(name.as_bytes()))
}
