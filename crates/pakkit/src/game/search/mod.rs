//! What every engine's search is made of: places on disk, layers, and the copies in them.

mod finding;
mod layer;
mod location;
mod profile;
pub(super) mod settings;
mod stack;
mod survey;

pub use finding::{Finding, Level, Rule};
pub(super) use layer::{Layer, Mount, Tie, Unit, Unloaded};
pub(super) use location::Location;
pub(super) use profile::{Excess, Matching, Profile, Repeats, has_any};
pub(super) use settings::Settings;
pub use settings::{Host, Setting};
pub(super) use stack::{CopyId, Matches, Stack};
pub(super) use survey::{Survey, wrong_case};
