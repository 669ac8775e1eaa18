//! What every engine's search is made of: places on disk, layers, and the copies in them.

mod finding;
mod layer;
mod location;
mod patches;
mod profile;
pub(super) mod settings;
mod stack;
mod survey;

pub(super) use finding::first_few;
pub use finding::{Finding, Level, Rule};
pub(super) use layer::{CopyId, Layer, Mount, Precedence, Tie, Unit, Unloaded, Via};
pub(super) use location::Location;
pub use patches::Change;
pub(super) use patches::{Outcome, Patch, PatchedFile, Step};
pub(super) use profile::{Excess, Matching, Profile, Repeats, ZipReader, has_any};
pub(super) use settings::Settings;
pub use settings::{Host, Setting};
pub(super) use stack::{Matches, Stack};
pub(super) use survey::{Survey, wrong_case};
