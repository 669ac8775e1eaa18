//! What the command line tells the server.

use std::path::PathBuf;

use pakkit::game::Launch;
use pakkit::{Job, Opener};

/// What to serve, and how.
#[derive(Default)]
pub struct Settings {
    /// The pack, folder or game to open first. Without one, the page lists the current folder.
    pub source: Option<PathBuf>,
    /// How the source is started, if it is a game.
    pub launch: Option<Launch>,
    /// Where pictures get their colours if their own pack has none. It may lie anywhere.
    pub palette: Option<PathBuf>,
    /// Opens packs, with the limits that the user chose.
    pub opener: Opener,
    /// Opens the source itself or, if that is a folder, the packs in it.
    pub source_opener: Opener,
    /// The threads for saving and searching.
    pub job: Job,
    /// The port, or 0 for any that is free.
    pub port: u16,
    /// Refuses every request that would change something.
    pub is_read_only: bool,
    /// The most bytes that one upload may have.
    pub max_upload: u64,
}
