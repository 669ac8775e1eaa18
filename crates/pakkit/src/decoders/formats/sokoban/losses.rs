//! What a conversion loses, found by reading its output back rather than by foresight.

use std::collections::{BTreeMap, HashSet};

use super::{Collection, Label, Level, MoveList};

/// Names each kind of thing that `original` has and `copy` lacks, such as "the notes of level 3".
pub(crate) fn losses(original: &Collection, copy: &Collection) -> Vec<String> {
    let own = missing(&original.label, &copy.label);
    let mut losses: Vec<String> = own.map(|part| format!("the {part} of the collection")).collect();
    let mut levels: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (at, level) in original.levels.iter().enumerate() {
        let parts = match copy
            .levels
            .get(at)
            .filter(|copy| copy.board.drawing() == level.board.drawing())
        {
            Some(copy) => missing_in_level(level, copy),
            None => vec!["board"],
        };
        parts.into_iter().for_each(|part| levels.entry(part).or_default().push(at + 1));
    }
    losses.extend(levels.into_iter().map(|(part, numbers)| match numbers.len() - 1 {
        0 => format!("the {part} of level {}", numbers[0]),
        more => format!("the {part} of level {} and {more} more", numbers[0]),
    }));
    losses
}

fn missing_in_level(level: &Level, copy: &Level) -> Vec<&'static str> {
    let is_kept = |(list, copy): (&MoveList, &MoveList)| {
        list.moves == copy.moves && missing(&list.label, &copy.label).next().is_none()
    };
    let kept = level.move_lists.iter().zip(&copy.move_lists).filter(|pair| is_kept(*pair)).count();
    let lists = (kept < level.move_lists.len()).then_some("solutions and saved games");
    missing(&level.label, &copy.label).chain(lists).collect()
}

fn missing(label: &Label, copy: &Label) -> impl Iterator<Item = &'static str> {
    let is_lost = |text: &str, copy: &str| !text.is_empty() && text != copy;
    let kept: HashSet<&str> = copy.notes.iter().map(|note| note.trim()).chain([""]).collect();
    let parts = [
        ("title", is_lost(&label.title, &copy.title)),
        ("author", is_lost(&label.author, &copy.author)),
        ("notes", label.notes.iter().any(|note| !kept.contains(note.trim()))),
    ];
    parts.into_iter().filter_map(|(part, is_lost)| is_lost.then_some(part))
}
