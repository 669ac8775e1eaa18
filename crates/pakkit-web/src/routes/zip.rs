//! A selection as a ZIP. It is built first and fetched then, so that the page can show a failure.

use std::io::Read;

use axum::Json;
use axum::response::Response;
use pakkit::{Draft, Format};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Scope, content};
use crate::base::lock;
use crate::base::stream::body_from;
use crate::base::{Failure, Reason, Result};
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
    let view = order.scope.view(session)?;
    let mut draft = Draft::new(Format::by_id("zip")?);
    let mut taken = std::collections::HashMap::<String, usize>::new();
    for index in order.selection.indexes(&view)? {
        if view.entry(index)?.kind() != pakkit::Kind::File {
            continue;
        }
        let name = safe_name(&view.paths[index]);
        let count = *taken.entry(name.to_lowercase()).and_modify(|count| *count += 1).or_insert(1);
        let name = if count == 1 { name } else { format!("{name}~{count}") };
        draft.add_entry(name, &view.archive, index)?;
    }
    // What is lost are attributes that ZIP has no place for.
    let zip = draft.plan().allow_loss(true).build(&session.job)?;
    let mut download = lock(&session.download);
    *download = (download.0 + 1, Some(zip));
    Ok(Json(json!({ "id": download.0 })))
}

pub fn send(session: &Session, Collection { id, name }: Collection) -> Result<Response> {
    let mut download = lock(&session.download);
    let is_newest = download.0 == id;
    let zip = download.1.take_if(|_| is_newest);
    let zip =
        zip.ok_or_else(|| Failure::new(Reason::NotFound, "this ZIP is gone; ask for it again"))?;
    Ok(content::attachment(&name, Some("application/zip"), zip.len(), body_from(zip.reader())?))
}

/// A name that no unpacker takes for a way out of its folder. Since `%` and `~` are escaped too,
/// different names stay different, also from those that are numbered.
fn safe_name(path: &str) -> String {
    let step = |step: &str| match step {
        "" => "%00".into(),
        "." | ".." => step.replace('.', "%2E"),
        _ => ['%', '~', '\\', ':']
            .iter()
            .fold(step.to_owned(), |step, &odd| step.replace(odd, &format!("%{:02X}", odd as u8))),
    };
    path.split('/').map(step).collect::<Vec<_>>().join("/")
}
