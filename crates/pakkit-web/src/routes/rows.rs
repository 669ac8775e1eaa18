//! A stretch of the table.

use axum::Json;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Scope;
use crate::failure::Result;
use crate::listing::Filter;
use crate::session::Session;
use crate::view::View;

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

pub fn list(session: &Session, request: Request) -> Result<Json<Value>> {
    let view = request.scope.view(session)?;
    let listing = view.listing(&request.filter);
    let folder_count = listing.folders.len();
    let row = |row: usize| match row.checked_sub(folder_count) {
        Some(at) => entry_row(&view, listing.entries[at]),
        None => json!(listing.folders[row]),
    };
    let limit = request.limit.map_or(MOST_ROWS, |limit| limit.min(MOST_ROWS));
    let found = request.find.and_then(|index| listing.entries.iter().position(|at| *at == index));
    Ok(Json(json!({
        "count": listing.len(),
        "folder_count": folder_count,
        "size": listing.size,
        "found": found.map(|at| folder_count + at),
        "rows": (request.offset..listing.len()).take(limit).map(row).collect::<Vec<_>>(),
    })))
}

/// The entry as `pakkit list --json` has it, and what the table adds.
pub fn entry_row(view: &View, index: usize) -> Value {
    let (entry, path) = (&view.archive.entries()[index], &view.paths[index]);
    let mut row = json!(entry);
    row["index"] = index.into();
    row["path"] = path.as_str().into();
    row["guess"] = json!(view.kind(index));
    row["staged"] = view.touched.contains(path).into();
    row
}
