//! Checks on each entry's path.

use std::borrow::Cow;

use foldhash::{HashMap, HashMapExt};

use super::Check;
use crate::base::name::without_root;
use crate::base::{Name, Remedy};
use crate::game::search::{Repeats, Rule};

/// A PAK record has 56 bytes for the name and its closing NUL.
const LONGEST_IN_PAK: usize = 55;

const STRAY_NAMES: &str = "thumbs.db desktop.ini .ds_store __macosx .git .gitignore .gitattributes .svn .hg .vscode .idea";
const STRAY_ENDINGS: &str =
    "~ .bak .tmp .swp .orig .psd .xcf .kra .blend .blend1 .rmf .rmx .jmf .jmx .vmx .prt .autosave";

impl Check<'_> {
    pub fn paths(&mut self) {
        self.root();
        let entries = self.archive.entries();
        let mut seen: HashMap<Cow<[u8]>, &Name> = HashMap::with_capacity(entries.len());
        for name in entries.iter().map(|entry| &entry.name) {
            let lower = name.as_bytes().to_ascii_lowercase();
            if is_stray(&lower) {
                if self.is_packed {
                    let message = format!(
                        "this is an editor's or the system's file, which only makes the pack \
                         larger; leave it out with {} or .pakignore",
                        Remedy::Setting("exclude")
                    );
                    self.report_entry(Rule::STRAY_FILE, name, message);
                }
                continue;
            }
            self.spelling(name);
            let key = self.profile.in_packs.fold(lower.into());
            if let Some(earlier) = seen.insert(key, name) {
                self.clash(earlier, name);
            }
        }
    }

    fn spelling(&mut self, name: &Name) {
        let (bytes, profile) = (name.as_bytes(), self.profile);
        let (longest, holder) = match self.is_pak() {
            true => (LONGEST_IN_PAK, "a PAK"),
            false => (profile.max_path, profile.title),
        };
        if bytes.len() > longest {
            let message = format!(
                "the path has {} bytes and {holder} takes {longest}, so it cannot be loaded by \
                 its full name; shorten it",
                bytes.len()
            );
            let finding = Rule::LONG_PATH.at(self.source, message).about(name);
            // Only some of an engine's callers have a buffer this short.
            self.findings.push(if self.is_pak() { finding } else { finding.softened() });
        }
        if !bytes.is_ascii() && !profile.has_utf8_names {
            let message = "the engine compares bytes in no set encoding, so this is found on some \
                           systems and not on others; use ASCII";
            self.report_entry(Rule::NON_ASCII_NAME, name, message);
        }
        let has_dots = || bytes.split(|byte| b"/\\".contains(byte)).any(|step| step == b"..");
        let obstacle = if without_root(bytes).len() < bytes.len() || has_dots() {
            Some("the engine never asks for a path that starts with / or ./ or has .. in it")
        } else if bytes.contains(&b'\\') && !profile.in_packs.ignores_slashes {
            Some("the engine asks with /, and does not take \\ for the same")
        } else {
            (profile.refuses)(bytes)
        };
        if let Some(obstacle) = obstacle {
            let message = format!("{obstacle}, so this is never found; rename it");
            self.report_entry(Rule::UNREACHABLE_NAME, name, message);
        }
        let (minds_case, place) = match self.is_packed {
            true => (!profile.in_packs.ignores_case, "in this engine's packs"),
            false => (!profile.ignores_case_on_disk, "for loose files on Linux"),
        };
        // What lies at the top of a game's folder is mostly for people to read.
        let is_asset =
            self.is_packed || bytes.contains(&b'/') || ends_in(bytes, ".dat .cfg .rc .wad");
        if minds_case && is_asset && bytes.iter().any(u8::is_ascii_uppercase) {
            let message = format!(
                "letter case matters {place}, so a request in lower case does not find this; \
                 rename it to lower case"
            );
            self.report_entry(Rule::NAME_CASE, name, message);
        }
    }

    /// Reports each packed file that has one of these endings, and should have been left loose.
    pub fn better_loose(&mut self, endings: &str, rule: Rule, message: &str) {
        let is_packed = self.is_packed;
        let names = self.archive.entries().iter().map(|entry| &entry.name);
        for name in names.filter(|name| is_packed && ends_in(name.as_bytes(), endings)) {
            if !is_stray(&name.as_bytes().to_ascii_lowercase()) {
                self.report_entry(rule, name, message);
            }
        }
    }

    pub fn packed_libraries(&mut self) {
        let message =
            "the system loads libraries from disk, so one in a pack may not load; ship it loose";
        self.better_loose(".dll .so .dylib", Rule::PACKED_LIBRARY, message);
    }

    fn clash(&mut self, earlier: &Name, name: &Name) {
        let fold = |name: &'_ Name| self.profile.in_packs.fold(name.as_bytes().into()).into_owned();
        let outcome = match self.profile.repeats {
            _ if !self.is_packed || fold(earlier) != fold(name) => "only one survives on Windows",
            Repeats::FirstWins => "only the first is ever loaded",
            Repeats::LastWins => "only the last is ever loaded",
            Repeats::MetBySearch => "the other names in the pack decide which is loaded",
            Repeats::Undefined => "which of them is loaded is undefined",
        };
        let message = format!("it clashes with {earlier}, and {outcome}; rename or remove one");
        self.report_entry(Rule::NAME_CLASH, name, message);
    }
}

/// Whether a name has one of these endings, which are separated by spaces, in any letter case.
fn ends_in(name: &[u8], endings: &str) -> bool {
    let tail = |len: usize| &name[name.len().saturating_sub(len)..];
    endings.split(' ').any(|ending| tail(ending.len()).eq_ignore_ascii_case(ending.as_bytes()))
}

fn is_stray(lower: &[u8]) -> bool {
    let is_stray_step = |step: &[u8]| {
        step.starts_with(b"._") || STRAY_NAMES.split(' ').any(|name| step == name.as_bytes())
    };
    ends_in(lower, STRAY_ENDINGS) || lower.split(|byte| b"/\\".contains(byte)).any(is_stray_step)
}
