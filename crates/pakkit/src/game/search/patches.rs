//! Files that an engine changes with patches as it loads them.

use std::fmt::Display;

use super::finding::Rule;
use super::layer::CopyId;
use crate::base::{Error, object};

/// A file and the patches that name it.
#[derive(Default)]
pub(crate) struct PatchedFile {
    /// In search order. There may be none.
    pub copies: Vec<CopyId>,
    /// In the order that they are applied.
    pub patches: Vec<Patch>,
    /// Those that are met before the file is, and so do nothing.
    pub idle: Vec<CopyId>,
}

#[derive(Clone)]
pub(crate) struct Patch {
    pub copy: CopyId,
    /// Where the patch lies in its file, if that holds several.
    pub part: Option<[usize; 2]>,
    /// What the engine leaves open about it.
    pub doubt: Option<&'static str>,
}

/// What applying all of a file's patches comes to.
pub(crate) struct Outcome {
    /// The patched file, or why it does not load.
    pub document: Result<Box<dyn Display>, Error>,
    /// One for each patch that was reached.
    pub steps: Vec<Step>,
}

pub(crate) struct Step {
    pub patch: Patch,
    pub changes: Vec<Change>,
    /// The conditions that did not hold, for which parts of the patch were left out.
    pub unmet: Vec<String>,
    pub faults: Vec<(Rule, String)>,
    /// Where it failed to write.
    pub missed: Vec<String>,
}

/// One value that a patch added, replaced or removed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// Where the value lies, as a JSON pointer such as `/items/0/price`.
    pub pointer: String,
    /// The value that was there, as JSON.
    pub before: Option<String>,
    /// The value that is there afterwards, as JSON.
    pub after: Option<String>,
    /// It made room in a list, and so takes nobody's place.
    pub(crate) is_insertion: bool,
}

object!(Change, |change| {
    "pointer": change.pointer,
    "before": change.before,
    "after": change.after,
});
