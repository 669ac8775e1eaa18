//! Reads `.pkit` game asset packs from any byte slice: `include_bytes!`, a mapping or a buffer.
//!
//! There is no `std`, no allocation, no dependency and no `unsafe`. Opening reads the header alone,
//! and a lookup reads one slot of a stored hash table and a record or two. Each of these has a
//! check of its own, so damage gives an [`Error`]: never a panic, a wrong entry or a false miss.
//!
//! ```
//! # static BYTES: &[u8] = include_bytes!("../tests/golden/example.pkit");
//! let pack = pkit::Pack::new(BYTES)?;
//!
//! // A stored entry is borrowed from the pack.
//! let greeting = pack.find("hi.txt")?.unwrap();
//! assert_eq!(greeting.as_slice()?, b"hello");
//!
//! // `read_into` also decodes LZ4, and compares the checksum.
//! let mut buffer = [0; 64];
//! let level = pack.find("maps/1")?.unwrap().read_into(&mut buffer)?;
//! assert_eq!(level, [b'#'; 40]);
//! # Ok::<(), pkit::Error>(())
//! ```
//!
//! The `pakkit` command and crate make packs. That crate also reads them from files, decodes
//! Zstandard, and lays patches and loose folders over them.

#![no_std]
#![forbid(unsafe_code)]

mod error;
mod hash;
mod lz4;
mod pack;

// Shared with the `pakkit` crate of the same version, and no part of the stable API.
#[doc(hidden)]
pub mod layout;

pub use error::Error;
pub use pack::{Compression, Entry, Pack};
