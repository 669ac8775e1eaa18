//! The answer for one path: the copy that wins, those it hides, and the rule that decided.

use std::borrow::Cow;

use super::Game;
use super::contest::Spot;
use super::profiles::{Repeats, doom};
use crate::archive::{Archive, Buffers, Entry};
use crate::base::{Budget, Error, ErrorKind, Name, Result, object};

/// One copy of a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Candidate {
    /// The pack or the folder that holds it, relative to the game's folder.
    pub source: String,
    /// That pack or folder, to read the copy from.
    pub archive: Archive,
    /// The copy's position in `archive`.
    pub index: usize,
    /// Whether it has the same contents as the winner, or as the first of the undecided copies.
    pub identical: bool,
    /// For an ignored copy, why the engine does not see it.
    pub reason: Option<String>,
}

impl Candidate {
    /// The entry, whose name may be spelled otherwise than the path.
    pub fn entry(&self) -> &Entry {
        &self.archive.entries()[self.index]
    }
}

/// What an engine does when it is asked for one path.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Resolution {
    /// The path that was asked for.
    pub path: Name,
    /// The copy that is loaded. `None` if there is none, or if the engine's choice is undefined.
    pub winner: Option<Candidate>,
    /// Where the engine's choice is undefined, the copies that it chooses among.
    pub undecided: Vec<Candidate>,
    /// The copies that lose, in search order.
    pub hidden: Vec<Candidate>,
    /// Copies that take no part: in a pack that is not loaded, or under a name that does not match.
    pub ignored: Vec<Candidate>,
    /// Starbound: the `.patch` files that are applied to the winner, in order.
    pub patches: Vec<Candidate>,
    /// The rule that decided.
    pub reason: String,
}

impl Resolution {
    /// Whether all competing copies are the same, so that it does not matter which one wins.
    pub fn is_harmless(&self) -> bool {
        self.undecided.iter().chain(&self.hidden).all(|copy| copy.identical)
    }

    /// The copy whose bytes the engine gets, or an error that says why there is no such copy.
    pub fn loaded(&self) -> Result<&Candidate> {
        let any = self.undecided.first().filter(|_| self.undecided.iter().all(|c| c.identical));
        self.winner.as_ref().or(any).ok_or_else(|| {
            let kind =
                if self.undecided.is_empty() { ErrorKind::NotFound } else { ErrorKind::Refused };
            Error::new(kind, &self.reason).in_entry(&self.path)
        })
    }
}

object!(Candidate, |copy| {
    "source": copy.source,
    "name": copy.entry().path(),
    "index": copy.index,
    "size": copy.entry().size,
    "identical": copy.identical,
    "reason": copy.reason,
});
object!(Resolution, |found| {
    "path": found.path,
    "winner": found.winner,
    "hidden": found.hidden,
    "reason": found.reason,
    "harmless": found.is_harmless(),
    "undecided": found.undecided,
    "ignored": found.ignored,
    "patches": found.patches,
});

/// The entries that bear on a request.
#[derive(Default)]
pub(super) struct Matches {
    pub found: Vec<Spot>,
    pub ignored: Vec<(Spot, String)>,
}

impl Game {
    /// What the engine does when it is asked for `path`.
    ///
    /// For Doom, `path` is a lump, a map, or a name such as `MAP01/THINGS` or `flats/STEP1`.
    pub fn which(&self, path: impl AsRef<[u8]>) -> Resolution {
        let profile = self.profile();
        let request = profile.as_request(path.as_ref());
        let matches =
            if profile.has_lumps { doom::matches(self, &request) } else { self.matches(&request) };
        let budget = Budget::new(self.opener.limits);
        let mut resolution =
            self.resolve(path.as_ref().into(), &matches.found, &budget, &mut Buffers::default());
        let ignore = |copy, reason| Candidate { reason: Some(reason), ..copy };
        for (spot, reason) in matches.ignored {
            resolution.ignored.push(ignore(self.candidate(spot), reason));
        }
        for unloaded in &self.unloaded {
            for (source, archive) in unloaded.contents(self) {
                let Some(index) = archive.find(&request) else { continue };
                let (source, archive) = (source.clone(), archive.clone());
                let copy = Candidate { source, archive, index, identical: false, reason: None };
                resolution.ignored.push(ignore(copy, format!("not loaded: {}", unloaded.reason)));
            }
        }
        (profile.add_patches)(self, &request, &matches.found, &mut resolution);
        if let Some(problem) = resolution.winner.as_ref().and_then(|copy| copy.entry().problem()) {
            resolution.reason += &format!("; but that copy cannot be read ({problem})");
        }
        if let Some(Candidate { source, reason: Some(why), .. }) = resolution.ignored.first() {
            resolution.reason += &format!("; the copy in {source} is ignored ({why})");
        }
        resolution
    }

