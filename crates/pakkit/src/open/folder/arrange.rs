//! Giving a folder's files the names, order and attributes that its manifest lists.

use std::time::UNIX_EPOCH;

use foldhash::{HashMap, HashMapExt};

use super::manifest::{Manifest, system_time};
use crate::archive::groups::sort_into_groups;
use crate::archive::{Attributes, Entry, Kind, MODE, MTIME, Place, declared};
use crate::base::name::without_root;

impl Manifest {
    /// Gives `files` their listed names, order and attributes. Unlisted files follow, or join the
    /// group whose folder they are in. Also returns the listed paths that have no file.
    pub fn arrange(self, files: Vec<Entry>) -> (Vec<Entry>, Vec<String>) {
        let mut is_listed = vec![false; files.len()];
        let (mut entries, mut missing) = (Vec::with_capacity(self.records.len()), Vec::new());
        let mut groups = HashMap::new();
        let mut finder = Finder::new(&files);
        for (mut entry, path) in self.records {
            if let Some(group) = &entry.group {
                let folder =
                    path.rsplit_once('/').map_or(group.as_bytes(), |(folder, _)| folder.as_bytes());
                groups.insert(folder.to_vec(), group.clone());
            }
            let on_disk = if matches!(entry.kind, Kind::Folder | Kind::Special) {
                without_root(entry.name.as_bytes())
            } else {
                path.as_bytes()
            };
            let found = finder.find(on_disk);
            found.iter().for_each(|&at| is_listed[at] = true);
            match (entry.kind, found) {
                (Kind::File | Kind::Special, Some(at)) if files[at].kind == Kind::File => {
                    let file = &files[at];
                    (entry.size, entry.place, entry.state) =
                        (file.size, file.place.clone(), file.state);
                    let has_mode = self.format.is_none_or(|format| {
                        declared(format.info().entry_attributes, MODE.key).is_ok()
                    });
                    follow_changes(&mut entry, file, has_mode, self.has_kept_times);
                }
                (Kind::File, _) => {
                    missing.push(path);
                    continue;
                }
                _ => {}
            }
            entries.push(entry);
        }
        let listed = entries.len();
        for (mut file, _) in files.into_iter().zip(is_listed).filter(|(_, is_listed)| !is_listed) {
            let name = file.name.as_bytes();
            if let Some(slash) = name.iter().rposition(|byte| *byte == b'/')
                && let Some(group) = groups.get(&name[..slash]).filter(|_| file.kind == Kind::File)
            {
                (file.name, file.group) = (name[slash + 1..].into(), Some(group.clone()));
            }
            entries.push(file);
        }
        sort_into_groups(&mut entries, listed);
        (entries, missing)
    }
}

/// Lets what was done to a file after extraction overrule its line: new contents in place of a
/// link, a new time, and `chmod`.
fn follow_changes(entry: &mut Entry, file: &Entry, has_mode: bool, has_kept_times: bool) {
    let new_time = match (&file.place, entry.attributes.integer(&MTIME)) {
        (Place::Disk(path), Some(listed)) if has_kept_times => {
            let time = path.metadata().and_then(|file| file.modified()).ok();
            let time = time.filter(|time| Some(*time) != system_time(listed));
            time.and_then(|time| time.duration_since(UNIX_EPOCH).ok()?.as_secs().try_into().ok())
        }
        _ => None::<i64>,
    };
    if std::mem::replace(&mut entry.kind, Kind::File) == Kind::Special {
        entry.attributes = Attributes::default();
    } else if let Some(time) = new_time {
        entry.attributes.retain(|attribute, _| !attribute.is_tied_to_contents);
        entry.attributes.set_integer(&MTIME, time);
    }
    let mode = entry.attributes.integer(&MODE).unwrap_or(0o644);
    match (mode & 0o100 != 0, file.attributes.integer(&MODE).is_some()) {
        (false, true) if has_mode => {
            entry.attributes.set_integer(&MODE, mode | (mode & 0o444) >> 2)
        }
        // Windows has no such bit, and a copy may have lost it.
        (true, false) if has_kept_times && cfg!(unix) => {
            entry.attributes.set_integer(&MODE, mode & !0o111)
        }
        _ => {}
    }
}

/// Finds a file by path, in another letter case if need be: Windows and macOS merge folders whose
/// names differ only in case.
struct Finder<'a> {
    sorted: &'a [Entry],
    folded: Option<HashMap<String, usize>>,
}

impl<'a> Finder<'a> {
    fn new(sorted: &'a [Entry]) -> Self {
        Self { sorted, folded: None }
    }

    fn find(&mut self, path: &[u8]) -> Option<usize> {
        if path.is_empty() {
            return None;
        }
        let fold = |path: &[u8]| String::from_utf8_lossy(path).to_lowercase();
        self.sorted.binary_search_by(|file| file.name.as_bytes().cmp(path)).ok().or_else(|| {
            let files = self.sorted.iter().enumerate();
            let folded = self.folded.get_or_insert_with(|| {
                files.map(|(at, file)| (fold(file.name.as_bytes()), at)).collect()
            });
            folded.get(&fold(path)).copied()
        })
    }
}
