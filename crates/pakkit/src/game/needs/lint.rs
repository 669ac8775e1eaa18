//! The faults of a game's maps.

use super::choose;
use super::walk::Graph;
use crate::base::{ErrorKind, Job};
use crate::game::loaded::Game;
use crate::game::references::{Class, Reference, Stock, Target};
use crate::game::search::{CopyId, Finding, Rule};

/// What a pack lacks may be in the game that it is for, so only a whole game has missing files.
pub(in crate::game) fn findings(game: &Game, is_whole: bool) -> Vec<Finding> {
    let Ok(files) = game.files(&Stock::default()) else { return Vec::new() };
    let maps = choose::maps(&files);
    let Ok(graph) = Graph::read(&files, &maps, &Job::new()) else { return Vec::new() };
    let mut found: Vec<(CopyId, Finding)> = Vec::new();
    let about = |copy, rule: Rule, message| {
        (copy, rule.at(files.stack.source(copy), message).about(&files.name(copy)))
    };
    for row in graph.rows(&files, &maps) {
        let Target::File(copy) = row.reference.target else { continue };
        let Some(scanned) = graph.scans.get(&copy) else { continue };
        found.extend(scanned.findings.iter().map(|finding| (copy, finding.clone())));
        let is_lacking = |it: &&Reference| {
            is_whole
                && it.target == Target::Absent
                && it.class.max(row.reference.class) <= Class::Guess
        };
        for Reference { path, through, rule, class, .. } in
            scanned.references.iter().filter(is_lacking)
        {
            let way = through.last().map(|last| format!(" through {last}")).unwrap_or_default();
            let is_sure = (*class).max(row.reference.class) == Class::Needed;
            let verb = if is_sure { "needs" } else { "seems to need" };
            let message = format!(
                "it {verb} {path}{way}, which is not there; add that or drop the reference"
            );
            let (copy, finding) = about(copy, *rule, message);
            found.push((copy, if is_sure { finding } else { finding.softened() }));
        }
    }
    // A file in no known format may be a port's own, and other rules report a damaged pack or map.
    let is_reported = |kind| matches!(kind, ErrorKind::UnknownFormat | ErrorKind::NotFound);
    for (copy, error) in graph.failures.iter().filter(|(_, error)| !is_reported(error.kind())) {
        let message = format!("what it needs is unknown: {}", error.reason());
        found.push(about(*copy, Rule::UNREADABLE_MAP, message));
    }
    // Nobody but its makers can mend what a game ships with.
    let judged =
        found.into_iter().map(|(copy, it)| if files.is_shipped(copy) { it.softened() } else { it });
    judged.chain((files.conventions.check)(&files)).collect()
}
