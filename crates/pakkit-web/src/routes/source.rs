//! What the page needs to know about the run, and about a place as a whole.

use axum::Json;
use pakkit::game::{Engine, Setting};
use pakkit::{Format, Notice};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::base::{Place, Result, lock, root, wording};
use crate::session::Session;
use crate::staging::{Staged, Workspace};

/// More than anybody reads. The gravest come first.
pub const MOST_NOTICES: usize = 200;

#[derive(Deserialize)]
pub struct Request {
    place: Place,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Session"))]
pub struct SessionInfo {
    /// The name of the folder that the server stays under.
    root: String,
    /// Its whole path, as messages spell it.
    root_prefix: String,
    start: Option<Start>,
    read_only: bool,
    max_upload: u64,
    #[cfg_attr(test, ts(type = "library.Format[]"))]
    formats: Vec<Format>,
    engines: Vec<EngineInfo>,
    unsaved: Vec<Place>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Start {
    place: Place,
    entry: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct EngineInfo {
    id: &'static str,
    title: &'static str,
    base: Option<&'static str>,
    /// What its game is called, if that is a file with the mods beside it.
    game_file: Option<&'static str>,
    has_patches: bool,
    settings: Vec<SettingInfo>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SettingInfo {
    id: &'static str,
    label: String,
    description: &'static str,
    /// A switch has none.
    value_name: Option<&'static str>,
    is_repeatable: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Summary {
    revision: u64,
    #[cfg_attr(test, ts(type = "library.Format | null"))]
    format: Option<Format>,
    #[cfg_attr(test, ts(type = "Record<string, unknown>"))]
    attributes: Value,
    count: usize,
    size: u64,
    /// Whether there are maps or models, whose references can be followed.
    has_maps: bool,
    problems: Vec<String>,
    /// Why the source cannot be edited.
    locked: Option<String>,
    new: bool,
    changed_on_disk: bool,
    changes: Vec<ChangeInfo>,
    #[cfg_attr(test, ts(type = "library.Notice[]"))]
    notices: Vec<Notice>,
    notice_count: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChangeInfo {
    verb: &'static str,
    subject: String,
    problem: Option<String>,
}

pub fn session(session: &Session) -> Json<SessionInfo> {
    let root = session.root.path();
    Json(SessionInfo {
        root: root::to_text(root.file_name().unwrap_or(root.as_os_str())),
        root_prefix: root.join("").display().to_string(),
        start: session.start.clone().map(|(place, entry)| Start { place, entry }),
        read_only: session.is_read_only,
        max_upload: session.max_upload,
        formats: Format::all().collect(),
        engines: Engine::all().map(engine_info).collect(),
        unsaved: session.unsaved(),
    })
}

fn engine_info(engine: Engine) -> EngineInfo {
    let setting = |&&Setting { id, description, value_name, is_repeatable, .. }| SettingInfo {
        id,
        label: wording::label(id),
        description,
        value_name,
        is_repeatable,
    };
    EngineInfo {
        id: engine.id(),
        title: engine.title(),
        base: engine.base(),
        game_file: engine.game_file(),
        has_patches: engine.has_patches(),
        settings: engine.settings().iter().map(setting).collect(),
    }
}

pub fn open(session: &Session, Request { place }: Request) -> Result<Json<Summary>> {
    let workspace = session.fresh_workspace(&place)?;
    Ok(Json(summary(&lock(&workspace))))
}

fn summary(workspace: &Workspace) -> Summary {
    let (view, notices) = (workspace.view(), workspace.notices());
    let archive = &view.archive;
    let change = |Staged { edit, problem }: &Staged| {
        let (verb, subject) = edit.describe();
        ChangeInfo { verb, subject, problem: problem.as_ref().map(ToString::to_string) }
    };
    let problems = archive.problems().iter().map(ToString::to_string);
    Summary {
        revision: view.revision,
        format: archive.format(),
        // JSON that is nested too deeply to be shown must not keep the pack shut.
        attributes: serde_json::to_value(archive.attributes()).unwrap_or_else(|_| json!({})),
        count: archive.entries().len(),
        size: archive.total_size(),
        has_maps: super::needs::has_maps(&view),
        problems: problems.chain(archive.warnings().iter().cloned()).take(MOST_NOTICES).collect(),
        locked: workspace.obstacle(),
        new: workspace.is_new(),
        changed_on_disk: workspace.stamp().is_some_and(|file| file.has_changed()),
        changes: workspace.staged().iter().map(change).collect(),
        notices: notices[..notices.len().min(MOST_NOTICES)].into(),
        notice_count: notices.len(),
    }
}
