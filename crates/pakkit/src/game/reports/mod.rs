//! The answers about a game.

mod conflicts;
mod identical;
mod lint;
mod merged;
mod order;
mod patched;
mod which;

pub use conflicts::{Conflicts, Override};
pub use lint::{Lint, lint};
pub use order::{Loaded, Order, Skipped};
pub use patched::{Overlap, PatchStep, Patched};
pub use which::{Candidate, Resolution};
