//! The sprites and flats that a port without merging passes over.

use std::cmp::Reverse;

use super::lumps::{COMMON_NAMESPACES, is_named, marker_prefix, namespace_of, visible};
use crate::game::search::{CopyId, Layer, Stack, Via};

pub(super) fn is_merged(layer: &Layer) -> bool {
    matches!(layer.via, Via::Merge | Via::Autoload | Via::AutoloadOfMod)
}

/// The original reads only from the last start marker to the last end marker.
pub(super) fn keep_only_the_last(stack: &mut Stack) {
    for namespace in COMMON_NAMESPACES {
        let prefix = marker_prefix(namespace.as_bytes()).unwrap_or_default();
        // Greater means later in the one list that the engine builds.
        let last = |edge: &str| {
            let layers = stack.layers.iter().enumerate().filter(|(_, layer)| !is_merged(layer));
            let (marker, mut layers) = (format!("{prefix}_{edge}"), layers);
            layers.find_map(|(number, layer)| {
                let index = layer.archive.entries().iter().rposition(|it| is_named(it, &marker))?;
                Some((Reverse(number), index))
            })
        };
        let range = last("START").zip(last("END")).map(|(start, end)| start..end);
        let iwad = stack.layers.len().saturating_sub(1);
        for copy @ CopyId { layer, index } in visible(stack) {
            let is_inside =
                range.as_ref().is_some_and(|range| match is_merged(&stack.layers[layer]) {
                    // What is merged lies among the IWAD's own.
                    true => range.start.0 == Reverse(iwad),
                    false => range.contains(&(Reverse(layer), index)),
                });
            if namespace_of(stack, copy) == namespace && !is_inside {
                let reason = "without merging, Doom reads only what lies between the last S_START \
                              and S_END, or F_START and F_END";
                stack.layers[layer].unseen.insert(index, reason);
            }
        }
    }
}
