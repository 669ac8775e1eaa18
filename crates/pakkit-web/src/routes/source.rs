//! What the page needs to know about the run, and about a place as a whole.

use axum::Json;
use pakkit::Format;
use pakkit::game::Engine;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::failure::Result;
use crate::place::Place;
use crate::root;
use crate::session::{Session, lock};
use crate::workspace::{Staged, Workspace};

/// More than anybody reads. The gravest come first.
pub const MOST_NOTICES: usize = 200;

#[derive(Deserialize)]
pub struct Request {
    place: Place,
}

pub fn session(session: &Session) -> Json<Value> {
    let root = session.root.path();
    let engines = Engine::all().map(|engine| json!({ "id": engine.id(), "title": engine.title() }));
    Json(json!({
        "root": root::to_text(root.file_name().unwrap_or(root.as_os_str())),
        "root_prefix": root.join("").display().to_string(),
        "start": session.start.as_ref().map(|(place, entry)| json!({ "place": place, "entry": entry })),
        "read_only": session.is_read_only,
        "max_upload": session.max_upload,
        "formats": Format::all().collect::<Vec<_>>(),
        "engines": engines.collect::<Vec<_>>(),
        "unsaved": session.unsaved(),
    }))
}

pub fn open(session: &Session, Request { place }: Request) -> Result<Json<Value>> {
    let workspace = session.fresh_workspace(&place)?;
    Ok(Json(summary(&lock(&workspace))))
}

fn summary(workspace: &Workspace) -> Value {
    let (view, notices) = (workspace.view(), workspace.notices());
    let archive = &view.archive;
    let change = |Staged { edit, problem }: &Staged| {
        let (verb, subject) = edit.describe();
        json!({ "verb": verb, "subject": subject, "problem": problem.as_ref().map(ToString::to_string) })
    };
    let problems = archive.problems().iter().map(ToString::to_string);
    let problems = problems.chain(archive.warnings().iter().cloned()).take(MOST_NOTICES);
    json!({
        "revision": view.revision,
        "format": archive.format(),
        // JSON that is nested too deeply to be shown must not keep the pack shut.
        "attributes": serde_json::to_value(archive.attributes()).unwrap_or_else(|_| json!({})),
        "count": archive.entries().len(),
        "size": archive.total_size(),
        "problems": problems.collect::<Vec<_>>(),
        "locked": workspace.obstacle(),
        "new": workspace.is_new(),
        "changed_on_disk": workspace.witness().is_some_and(|file| file.has_changed()),
        "changes": workspace.staged().iter().map(change).collect::<Vec<_>>(),
        "notices": notices[..notices.len().min(MOST_NOTICES)],
        "notice_count": notices.len(),
    })
}
