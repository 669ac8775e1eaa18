//! Which `.patch` files apply to an asset. They run on top of the winner, whoever that is.

use std::collections::HashMap;

use crate::game::search::{CopyId, Finding, Matches, Rule, Stack};

const PATCH: &str = ".patch";

pub(super) fn is_patch(name: &[u8]) -> bool {
    name.last_chunk::<6>().is_some_and(|end| end.eq_ignore_ascii_case(PATCH.as_bytes()))
}

/// A patch attaches only to an asset that is known by the time it is met.
pub(super) fn find(stack: &Stack, request: &[u8]) -> Matches {
    let mut matches = stack.find_path(request);
    let copies = &matches.found;
    if is_patch(request) && copies.len() > 1 {
        let reason =
            "patches do not hide each other: ask for the patched file to see all that apply";
        matches.reason = Some(reason.into());
    }
    let patches = stack.find_path(&[request, PATCH.as_bytes()].concat()).found;
    for (turn, patch) in patches.iter().enumerate().rev() {
        let follows = |other: &CopyId| surely_loads_after(stack, patch, other);
        if copies.iter().all(|copy| surely_loads_after(stack, copy, patch)) {
            let reason = "this patch does nothing, as no source before it has the file";
            matches.ignored.push((*patch, reason.into()));
        } else if !copies.iter().any(follows) {
            let doubt = "undefined: it applies only if the game happens to meet the file first";
            matches.patches.push((*patch, Some(doubt)));
        } else {
            let is_tied = patches.get(turn + 1).is_some_and(|before| !follows(before));
            let doubt = "undefined: it may also be applied before the patch above";
            matches.patches.push((*patch, is_tied.then_some(doubt)));
        }
    }
    matches
}

/// The patches that no source before them has a file for.
pub(super) fn idle_patches(stack: &Stack, files: &[Vec<CopyId>]) -> Vec<Finding> {
    let key = |copies: &[CopyId]| stack.request_for(copies[0]).to_ascii_lowercase();
    let patches = files.iter().filter(|copies| stack.accumulates(copies));
    let mut patches = patches.peekable();
    if patches.peek().is_none() {
        return Vec::new();
    }
    let by_path: HashMap<Vec<u8>, &Vec<CopyId>> = files.iter().map(|it| (key(it), it)).collect();
    let mut findings = Vec::new();
    for namesakes in patches {
        let name = key(namesakes);
        let copies = by_path.get(&name[..name.len() - PATCH.len()]).map_or(&[][..], |it| it);
        for patch in namesakes {
            if copies.iter().all(|copy| surely_loads_after(stack, copy, patch)) {
                let message = "no source before this one has the file, so the patch does nothing; \
                               check the path, or list that file's mod under includes";
                let finding = Rule::IDLE_PATCH.at(stack.source(*patch), message);
                findings.push(finding.about(&stack.entry(*patch).name));
            }
        }
    }
    findings
}

fn surely_loads_after(stack: &Stack, late: &CopyId, early: &CopyId) -> bool {
    late.layer < early.layer && stack.layers[late.layer].surely_beats(&stack.layers[early.layer])
}
