//! What the three formats hold between them.

use std::fmt;

use super::Board;

/// Levels, and the text around them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Collection {
    /// The text about the whole collection.
    pub label: Label,
    /// The levels in order.
    pub levels: Vec<Level>,
    /// Remarks on the file itself, usually a description of its format.
    pub comments: Vec<String>,
    /// What could only be read in part.
    pub oddities: Vec<Oddity>,
}

/// The text about a collection, a level or a move list. What is absent is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Label {
    /// One line.
    pub title: String,
    /// One line.
    pub author: String,
    /// All other lines, with any `Key: value` among them.
    pub notes: Vec<String>,
}

/// One puzzle.
#[derive(Clone, Debug)]
pub(crate) struct Level {
    /// The line that the board starts on.
    pub line: usize,
    /// The text about it.
    pub label: Label,
    /// The starting position.
    pub board: Board,
    /// Solutions and saved games, which only a replay tells apart.
    pub move_lists: Vec<MoveList>,
}

/// A solution or a saved game.
#[derive(Clone, Debug)]
pub(crate) struct MoveList {
    /// The line that the moves start on.
    pub line: usize,
    /// The text about it.
    pub label: Label,
    /// As in the file, but with runs expanded and without spaces.
    pub moves: String,
}

/// A place that could only be read in part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Oddity {
    /// Counted from 1.
    pub line: usize,
    /// What was found, and what was made of it.
    pub cause: String,
    /// A board or a move list is broken, and its text is kept among the notes. Otherwise
    /// something was passed over, and would be missing from a converted file.
    pub is_damage: bool,
}

impl Oddity {
    pub(crate) fn guess(line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into(), is_damage: false }
    }

    pub(crate) fn damage(line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into(), is_damage: true }
    }
}

impl fmt::Display for Oddity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.cause)
    }
}

/// The value of a `Key: value` line, if it has one of these keys in any letter case.
pub(crate) fn value_of<'a>(line: &'a str, keys: &[&str]) -> Option<&'a str> {
    let (key, value) = line.split_once(':')?;
    keys.iter().any(|known| known.eq_ignore_ascii_case(key.trim())).then(|| value.trim())
}

impl Label {
    /// The other game that the notes say this is for, such as Hexoban.
    pub fn variant(&self) -> Option<&str> {
        let mut games =
            self.notes.iter().filter_map(|note| value_of(note, &["Game", "Puzzle Type"]));
        games.find(|game| {
            let game = game.to_ascii_lowercase();
            game.ends_with("ban") && !game.contains("sokoban")
        })
    }

    /// Removes blank lines around the notes, and all but one of several in a row.
    pub(crate) fn tidy(&mut self) {
        self.notes.dedup_by(|note, before| note.is_empty() && before.is_empty());
        self.notes.pop_if(|note| note.is_empty());
        if self.notes.first().is_some_and(String::is_empty) {
            self.notes.remove(0);
        }
    }
}
