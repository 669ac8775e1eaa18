//! A selection as a ZIP. It is built first and fetched then, so that the page can show a failure.

use std::io::Read;

use axum::Json;
use axum::response::Response;
use pakkit::{Draft, Extraction, Format, Kind};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Scope, content};
use crate::base::stream::body_from;
use crate::base::{Failure, Reason, Result, lock};
use crate::session::Session;
use crate::view::Selection;

#[derive(Deserialize)]
pub struct Order {
    #[serde(flatten)]
    scope: Scope,
    selection: Selection,
}

#[derive(Deserialize)]
pub struct Collection {
    id: u64,
    name: String,
}

pub fn build(session: &Session, order: Order, _: &mut dyn Read) -> Result<Json<Value>> {
    let view = order.scope.whole_view(session)?;
    let chosen = order.selection.indexes(&view)?;
    let is_special = |&&index: &&usize| view.archive.entries()[index].kind() == Kind::Special;
    let left_out: Vec<&String> =
        chosen.iter().filter(is_special).map(|&at| &view.paths[at]).collect();
    let (files, mut draft) =
        (Extraction::of(&view.archive, &chosen)?, Draft::new(Format::by_id("zip")?));
    // Stored bytes are copied without being decoded, so damage would pass unseen.
    let indexes: Vec<usize> = files.files().map(|(index, _)| index).collect();
    view.archive.sha256(&indexes, &session.job)?.into_iter().try_for_each(|hash| hash.map(drop))?;
    files.files().try_for_each(|(index, path)| draft.add_entry(path, &view.archive, index))?;
    // What is lost are attributes that ZIP has no place for.
    let zip = draft.plan().allow_loss(true).build(&session.job)?;
    let mut download = lock(&session.download);
    *download = (download.0 + 1, Some(zip));
    Ok(Json(json!({ "id": download.0, "left_out": left_out })))
}

pub fn send(session: &Session, Collection { id, name }: Collection) -> Result<Response> {
    let mut download = lock(&session.download);
    let is_newest = download.0 == id;
    let zip = download.1.take_if(|_| is_newest);
    let zip =
        zip.ok_or_else(|| Failure::new(Reason::NotFound, "this ZIP is gone; ask for it again"))?;
    Ok(content::attachment(&name, Some("application/zip"), zip.len(), body_from(zip.reader())?))
}
