//! Starbound's JSON, in text and in binary, and the save files of Starbound and Baba Is You.
//!
//! This crate is internal to `pakkit` and has no stable interface. Use `pakkit::documents`.

pub mod baba;
pub mod binary;
mod error;
mod json;
pub mod sbvj01;
pub mod text;

pub use error::{Error, Result};
pub use json::{Json, MAX_DEPTH, Members};
