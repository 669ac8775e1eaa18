//! The lint rules that engines share, on one pack or one folder.

mod names;
mod pack;

use std::io::Read;

pub(super) use pack::{Obstacle, too_many_entries, undecodable, wrong_format};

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

/// Up to `len` bytes from the start of an entry. One that cannot be read has none.
pub(super) fn head(archive: &Archive, index: usize, len: u64) -> Vec<u8> {
    let mut head = Vec::new();
    let reader = archive.open_reader(&archive.entries()[index]).ok();
    let is_read = reader.is_some_and(|reader| reader.take(len).read_to_end(&mut head).is_ok());
    if is_read { head } else { Vec::new() }
}

/// Whether a text is what Notepad calls Unicode, in which an engine sees nothing but a stray byte.
pub(super) fn is_utf16(text: &[u8]) -> bool {
    matches!(
        text,
        [0xFF, 0xFE, ..]
            | [0xFE, 0xFF, ..]
            | [1..=255, 0, 1..=255, 0, ..]
            | [0, 1..=255, 0, 1..=255, ..]
    )
}

impl Check<'_> {
    pub fn begins_with(&self, index: usize, signature: &[u8]) -> bool {
        head(self.archive, index, signature.len() as u64) == signature
    }

    pub fn report(&mut self, rule: Rule, message: impl Into<String>) {
        self.findings.push(rule.at(self.source, message));
    }

    pub fn report_entry(&mut self, rule: Rule, name: &Name, message: impl Into<String>) {
        self.findings.push(rule.at(self.source, message).about(name));
    }
}
