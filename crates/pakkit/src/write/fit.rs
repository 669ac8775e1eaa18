//! Comparing a draft with what its format can hold.

use std::collections::BTreeMap;

use crate::archive::lookup::Likeness;
use crate::archive::writer::{Alphabet, Outline, Review, Rules, Severity};
use crate::archive::{Archive, Attribute, Attributes, Entry, Info, Kind, Role};
use crate::base::{Error, Name};

impl Review {
    /// Takes out the entries that cannot be read, and those of a kind that the format lacks.
    pub(super) fn drop_unfit_entries(&mut self, outline: &mut Outline, rules: &Rules) {
        let title = outline.format.title();
        if !rules.keeps_folder_records {
            for folder in empty_folders(&outline.entries) {
                self.warning(
                    folder,
                    format!("this empty folder is left out, since {title} has no folder records"),
                );
            }
        }
        outline.entries.retain(|entry| match (entry.problem(), entry.kind) {
            (Some(problem), _) => {
                self.unreadable(problem);
                false
            }
            (_, Kind::Special) if !rules.keeps_special_entries => {
                self.loss(
                    &entry.name,
                    format!("this link or device would be left out, since {title} cannot hold it"),
                );
                false
            }
            (_, kind) => kind != Kind::Folder || rules.keeps_folder_records,
        });
    }

    pub(super) fn unreadable(&mut self, problem: &Error) {
        self.loss(None, format!("what cannot be read would be left out: {problem}"));
    }

    /// Takes out the attributes that the format lacks.
    pub(super) fn drop_unfit_attributes(&mut self, outline: &mut Outline) {
        let info = outline.format.info();
        let mut dropped: BTreeMap<&str, (Role, usize, Option<Name>)> = BTreeMap::new();
        let mut sift =
            |attributes: &mut Attributes, known: &[&'static Attribute], owner: Option<&Name>| {
                attributes.retain(|attribute, value| {
                    let is_known = declared_here(known, attribute);
                    if !is_known && attribute.is_worth_keeping(value) {
                        dropped
                            .entry(attribute.key)
                            .or_insert_with(|| (attribute.role, 0, owner.cloned()))
                            .1 += 1;
                    }
                    is_known
                });
            };
        sift(&mut outline.attributes, info.archive_attributes, None);
        for entry in &mut outline.entries {
            sift(&mut entry.attributes, info.entry_attributes, Some(&entry.name));
        }
        for (key, (role, count, first)) in dropped {
            let owners = match (first, count) {
                (None, _) => "the archive".into(),
                (Some(name), 1) => name.to_string(),
                (Some(name), _) => format!("{name} and {} more", count - 1),
            };
            let severity =
                if role == Role::Incidental { Severity::Warning } else { Severity::Loss };
            self.note(
                severity,
                None,
                format!("{} has no place for the attribute {key} of {owners}", info.title),
            );
        }
    }

    pub(super) fn check(&mut self, archive: &Archive, rules: &Rules) {
        let (info, entries) = (archive.info(), archive.entries());
        for (_, entry) in archive.records() {
            self.check_name(entry, info, rules);
            if entry.size > rules.max_entry_size {
                let (size, most) = (entry.size, rules.max_entry_size);
                self.violation(&entry.name, format!("it has {size} bytes, but {} allows {most}; split it or choose another format", info.title));
            }
        }
        self.check_repeats(archive, rules);
        let count = entries.len() as u64;
        if count > rules.max_entries {
            self.violation(
                None,
                format!(
                    "there are {count} entries, but {} holds {}; take some out",
                    info.title, rules.max_entries
                ),
            );
        }
        let size = entries.iter().fold(rules.header_len, |sum, entry| {
            sum.saturating_add(entry.size).saturating_add(rules.record_len)
        });
        if size > rules.max_file_size {
            let most = match rules.max_file_size {
                0x7FFF_FFFF => "stay under 2 GiB".into(),
                most => format!("have {most} bytes at most"),
            };
            self.violation(None, format!("the file would have {size} bytes, but {} must {most}; split it into several packs or choose another format", info.title));
        }
    }

