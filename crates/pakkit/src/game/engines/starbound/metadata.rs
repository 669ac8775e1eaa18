//! What a source says about itself.

use serde::Deserialize;

use crate::archive::Archive;
use crate::base::{Error, Result};
use crate::formats::starbound::metadata_of;
use crate::game::search::{Finding, Rule};

#[derive(Default, Deserialize)]
pub(super) struct Metadata {
    pub name: Option<String>,
    pub priority: Option<f64>,
    pub requires: Option<Vec<String>>,
    pub includes: Option<Vec<String>>,
}

impl Metadata {
    pub fn of(archive: &Archive) -> Result<Self> {
        let Some(json) = metadata_of(archive)? else { return Ok(Self::default()) };
        serde_json::from_str(&json).map_err(|error| {
            let cause = error.to_string();
            let cause = cause.split(" at line ").next().unwrap_or_default();
            Error::damaged(format!("the metadata has an {cause}"))
                .advise("name is a string, priority a number, requires and includes lists of names")
                .in_file(archive.label())
        })
    }

    pub fn priority(&self) -> f64 {
        // Adding zero turns -0 into 0, which would otherwise sort apart.
        self.priority.unwrap_or(0.0) + 0.0
    }
}

pub(super) fn bad_metadata(source: &str, error: &Error) -> Finding {
    Rule::BAD_METADATA.at(source, format!("the game does not start with this mod: {error}"))
}
