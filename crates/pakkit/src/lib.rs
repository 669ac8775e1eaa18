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
//! | `id`, `zip`, `tar`, `valve`, `starbound`, `unreal`, `godot`, `blizzard`, `bethesda`, `nintendo`, `disks`, `more` | That family of formats |
//! | `formats` | Every family, and both methods |
//! | `tools` (default) | `formats`, and the last four rows of the table above |
//! | `mmap` | `Source::map` |

// The core serves every format, so a smaller build leaves some of it unused.
#![cfg_attr(not(feature = "tools"), allow(dead_code, unused_imports))]

// The layers, lowest first. Each imports only from those before it.
mod base;

mod archive;

mod write;

mod codecs;

mod formats;

#[cfg(feature = "tools")]
mod decoders;

mod open;

pub mod mount;

#[cfg(feature = "tools")]
pub mod documents;

#[cfg(feature = "tools")]
pub mod assets;

#[cfg(feature = "tools")]
pub mod game;

#[cfg(feature = "tools")]
mod jobs;

pub use archive::writer::{Notice, Severity};
pub use archive::{Archive, Attributes, Entry, Format, Kind, Source, Value};
pub use base::temporary::exit_cleanly;
pub use base::{Error, ErrorKind, Job, Limits, Name, Remedy, Result, printable};
pub use open::{FolderOptions, Opener, Scanned};
pub use write::{Draft, Plan, Saved};
#[cfg(feature = "tools")]
pub use {
    archive::{Verdict, Verification},
    base::Confidence,
    jobs::compare,
    jobs::extract::{Extracted, Extraction, RecursiveExtraction},
    jobs::identify::Identity,
    jobs::nested::Nested,
    jobs::pattern::{Patterns, Selection},
};
