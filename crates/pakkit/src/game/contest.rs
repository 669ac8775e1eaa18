//! Which copies compete for the same request, across all layers in one pass.

use std::borrow::Cow;

use foldhash::{HashMap, HashMapExt};

use super::Game;
use super::profiles::{Repeats, doom};
use crate::archive::Entry;

/// One entry of one layer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Spot {
    pub layer: usize,
    pub index: usize,
}

/// The copies of one file in search order. There is at least one.
pub(super) struct Contest {
    pub spots: Vec<Spot>,
}

impl Game {
    pub(super) fn entry(&self, spot: Spot) -> &Entry {
        &self.layers[spot.layer].archive.entries()[spot.index]
    }

    /// What the engine would be asked for to get this entry.
    pub(super) fn request_for(&self, spot: Spot) -> Cow<'_, [u8]> {
        let (entry, profile) = (self.entry(spot), self.profile());
        if profile.has_lumps {
            return doom::request_for(entry);
        }
        profile.with_own_slashes(entry.name.as_bytes())
    }

    pub(super) fn lend_as_requested(&self, spot: Spot) -> Entry {
        let mut entry = self.layers[spot.layer].archive.lend(spot.index);
        if let Cow::Owned(name) = self.request_for(spot) {
            entry.name = name.into();
        }
        entry
    }

    /// The entries of a layer that a request can find, the preferred one of two alike first.
    pub(super) fn spots_of(&self, layer: usize) -> Vec<Spot> {
        let (own, profile) = (&self.layers[layer], self.profile());
        let mut indexes = if profile.has_lumps {
            doom::units(own.archive.entries())
        } else {
            (0..own.archive.entries().len()).collect()
        };
        indexes.retain(|index| !own.unseen.contains_key(index));
        self.by_preference(layer, indexes)
    }

    /// Reorders entries that are in stored order, so that of two alike the one found is first.
    pub(super) fn by_preference(&self, layer: usize, mut indexes: Vec<usize>) -> Vec<Spot> {
        match self.profile().repeats {
            Repeats::LastWins => indexes.reverse(),
            Repeats::MetBySearch => {
                indexes.sort_by_key(|index| !self.layers[layer].picked.contains(index))
            }
            Repeats::FirstWins | Repeats::Undefined => {}
        }
        indexes.into_iter().map(|index| Spot { layer, index }).collect()
    }

    /// Every file of the game.
    ///
    /// Packs and folders may differ on letter case, so that the winner depends on how a name is
    /// asked for. A copy counts as hidden if it loses under its own spelling or, where it would
    /// answer to that too, in lower case.
    pub(super) fn contests(&self) -> Vec<Contest> {
        let [in_packs, on_disk] = [false, true].map(|is_folder| self.matching(is_folder));
        let mut contests: Vec<Contest> = Vec::new();
        let total = self.layers.iter().map(|layer| layer.archive.entries().len()).sum();
        let mut packed: HashMap<Cow<[u8]>, usize> = HashMap::with_capacity(total);
        let mut loose: HashMap<Cow<[u8]>, usize> = HashMap::new();
        for (number, layer) in self.layers.iter().enumerate() {
            let own = if layer.site.is_folder { on_disk } else { in_packs };
            for spot in self.spots_of(number) {
                let request = self.request_for(spot);
                let lower = own.fold(Cow::Borrowed(&request));
                let rival = [&request, &lower].into_iter().flat_map(|name| {
                    let name = || Cow::Borrowed(&name[..]);
                    [packed.get(&*in_packs.fold(name())), loose.get(&*on_disk.fold(name()))]
                });
                let at = rival.flatten().min().copied().unwrap_or(contests.len());
                match contests.get_mut(at) {
                    Some(contest) => contest.spots.push(spot),
                    None => contests.push(Contest { spots: vec![spot] }),
                }
                let table = if layer.site.is_folder { &mut loose } else { &mut packed };
                table.entry(own.fold(request)).or_insert(at);
            }
        }
        contests
    }

    pub(super) fn is_cumulative(&self, contest: &Contest) -> bool {
        (self.profile().is_cumulative)(self.entry(contest.spots[0]).name.as_bytes())
    }

    /// Of copies in search order, those that the engine may take instead of the first.
    pub(super) fn tied(&self, spots: &[Spot]) -> Vec<Spot> {
        let [first, rest @ ..] = spots else { return Vec::new() };
        let is_undefined = self.profile().repeats == Repeats::Undefined;
        let mut leaders = vec![first.layer];
        let may_win = |spot: &Spot| {
            if leaders.last() == Some(&spot.layer) {
                return is_undefined;
            }
            let beats =
                |leader: &usize| self.layers[*leader].surely_beats(&self.layers[spot.layer]);
            let is_beaten = leaders.iter().any(beats);
            leaders.extend((!is_beaten).then_some(spot.layer));
            !is_beaten
        };
        rest.iter().copied().filter(may_win).collect()
    }
}
