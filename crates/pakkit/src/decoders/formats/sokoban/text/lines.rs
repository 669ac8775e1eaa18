//! Sorting a file's lines into boards, move lists and other text.

use super::comment_blocks;
use super::rows::Rows;
use crate::base::{Error, ErrorKind, Result};
use crate::decoders::formats::sokoban::board::usual_square;
use crate::decoders::formats::sokoban::limits::{
    Budget, MAX_LINES, MAX_MOVES, MAX_SIDE, board_too_large,
};
use crate::decoders::formats::sokoban::replay::{Role, role_in};
use crate::decoders::formats::sokoban::run_length::{Fault, expand};
use crate::decoders::formats::sokoban::{Board, Collection, Oddity};

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    /// Without mail quotes, and without spaces at the end.
    pub text: &'a str,
    pub is_in_comment_block: bool,
}

pub(super) enum Item<'a> {
    Text(Line<'a>),
    Board { line: usize, board: Board },
    Moves { line: usize, title: Option<&'a str>, moves: String },
}

/// Sorts `text` into items. Comments and oddities go straight into `collection`.
pub(super) fn items<'a>(text: &'a str, collection: &mut Collection) -> Result<Vec<Item<'a>>> {
    let lines = split(text, &mut collection.comments)?;
    let mut sorter = Sorter { oddities: &mut collection.oddities, budget: Budget::default() };
    let items = sorter.find_boards(&lines)?;
    sorter.find_moves(items)
}

fn split<'a>(text: &'a str, comments: &mut Vec<String>) -> Result<Vec<Line<'a>>> {
    // Unless all quote marks have a space after them, such a space may be floor.
    let is_spaced =
        text.lines().filter_map(unquoted).all(|text| text.is_empty() || text.starts_with(' '));
    let mut lines = Vec::new();
    for (text, number) in text.lines().zip(1..) {
        if number > MAX_LINES {
            let cause = format!("the file is past the limit of {MAX_LINES} lines; split it");
            return Err(Error::on_line(ErrorKind::Limit, number, cause));
        }
        // Files that were joined have a byte order mark in the middle.
        let text = text.trim_start_matches('\u{FEFF}').trim_end();
        let text = unquoted(text)
            .map_or(text, |text| text.strip_prefix(' ').filter(|_| is_spaced).unwrap_or(text));
        match text.trim_start().strip_prefix("::") {
            Some(comment) => comments.push(comment.into()),
            None => lines.push(Line { number, text, is_in_comment_block: false }),
        }
    }
    let blocks = comment_blocks(lines.iter().map(Line::note));
    lines.iter_mut().zip(blocks).for_each(|(line, is_inside)| line.is_in_comment_block = is_inside);
    Ok(lines)
}

/// What follows the last mail quote mark, if the line begins with any.
fn unquoted(line: &str) -> Option<&str> {
    let margin = line.len() - line.trim_start_matches(['>', ' ']).len();
    line[..margin].rfind('>').map(|last| &line[last + 1..])
}

impl<'a> Line<'a> {
    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    /// Whether it is a `;` comment.
    pub fn is_remark(&self) -> bool {
        self.text.trim_start().starts_with(';')
    }

    /// The text as a note or a title.
    pub fn note(&self) -> &'a str {
        let text = self.text.trim_start();
        text.strip_prefix(';').unwrap_or(text).trim_start()
    }
}

/// Whether a reader could take this line for anything but a note.
pub(super) fn is_ambiguous(line: &str) -> bool {
    let is_row = |rows: Option<Rows>| rows.is_some_and(|rows| rows.can_be_outermost);
    line.starts_with("::")
        || start_of_moves(line).is_some()
        || Rows::of(line, 0, &mut Budget::default()).map_or(true, is_row)
}

struct Sorter<'a> {
    oddities: &'a mut Vec<Oddity>,
    budget: Budget,
}

