//! A stretch of the table.

use axum::Json;
use pakkit::Entry;
use pakkit::assets::Category;
use serde::{Deserialize, Serialize};

use super::Scope;
use crate::base::Result;
use crate::session::Session;
use crate::view::{Filter, Folder, View};

const MOST_ROWS: usize = 1000;

#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    scope: Scope,
    #[serde(default)]
    filter: Filter,
    #[serde(default)]
    offset: usize,
    limit: Option<usize>,
    /// Also tells the row of the entry at this position.
    find: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Rows {
    count: usize,
    folder_count: usize,
    size: u64,
    found: Option<usize>,
    rows: Vec<Row>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(untagged)]
pub enum Row {
    Entry(EntryRow),
    Folder(Folder),
}

/// The entry as `pakkit list --json` has it, and what the table adds.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EntryRow {
    #[serde(flatten)]
    entry: Listed,
    index: usize,
    path: String,
    #[cfg_attr(test, ts(type = "library.Kind"))]
    guess: Category,
    staged: bool,
}

#[derive(Serialize)]
pub struct Listed(Entry);

pub fn list(session: &Session, request: Request) -> Result<Json<Rows>> {
    let view = request.scope.view(session)?;
    let listing = view.listing(&request.filter);
    let folder_count = listing.folders.len();
    let row = |row: usize| match row.checked_sub(folder_count) {
        Some(at) => Row::Entry(EntryRow::of(&view, listing.entries[at])),
        None => Row::Folder(listing.folders[row].clone()),
    };
    let limit = request.limit.map_or(MOST_ROWS, |limit| limit.min(MOST_ROWS));
    let found = request.find.and_then(|index| listing.entries.iter().position(|at| *at == index));
    Ok(Json(Rows {
        count: listing.len(),
        folder_count,
        size: listing.size,
        found: found.map(|at| folder_count + at),
        rows: (request.offset..listing.len()).take(limit).map(row).collect(),
    }))
}

impl EntryRow {
    pub fn of(view: &View, index: usize) -> Self {
        let (entry, path) =
            (Listed(view.archive.entries()[index].clone()), view.paths[index].clone());
        Self { entry, index, guess: view.kind(index), staged: view.touched.contains(&path), path }
    }
}
