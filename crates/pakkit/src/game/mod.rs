//! A game as its engine sees it: which packs load, in what order, and which copy of a file wins.
//!
//! ```
//! use pakkit::game::{Engine, Game, Launch};
//! # use pakkit::{Draft, Format, Job, Source};
//! # let folder = tempfile::tempdir()?;
//! # let quake = folder.path();
//! # std::fs::create_dir(quake.join("id1"))?;
//! # std::fs::create_dir(quake.join("mymod"))?;
//! # std::fs::write(quake.join("mymod/progs.dat"), "mine")?;
//! # let mut draft = Draft::new(Format::by_id("quake-pak")?);
//! # draft.add("progs.dat", Source::from_bytes("theirs"));
//! # draft.plan().save_as(quake.join("id1/pak0.pak"), &Job::new())?;
//!
//! let game = Game::open(quake, &Launch::new(Engine::by_id("quake")?).with_mod("mymod"))?;
//!
//! let progs = game.which("progs.dat");
//! assert_eq!(progs.winner.unwrap().source, "mymod");
//! assert_eq!(progs.hidden[0].source, "id1/pak0.pak");
//! assert_eq!(game.order().layers.len(), 3);
//! assert_eq!(game.conflicts(&Job::new()).conflicts.len(), 1);
//! assert!(game.lint().findings.is_empty());
//!
//! let files = game.merged();
//! assert_eq!(files.read(files.resolve("progs.dat")?)?, b"mine");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The layers, lowest first. Each imports only from those before it.
mod search;

mod checks;

mod references;

mod rules;

mod engines;

mod engine;

mod launch;

mod loaded;

mod needs;

mod reports;

pub use engine::Engine;
pub use launch::Launch;
pub use loaded::Game;
pub use needs::{BundleOptions, Need, Needs, Unused};
pub use references::{Class, Stock};
pub use reports::{
    Candidate, Conflicts, Lint, Loaded, Order, Overlap, Override, PatchStep, Patched, Resolution,
    Skipped, lint,
};
pub use search::{Change, Finding, Host, Level, Rule, Setting};
