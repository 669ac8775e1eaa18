//! From a path or an address to an [`Archive`](crate::Archive): probing, nesting and folders.

pub(crate) mod detect;
pub(crate) mod folder;
pub(crate) mod foreign;
mod opener;

pub use folder::FolderOptions;
pub use opener::Opener;
pub(crate) use opener::names_an_entry;
