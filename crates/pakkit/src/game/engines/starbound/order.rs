//! Sorting the sources by their metadata: names, priorities and dependencies.

use std::collections::{HashMap, HashSet};

use super::metadata::{Metadata, bad_metadata};
use super::operation::Dialect;
use super::precedence::{Walk, ties};
use crate::game::search::{Layer, Rule, Stack, Unloaded};

pub(super) fn settle(stack: &mut Stack, dialect: Dialect) {
    let mut sources = Vec::new();
    for mut layer in std::mem::take(&mut stack.layers) {
        let metadata = Metadata::of(&layer.archive).unwrap_or_else(|error| {
            stack.findings.push(bad_metadata(&layer.location.source, &error));
            Metadata::default()
        });
        layer.note = Some(format!("priority {}", metadata.priority()));
        layer.name = metadata.name.clone();
        if layer.location.is_folder {
            let reason = "the game leaves such files out of an unpacked mod";
            layer.pass_over(|name| is_filtered(name).then_some(reason));
        }
        sources.push((layer, metadata));
    }
    drop_namesakes(stack, &mut sources);
    if dialect == Dialect::Open {
        // The game has a whole path in place of a missing name, and such a path starts with . or /.
        sources.sort_by_cached_key(|(layer, metadata)| {
            metadata.name.clone().unwrap_or_else(|| format!("../{}", layer.location.source))
        });
    }
    sources.sort_by(|(_, a), (_, b)| a.priority().total_cmp(&b.priority()));
    let needs = dependencies(stack, &sources);
    let (order, classes) = load_order(stack, &sources, &needs);
    let ties = match dialect {
        Dialect::Retail => {
            let priority = |at: usize| sources[at].1.priority();
            let is_root = (0..sources.len()).map(|at| priority(at) == priority(classes[at]));
            ties(needs, &classes, is_root.collect(), &order)
        }
        Dialect::Open => vec![None; sources.len()],
    };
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

/// The sources in one order that the game may load them in, and for each its class: the first
/// source of the priority at which it is loaded.
fn load_order(
    stack: &mut Stack,
    sources: &[(Layer, Metadata)],
    needs: &[Vec<usize>],
) -> (Vec<usize>, Vec<usize>) {
    let (mut walk, mut classes, mut class) = (Walk::default(), vec![0; sources.len()], 0);
    for root in 0..sources.len() {
        if sources[root].1.priority() != sources[class].1.priority() {
            class = root;
        }
        let start = walk.order.len();
        walk.visit(root, needs);
        walk.order[start..].iter().for_each(|at| classes[*at] = class);
    }
    let mut in_cycles = HashSet::new();
    for (from, to) in walk.cycles {
        if in_cycles.insert(from) & in_cycles.insert(to) || from == to {
            let [own, other] = [from, to].map(|at| &sources[at].0.location.source);
            let message = format!(
                "it and {other} depend on each other, so the game does not start; remove one of \
                 the names from requires or includes"
            );
            stack.findings.push(Rule::DEPENDENCY_CYCLE.at(own, message));
        }
    }
    (walk.order, classes)
}