impl Sorter<'_> {
    fn find_boards<'a>(&mut self, lines: &[Line<'a>]) -> Result<Vec<Item<'a>>> {
        let (mut items, mut run) = (Vec::new(), Vec::new());
        for &line in lines {
            let text = if line.is_in_comment_block { "" } else { line.text };
            match Rows::of(text, line.number, &mut self.budget)? {
                // A whole board on one line stands alone.
                Some(rows) if is_whole_board(&rows) && run.is_empty() => {
                    self.close_run(vec![(line, rows)], &mut items)?;
                }
                Some(rows) if rows.can_be_outermost || !run.is_empty() => run.push((line, rows)),
                _ => {
                    self.close_run(std::mem::take(&mut run), &mut items)?;
                    items.push(Item::Text(line));
                }
            }
        }
        self.close_run(run, &mut items)?;
        Ok(items)
    }

    /// Makes a board of lines that look like rows, if there is enough to them.
    fn close_run<'a>(
        &mut self,
        run: Vec<(Line<'a>, Rows)>,
        items: &mut Vec<Item<'a>>,
    ) -> Result<()> {
        const MIN_SIDE: usize = 3;
        let Some(last) = run.iter().rposition(|(_, rows)| rows.can_be_outermost) else {
            return Ok(());
        };
        let line = run[0].0.number;
        let rows =
            run[..=last].iter().flat_map(|(line, rows)| rows.each().map(|row| (line.number, row)));
        let rows: Vec<(usize, &str)> = rows.take(MAX_SIDE + 1).collect();
        let has = |kinds: &str| {
            let mut squares = rows.iter().flat_map(|(_, row)| row.chars().filter_map(usual_square));
            squares.any(|square| kinds.contains(square))
        };
        let is_large =
            rows.len() >= MIN_SIDE && rows.iter().any(|(_, row)| row.trim().len() >= MIN_SIDE);
        let mut text = &run[..];
        if rows.len() > MAX_SIDE {
            return Err(board_too_large(line));
        } else if is_large && (has("@+") || (has("#") && has("$*."))) {
            items.push(Item::Board {
                line,
                board: Board::new(&rows, self.oddities, &mut self.budget)?,
            });
            text = &run[last + 1..];
        } else if has("@+$") && rows.iter().all(|(_, row)| row.matches('#').count() > 1) {
            let cause = "this looks like part of a board, but a board has at least 3 rows with no blank line between them";
            self.oddities.push(Oddity::damage(line, cause));
        }
        items.extend(text.iter().map(|(line, _)| Item::Text(*line)));
        Ok(())
    }

    fn find_moves<'a>(&mut self, items: Vec<Item<'a>>) -> Result<Vec<Item<'a>>> {
        let (mut sorted, mut area) = (Vec::with_capacity(items.len()), None);
        let mut items = items.into_iter();
        while let Some(item) = items.next() {
            if let Item::Board { board, .. } = &item {
                area = Some(board.area());
            }
            let (Some(first), Some(area)) = (item.open_text(), area) else {
                sorted.push(item);
                continue;
            };
            let is_title = || could_be_title(first.text.trim(), sorted.last(), items.as_slice());
            let Some((title, start)) = start_of_moves(first.text).filter(|_| !is_title()) else {
                self.oddities.extend(mistyped_moves(first));
                sorted.push(item);
                continue;
            };
            let more = items.as_slice().iter().map_while(Item::open_text);
            let more: Vec<Line> = more.take_while(|line| is_move_text(line.text)).collect();
            items.by_ref().take(more.len()).for_each(drop);
            // A line break may fall within a count, so lines are joined first.
            let parts = [start].into_iter().chain(more.iter().map(|line| line.text));
            let joined: String = parts.flat_map(str::split_whitespace).collect();
            match self.expand_moves(&joined, first.number, area)? {
                Some(moves) => sorted.push(Item::Moves { line: first.number, title, moves }),
                None => sorted.extend([first].into_iter().chain(more).map(Item::Text)),
            }
        }
        Ok(sorted)
    }

    fn expand_moves(&mut self, text: &str, line: usize, area: usize) -> Result<Option<String>> {
        let mut moves = String::new();
        let outcome = expand(text, MAX_MOVES, &mut moves);
        // Each replay sets the board up again.
        self.budget.spend(moves.len() + area, line)?;
        match outcome {
            Ok(()) => Ok(Some(moves)),
            Err(Fault::TooLong) => Err(Error::on_line(
                ErrorKind::Limit,
                line,
                format!("this list is past the limit of {MAX_MOVES} moves"),
            )),
            Err(Fault::Malformed(cause)) => {
                self.oddities
                    .push(Oddity::damage(line, format!("these moves cannot be read: {cause}")));
                Ok(None)
            }
        }
    }
}

