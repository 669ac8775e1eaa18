//! Changes that wait to be saved.

mod base;
mod edit;
mod identity;
mod names;
mod review;
mod staged;
#[cfg(test)]
mod tests;
mod workspace;

pub use base::Base;
pub use edit::Edit;
pub use identity::Tag;
pub use names::{folder_name, new_name};
pub use review::{Change, Clash};
pub use workspace::Workspace;
