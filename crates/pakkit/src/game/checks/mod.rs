//! The lint rules that engines share, on one pack or one folder.

mod names;
mod pack;

pub(super) use pack::{Obstacle, too_many_entries, wrong_format};

use super::search::{Finding, Profile, Rule};
use crate::archive::Archive;
use crate::base::Name;

pub(crate) struct Check<'a> {
    pub archive: &'a Archive,
    pub source: &'a str,
    pub profile: &'static Profile,
    /// The files are in a pack or about to be, as opposed to lying loose in a game.
    pub is_packed: bool,
    pub is_in_game: bool,
    pub findings: Vec<Finding>,
}

impl Check<'_> {
    pub fn report(&mut self, rule: Rule, message: impl Into<String>) {
        self.findings.push(rule.at(self.source, message));
    }

    pub fn report_entry(&mut self, rule: Rule, name: &Name, message: impl Into<String>) {
        self.findings.push(rule.at(self.source, message).about(name));
    }
}
