//! The page behind `pakkit browse`, and the loopback server that feeds it.
//!
//! This crate is internal to pakkit: its Rust API may change in any release.
//!
//! The page names what it shows by a *place*: a path under the root, the archives to step into,
//! and perhaps an engine. The server keeps a *workspace* for each place, which holds the staged
//! edits and a *view* of the archive as it would be with them. The page never gets a whole list of
//! entries, only the rows that are on screen, so a large pack opens as fast as a small one.

// The layers, lowest first. Each imports only from those before it.
mod base;

mod view;

mod staging;

mod session;

mod routes;

mod server;

pub use base::Failure;
pub use server::Server;
pub use session::Settings;
