//! Comparing a draft with what its format can hold.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use crate::archive::lookup::{Likeness, Lookup};
use crate::archive::writer::{Alphabet, Outline, Review, Rules, Severity};
use crate::archive::{Archive, Attribute, Attributes, Entry, Info, Kind, MTIME, Role};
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

    /// A format without groups gets them as folders, as extraction writes them, or not at all.
    pub(super) fn dissolve_groups(&mut self, outline: &mut Outline) {
        let (format, mut grouped) = (
            outline.format,
            outline.entries.iter_mut().filter(|entry| entry.group.is_some()).peekable(),
        );
        let Some(first) = grouped.peek().filter(|_| !format.handler().has_groups()) else { return };
        let (title, has_folders) = (format.title(), format.info().has_folders);
        self.warning(
            None,
            match has_folders {
                true => format!(
                    "{title} has no maps or marker ranges, so they become folders, as in {}",
                    first.path()
                ),
                false => format!(
                    "{title} has no maps or marker ranges, so only the order keeps them together"
                ),
            },
        );
        for entry in grouped {
            if has_folders {
                entry.name = entry.path().into_owned();
            }
            entry.group = None;
        }
    }

    /// Reverses the copies of each repeated name, for a format in which the other end is the live one.
    pub(super) fn keep_live_copies(&mut self, outline: &mut Outline) {
        let mut copies: HashMap<&Name, Vec<usize>> = HashMap::default();
        let (entries, lookup) = (&outline.entries, Lookup::new(&outline.entries));
        let later = (0..entries.len()).filter(|&at| lookup.earlier_alike(entries, at).is_some());
        let repeated: HashSet<&Name> = later.map(|at| &entries[at].name).collect();
        for (at, entry) in entries.iter().enumerate() {
            if entry.kind != Kind::Folder && !entry.is_added && repeated.contains(&entry.name) {
                copies.entry(&entry.name).or_default().push(at);
            }
        }
        let mut copies: Vec<Vec<usize>> =
            copies.into_values().filter(|copies| copies.len() > 1).collect();
        copies.sort();
        for positions in copies {
            for (&early, &late) in
                positions.iter().zip(positions.iter().rev()).take(positions.len() / 2)
            {
                outline.entries.swap(early, late);
            }
            let title = outline.format.title();
            self.warning(
                &outline.entries[positions[0]].name,
                format!(
                    "the copies of this name change places, so that the same one loads from {title}"
                ),
            );
        }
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
        // The folder keeps its times, so a build need not speak of them each time.
        if outline.is_from_folder {
            dropped.remove(MTIME.key);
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
        } else if info.has_folders
            && is_new
            && entry.kind == Kind::File
            && let Some(oddity) = oddity_of_path(bytes)
        {
            self.warning(name, format!("{oddity}, so a game is unlikely to find the entry"));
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

fn oddity_of_path(path: &[u8]) -> Option<&'static str> {
    match path {
        [] => Some("the name is empty"),
        [.., b'/'] => Some("the name ends in a slash"),
        _ if !path.array_windows().any(|pair| matches!(pair, b".." | b"//")) => None,
        _ if path.split(|byte| *byte == b'/').any(|step| step == b"..") => {
            Some("the name has a .. step")
        }
        // A scheme, as in res://, has two slashes of its own.
        _ => path
            .array_windows()
            .any(|three| matches!(three, [first, b'/', b'/'] if *first != b':'))
            .then_some("the name has two slashes in a row"),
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
