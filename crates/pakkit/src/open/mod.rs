//! From a path or an address to an [`Archive`](crate::Archive): probing, nesting and folders.

pub(crate) mod detect;
pub(crate) mod folder;
pub(crate) mod foreign;
mod opener;
mod scan;

pub(crate) use crate::base::address::names_an_entry;
pub use folder::FolderOptions;
pub use opener::Opener;
pub use scan::Scanned;
