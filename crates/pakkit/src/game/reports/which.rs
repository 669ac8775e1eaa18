//! The answer for one path: the copy that wins, those it hides, and the rule that decided.

use crate::archive::{Archive, Buffers, Entry};
use crate::base::{Budget, Error, ErrorKind, Name, Result, object};
use crate::game::loaded::{Game, contents_of};
use crate::game::search::{CopyId, Repeats};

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
    /// For a file of which every copy takes effect, such as `DEHACKED`: all of them, in the
    /// order that they are applied. The winner is the last, and none is hidden.
    pub applied: Vec<Candidate>,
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
    "applied": found.applied,
});

impl Game {
    /// What the engine does when it is asked for `path`.
    ///
    /// For Doom, `path` is a lump, a map, or a name such as `MAP01/THINGS` or `flats/STEP1`.
    pub fn which(&self, path: impl AsRef<[u8]>) -> Resolution {
        let (stack, request) = (&self.stack, self.stack.profile.as_request(path.as_ref()));
        let matches = (self.rules().namespace.find)(stack, &request);
        let budget = Budget::new(self.opener.limits);
        let mut resolution =
            self.resolve(path.as_ref().into(), &matches.found, &budget, &mut Buffers::default());
        let with = |copy, reason| Candidate { reason, ..self.candidate(copy) };
        resolution.ignored =
            matches.ignored.into_iter().map(|(copy, why)| with(copy, Some(why))).collect();
        if let Some(file) = self.patched_file(&request) {
            let patches = file.patches.iter();
            resolution.patches =
                patches.map(|patch| with(patch.copy, patch.doubt.map(String::from))).collect();
            let reason = "this patch does nothing, as no source before it has the file";
            resolution
                .ignored
                .extend(file.idle.iter().map(|copy| with(*copy, Some(reason.into()))));
        }
        resolution.reason = matches.reason.unwrap_or(resolution.reason);
        if let Some(link) = matches.found.first().filter(|copy| stack.links.contains_key(copy)) {
            let (source, target) = (stack.source(*link), stack.entry(stack.followed(*link)));
            resolution.reason += &format!("; in {source} it is a link to {}", target.name);
        }
        for unloaded in &stack.unloaded {
            for (source, archive) in contents_of(unloaded, stack.profile, &self.opener) {
                let Some(index) = archive.find(&request) else { continue };
                let (source, archive) = (source.clone(), archive.clone());
                let reason = Some(format!("not loaded: {}", unloaded.reason));
                resolution.ignored.push(Candidate {
                    source,
                    archive,
                    index,
                    identical: false,
                    reason,
                });
            }
        }
        if let Some(problem) = resolution.winner.as_ref().and_then(|copy| copy.entry().problem()) {
            resolution.reason += &format!("; but that copy cannot be read ({problem})");
        }
        if let Some(Candidate { source, reason: Some(why), .. }) = resolution.ignored.first() {
            resolution.reason += &format!("; the copy in {source} is ignored ({why})");
        }
        resolution
    }

    pub(super) fn candidate(&self, copy: CopyId) -> Candidate {
        let copy = self.stack.followed(copy);
        let layer = &self.stack.layers[copy.layer];
        let (source, archive) = (layer.location.source.clone(), layer.archive.clone());
        Candidate { source, archive, index: copy.index, identical: false, reason: None }
    }

    /// Judges copies that are in search order.
    pub(super) fn resolve(
        &self,
        path: Name,
        copies: &[CopyId],
        budget: &Budget,
        buffers: &mut Buffers,
    ) -> Resolution {
        let accumulates = self.stack.accumulates(copies);
        let mut tied = if accumulates { Vec::new() } else { self.stack.tied(copies) };
        let mut resolution = Resolution {
            path,
            winner: None,
            undecided: Vec::new(),
            hidden: Vec::new(),
            applied: Vec::new(),
            ignored: Vec::new(),
            patches: Vec::new(),
            reason: self.explain(copies, &tied),
        };
        let [first, rest @ ..] = copies else { return resolution };
        let leader = Candidate { identical: true, ..self.candidate(*first) };
        if tied.is_empty() {
            resolution.winner = Some(leader);
        } else {
            resolution.undecided.push(leader);
        }
        if accumulates {
            resolution.applied = copies.iter().rev().map(|copy| self.candidate(*copy)).collect();
            return resolution;
        }
        tied.sort();
        for &copy in rest {
            let identical = self.stack.has_same_contents([*first, copy], budget, buffers);
            let list = match tied.binary_search(&copy) {
                Ok(_) => &mut resolution.undecided,
                Err(_) => &mut resolution.hidden,
            };
            list.push(Candidate { identical, ..self.candidate(copy) });
        }
        resolution
    }

    fn explain(&self, copies: &[CopyId], tied: &[CopyId]) -> String {
        let profile = self.stack.profile;
        let (first, second) = match copies {
            [] => return "nothing that the engine loads has this file".into(),
            [_] => return "it is the only copy that the engine sees".into(),
            [first, second, ..] => (first, tied.first().unwrap_or(second)),
        };
        let (winner, loser) = (&self.stack.layers[first.layer], &self.stack.layers[second.layer]);
        let (engine, ahead, behind) =
            (profile.title, &winner.location.source, &loser.location.source);
        if self.stack.accumulates(copies) {
            return format!("{engine} applies every copy in turn, so none hides another");
        }
        if first.layer == second.layer {
            let [own, other] = [first, second].map(|copy| &self.stack.entry(*copy).name);
            if winner.units.is_some() && !own.as_bytes().eq_ignore_ascii_case(other.as_bytes()) {
                return format!("{own} and {other} in {ahead} compete, and {engine} takes {own}");
            }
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
        if self.stack.unit(*first).len() > 1 {
            return format!("a map is replaced as a unit, and {ahead} is loaded after {behind}");
        }
        if winner.home.is_none() || winner.home != loser.home {
            let [ahead, behind] = [winner, loser].map(|layer| {
                let name = layer.home.as_ref().unwrap_or(&layer.location.source);
                layer.note.as_ref().map_or_else(|| name.clone(), |note| format!("{name} ({note})"))
            });
            return format!("{ahead} is searched before {behind}: {}", profile.between_folders);
        }
        match [winner, loser].map(|layer| layer.home.as_ref() == Some(&layer.location.source)) {
            [true, _] => format!("in {engine}, a loose file wins over the packs in its folder"),
            [_, true] => format!("in {engine}, a pack wins over the loose files in its folder"),
            _ => format!("{ahead} is loaded after {behind}: {}", profile.between_packs),
        }
    }
}