impl<'a> Item<'a> {
    /// The line, if it is text outside a comment block.
    fn open_text(&self) -> Option<Line<'a>> {
        match self {
            Self::Text(line) if !line.is_in_comment_block => Some(*line),
            _ => None,
        }
    }

    fn is_blank(&self) -> bool {
        self.open_text().is_some_and(|line| line.is_blank())
    }
}

/// Whether these rows have a player and boxes, and are closed above and below.
fn is_whole_board(rows: &Rows) -> bool {
    let is_all_wall = |row: &str| row.chars().all(|c| matches!(usual_square(c), Some('#' | ' ')));
    let has_player = |row: &str| row.chars().any(|c| matches!(usual_square(c), Some('@' | '+')));
    let is_solid = |row: &str| {
        is_all_wall(row) && !row.trim_matches([' ', '-', '_']).contains([' ', '-', '_'])
    };
    rows.each().any(has_player)
        && [rows.each().next(), rows.each().last()].into_iter().flatten().all(is_solid)
}

fn is_direction(c: char) -> bool {
    "lurdLURD".contains(c)
}

fn is_move_text(text: &str) -> bool {
    text.chars().all(|c| is_direction(c) || c.is_ascii_digit() || " \t()*[]<>{}".contains(c))
        && text.contains(|c: char| !c.is_ascii_digit() && !c.is_whitespace())
}

/// The moves on a line that begins a list, after the title in a line such as `Solution: rrU`.
fn start_of_moves(line: &str) -> Option<(Option<&str>, &str)> {
    let (title, moves) = match line.split_once(':') {
        Some((title, moves)) if role_in(title) != Role::Unstated && !title.contains(';') => {
            (Some(title.trim()), moves)
        }
        _ => (None, line),
    };
    let has_substance = moves.contains(is_direction) || moves.trim() == "[]";
    (is_move_text(moves) && has_substance).then_some((title, moves))
}

/// Whether a line such as "Dull" or "L2" stands where a board's title would. No solution looks
/// like that, since the last move of one is a push.
fn could_be_title(text: &str, before: Option<&Item>, after: &[Item]) -> bool {
    let is_word = |rest: &str| !rest.is_empty() && rest.chars().all(|c| c.is_ascii_lowercase());
    let is_name = text.strip_prefix(char::is_uppercase).is_some_and(is_word)
        || (text.len() < 8 && text.ends_with(|c: char| c.is_ascii_digit()));
    is_name
        && before.is_some_and(Item::is_blank)
        && matches!(after.iter().find(|item| !item.is_blank()), Some(Item::Board { .. }))
}

fn mistyped_moves(line: Line) -> Option<Oddity> {
    let text = line.text.trim();
    let mut strays =
        text.chars().filter(|c| !c.is_ascii_digit() && !is_direction(*c) && !"()".contains(*c));
    let directions = text.matches(is_direction).count();
    let stray =
        strays.next().filter(|_| directions >= 6 * (1 + strays.count()) && !line.is_remark())?;
    Some(Oddity::damage(line.number, format!("this looks like moves, but {stray:?} is no move")))
}
