//! One state of a place's entries. Positions mean something only within it.

mod contents;
mod listing;

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

pub use contents::Lenders;
pub use listing::{Filter, Folder, Listing, Selection, natural};
use pakkit::assets::{Assets, Category};
use pakkit::{Archive, Entry, Name};

use crate::base::{Failure, Reason, Result, lock};

/// Enough for the table, and for the tree beside it to open a few folders.
const MOST_LISTINGS: usize = 8;

pub struct View {
    pub archive: Archive,
    pub assets: Assets,
    /// No two views share one.
    pub revision: u64,
    /// Each entry's path as it is shown.
    pub paths: Vec<String>,
    /// The paths that staged edits gave new contents or a new name.
    pub touched: HashSet<String>,
    listings: Mutex<Vec<(Filter, Arc<Listing>)>>,
    recent: contents::Recent,
}

impl View {
    pub fn new(archive: Archive, lenders: &Lenders) -> Self {
        static NEXT_REVISION: AtomicU64 = AtomicU64::new(1);
        Self {
            revision: NEXT_REVISION.fetch_add(1, Ordering::Relaxed),
            paths: archive.entries().iter().map(|entry| shown_path(&entry.path())).collect(),
            assets: lenders.assets_of(&archive),
            archive,
            touched: HashSet::new(),
            listings: Mutex::default(),
            recent: contents::Recent::default(),
        }
    }

    /// Fails if the page counts positions in another view.
    pub fn confirm(&self, revision: Option<u64>) -> Result<()> {
        if revision.is_some_and(|revision| revision != self.revision) {
            let cause = "the entries have changed since they were shown; look again";
            return Err(Failure::new(Reason::Stale, cause));
        }
        Ok(())
    }

    pub fn entry(&self, index: usize) -> Result<&Entry> {
        let missing = || Failure::new(Reason::NotFound, format!("there is no entry #{index}"));
        self.archive.entries().get(index).ok_or_else(missing)
    }

    pub fn kind(&self, index: usize) -> Category {
        self.assets.category(index)
    }

    pub fn file_name(&self, index: usize) -> &str {
        self.paths[index].rsplit('/').next().unwrap_or_default()
    }

    /// What finds an entry again: its name, or its position if the name means another.
    pub fn address(&self, index: usize) -> String {
        let path = &self.paths[index];
        match self.archive.resolve(path) {
            Ok(found) if found == index && !path.is_empty() => path.clone(),
            _ => format!("#{index}"),
        }
    }

    pub fn listing(&self, filter: &Filter) -> Arc<Listing> {
        let mut listings = lock(&self.listings);
        let (key, listing) = match listings.iter().position(|(known, _)| known == filter) {
            Some(at) => listings.remove(at),
            None => (filter.clone(), Arc::new(Listing::new(self, filter))),
        };
        listings.truncate(MOST_LISTINGS - 1);
        listings.insert(0, (key, listing.clone()));
        listing
    }
}

/// A name with unprintable bytes escaped, and without the `/` or `./` that some packers store.
pub fn shown_path(name: &Name) -> String {
    let text = name.to_string();
    let mut rest = &text[..];
    while let Some(shorter) = rest.strip_prefix("./").or_else(|| rest.strip_prefix('/')) {
        rest = shorter;
    }
    if rest.len() == text.len() { text } else { rest.into() }
}
