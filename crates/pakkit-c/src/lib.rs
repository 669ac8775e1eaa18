//! The C API of pakkit. `include/pakkit.h` is generated from this crate, comments included.
//!
//! The header states once what every function needs of its pointers: each is null or valid.

#![allow(unsafe_code, clippy::missing_safety_doc)]

mod boundary;
mod file;
mod mounts;

pub use boundary::*;
pub use file::*;
pub use mounts::*;
