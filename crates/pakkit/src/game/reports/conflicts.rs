//! Every path that has more than one copy, and a summary of who overrides whom.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::order::Skipped;
use super::patched::Overlap;
use super::which::Resolution;
use crate::archive::Buffers;
use crate::base::{Budget, Error, Job, object, parallel};
use crate::game::engine::Engine;
use crate::game::loaded::Game;

/// All the overridden paths of a game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conflicts {
    /// The engine whose rules applied.
    pub engine: Engine,
    /// Who overrides whom, the pair with the most paths first.
    pub overrides: Vec<Override>,
    /// One for each path, sorted. These do not list ignored copies or patches.
    pub conflicts: Vec<Resolution>,
    /// Values in a file that the patches of several mods write, sorted.
    pub overlaps: Vec<Overlap>,
    /// The packs and folders that are not loaded, and so take no part.
    pub skipped: Vec<Skipped>,
    /// Those of [`Game::problems`], and a limit that kept copies from being compared.
    pub problems: Vec<Error>,
}

/// How often one pack or folder hides the files of another.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Override {
    /// The source whose copies are loaded.
    pub winner: String,
    /// The source whose copies are hidden.
    pub hidden: String,
    /// How many copies are hidden.
    pub paths: usize,
    /// How many of those are the same as the winner's.
    pub identical: usize,
}

object!(Conflicts, |report| {
    "engine": report.engine,
    "overrides": report.overrides,
    "conflicts": report.conflicts,
    "overlaps": report.overlaps,
    "skipped": report.skipped,
    "problems": report.problems,
});
object!(Override, |pair| {
    "winner": pair.winner,
    "hidden": pair.hidden,
    "paths": pair.paths,
    "identical": pair.identical,
});

impl Game {
    /// Every path with more than one copy. Copies of equal size are read and compared.
    pub fn conflicts(&self, job: &Job) -> Conflicts {
        let mut files = self.stack.files();
        files.retain(|copies| copies.len() > 1 && !self.stack.accumulates(copies));
        let budget = Budget::new(self.opener.limits);
        let mut conflicts =
            parallel::map(job.thread_count(), &files, |buffers: &mut Buffers, copies| {
                let path = self.stack.request_for(copies[0]);
                self.resolve(path[..].into(), copies, &budget, buffers)
            });
        conflicts.sort_by(|a, b| a.path.cmp(&b.path));
        let (engine, mut problems) = (self.engine(), self.stack.problems.clone());
        problems.extend(budget.spend_decoded(0).err().map(|error| error.in_file(self.label())));
        let (overlaps, skipped) = (self.overlaps(job), self.skipped());
        let overrides = overrides(&conflicts);
        Conflicts { engine, overrides, conflicts, overlaps, skipped, problems }
    }
}

fn overrides(conflicts: &[Resolution]) -> Vec<Override> {
    let mut counts: BTreeMap<(&str, &str), (usize, usize)> = BTreeMap::new();
    for conflict in conflicts {
        let Some(winner) = &conflict.winner else { continue };
        for copy in &conflict.hidden {
            let (paths, identical) = counts.entry((&winner.source, &copy.source)).or_default();
            *paths += 1;
            *identical += usize::from(copy.identical);
        }
    }
    let mut pairs: Vec<Override> = counts
        .into_iter()
        .map(|((winner, hidden), (paths, identical))| Override {
            winner: winner.into(),
            hidden: hidden.into(),
            paths,
            identical,
        })
        .collect();
    pairs.sort_by_key(|pair| Reverse(pair.paths));
    pairs
}
