//! Giving each line of text to the collection, level or move list that it is about.

use super::lines::{Item, Line, items};
use super::{AUTHOR, COLLECTION_TITLE, LEVEL_TITLE, is_field};
use crate::base::Result;
use crate::decoders::formats::sokoban::collection::value_of;
use crate::decoders::formats::sokoban::replay::{Role, role_in};
use crate::decoders::formats::sokoban::{Collection, Label, Level, MoveList};

/// Reads SOK or XSB. Text without a board gives a collection without levels.
pub(crate) fn read(text: &str) -> Result<Collection> {
    let mut collection = Collection::default();
    // Each board or move list with the text below it, after the text at the top.
    let (mut top, mut sections) = (Vec::new(), Vec::<(Item, Vec<Line>)>::new());
    for item in items(text, &mut collection)? {
        match item {
            Item::Text(line) => sections.last_mut().map_or(&mut top, |(_, below)| below).push(line),
            _ => sections.push((item, Vec::new())),
        }
    }
    move_fields_below_boards(&mut top, &mut sections);
    // From the end, since a `Title:` below a board decides what the line above it is.
    let (mut move_lists, mut numbers_are_below) = (Vec::new(), true);
    while let Some((item, below)) = sections.pop() {
        let follows_item = !sections.is_empty();
        let above = sections.last_mut().map_or(&mut top, |(_, below)| below);
        match item {
            Item::Moves { line, title, moves } => {
                let title = title.or_else(|| take_title_of_moves(above)).unwrap_or_default();
                let label = Label { title: title.into(), ..label(&below, &[], &[]) };
                move_lists.push(MoveList { line, label, moves });
            }
            Item::Board { line, board } => {
                let label = level_label(above, &below, follows_item, &mut numbers_are_below);
                let move_lists = move_lists.drain(..).rev().collect();
                collection.levels.push(Level { line, label, board, move_lists });
            }
            Item::Text(_) => {}
        }
    }
    collection.levels.reverse();
    collection.label = label(&top, COLLECTION_TITLE, AUTHOR);
    collection.oddities.sort_by_key(|oddity| oddity.line);
    Ok(collection)
}

/// Some authors put `Title:` right above each board. By the format's rule it would name the level
/// before, so it is moved if every board has one there and the last has none below.
fn move_fields_below_boards<'a>(top: &mut Vec<Line<'a>>, sections: &mut [(Item, Vec<Line<'a>>)]) {
    let is_title = |line: &Line| value_of(line.note(), LEVEL_TITLE).is_some();
    let heading =
        |above: &[Line]| above.iter().rposition(Line::is_blank).map_or(0, |blank| blank + 1);
    let boards = (0..sections.len()).filter(|&at| matches!(sections[at].0, Item::Board { .. }));
    let boards: Vec<usize> = boards.collect();
    let is_headed = |&at: &usize| {
        let above = at.checked_sub(1).map_or(&*top, |before| &sections[before].1);
        (at == 0 || heading(above) > 0) && above[heading(above)..].iter().any(is_title)
    };
    let [_, .., last] = boards[..] else { return };
    if !boards.iter().all(is_headed) || sections[last].1.iter().any(is_title) {
        return;
    }
    for at in boards {
        let above = at.checked_sub(1).map_or(&mut *top, |before| &mut sections[before].1);
        let fields = above.split_off(heading(above));
        sections[at].1.splice(..0, fields);
    }
}

/// Takes the first title and the first author out of `lines`, and keeps the rest as notes.
fn label(lines: &[Line], title_keys: &[&str], author_keys: &[&str]) -> Label {
    let mut label = Label::default();
    for line in lines {
        let is_taken = |field: &mut String, keys| match value_of(line.note(), keys) {
            Some(value) if !line.is_in_comment_block && (field.is_empty() || field == value) => {
                *field = value.into();
                true
            }
            _ => false,
        };
        if !is_taken(&mut label.title, title_keys) && !is_taken(&mut label.author, author_keys) {
            label.notes.push(line.note().into());
        }
    }
    label.tidy();
    label
}

/// `numbers_are_below` holds for as long as every later level had its title in a `;` line below.
fn level_label(
    above: &mut Vec<Line>,
    below: &[Line],
    follows_item: bool,
    numbers_are_below: &mut bool,
) -> Label {
    let own = label(below, LEVEL_TITLE, AUTHOR);
    if !own.title.is_empty() {
        // A line above that says something else is a note on what came before.
        take_title(above, |title, stands_alone| stands_alone && title == own.title);
        return own;
    }
    let under_board = below.first().filter(|line| line.is_remark() && is_number(line.note()));
    *numbers_are_below &= under_board.is_some();
    if let Some(title) = under_board.filter(|_| *numbers_are_below) {
        return Label { title: title.note().into(), ..label(&below[1..], &[], AUTHOR) };
    }
    if let Some(heading) = take_remarks(above, follows_item) {
        let notes = [&heading[1..], below].concat();
        return Label { title: heading[0].note().into(), ..label(&notes, &[], AUTHOR) };
    }
    let is_remark = above.iter().rfind(|line| !line.is_blank()).is_some_and(Line::is_remark);
    let title = take_title(above, |_, stands_alone| stands_alone && !is_remark);
    Label { title: title.unwrap_or_default().into(), ..own }
}

fn take_title_of_moves<'a>(above: &mut Vec<Line<'a>>) -> Option<&'a str> {
    take_title(above, |title, stands_alone| stands_alone || role_in(title) != Role::Unstated)
}

/// Takes the last line of text, if `accepts` agrees. It stands alone if no text is right above it.
fn take_title<'a>(
    above: &mut Vec<Line<'a>>,
    accepts: impl Fn(&str, bool) -> bool,
) -> Option<&'a str> {
    let last = above.iter().rposition(|line| !line.is_blank())?;
    let (line, stands_alone) = (above[last], above[..last].last().is_none_or(Line::is_blank));
    let is_title = could_be_title(&line) && accepts(line.note(), stands_alone);
    is_title.then(|| above.remove(last).note())
}

fn could_be_title(line: &Line) -> bool {
    !line.is_in_comment_block && !line.note().is_empty() && !is_field(line.note())
}

/// Takes a heading as XSB has it: a `;` line with the title, and any lines right below that.
fn take_remarks<'a>(above: &mut Vec<Line<'a>>, follows_item: bool) -> Option<Vec<Line<'a>>> {
    let end = above.iter().rposition(|line| !line.is_blank())? + 1;
    let start = above[..end].iter().rposition(Line::is_blank).map_or(0, |blank| blank + 1);
    let is_title = |line: &Line| line.is_remark() && could_be_title(line);
    let paragraph = &above[start..end];
    let numbered = paragraph.iter().position(|line| is_title(line) && is_number(line.note()));
    let clings_to_item_above = follows_item && start == 0 && end < above.len();
    let first = (is_title(&paragraph[0]) && !clings_to_item_above).then_some(0);
    // Lines at the very top may be about the collection, up to the first level's number.
    let title = if start == 0 { numbered.or(first) } else { first.or(numbered) }?;
    above.truncate(end);
    Some(above.split_off(start + title))
}

/// Whether this is a customary title such as `12` or `Level 12`.
fn is_number(title: &str) -> bool {
    let title = title.to_ascii_lowercase();
    title.trim_start_matches("level").trim_start_matches([' ', '#']).parse::<u32>().is_ok()
}
