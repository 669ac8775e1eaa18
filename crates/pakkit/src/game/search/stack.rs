//! The loaded layers of a game, and which of their entries compete for the same request.

use std::borrow::Cow;

use foldhash::{HashMap, HashMapExt};

use super::finding::Finding;
use super::layer::{Layer, Unloaded};
use super::profile::{Matching, Profile, Repeats};
use super::settings::{Host, Settings};
use crate::archive::Entry;
use crate::base::Error;

pub(crate) struct Stack {
    pub profile: &'static Profile,
    pub settings: Settings,
    /// The first one that has a file wins.
    pub layers: Vec<Layer>,
    pub unloaded: Vec<Unloaded>,
    /// What came to light while loading. Lint adds the rest.
    pub findings: Vec<Finding>,
    pub problems: Vec<Error>,
}

/// One entry of one layer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CopyId {
    pub layer: usize,
    pub index: usize,
}

/// The entries that bear on a request.
#[derive(Default)]
pub(crate) struct Matches {
    /// In search order.
    pub found: Vec<CopyId>,
    pub ignored: Vec<(CopyId, String)>,
    /// What is applied to the winner, in order, each with any doubt about it.
    pub patches: Vec<(CopyId, Option<&'static str>)>,
    /// The rule that decided, if the order of the layers did not.
    pub reason: Option<String>,
}

impl Stack {
    pub fn entry(&self, copy: CopyId) -> &Entry {
        &self.unit(copy)[0]
    }

    /// The entry, and those after it that are loaded with it.
    pub fn unit(&self, copy: CopyId) -> &[Entry] {
        let layer = &self.layers[copy.layer];
        &layer.archive.entries()[copy.index..][..layer.unit(copy.index).map_or(1, |unit| unit.len)]
    }

    pub fn source(&self, copy: CopyId) -> &str {
        &self.layers[copy.layer].location.source
    }

    /// What the engine would be asked for to get this entry.
    pub fn request_for(&self, copy: CopyId) -> Cow<'_, [u8]> {
        match self.layers[copy.layer].unit(copy.index) {
            Some(unit) => unit.request.as_bytes().into(),
            None => self.profile.with_own_slashes(self.entry(copy).name.as_bytes()),
        }
    }

    pub fn lend_as_requested(&self, copy: CopyId) -> Entry {
        let mut entry = self.layers[copy.layer].archive.lend(copy.index);
        if let Cow::Owned(name) = self.request_for(copy) {
            entry.name = name.into();
        }
        entry
    }

    /// How the engine compares a request with the names of loose files, or of packed ones.
    fn matching(&self, is_loose: bool) -> Matching {
        if !is_loose {
            return self.profile.in_packs;
        }
        Matching {
            ignores_case: self.profile.ignores_case_on_disk || self.settings.host != Host::Linux,
            ignores_slashes: self.settings.host == Host::Windows,
        }
    }

    /// The entries whose path is `request`, and those that only look like it.
    pub fn find_path(&self, request: &[u8]) -> Matches {
        let (mut matches, refusal) = (Matches::default(), (self.profile.refuses)(request));
        for (number, layer) in self.layers.iter().enumerate() {
            let (entries, matching) = (layer.archive.entries(), self.matching(layer.is_loose()));
            let mut alike: Vec<usize> = layer.archive.lookup().alike(entries, request).collect();
            alike.reverse();
            for copy in self.by_preference(number, alike) {
                let name = &entries[copy.index].name;
                let fold = |name| matching.fold(Cow::Borrowed(name));
                if let Some(reason) = refusal.or(layer.unseen.get(&copy.index).copied()) {
                    matches.ignored.push((copy, reason.into()));
                } else if fold(name.as_bytes()) == fold(request) {
                    matches.found.push(copy);
                } else {
                    let rule = match name.as_bytes().eq_ignore_ascii_case(request) {
                        true if layer.is_loose() => "letter case matters on Linux",
                        true => "letter case matters in this engine's packs",
                        false => "the engine takes slashes and dots as they are",
                    };
                    matches.ignored.push((copy, format!("it is named {name}, and {rule}")));
                }
            }
        }
        matches
    }

