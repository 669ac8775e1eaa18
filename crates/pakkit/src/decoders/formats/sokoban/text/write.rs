//! Writing SOK and XSB so that each line reads back as what it was.

use super::lines::is_ambiguous;
use super::{AUTHOR, COLLECTION_TITLE, LEVEL_TITLE, comment_blocks, is_field};
use crate::decoders::formats::sokoban::collection::value_of;
use crate::decoders::formats::sokoban::{Board, Collection, Label};

/// As Sokoban YASC wraps them.
const MOVES_PER_LINE: usize = 70;

/// The collection as SOK, which holds everything.
pub(crate) fn write_sok(collection: &Collection) -> String {
    let mut page = Page::default();
    collection.comments.iter().for_each(|comment| page.put(format!("::{comment}")));
    page.put_gap();
    page.put_label(&collection.label, COLLECTION_TITLE);
    for level in &collection.levels {
        let title = &level.label.title;
        // A title such as "Dull" or "#1" could pass for moves or a row.
        let is_plain =
            !is_ambiguous(title) && !is_field(title) && !title.starts_with(['#', ';', '>']);
        page.put_heading(if is_plain { title } else { "" });
        page.put_board(&level.board);
        let title = if is_plain { String::new() } else { title.clone() };
        page.put_label(&Label { title, ..level.label.clone() }, LEVEL_TITLE);
        for list in &level.move_lists {
            page.put_heading(&list.label.title);
            let lines = list.moves.as_bytes().chunks(MOVES_PER_LINE);
            lines.for_each(|line| page.put(String::from_utf8_lossy(line)));
            page.put_notes(&list.label.notes, &[]);
        }
    }
    page.finish()
}

/// The collection as XSB: boards, with all text in `;` lines and without move lists.
pub(crate) fn write_xsb(collection: &Collection) -> String {
    let mut page = Page { margin: "; ", ..Page::default() };
    page.put_label(&collection.label, COLLECTION_TITLE);
    for (level, number) in collection.levels.iter().zip(1..) {
        let title = &level.label.title;
        let is_plain = !title.is_empty() && !is_field(title);
        page.put_heading(&if is_plain { title.clone() } else { format!("{number}") });
        page.put_gap();
        page.put_board(&level.board);
        let title = if is_plain { String::new() } else { title.clone() };
        page.put_label(&Label { title, ..level.label.clone() }, LEVEL_TITLE);
    }
    page.finish()
}

#[derive(Default)]
struct Page {
    lines: Vec<String>,
    /// What goes before each line of text.
    margin: &'static str,
    /// The last line is a note that would be taken for the title of an item without one.
    ends_like_a_title: bool,
}

impl Page {
    fn put(&mut self, line: impl Into<String>) {
        self.lines.push(line.into());
        self.ends_like_a_title = false;
    }

    fn put_text(&mut self, text: &str) {
        self.put(format!("{}{text}", self.margin).trim_end());
    }

    fn put_gap(&mut self) {
        if self.lines.last().is_some_and(|line| !line.is_empty()) {
            self.put("");
        }
    }

    fn put_heading(&mut self, title: &str) {
        if let Some(note) = self.lines.pop_if(|_| title.is_empty() && self.ends_like_a_title) {
            self.put_shielded(&note);
        }
        self.put_gap();
        if !title.is_empty() {
            self.put_text(title);
        }
    }

    fn put_board(&mut self, board: &Board) {
        board.drawing().lines().for_each(|row| self.put(if row.is_empty() { "-" } else { row }));
    }

    fn put_label(&mut self, label: &Label, title_keys: &[&str]) {
        let mut open_keys = Vec::new();
        for (keys, value) in [(title_keys, &label.title), (AUTHOR, &label.author)] {
            match &**value {
                "" => open_keys.extend(keys),
                _ => self.put_text(&format!("{}: {value}", keys[0])),
            }
        }
        self.put_notes(&label.notes, &open_keys);
    }

    /// A note with one of `open_keys` would be read back as a field.
    fn put_notes(&mut self, notes: &[String], open_keys: &[&str]) {
        let blocks = comment_blocks(notes.iter().map(String::as_str));
        for (note, is_in_block) in notes.iter().zip(blocks) {
            let is_misread = value_of(note, open_keys).is_some()
                || (self.margin.is_empty() && is_ambiguous(note));
            if is_misread && !is_in_block {
                self.put_shielded(note);
            } else {
                self.put_text(note);
                self.ends_like_a_title = !is_in_block && !is_field(note);
            }
        }
    }

    fn put_shielded(&mut self, note: &str) {
        ["Comment:", note, "Comment-End:"].iter().for_each(|line| self.put_text(line));
    }

    fn finish(self) -> String {
        self.lines.into_iter().map(|line| line + "\n").collect()
    }
}