    pub(super) fn matches(&self, request: &[u8]) -> Matches {
        let (mut matches, profile) = (Matches::default(), self.profile());
        let refusal = (profile.refuses)(request);
        for (number, layer) in self.layers.iter().enumerate() {
            let (entries, matching) =
                (layer.archive.entries(), self.matching(layer.site.is_folder));
            let mut alike: Vec<usize> = layer.archive.lookup().alike(entries, request).collect();
            alike.reverse();
            for spot in self.by_preference(number, alike) {
                let name = &entries[spot.index].name;
                let fold = |name| matching.fold(Cow::Borrowed(name));
                if let Some(reason) = refusal.or(layer.unseen.get(&spot.index).copied()) {
                    matches.ignored.push((spot, reason.into()));
                } else if fold(name.as_bytes()) == fold(request) {
                    matches.found.push(spot);
                } else {
                    let rule = match name.as_bytes().eq_ignore_ascii_case(request) {
                        true if layer.site.is_folder => "letter case matters on Linux",
                        true => "letter case matters in this engine's packs",
                        false => "the engine takes slashes and dots as they are",
                    };
                    matches.ignored.push((spot, format!("it is named {name}, and {rule}")));
                }
            }
        }
        matches
    }

    pub(super) fn candidate(&self, spot: Spot) -> Candidate {
        let layer = &self.layers[spot.layer];
        let (source, archive) = (layer.site.source.clone(), layer.archive.clone());
        Candidate { source, archive, index: spot.index, identical: false, reason: None }
    }

    /// Judges copies that are in search order.
    pub(super) fn resolve(
        &self,
        path: Name,
        spots: &[Spot],
        budget: &Budget,
        buffers: &mut Buffers,
    ) -> Resolution {
        let mut tied = self.tied(spots);
        let mut resolution = Resolution {
            path,
            winner: None,
            undecided: Vec::new(),
            hidden: Vec::new(),
            ignored: Vec::new(),
            patches: Vec::new(),
            reason: self.explain(spots, &tied),
        };
        let [first, rest @ ..] = spots else { return resolution };
        let leader = Candidate { identical: true, ..self.candidate(*first) };
        if tied.is_empty() {
            resolution.winner = Some(leader);
        } else {
            resolution.undecided.push(leader);
        }
        tied.sort();
        for &spot in rest {
            let identical = self.has_same_contents([*first, spot], budget, buffers);
            let list = match tied.binary_search(&spot) {
                Ok(_) => &mut resolution.undecided,
                Err(_) => &mut resolution.hidden,
            };
            list.push(Candidate { identical, ..self.candidate(spot) });
        }
        resolution
    }

    fn explain(&self, spots: &[Spot], tied: &[Spot]) -> String {
        let profile = self.profile();
        let (first, second) = match spots {
            [] => return "nothing that the engine loads has this file".into(),
            [_] => return "it is the only copy that the engine sees".into(),
            [first, second, ..] => (first, tied.first().unwrap_or(second)),
        };
        let (winner, loser) = (&self.layers[first.layer], &self.layers[second.layer]);
        let (engine, ahead, behind) = (profile.title, &winner.site.source, &loser.site.source);
        if first.layer == second.layer {
            return match profile.repeats {
                Repeats::FirstWins => {
                    format!("{ahead} has the name twice; {engine} takes the first")
                }
                Repeats::LastWins => format!("{ahead} has the name twice; {engine} takes the last"),
                Repeats::MetBySearch => format!(
                    "{ahead} has the name twice; {engine} takes the one that its binary search meets"
                ),
                Repeats::Undefined => {
                    format!("undefined: {ahead} has the name twice, and {engine} may take either")
                }
            };
        }
        if !tied.is_empty() {
            return format!(
                "undefined: {engine} sorts {ahead} and {behind} as equal, in no set order"
            );
        }
        if profile.has_lumps && doom::unit_of(self, *first).len() > 1 {
            return format!("a map is replaced as a unit, and {ahead} is loaded after {behind}");
        }
        if winner.home.is_none() || winner.home != loser.home {
            let [ahead, behind] = [winner, loser].map(|layer| {
                let name = layer.home.as_ref().unwrap_or(&layer.site.source);
                layer.note.as_ref().map_or_else(|| name.clone(), |note| format!("{name} ({note})"))
            });
            return format!("{ahead} is searched before {behind}: {}", profile.between_folders);
        }
        match [winner, loser].map(|layer| layer.home.as_ref() == Some(&layer.site.source)) {
            [true, _] => format!("in {engine}, a loose file wins over the packs in its folder"),
            [_, true] => format!("in {engine}, a pack wins over the loose files in its folder"),
            _ => format!("{ahead} is loaded after {behind}: {}", profile.between_packs),
        }
    }
}
