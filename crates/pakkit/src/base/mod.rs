//! What every other layer stands on. It knows nothing of archives.

pub(crate) mod address;
mod allowed_roots;
mod confidence;
mod error;
mod fields;
mod job;
#[cfg(feature = "tools")]
mod json_object;
mod limits;
pub(crate) mod name;
pub(crate) mod parallel;
pub(crate) mod platform;
mod remedy;
pub(crate) mod temporary;
pub(crate) mod text;

pub(crate) use allowed_roots::AllowedRoots;
pub use confidence::Confidence;
pub(crate) use confidence::Match;
pub(crate) use error::AtPath;
pub use error::{Error, ErrorKind, Result};
pub(crate) use fields::{Fields, PutFields};
pub use job::Job;
pub(crate) use job::Progress;
#[cfg(feature = "tools")]
pub(crate) use json_object::object;
pub(crate) use limits::Budget;
pub use limits::Limits;
pub use name::{Name, printable};
pub use remedy::Remedy;
