//! Decoding pictures and sounds, with a palette from elsewhere if their pack has none.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use pakkit::assets::{Asset, Assets};
use pakkit::{Archive, Format};

use crate::failure::Result;
use crate::place::Place;
use crate::session::{Session, lock};

/// Games keep their palette in one of their first packs.
const MOST_LENDERS: usize = 16;

pub struct Decoder {
    pub assets: Assets,
    /// Made only once a picture lacks something, since that opens other packs.
    borrowing: OnceLock<Assets>,
    /// An animation asks for its frames one by one.
    last: Mutex<Option<(usize, Arc<Asset>)>>,
}

impl Decoder {
    pub fn new(archive: &Archive) -> Self {
        Self { assets: Assets::new(archive), borrowing: OnceLock::new(), last: Mutex::default() }
    }

    pub fn decode(
        &self,
        session: &Session,
        place: &Place,
        index: usize,
    ) -> Result<Option<Arc<Asset>>> {
        if let Some((_, asset)) = lock(&self.last).as_ref().filter(|(known, _)| *known == index) {
            return Ok(Some(asset.clone()));
        }
        let mut asset = self.assets.decode(index)?;
        if asset.as_ref().is_some_and(|asset| asset.problem().is_some()) {
            asset =
                self.borrowing.get_or_init(|| self.with_lenders(session, place)).decode(index)?;
        }
        let asset = asset.map(Arc::new);
        *lock(&self.last) = asset.clone().map(|asset| (index, asset));
        Ok(asset)
    }

    fn with_lenders(&self, session: &Session, place: &Place) -> Assets {
        let plain = || Assets::new(self.assets.archive());
        let named = session.palette.iter().map(|path| (pakkit::Opener::new(), path.clone()));
        let nearby = lenders(session, place).into_iter().map(|path| (session.opener.clone(), path));
        named.chain(nearby).fold(plain(), |assets, (opener, path)| {
            // A lender that fails would take the others with it.
            if plain().with_palette(&opener, &path).is_err() {
                return assets;
            }
            assets.with_palette(&opener, &path).unwrap_or_else(|_| plain())
        })
    }
}

/// The other packs of the game, or those in the same folder.
fn lenders(session: &Session, place: &Place) -> Vec<PathBuf> {
    if let Ok(game) = session.game(place) {
        let layers = game.order().layers;
        let from_base = &layers[layers.len().saturating_sub(MOST_LENDERS)..];
        return from_base.iter().map(|layer| layer.archive.label().into()).collect();
    }
    let Ok(path) = session.root.writable(&place.path) else { return Vec::new() };
    let folder = path.parent().filter(|_| !path.is_dir()).unwrap_or(&path);
    let mut files: Vec<PathBuf> =
        folder.read_dir().into_iter().flatten().flatten().map(|item| item.path()).collect();
    files.sort();
    let may_lend = |file: &PathBuf| {
        let is_palette = file.to_string_lossy().to_ascii_lowercase().ends_with("palette.lmp");
        *file != path && (is_palette || Format::for_path(file).is_ok())
    };
    files.into_iter().filter(may_lend).take(MOST_LENDERS).collect()
}
