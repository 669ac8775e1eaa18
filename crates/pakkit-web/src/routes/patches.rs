//! A game's patched files, and what each patch changed.

use axum::Json;
use pakkit::Name;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Scope;
use crate::base::Result;
use crate::session::Session;

/// How much of a patched file is sent.
const MOST_SHOWN: usize = 256 << 10;

#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    scope: Scope,
    /// Without one, the files are listed.
    path: Option<String>,
}

pub fn describe(session: &Session, request: Request) -> Result<Json<Value>> {
    let game = session.game(&request.scope.place)?;
    let Some(path) = request.path else {
        let report = game.conflicts(&session.job);
        let (paths, overlaps) = (game.patched_paths(), report.overlaps);
        return Ok(Json(
            json!({ "paths": paths, "overlaps": overlaps, "problems": report.problems }),
        ));
    };
    let file = game.patched(Name::unescape(path.as_bytes()))?;
    let contents = (!file.steps.is_empty()).then(|| file.read().ok()).flatten();
    let mut text = contents.and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_default();
    let is_cut = text.len() > MOST_SHOWN;
    text.truncate(text.floor_char_boundary(MOST_SHOWN));
    Ok(Json(json!({ "file": file, "text": text, "is_cut": is_cut })))
}
