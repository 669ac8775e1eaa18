//! All about one entry, and how to preview it.

use axum::Json;
use pakkit::assets::Inspection;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Scope;
use super::rows::EntryRow;
use crate::base::{Place, Result};
use crate::session::Session;
use crate::view::View;

#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    scope: Scope,
    /// A name, or a position such as `#17`.
    entry: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Details {
    #[serde(flatten)]
    row: EntryRow,
    /// What finds the entry again.
    address: String,
    #[cfg_attr(test, ts(type = "library.Preview"))]
    preview: Value,
}

pub fn describe(session: &Session, Request { scope, entry }: Request) -> Result<Json<Details>> {
    let view = scope.view(session)?;
    let index = view.archive.resolve(entry)?;
    let preview = preview(session, &scope.place, &view, index)
        .unwrap_or_else(|failure| json!({ "type": "error", "message": failure.to_string() }));
    Ok(Json(Details { row: EntryRow::of(&view, index), address: view.address(index), preview }))
}

fn preview(session: &Session, place: &Place, view: &View, index: usize) -> Result<Value> {
    let inspection = view.inspect(&session.opener, index)?;
    let mut preview = serde_json::to_value(&*inspection)?;
    if let Inspection::Archive(_) = *inspection {
        // A pack in a folder is a file of its own, and is edited as one.
        preview["place"] = json!(match view.archive.format().is_none() && place.is_on_disk() {
            true => place.join(view.entry(index)?.name()),
            false => place.step_into(view.address(index)),
        });
    }
    Ok(preview)
}
