//! Open, build and edit the pack files that games ship their assets in.
//!
//! | To | Start at |
//! |---|---|
//! | List and read a pack or a folder | [`Archive`], [`Opener`] |
//! | Create, edit or convert one | [`Draft`], [`Plan`] |
//! | Load assets in a game | [`mount`] |
//! | Extract or check one | `Extraction`, `Archive::verify` |
//! | Learn which file an engine loads | `game` |
//! | Compare or search sources | `compare` |
//! | Decode what is inside | `assets`, `documents` |
//!
//! An archive is an ordered list of entries with raw byte names. Order, repeated names and empty
//! entries are content, and survive every operation.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | none | `.pkit` packs with stored entries, and folders |
//! | `lz4`, `zstd` | That compression method |
//! | `formats` | Every other pack format, and both methods |
//! | `tools` (default) | `formats`, and the last four rows of the table above |
//! | `mmap` | `Source::map` |

// The core serves every format, so a smaller build leaves some of it unused.
#![cfg_attr(not(feature = "tools"), allow(dead_code, unused_imports))]

mod archive;
mod attributes;
mod checksum;
mod codecs;
mod entry;
mod error;
mod folder;
mod formats;
mod job;
mod limits;
pub mod mount;
mod name;
mod parallel;
mod platform;
mod temporary;
mod text;
mod write;

pub use archive::{Archive, Opener, Source};
pub use attributes::{Attributes, Value};
pub use entry::{Entry, Kind};
pub use error::{Error, ErrorKind, Result};
pub use folder::FolderOptions;
pub use formats::Format;
pub use job::Job;
pub use limits::Limits;
pub use name::{Name, printable};
pub use temporary::exit_cleanly;
pub use write::{Draft, Notice, Plan, Saved, Severity};

#[cfg(feature = "tools")]
pub mod assets;
#[cfg(feature = "tools")]
pub mod compare;
#[cfg(feature = "tools")]
pub mod documents;
#[cfg(feature = "tools")]
mod extract;
#[cfg(feature = "tools")]
pub mod game;
#[cfg(feature = "tools")]
mod hash;
#[cfg(feature = "tools")]
mod identify;
#[cfg(feature = "tools")]
mod json;
#[cfg(feature = "tools")]
mod pattern;
#[cfg(feature = "tools")]
mod verify;

#[cfg(feature = "tools")]
pub use {
    extract::{Extracted, Extraction},
    formats::Confidence,
    identify::Identity,
    pattern::{Patterns, Selection},
    verify::{Verdict, Verification},
};
