//! What a format's writer provides, and what it is given to work with.

mod contents;
mod framing;
mod packer;
mod review;
mod rules;
pub(crate) mod sink;

pub(crate) use framing::{Body, Framing, Unframed};
pub(crate) use review::Review;
pub use review::{Notice, Severity};
pub(crate) use rules::{Alphabet, Outline, Rules, Writer};
pub(crate) use sink::{Encoding, Sink};
