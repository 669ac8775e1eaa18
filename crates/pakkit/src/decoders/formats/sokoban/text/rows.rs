//! Telling a board's rows from other text.

use std::borrow::Cow;

use crate::base::Result;
use crate::decoders::formats::sokoban::board::usual_square;
use crate::decoders::formats::sokoban::limits::{Budget, MAX_SIDE, board_too_large};
use crate::decoders::formats::sokoban::run_length::{Fault, expand};

/// A line that may be part of a board.
pub(super) struct Rows<'a> {
    /// Runs are expanded, and `|` parts several rows.
    text: Cow<'a, str>,
    /// It is so unlike a title or a rule that a board may begin or end with it.
    pub can_be_outermost: bool,
}

impl<'a> Rows<'a> {
    pub fn of(line: &'a str, number: usize, budget: &mut Budget) -> Result<Option<Self>> {
        let is_square = |c: char| usual_square(c).is_some() || c == '\t';
        let is_syntax = |c: char| c.is_ascii_digit() || "()|".contains(c);
        let strays = line.chars().filter(|&c| !is_square(c) && !is_syntax(c)).take(3).count();
        let rows = |text, can_be_outermost| Ok(Some(Self { text, can_be_outermost }));
        if strays == 0 && !line.contains(is_syntax) {
            let is_solid = line.contains('#') || (line.contains('*') && is_walled(line));
            let is_a_word = line.contains(char::is_alphabetic) && !line.contains('#');
            return if line.is_empty() || is_a_word {
                Ok(None)
            } else {
                rows(line.into(), is_solid)
            };
        }
        if strays == 0 && line.contains(['#', '*']) {
            // Where dashes stand for floor, spaces before several rows only indent the line.
            let is_indented = line.contains('|') && line.contains(['-', '_']);
            let mut text = String::new();
            let outcome = expand(
                if is_indented { line.trim_start() } else { line },
                (MAX_SIDE + 1) * MAX_SIDE,
                &mut text,
            );
            budget.spend(text.len(), number)?;
            match outcome {
                Ok(()) if text.contains('|') => {
                    let is_board = text.contains('#') && text.split('|').any(is_walled);
                    return if is_board { rows(text.into(), true) } else { Ok(None) };
                }
                Ok(()) if is_walled(&text) => return rows(text.into(), true),
                Ok(()) if line.matches('#').count() > 1 => return rows(text.into(), false),
                Err(Fault::TooLong) if line.contains('#') && line.ends_with(['#', '|', ')']) => {
                    return Err(board_too_large(number));
                }
                _ => {}
            }
        }
        // A row with a typing error must not split its board in two.
        let is_mistyped = strays <= 2 && line.matches('#').count() > 1;
        if is_mistyped { rows(line.into(), false) } else { Ok(None) }
    }

    pub fn each(&self) -> impl Iterator<Item = &str> {
        self.text.split_terminator('|')
    }
}

/// Whether the outermost squares that are not floor are walls, or boxes on goals.
fn is_walled(row: &str) -> bool {
    let mut squares = row.chars().filter_map(usual_square).filter(|square| *square != ' ');
    let first = squares.next();
    [first, squares.next_back().or(first)].iter().all(|end| matches!(end, Some('#' | '*')))
}
