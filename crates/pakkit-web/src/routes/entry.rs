//! All about one entry, and how to preview it.

use std::io::Read;

use axum::Json;
use pakkit::documents::Document;
use serde::Deserialize;
use serde_json::{Value, json};

use super::content::media_type;
use super::{Scope, rows};
use crate::failure::Result;
use crate::kinds::Kind;
use crate::place::Place;
use crate::session::Session;
use crate::view::View;

/// Looking into an entry may mean decoding all of it, so a larger one must be named as a pack.
const LARGEST_UNNAMED_PACK: u64 = 32 << 20;

#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    scope: Scope,
    /// A name, or a position such as `#17`.
    entry: String,
}

pub fn describe(session: &Session, Request { scope, entry }: Request) -> Result<Json<Value>> {
    let view = scope.view(session)?;
    let index = view.archive.resolve(entry)?;
    let mut answer = rows::entry_row(&view, index);
    answer["address"] = view.address(index).into();
    answer["preview"] = preview(session, &scope.place, &view, index)
        .unwrap_or_else(|failure| json!({ "type": "error", "message": failure.to_string() }));
    Ok(Json(answer))
}

fn preview(session: &Session, place: &Place, view: &View, index: usize) -> Result<Value> {
    let head = head(view, index)?;
    if head.is_empty() {
        return Ok(json!({ "type": "empty" }));
    }
    if let Some(media_type) = media_type(&head) {
        return Ok(
            json!({ "type": if media_type.starts_with("image/") { "image" } else { "sound" } }),
        );
    }
    let is_text = is_text(&head);
    let plain = json!({ "type": if is_text { "text" } else { "bytes" } });
    // The bytes of a flat picture can pass for text, or for a pack that has no signature.
    let readers: &[Reader] = match view.kind(index) {
        Kind::Picture | Kind::Sound => &[asset],
        _ if is_text => &[document, nested],
        _ => &[document, nested, asset],
    };
    Ok(match readers.iter().find_map(|read| read(session, place, view, index).transpose()) {
        Some(Ok(found)) => found,
        Some(Err(failure)) => extended(plain, json!({ "problem": failure.to_string() })),
        None => plain,
    })
}

/// Describes an entry, if it is of the sort that this reads.
type Reader = fn(&Session, &Place, &View, usize) -> Result<Option<Value>>;

fn document(_: &Session, _: &Place, view: &View, index: usize) -> Result<Option<Value>> {
    let Some(document) = Document::from_entry(&view.archive, index)? else { return Ok(None) };
    let (format, description) = (document.format(), serde_json::to_value(&document)?);
    let (look, exports) = match description.get("packs") {
        _ if format.is_sokoban() => ("sokoban", &["png", "gif"][..]),
        Some(_) => ("baba", &["json"][..]),
        None => ("values", &["json"][..]),
    };
    Ok(Some(extended(
        description,
        json!({ "type": look, "title": format.title(), "exports": exports }),
    )))
}

/// What `pakkit show --json` tells, if the entry has frames or samples.
fn asset(session: &Session, place: &Place, view: &View, index: usize) -> Result<Option<Value>> {
    let Some(asset) = view.decoder.decode(session, place, index)? else { return Ok(None) };
    let description = json!(*asset);
    let additions = match asset.frame_count() {
        0 if description.get("samples").is_none() => return Ok(None),
        0 => json!({ "type": "sound", "exports": ["wav"] }),
        _ if asset.problem().is_some() => json!({ "type": "bytes" }),
        1 => json!({ "type": "frames", "exports": ["png"] }),
        _ => json!({ "type": "frames", "exports": ["png", "gif", "apng", "sheet"] }),
    };
    Ok(Some(extended(description, additions)))
}

fn nested(session: &Session, place: &Place, view: &View, index: usize) -> Result<Option<Value>> {
    let (entry, is_named_so) = (view.entry(index)?, view.kind(index) == Kind::Archive);
    if entry.size() > LARGEST_UNNAMED_PACK && !is_named_so {
        return Ok(None);
    }
    let archive = match session.opener.open_nested(&view.archive, index) {
        Ok(archive) => archive,
        Err(error) if is_named_so => return Err(error.into()),
        Err(_) => return Ok(None),
    };
    // A pack in a folder is a file of its own, and is edited as one.
    let is_on_disk = view.archive.format().is_none() && place.is_on_disk();
    let place =
        if is_on_disk { place.join(entry.name()) } else { place.step_into(view.address(index)) };
    let (format, count) = (archive.format(), archive.entries().len());
    Ok(Some(json!({ "type": "archive", "place": place, "format": format, "count": count })))
}

fn extended(mut object: Value, additions: Value) -> Value {
    if let (Some(object), Value::Object(additions)) = (object.as_object_mut(), additions) {
        object.extend(additions);
    }
    object
}

pub fn head(view: &View, index: usize) -> Result<Vec<u8>> {
    let mut head = Vec::new();
    view.archive.reader(index)?.take(4096).read_to_end(&mut head)?;
    Ok(head)
}

/// Text in UTF-16 with its mark, or in any encoding that extends ASCII.
fn is_text(head: &[u8]) -> bool {
    let is_layout = |byte: &u8| b"\t\n\r\x0C\x1A\x1B".contains(byte);
    let unpadded = &head[..head.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1)];
    matches!(head, [0xFF, 0xFE, _, 0, ..] | [0xFE, 0xFF, 0, ..])
        || (unpadded.len() * 2 > head.len()
            && unpadded.iter().all(|byte| *byte >= b' ' || is_layout(byte)))
}
