//! Caps on what a few bytes of run-length text may grow into.

use crate::base::{Error, ErrorKind, Result};

/// Of a board, in squares.
pub(crate) const MAX_SIDE: usize = 1000;
/// In one list.
pub(crate) const MAX_MOVES: usize = 10_000_000;
pub(crate) const MAX_LINES: usize = 1_000_000;
/// Squares and moves in one file.
const MAX_TOTAL: usize = 50_000_000;

/// The squares and moves that a file has come to so far.
#[derive(Default)]
pub(crate) struct Budget(usize);

impl Budget {
    pub fn spend(&mut self, amount: usize, line: usize) -> Result<()> {
        self.0 += amount;
        if self.0 <= MAX_TOTAL {
            return Ok(());
        }
        let cause =
            format!("the file is past the limit of {MAX_TOTAL} squares and moves; split it");
        Err(Error::on_line(ErrorKind::Limit, line, cause))
    }
}

pub(crate) fn board_too_large(line: usize) -> Error {
    let cause = format!("this board is past the limit of {MAX_SIDE} by {MAX_SIDE} squares");
    Error::on_line(ErrorKind::Limit, line, cause)
}
