//! A level's squares, and what makes them playable.

use super::Oddity;
use super::limits::{Budget, MAX_SIDE, board_too_large};
use crate::base::Result;

/// The usual spelling of a square, for any of its spellings.
pub(crate) fn usual_square(c: char) -> Option<char> {
    Some(match c {
        '#' | '@' | '+' | '$' | '*' | '.' => c,
        ' ' | '-' | '_' | '\u{A0}' => ' ',
        'p' | 'm' => '@',
        'P' | 'M' => '+',
        'b' => '$',
        'B' => '*',
        'o' => '.',
        _ => return None,
    })
}

/// What never moves on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ground {
    /// A wall.
    Wall,
    /// A place for a box.
    Goal,
    /// Floor that a player could get to.
    Floor,
    /// Any other floor.
    Outside,
}

/// A board in the usual characters, without indentation. Squares are numbered row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    squares: String,
    width: usize,
}

impl Board {
    /// Makes a board of rows in any spelling, each with its line number.
    pub(crate) fn new(
        rows: &[(usize, &str)],
        oddities: &mut Vec<Oddity>,
        budget: &mut Budget,
    ) -> Result<Self> {
        let first_line = rows.first().map_or(0, |(line, _)| *line);
        let tabs = rows.iter().map(|(_, row)| row.bytes().take_while(|c| *c == b'\t').count());
        let tabs = tabs.min().unwrap_or(0);
        let rows: Vec<String> =
            rows.iter().map(|(line, row)| usual_row(*line, &row[tabs..], oddities)).collect();
        let indents = rows.iter().filter_map(|row| row.find(|c| c != ' '));
        let indent = indents.min().unwrap_or(0);
        let width = rows.iter().map(String::len).max().unwrap_or(0) - indent;
        if width.max(rows.len()) > MAX_SIDE {
            return Err(board_too_large(first_line));
        }
        budget.spend(width * rows.len(), first_line)?;
        let padded = |row: &String| format!("{:width$}", row.get(indent..).unwrap_or_default());
        Ok(Self { squares: rows.iter().map(padded).collect(), width })
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.area().checked_div(self.width).unwrap_or(0)
    }

    pub(crate) fn area(&self) -> usize {
        self.squares.len()
    }

    /// Each row, up to its last square that is not floor.
    pub fn rows(&self) -> impl Iterator<Item = &str> {
        (0..self.height()).map(|y| self.squares[y * self.width..][..self.width].trim_end())
    }

    /// The rows as one text. Empty rows above and below, which only XML can hold, mean nothing.
    pub(crate) fn drawing(&self) -> String {
        self.rows().collect::<Vec<_>>().join("\n").trim_matches('\n').into()
    }

    fn find(&self, kinds: [char; 2]) -> impl Iterator<Item = usize> {
        self.squares.match_indices(kinds).map(|(square, _)| square)
    }

    /// The squares that boxes start on.
    pub fn boxes(&self) -> impl Iterator<Item = usize> {
        self.find(['$', '*'])
    }

    /// The squares that players start on.
    pub fn players(&self) -> impl Iterator<Item = usize> {
        self.find(['@', '+'])
    }

    pub(crate) fn is_wall(&self, square: usize) -> bool {
        self.squares.as_bytes()[square] == b'#'
    }

    pub(crate) fn is_goal(&self, square: usize) -> bool {
        b".*+".contains(&self.squares.as_bytes()[square])
    }

    /// The square that one of `lurd` leads to, unless that is off the board.
    pub(crate) fn neighbour(&self, square: usize, direction: char) -> Option<usize> {
        match direction {
            'l' => (!square.is_multiple_of(self.width)).then(|| square - 1),
            'r' => Some(square + 1).filter(|next| !next.is_multiple_of(self.width)),
            'u' => square.checked_sub(self.width),
            _ => Some(square + self.width).filter(|next| *next < self.area()),
        }
    }

    /// For each square, whether one could get there from `starts` if boxes were no obstacle.
    fn reach(&self, starts: impl Iterator<Item = usize>) -> Vec<bool> {
        let (mut is_reached, mut pending) = (vec![false; self.area()], Vec::from_iter(starts));
        while let Some(square) = pending.pop() {
            if !self.is_wall(square) && !std::mem::replace(&mut is_reached[square], true) {
                pending.extend("lurd".chars().filter_map(|to| self.neighbour(square, to)));
            }
        }
        is_reached
    }

    /// The ground of each square.
    pub fn ground(&self) -> Vec<Ground> {
        let ground = |(square, is_reached)| match square {
            _ if self.is_wall(square) => Ground::Wall,
            _ if self.is_goal(square) => Ground::Goal,
            _ if is_reached => Ground::Floor,
            _ => Ground::Outside,
        };
        // Without a player, the boxes show where the inside is.
        let pieces = if self.players().next().is_some() { ['@', '+'] } else { ['$', '*'] };
        self.reach(self.find(pieces)).into_iter().enumerate().map(ground).collect()
    }

    /// A square's place as people count, from 1.
    pub(crate) fn place(&self, square: usize) -> String {
        format!("row {}, column {}", square / self.width + 1, square % self.width + 1)
    }

    /// Why the board cannot be played. Whether it can be solved is not looked into.
    pub fn faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        match self.players().count() {
            0 => faults.push("there is no player".into()),
            1 => {}
            players => faults.push(format!("there are {players} players instead of one")),
        }
        let goals = (0..self.area()).filter(|&square| self.is_goal(square)).count();
        match self.boxes().count() {
            0 if goals == 0 => faults.push("there are no boxes and no goals".into()),
            boxes if boxes == goals => {}
            boxes => {
                faults.push(format!("the boxes ({boxes}) and goals ({goals}) differ in number"))
            }
        }
        let is_reached = self.reach(self.players());
        let is_exit = |&square: &usize| {
            is_reached[square] && "lurd".chars().any(|to| self.neighbour(square, to).is_none())
        };
        faults.extend((0..self.area()).find(is_exit).map(|exit| {
            format!(
                "it is not enclosed by walls: the player can reach the edge at {}",
                self.place(exit)
            )
        }));
        faults
    }
}

fn usual_row(line: usize, row: &str, oddities: &mut Vec<Oddity>) -> String {
    const TAB_WIDTH: usize = 8;
    let (mut usual, mut stray) = (String::new(), None);
    for c in row.trim_end().chars() {
        if usual_square(c).is_none() {
            stray.get_or_insert(c);
        }
        usual.push(usual_square(c).unwrap_or(' '));
        while c == '\t' && !usual.len().is_multiple_of(TAB_WIDTH) {
            usual.push(' ');
        }
    }
    oddities.extend(stray.map(|c| match c {
        '\t' => Oddity::guess(line, "a tab is read as floor up to the next multiple of 8 columns"),
        _ => Oddity::guess(line, format!("{c:?} is no Sokoban square, and is read as floor")),
    }));
    usual.truncate(usual.trim_end().len());
    usual
}

#[test]
fn a_board_without_a_player_has_a_floor_but_no_player() {
    let rows = [(1, "#####"), (2, "# $.#"), (3, "#####")];
    let board = Board::new(&rows, &mut Vec::new(), &mut Budget::default()).unwrap();
    assert_eq!((board.players().count(), board.ground()[6]), (0, Ground::Floor));
}
