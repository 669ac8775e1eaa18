//! The one place that turns entry names into paths, the same on every system.
//!
//! A path never leaves the output folder, is legal on Windows, and differs from every other path
//! even on a file system that ignores letter case and Unicode composition.

use std::borrow::Cow;
use std::fmt::Write;
use std::hash::BuildHasher;

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};
use unicode_normalization::UnicodeNormalization;

use crate::archive::Entry;
use crate::base::name::is_unprintable;
use crate::base::{platform, temporary};
use crate::open::folder::filter::IGNORE_FILE;
use crate::open::folder::manifest;

/// In bytes. File systems allow 255, and a clash or an export adds a few.
const LONGEST_STEP: usize = 240;
/// Deeper paths could be written, but few programs could open them again.
const LONGEST_PATH: usize = 900;

/// Hands out a path for each name.
pub(crate) struct DiskPaths {
    /// Digests of the folded paths in use. Should two paths share one, the later merely gets a number.
    taken: HashSet<u64>,
    taken_by_folders: HashSet<u64>,
    /// The last number that was tried after a clash with a path.
    last_numbers: HashMap<u64, u32>,
    hasher: foldhash::quality::RandomState,
    /// The path given to each folder, by its spelling in the archive. Each ends with a slash.
    folders: HashMap<Vec<u8>, String>,
    /// Two spellings of a folder would be one folder on some systems.
    pub has_merged_folders: bool,
}

impl DiskPaths {
    pub fn new(expected: usize) -> Self {
        let mut paths = Self {
            taken: HashSet::with_capacity(expected + 2),
            taken_by_folders: HashSet::new(),
            last_numbers: HashMap::new(),
            hasher: Default::default(),
            folders: HashMap::new(),
            has_merged_folders: false,
        };
        for ours in [manifest::FILE_NAME, IGNORE_FILE] {
            paths.claim("", ours, false);
        }
        paths
    }

    /// A path for a file, under its group if it has one. `suffix` is added to its name.
    pub fn for_entry(&mut self, entry: &Entry, has_folders: bool, suffix: &str) -> String {
        let (folder, file) = self.place(entry, has_folders);
        let file = if suffix.is_empty() { safe_step(file) } else { safe_step(file) + suffix };
        self.claim(&folder, &file, false)
    }

    /// The path for an entry's folder, and the rest of its name, which is not yet made safe.
    pub fn place<'a>(&mut self, entry: &'a Entry, has_folders: bool) -> (String, &'a [u8]) {
        let name = entry.name.as_bytes();
        let slash = name.iter().rposition(|byte| has_folders && is_separator(*byte));
        let (folder, file) = name.split_at(slash.map_or(0, |slash| slash + 1));
        let folder = match &entry.group {
            Some(group) => {
                Cow::Owned([safe_step(group.as_bytes()).as_bytes(), b"/", folder].concat())
            }
            None => Cow::Borrowed(folder),
        };
        (self.for_folder(&folder), file)
    }

    /// The path for a folder, with a closing slash unless it is the root.
    pub fn for_folder(&mut self, name: &[u8]) -> String {
        if let Some(path) = self.folders.get(name) {
            return path.clone();
        }
        let (mut path, mut spelling) = (String::new(), Vec::new());
        for step in
            name.split(|byte| is_separator(*byte)).filter(|step| !matches!(*step, b"" | b"."))
        {
            if path.len() + step.len() > LONGEST_PATH {
                break;
            }
            spelling.extend([step, b"/"].concat());
            if !self.folders.contains_key(&spelling) {
                let claimed = self.claim(&path, &safe_step(step), true) + "/";
                self.folders.insert(spelling.clone(), claimed);
            }
            path.clone_from(&self.folders[&spelling]);
        }
        self.folders.insert(name.into(), path.clone());
        path
    }

    /// Takes `folder` + `step`, or the first numbered variant of it that is free.
    pub fn claim(&mut self, folder: &str, step: &str, is_folder: bool) -> String {
        let path = [folder, step].concat();
        let Err(digest) = self.take(&path, is_folder) else { return path };
        if is_folder && self.taken_by_folders.contains(&digest) {
            self.has_merged_folders = true;
            return path;
        }
        let (stem, extension) = step
            .split_at(step.rfind('.').filter(|dot| *dot > 0 && !is_folder).unwrap_or(step.len()));
        loop {
            let number = self.last_numbers.entry(digest).or_insert(1);
            *number += 1;
            let numbered = format!("{folder}{stem}~{number}{extension}");
            if self.take(&numbered, is_folder).is_ok() {
                return numbered;
            }
        }
    }

    /// Fails with the path's digest if it is in use.
    fn take(&mut self, path: &str, is_folder: bool) -> Result<(), u64> {
        let digest = self.hasher.hash_one(&*fold(path));
        if !self.taken.insert(digest) {
            return Err(digest);
        }
        self.taken_by_folders.extend(is_folder.then_some(digest));
        Ok(())
    }
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b'/' | b'\\')
}

