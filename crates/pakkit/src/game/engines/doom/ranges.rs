//! The lumps that the engine passes over although no later lump has their name.

use std::collections::HashMap;

use super::lumps::{NAMESPACES, is_named, namespace_of};
use crate::archive::Entry;
use crate::base::Name;
use crate::game::search::Stack;
use crate::game::search::settings::VANILLA;

pub(super) fn settle(stack: &mut Stack) {
    if !stack.settings.has(&VANILLA) {
        return pass_over_replaced_frames(stack);
    }
    for (namespace, prefix) in NAMESPACES {
        pass_over_all_but_the_last_range(stack, namespace, prefix);
    }
    for layer in &mut stack.layers {
        let reason = "the original Doom finds only upper-case names";
        layer.pass_over(|name| name.iter().any(u8::is_ascii_lowercase).then_some(reason));
    }
}

fn pass_over_all_but_the_last_range(stack: &mut Stack, namespace: &str, prefix: &str) {
    // Greater means later in the one list that the engine builds.
    let place = |layer: usize, index: usize| (std::cmp::Reverse(layer), index);
    let last = |edge: &str| {
        let marker = format!("{prefix}_{edge}");
        stack.layers.iter().enumerate().find_map(|(number, layer)| {
            let is_marker = |lump: &Entry| lump.name.as_bytes() == marker.as_bytes();
            Some(place(number, layer.archive.entries().iter().rposition(is_marker)?))
        })
    };
    let range = last("START").zip(last("END")).map(|(start, end)| start..end);
    for (number, layer) in stack.layers.iter_mut().enumerate() {
        for (index, lump) in layer.archive.entries().iter().enumerate() {
            let is_inside =
                range.as_ref().is_some_and(|range| range.contains(&place(number, index)));
            if namespace_of(lump) == Some(namespace) && !is_inside {
                let reason = "the original Doom reads only what lies between the last S_START and \
                              S_END, or F_START and F_END";
                layer.unseen.insert(index, reason);
            }
        }
    }
}

/// A sprite's name lists the views that it draws, so `TROOA0` replaces `TROOA1` and `TROOA2A8`.
fn pass_over_replaced_frames(stack: &mut Stack) {
    let mut drawn_by: HashMap<[u8; 6], (usize, Name)> = HashMap::new();
    for (number, layer) in stack.layers.iter_mut().enumerate() {
        for (index, lump) in layer.archive.entries().iter().enumerate().rev() {
            let views = views_of(lump);
            let is_taken = |view| {
                let by = drawn_by.get(view);
                by.is_some_and(|(layer, name)| *layer < number && !is_named(lump, name))
            };
            if !views.is_empty() && views.iter().all(is_taken) {
                layer.unseen.insert(index, "a later WAD draws all its views under other names");
            }
            for view in views {
                drawn_by.entry(view).or_insert_with(|| (number, lump.name.clone()));
            }
        }
    }
}

/// Each sprite, frame and rotation that a lump draws.
fn views_of(lump: &Entry) -> Vec<[u8; 6]> {
    let name = lump.name.as_bytes().to_ascii_uppercase();
    let (Some("sprites"), Some((&[a, b, c, d], frames))) =
        (namespace_of(lump), name.split_first_chunk())
    else {
        return Vec::new();
    };
    let views = frames.as_chunks().0.iter().flat_map(|&[frame, rotation]| {
        let is_drawn = move |view: &u8| rotation == b'0' || rotation == *view;
        (b'1'..=b'8').filter(is_drawn).map(move |view| [a, b, c, d, frame, view])
    });
    views.collect()
}