    /// The entries of a layer that a request can find, the preferred one of two alike first.
    fn visible_in(&self, layer: usize) -> Vec<CopyId> {
        let own = &self.layers[layer];
        let mut indexes: Vec<usize> = match &own.units {
            Some(units) => units.iter().map(|unit| unit.index).collect(),
            None => (0..own.archive.entries().len()).collect(),
        };
        indexes.retain(|index| !own.unseen.contains_key(index));
        self.by_preference(layer, indexes)
    }

    /// Reorders entries that are in stored order, so that of two alike the one found is first.
    fn by_preference(&self, layer: usize, mut indexes: Vec<usize>) -> Vec<CopyId> {
        match self.profile.repeats {
            Repeats::LastWins => indexes.reverse(),
            Repeats::MetBySearch => {
                indexes.sort_by_key(|index| !self.layers[layer].picked.contains(index))
            }
            Repeats::FirstWins | Repeats::Undefined => {}
        }
        indexes.into_iter().map(|index| CopyId { layer, index }).collect()
    }

    /// Every file of the game, as its copies in search order.
    ///
    /// Packs and folders may differ on letter case, so that the winner depends on how a name is
    /// asked for. A copy counts as hidden if it loses under its own spelling or, where it would
    /// answer to that too, in lower case.
    pub fn files(&self) -> Vec<Vec<CopyId>> {
        let [in_packs, on_disk] = [false, true].map(|is_loose| self.matching(is_loose));
        let mut files: Vec<Vec<CopyId>> = Vec::new();
        let total = self.layers.iter().map(|layer| layer.archive.entries().len()).sum();
        let mut packed: HashMap<Cow<[u8]>, usize> = HashMap::with_capacity(total);
        let mut loose: HashMap<Cow<[u8]>, usize> = HashMap::new();
        for (number, layer) in self.layers.iter().enumerate() {
            let own = if layer.is_loose() { on_disk } else { in_packs };
            for copy in self.visible_in(number) {
                let request = self.request_for(copy);
                let lower = own.fold(Cow::Borrowed(&request));
                let rival = [&request, &lower].into_iter().flat_map(|name| {
                    let name = || Cow::Borrowed(&name[..]);
                    [packed.get(&*in_packs.fold(name())), loose.get(&*on_disk.fold(name()))]
                });
                let at = rival.flatten().min().copied().unwrap_or(files.len());
                match files.get_mut(at) {
                    Some(copies) => copies.push(copy),
                    None => files.push(vec![copy]),
                }
                let table = if layer.is_loose() { &mut loose } else { &mut packed };
                table.entry(own.fold(request)).or_insert(at);
            }
        }
        files
    }

    /// Whether the engine applies all of these copies of one file.
    pub fn accumulates(&self, copies: &[CopyId]) -> bool {
        copies.first().is_some_and(|copy| (self.profile.accumulates)(&self.request_for(*copy)))
    }

    /// Of copies in search order, those that the engine may take instead of the first.
    pub fn tied(&self, copies: &[CopyId]) -> Vec<CopyId> {
        let [first, rest @ ..] = copies else { return Vec::new() };
        let is_undefined = self.profile.repeats == Repeats::Undefined;
        let mut leaders = vec![first.layer];
        let may_win = |copy: &CopyId| {
            if leaders.last() == Some(&copy.layer) {
                return is_undefined;
            }
            let beats =
                |leader: &usize| self.layers[*leader].surely_beats(&self.layers[copy.layer]);
            let is_beaten = leaders.iter().any(beats);
            leaders.extend((!is_beaten).then_some(copy.layer));
            !is_beaten
        };
        rest.iter().copied().filter(may_win).collect()
    }
}
