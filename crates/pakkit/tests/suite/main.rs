//! The tests that every format inherits.

mod fixtures;
