//! What players have already.

use foldhash::HashSet;

use super::Files;
use crate::archive::Archive;
use crate::game::search::{CopyId, Matching};

/// What a clean install supplies: the packs that the engine ships with, unless others are
/// [named](Self::with).
#[derive(Clone, Debug, Default)]
pub struct Stock {
    pub(in crate::game) is_named: bool,
    /// In search order.
    pub(in crate::game) archives: Vec<Archive>,
    /// As [`key`](Self::key) spells them.
    pub(in crate::game) names: HashSet<Vec<u8>>,
}

/// How a file compares with the stock.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    Own,
    Stock,
    /// The stock has other contents under its name.
    Override,
}

impl Stock {
    pub(in crate::game) fn key(path: &[u8]) -> Vec<u8> {
        let path = crate::base::name::without_root(path);
        Matching::ANY_CASE_OR_SLASH.fold(path.into()).into()
    }
}

impl Files<'_> {
    pub fn is_shipped(&self, copy: CopyId) -> bool {
        (self.conventions.is_shipped)(self.stack, &self.stack.layers[copy.layer])
    }

    /// Whether anything at all counts as stock.
    pub fn has_stock(&self) -> bool {
        let is_shipped = |layer| (self.conventions.is_shipped)(self.stack, layer);
        self.stock.is_named || self.stack.layers.iter().any(is_shipped)
    }

    /// The copy that a clean install would load.
    pub fn stock_copy(&self, path: &[u8]) -> Option<(&Archive, usize)> {
        if self.stock.is_named {
            return self.stock.archives.iter().find_map(|pack| Some((pack, pack.find(path)?)));
        }
        let copy = self.matches(path).found.into_iter().find(|copy| self.is_shipped(*copy))?;
        Some((&self.stack.layers[copy.layer].archive, copy.index))
    }

    pub fn is_in_stock(&self, path: &[u8]) -> bool {
        self.stock.is_named
            && (self.stock.names.contains(&Stock::key(path)) || self.stock_copy(path).is_some())
    }

    /// A copy that cannot be read is not known to be the stock's.
    pub fn standing(&self, copy: CopyId) -> Standing {
        if !self.stock.is_named && self.is_shipped(copy) {
            return Standing::Stock;
        }
        let path = self.stack.request_for(copy);
        let Some((pack, index)) = self.stock_copy(&path) else {
            return if self.is_in_stock(&path) { Standing::Stock } else { Standing::Own };
        };
        let is_same = |(step, own): (usize, &crate::archive::Entry)| {
            let ours = || self.read(CopyId { index: copy.index + step, ..copy });
            pack.entries().get(index + step).is_some_and(|theirs| theirs.size == own.size)
                && ours().is_ok_and(|ours| pack.read(index + step).is_ok_and(|it| it == ours))
        };
        match self.stack.unit(self.stack.followed(copy)).iter().enumerate().all(is_same) {
            true => Standing::Stock,
            false => Standing::Override,
        }
    }
}
