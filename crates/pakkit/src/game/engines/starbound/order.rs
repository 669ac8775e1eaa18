//! Sorting the sources by their metadata: names, priorities and dependencies.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::metadata::{Metadata, bad_metadata};
use crate::game::search::{Layer, Rule, Stack, Tie, Unloaded};

pub(super) fn settle(stack: &mut Stack) {
    let mut sources = Vec::new();
    for mut layer in std::mem::take(&mut stack.layers) {
        let metadata = Metadata::of(&layer.archive).unwrap_or_else(|error| {
            stack.findings.push(bad_metadata(&layer.location.source, &error));
            Metadata::default()
        });
        layer.note = Some(format!("priority {}", metadata.priority()));
        if layer.location.is_folder {
            let reason = "the game leaves such files out of an unpacked mod";
            layer.pass_over(|name| is_filtered(name).then_some(reason));
        }
        sources.push((layer, metadata));
    }
    drop_namesakes(stack, &mut sources);
    sources.sort_by(|(_, a), (_, b)| a.priority().total_cmp(&b.priority()));
    let needs = dependencies(stack, &sources);
    let (order, ties) = load_order(stack, &sources, &needs);
    let mut layers: Vec<Option<Layer>> =
        sources.into_iter().map(|(layer, _)| Some(layer)).collect();
    let take = |at: usize| Some(Layer { tie: ties[at].clone(), ..layers[at].take()? });
    stack.layers = order.into_iter().rev().filter_map(take).collect();
}

/// Whether the game leaves this file of an unpacked mod out.
fn is_filtered(name: &[u8]) -> bool {
    const ENDINGS: [&str; 8] =
        ["thumbs.db", ".bak", ".tmp", ".zip", ".orig", ".fail", ".psd", ".tmx"];
    let name = name.to_ascii_lowercase();
    name == b"_metadata"
        || name.split(|byte| *byte == b'/').any(|part| matches!(part, [b'.' | b'~', ..]))
        || ENDINGS.iter().any(|ending| name.ends_with(ending.as_bytes()))
}

/// Of sources with one name the highest priority stays, and among equals the one found last.
fn drop_namesakes(stack: &mut Stack, sources: &mut Vec<(Layer, Metadata)>) {
    let mut best: HashMap<String, (f64, String)> = HashMap::new();
    for (layer, metadata) in &*sources {
        let Some(name) = &metadata.name else { continue };
        if best.get(name).is_none_or(|(priority, _)| metadata.priority() >= *priority) {
            best.insert(name.clone(), (metadata.priority(), layer.location.source.clone()));
        }
    }
    sources.retain(|(layer, metadata)| {
        let Some((name, (_, kept))) = metadata.name.as_ref().and_then(|n| best.get_key_value(n))
        else {
            return true;
        };
        if *kept != layer.location.source {
            let reason = format!(
                "{kept} is also named \"{name}\" and is loaded instead; remove one of them"
            );
            stack.unloaded.push(Unloaded::new(
                layer.location.clone(),
                Some(Rule::DUPLICATE_MOD),
                reason,
            ));
        }
        *kept == layer.location.source
    });
}

/// For each source, those that are loaded before it.
fn dependencies(stack: &mut Stack, sources: &[(Layer, Metadata)]) -> Vec<Vec<usize>> {
    let named =
        sources.iter().enumerate().filter_map(|(at, (_, own))| Some((own.name.as_ref()?, at)));
    let by_name: HashMap<&String, usize> = named.collect();
    let needs_of = |(layer, metadata): &(Layer, Metadata)| {
        let requires = metadata.requires.iter().flatten();
        for name in requires.clone().filter(|name| !by_name.contains_key(name)) {
            let message = format!(
                "it requires \"{name}\", which is not installed, so the game does not start; \
                 install that mod, or list it under includes if it is optional"
            );
            stack.findings.push(Rule::MISSING_DEPENDENCY.at(&layer.location.source, message));
        }
        let names = metadata.includes.iter().flatten().chain(requires);
        names.filter_map(|name| by_name.get(name).copied()).collect()
    };
    sources.iter().map(needs_of).collect()
}

/// The sources in one order that the game may load them in, and what all such orders share.
///
/// The game's sort is unstable, so any source of a priority may be the first to be walked.
fn load_order(
    stack: &mut Stack,
    sources: &[(Layer, Metadata)],
    needs: &[Vec<usize>],
) -> (Vec<usize>, Vec<Option<Tie>>) {
    let (mut order, mut ties) = (Vec::new(), vec![None::<Tie>; sources.len()]);
    let (mut class, mut in_cycles) = (0, HashSet::new());
    for root in 0..sources.len() {
        if sources[root].1.priority() != sources[class].1.priority() {
            class = root;
        }
        let is_loaded = |at: usize| ties[at].as_ref().is_some_and(|tie| tie.class != class);
        let (walked, cycle) = walk(root, needs, is_loaded);
        for (turn, at) in walked.into_iter().enumerate() {
            let tie = ties[at].get_or_insert_with(|| {
                order.push(at);
                Tie { class, turns: BTreeMap::new() }
            });
            tie.turns.insert(root, turn);
        }
        if let Some((from, to)) =
            cycle.filter(|(from, to)| in_cycles.insert(*from) & in_cycles.insert(*to))
        {
            let message = format!(
                "it and {} depend on each other, so the game does not start; remove one of the \
                 names from requires or includes",
                sources[to].0.location.source
            );
            stack
                .findings
                .push(Rule::DEPENDENCY_CYCLE.at(&sources[from].0.location.source, message));
        }
    }
    (order, ties)
}

/// `root` after all that it needs, depth first, and the link that closes a cycle if there is one.
fn walk(
    root: usize,
    needs: &[Vec<usize>],
    is_loaded: impl Fn(usize) -> bool,
) -> (Vec<usize>, Option<(usize, usize)>) {
    let (mut walked, mut cycle) = (Vec::new(), None);
    let mut is_done = HashMap::from([(root, false)]);
    let mut path = if is_loaded(root) { Vec::new() } else { vec![(root, needs[root].iter())] };
    while let Some((at, rest)) = path.last_mut() {
        let at = *at;
        match rest.find(|next| !is_loaded(**next)).map(|next| (*next, is_done.get(next))) {
            None => {
                is_done.insert(at, true);
                walked.push(at);
                path.pop();
            }
            Some((next, None)) => {
                is_done.insert(next, false);
                path.push((next, needs[next].iter()));
            }
            Some((next, Some(false))) => cycle = cycle.or(Some((at, next))),
            Some((_, Some(true))) => {}
        }
    }
    (walked, cycle)
}
