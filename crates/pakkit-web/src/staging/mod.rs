//! Changes that wait to be saved.

mod edit;
mod workspace;

pub use edit::{Edit, Target};
pub use workspace::{Base, Staged, Stamp, Workspace};