    fn check_name(&mut self, entry: &Entry, info: &Info, rules: &Rules) {
        let (name, bytes, title) = (&entry.name, entry.name.as_bytes(), info.title);
        let is_new = !entry.established;
        if bytes.len() > rules.max_name && (is_new || bytes.len() > rules.max_established_name) {
            self.violation(
                name,
                format!(
                    "the name has {} bytes, but {title} allows {}; shorten it",
                    bytes.len(),
                    rules.max_name
                ),
            );
        }
        if bytes.contains(&0) && is_new {
            self.violation(name, "a name cannot hold a NUL; rename it");
        }
        if !info.has_folders && is_new && bytes.contains(&b'/') {
            self.violation(
                name,
                format!("{title} has no folders; move the file to the top or rename it"),
            );
        }
        if rules.keeps_folder_records
            && entry.kind != Kind::Folder
            && entry.size == 0
            && is_new
            && matches!(bytes.last(), Some(b'/' | b'\\'))
        {
            self.violation(name, format!("{title} takes an empty entry whose name ends in a slash for a folder; rename it"));
        }
        match rules.alphabet {
            Alphabet::Utf8 if name.as_str().is_none() => {
                self.violation(name, format!("{title} needs names in UTF-8; rename it"))
            }
            Alphabet::UnstatedEncoding if is_new && !bytes.is_ascii() => {
                self.warning(
                    name,
                    "the name is not ASCII, so a game may look for it in another encoding",
                );
            }
            _ => {}
        }
    }

    fn check_repeats(&mut self, archive: &Archive, rules: &Rules) {
        let (entries, lookup) = (archive.entries(), archive.lookup());
        for (at, entry) in entries.iter().enumerate() {
            let Some(earlier) = lookup.earlier_alike(entries, at).map(|at| &entries[at]) else {
                continue;
            };
            let is_repeat = || {
                lookup
                    .alike(entries, entry.name.as_bytes())
                    .any(|other| other < at && entries[other].name == entry.name)
            };
            if !rules.allows_repeats && (earlier.name == entry.name || is_repeat()) {
                self.violation(
                    &entry.name,
                    format!(
                        "{} holds a name only once; rename or remove the repeats",
                        archive.info().title
                    ),
                );
            } else if !(entry.established && earlier.established) && entry.group == earlier.group {
                let clash = match Likeness::of(earlier.name.as_bytes(), entry.name.as_bytes()) {
                    Likeness::Same => "this name is there twice".into(),
                    Likeness::OtherSlashes => {
                        format!("this differs from {} only in slashes", earlier.name)
                    }
                    Likeness::OtherCase => {
                        format!("this differs from {} only in letter case", earlier.name)
                    }
                };
                self.warning(
                    &entry.name,
                    format!("{clash}; both are kept, but a game may find only one"),
                );
            }
        }
    }
}

fn declared_here(known: &[&'static Attribute], attribute: &Attribute) -> bool {
    known.iter().any(|other| other.key == attribute.key)
}

/// The folder records that no other name starts with.
fn empty_folders(entries: &[Entry]) -> Vec<&Name> {
    if entries.iter().all(|entry| entry.kind != Kind::Folder) {
        return Vec::new();
    }
    let mut sorted: Vec<&Entry> = entries.iter().collect();
    sorted.sort_by_key(|entry| &entry.name);
    let followers = sorted.iter().skip(1).map(Some).chain([None]);
    let is_empty = |folder: &Entry, next: Option<&&Entry>| {
        folder.kind == Kind::Folder
            && !next.is_some_and(|next| next.name.as_bytes().starts_with(folder.name.as_bytes()))
    };
    sorted
        .iter()
        .zip(followers)
        .filter(|(folder, next)| is_empty(folder, *next))
        .map(|(folder, _)| &folder.name)
        .collect()
}
