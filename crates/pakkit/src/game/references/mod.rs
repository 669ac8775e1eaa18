//! What an engine's module provides and works with, so that references can be followed.

mod files;
mod scan;
mod stock;

pub(super) use files::Files;
pub(super) use scan::{Reference, Scan, Scanned, Target};
pub(super) use stock::Standing;
pub use stock::Stock;

use super::search::{CopyId, Finding, Layer, Stack};
use crate::archive::{Archive, Entry};
use crate::base::{Name, Result};

/// How an engine's maps and models refer to other files.
pub(crate) struct Conventions {
    /// Whether the file of this name and these contents is made for this engine.
    pub recognises: fn(&[u8], &[u8]) -> bool,
    pub subject: fn(&Stack, CopyId) -> Option<Subject>,
    /// Lists what one subject refers to.
    pub scan: fn(&mut Scan) -> Result<()>,
    /// Whether a clean install has this pack.
    pub is_shipped: fn(&Stack, &Layer) -> bool,
    /// Finds the faults that belong to no one map.
    pub check: fn(&Files) -> Vec<Finding>,
    /// Makes a bundle of what the references lead to.
    pub assemble: fn(&Files, &[&Reference]) -> Result<Archive>,
    pub bundle_extension: &'static str,
    pub download_list: Option<DownloadList>,
}

/// Given a map and the files that go with it: the list that has a server send them, and warnings.
type DownloadList = fn(&Name, &[&Name]) -> (Entry, Vec<String>);

impl Conventions {
    pub const PLAIN: Self = Self {
        recognises: |_, _| false,
        subject: |_, _| None,
        scan: |_| Ok(()),
        is_shipped: |_, _| false,
        check: |_| Vec::new(),
        assemble: |files, references| Ok(files.gather(files.lend_all(references), None)),
        bundle_extension: "zip",
        download_list: None,
    };
}

/// A file that refers to others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Map,
    Model,
    /// It is read only if it is asked for, as a map's source is.
    Other,
}

/// How much depends on a file. The strongest is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Class {
    /// Without it the map fails to load, or something cannot be seen or heard.
    Needed,
    /// The name looks like a file's, but only the game's own code knows whether it is used.
    Guess,
    /// It is used if it is there.
    Optional,
    /// Only an editor or a compiler reads it.
    SourceOnly,
}

impl Class {
    /// The word for this class in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Needed => "needed",
            Self::Guess => "guess",
            Self::Optional => "optional",
            Self::SourceOnly => "source-only",
        }
    }
}