fn fold(path: &str) -> Cow<'_, str> {
    if path.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        path.into()
    } else if path.is_ascii() {
        path.to_ascii_lowercase().into()
    } else {
        path.to_uppercase().to_lowercase().nfd().collect::<String>().into()
    }
}

/// One file or folder name, with `%XX` for whatever some system would refuse or misread.
pub(crate) fn safe_step(step: &[u8]) -> Cow<'_, str> {
    let is_illegal = |c: char| {
        matches!(c, '/' | '\\' | ':' | '*' | '?' | '"' | '<' | '>' | '|') || is_unprintable(c)
    };
    let has_bad_end = |text: &str| text.ends_with(['.', ' ']);
    let is_reserved =
        |text: &str| platform::is_device_name(text) || temporary::is_temporary(text.as_bytes());
    match std::str::from_utf8(step) {
        Ok("") => return "%00".into(),
        Ok(text)
            if text.len() <= LONGEST_STEP
                && !(text.contains(is_illegal) || has_bad_end(text) || is_reserved(text)) =>
        {
            return text.into();
        }
        _ => {}
    }
    let mut safe = String::new();
    for chunk in step.utf8_chunks() {
        for c in chunk.valid().chars() {
            if is_illegal(c) {
                safe += &percent(c.encode_utf8(&mut [0; 4]).as_bytes())
            } else {
                safe.push(c)
            }
        }
        safe += &percent(chunk.invalid());
    }
    safe.truncate(safe.floor_char_boundary(LONGEST_STEP));
    if is_reserved(&safe) {
        safe.replace_range(..1, &percent(&safe.as_bytes()[..1]));
    }
    if has_bad_end(&safe) {
        let last = safe.len() - 1;
        safe.replace_range(last.., &percent(&safe.as_bytes()[last..]));
    }
    safe.into()
}

fn percent(bytes: &[u8]) -> String {
    bytes.iter().fold(String::new(), |mut out, byte| {
        let _ = write!(out, "%{byte:02X}");
        out
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths_for(names: &[&[u8]], has_folders: bool) -> Vec<String> {
        let mut paths = DiskPaths::new(0);
        names
            .iter()
            .map(|name| paths.for_entry(&Entry::plain(*name, 0, 0), has_folders, ""))
            .collect()
    }

    #[test]
    fn unsafe_names_stay_inside_and_are_legal_on_windows() {
        let names: [&[u8]; 8] = [
            b"../x",
            br"C:\x",
            b"/a/./b",
            b"con.txt",
            b"end.",
            b"",
            b"\xD1\xEE",
            b".pakkit-manifest",
        ];
        let expected = [
            ".%2E/x",
            "C%3A/x",
            "a/b",
            "%63on.txt",
            "end%2E",
            "%00",
            "%D1%EE",
            ".pakkit-manifest~2",
        ];
        assert_eq!(paths_for(&names, true), expected);
        assert_eq!(
            paths_for(&[br"VILE\1", b"*water0", b"a/b"], false),
            ["VILE%5C1", "%2Awater0", "a%2Fb"]
        );
    }

    #[test]
    fn clashes_get_numbers() {
        let names = [
            "Gun.wav",
            "gun.wav",
            "gun~2.wav",
            "gun.wav",
            "a",
            "a/b",
            "c/d",
            "c",
            "\u{e9}",
            "e\u{301}",
        ]
        .map(str::as_bytes);
        let expected = [
            "Gun.wav",
            "gun~2.wav",
            "gun~2~2.wav",
            "gun~3.wav",
            "a",
            "a~2/b",
            "c/d",
            "c~2",
            "\u{e9}",
            "e\u{301}~2",
        ];
        assert_eq!(paths_for(&names, true), expected);
    }
}
