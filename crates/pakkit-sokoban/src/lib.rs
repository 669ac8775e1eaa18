//! Sokoban collections: reading and writing SOK, XSB and SLC, and replaying solutions.
//!
//! This crate is internal to `pakkit` and has no stable interface. Use `pakkit::documents`.
//! Readers take decoded text whose lines end in `\n`.

mod board;
mod collection;
mod error;
mod limits;
mod losses;
mod replay;
mod run_length;
pub mod slc;
pub mod text;

pub use board::{Board, Ground};
pub use collection::{Collection, Label, Level, MoveList, Oddity};
pub use error::{Error, Result};
pub use losses::losses;
pub use replay::{Game, Outcome, Replay, Role};
