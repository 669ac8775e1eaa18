//! Which `.patch` files apply to an asset. They run on top of the winner, whoever that is.

use std::collections::HashMap;

use crate::game::contest::{Contest, Spot};
use crate::game::{Candidate, Finding, Game, Resolution, Rule};

const PATCH: &str = ".patch";

pub(super) fn is_patch(name: &[u8]) -> bool {
    name.last_chunk::<6>().is_some_and(|end| end.eq_ignore_ascii_case(PATCH.as_bytes()))
}

/// A patch attaches only to an asset that is known by the time it is met.
pub(super) fn add_patches(
    game: &Game,
    request: &[u8],
    copies: &[Spot],
    resolution: &mut Resolution,
) {
    if is_patch(request) && copies.len() > 1 {
        resolution.reason = "patches do not hide each other: ask for the patched file to see all \
                             that apply"
            .into();
    }
    let patches = game.matches(&[request, PATCH.as_bytes()].concat()).found;
    for (turn, patch) in patches.iter().enumerate().rev() {
        let follows = |other: &Spot| surely_loads_after(game, patch, other);
        let with = |reason: Option<&str>| Candidate {
            reason: reason.map(String::from),
            ..game.candidate(*patch)
        };
        if copies.iter().all(|copy| surely_loads_after(game, copy, patch)) {
            let reason = "this patch does nothing, as no source before it has the file";
            resolution.ignored.push(with(Some(reason)));
        } else if !copies.iter().any(follows) {
            let reason = "undefined: it applies only if the game happens to meet the file first";
            resolution.patches.push(with(Some(reason)));
        } else {
            let is_tied = patches.get(turn + 1).is_some_and(|before| !follows(before));
            let reason = "undefined: it may also be applied before the patch above";
            resolution.patches.push(with(is_tied.then_some(reason)));
        }
    }
}

/// The patches that no source before them has a file for.
pub(in crate::game) fn idle_patches(game: &Game, contests: &[Contest]) -> Vec<Finding> {
    let key = |contest: &Contest| game.request_for(contest.spots[0]).to_ascii_lowercase();
    let patches = contests.iter().filter(|contest| game.is_cumulative(contest));
    let mut patches = patches.peekable();
    if patches.peek().is_none() {
        return Vec::new();
    }
    let by_path: HashMap<Vec<u8>, &Contest> = contests.iter().map(|it| (key(it), it)).collect();
    let mut findings = Vec::new();
    for contest in patches {
        let name = key(contest);
        let copies = by_path.get(&name[..name.len() - PATCH.len()]).map_or(&[][..], |it| &it.spots);
        for patch in &contest.spots {
            if copies.iter().all(|copy| surely_loads_after(game, copy, patch)) {
                let message = "no source before this one has the file, so the patch does nothing; \
                               check the path, or list that file's mod under includes";
                let finding = Rule::IDLE_PATCH.at(&game.layers[patch.layer].site.source, message);
                findings.push(finding.about(&game.entry(*patch).name));
            }
        }
    }
    findings
}

fn surely_loads_after(game: &Game, late: &Spot, early: &Spot) -> bool {
    late.layer < early.layer && game.layers[late.layer].surely_beats(&game.layers[early.layer])
}
