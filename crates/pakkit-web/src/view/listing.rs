//! The rows of the table: one folder's contents, or whatever matches a filter below it.

use std::cmp::Ordering;
use std::collections::HashMap;

use pakkit::Entry;
use pakkit::assets::Category;
use serde::{Deserialize, Serialize};

use super::View;
use crate::base::{Failure, Result};

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Filter {
    /// Ends in `/`, unless it is the top.
    folder: String,
    /// Words that the path must all hold, in any letter case. `*` counts as a space.
    text: String,
    kind: Option<Category>,
    sort: Column,
    descending: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Column {
    #[default]
    Index,
    Name,
    Kind,
    Size,
    Stored,
}

#[derive(Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "FolderRow"))]
pub struct Folder {
    /// The whole path, with its closing `/`.
    pub path: String,
    pub count: usize,
    pub size: u64,
    pub stored_size: u64,
    pub has_folders: bool,
}

/// Rows count through the folders, and then on through the entries.
#[derive(Default)]
pub struct Listing {
    pub folders: Vec<Folder>,
    pub entries: Vec<usize>,
    pub size: u64,
}

/// Rows that the user chose. The page need not have seen them all.
#[derive(Deserialize)]
pub struct Selection {
    filter: Filter,
    rows: Vec<usize>,
}

impl Listing {
    pub fn new(view: &View, filter: &Filter) -> Self {
        let text = filter.text.to_lowercase();
        let words: Vec<&str> = text.split([' ', '*']).filter(|word| !word.is_empty()).collect();
        let is_flat = filter.kind.is_some() || !words.is_empty();
        let (mut listing, mut folders) = (Self::default(), HashMap::new());
        for (index, (entry, path)) in view.archive.entries().iter().zip(&view.paths).enumerate() {
            let Some(rest) = path.strip_prefix(&filter.folder) else { continue };
            if !holds_all(rest, &words) || filter.kind.is_some_and(|kind| kind != view.kind(index))
            {
                continue;
            }
            listing.size = listing.size.saturating_add(entry.size());
            match rest.split_once('/').filter(|_| !is_flat) {
                Some((name, below)) => {
                    folders.entry(name).or_insert_with(Folder::default).take_in(entry, below);
                }
                None => listing.entries.push(index),
            }
        }
        let named = |(name, folder)| Folder { path: format!("{}{name}/", filter.folder), ..folder };
        listing.folders = folders.into_iter().map(named).collect();
        listing.sort(view, filter);
        listing
    }

    pub fn len(&self) -> usize {
        self.folders.len() + self.entries.len()
    }

    fn sort(&mut self, view: &View, filter: &Filter) {
        let entries = view.archive.entries();
        self.folders.sort_by(|a, b| natural(&a.path, &b.path));
        match filter.sort {
            Column::Index => {}
            Column::Name => self.entries.sort_by(|&a, &b| natural(&view.paths[a], &view.paths[b])),
            Column::Kind => self.entries.sort_by_cached_key(|&at| view.kind(at)),
            Column::Size => {
                self.folders.sort_by_key(|folder| folder.size);
                self.entries.sort_by_key(|&at| entries[at].size());
            }
            Column::Stored => {
                self.folders.sort_by_key(|folder| folder.stored_size);
                self.entries.sort_by_key(|&at| entries[at].stored_size());
            }
        }
        if filter.descending {
            self.folders.reverse();
            self.entries.reverse();
        }
    }
}

impl Folder {
    fn take_in(&mut self, entry: &Entry, path_below: &str) {
        self.count += 1;
        self.size = self.size.saturating_add(entry.size());
        self.stored_size = self.stored_size.saturating_add(entry.stored_size());
        self.has_folders |= path_below.contains('/');
    }
}

impl Selection {
    /// The chosen entries and those under the chosen folders, in stored order.
    pub fn indexes(&self, view: &View) -> Result<Vec<usize>> {
        let listing = view.listing(&self.filter);
        if self.rows.is_empty() || self.rows.iter().any(|&row| row >= listing.len()) {
            return Err(Failure::refused("choose some of the rows first"));
        }
        let (mut folders, mut is_chosen) = (Vec::new(), vec![false; view.paths.len()]);
        for &row in &self.rows {
            match row.checked_sub(listing.folders.len()) {
                Some(at) => is_chosen[listing.entries[at]] = true,
                None => folders.push(&listing.folders[row].path[..]),
            }
        }
        folders.sort_unstable();
        // None of these folders holds another, so only the last one before a path can hold it.
        let is_in_folder = |path: &str| {
            let before = &folders[..folders.partition_point(|folder| *folder <= path)];
            before.last().is_some_and(|folder| path.starts_with(folder))
        };
        Ok((0..is_chosen.len())
            .filter(|&at| is_chosen[at] || is_in_folder(&view.paths[at]))
            .collect())
    }
}

fn holds_all(path: &str, words: &[&str]) -> bool {
    words.is_empty() || {
        let path = path.to_lowercase();
        words.iter().all(|word| path.contains(word))
    }
}

/// The order that people expect: letter case is overlooked, and `map2` comes before `map10`.
pub fn natural(a: &str, b: &str) -> Ordering {
    /// A run of digits sorts where digits do, by its length and then by itself.
    fn pieces(text: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|piece| {
            if !piece[0].is_ascii_digit() {
                return (piece[0].to_ascii_lowercase(), 0, &[][..]);
            }
            let digits = &piece[piece.iter().take_while(|digit| **digit == b'0').count()..];
            (b'0', digits.len(), digits)
        })
    }
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_sort_by_value_and_case_is_overlooked() {
        let mut names = ["map10", "b", "MAP2", "map02x", "A", "map", "map1"];
        names.sort_by(|a, b| super::natural(a, b));
        assert_eq!(names, ["A", "b", "map", "map1", "MAP2", "map02x", "map10"]);
    }
}
