//! What the format and the engine make of the staged changes, or of one that is still being typed.

use std::collections::HashSet;

use axum::Json;
use pakkit::game::{Engine, Finding, Launch, lint};
use pakkit::{Archive, Notice, Source};
use serde::{Deserialize, Serialize};

use super::Scope;
use super::edit::Change;
use crate::base::{MOST_NOTICES, Place, Result};
use crate::session::Session;

#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    scope: Scope,
    /// Without one, it is that of the game which the pack lies in.
    engine: Option<String>,
    change: Option<Change>,
}

/// Only what is new with the change that was asked about, or else with the staged ones.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Checked {
    engine: Option<&'static str>,
    #[cfg_attr(test, ts(type = "library.Notice[]"))]
    notices: Vec<Notice>,
    #[cfg_attr(test, ts(type = "library.Finding[]"))]
    findings: Vec<Finding>,
    finding_count: usize,
}

pub fn check(
    session: &Session,
    Request { scope, engine, change }: Request,
) -> Result<Json<Checked>> {
    let launch = match (
        engine.map(|id| Engine::by_id(&id)).transpose()?,
        usual_launch(session, &scope.place),
    ) {
        (Some(engine), Some(usual)) if usual.engine() == engine => Some(usual),
        (engine, usual) => engine.map(Launch::new).or(usual),
    };
    let (before, after, notices) = scope.change(session, |workspace| {
        let Some(change) = change else {
            return Ok((workspace.unedited_view(), workspace.view().archive.clone(), Vec::new()));
        };
        let edit = change.into_edit(workspace, Source::from_bytes([]))?;
        let (without, with) = (workspace.rehearse(None)?, workspace.rehearse(Some(&edit))?);
        let notices = new_among(with.notices().into(), without.notices());
        Ok((workspace.view(), with.preview().clone(), notices))
    })?;
    let name = scope.place.inside.last().unwrap_or(&scope.place.path);
    let findings_in = |archive: &Archive| {
        launch.as_ref().map(|launch| lint(archive, name, launch).findings).unwrap_or_default()
    };
    let findings = new_among(findings_in(&after), &findings_in(&before.archive));
    Ok(Json(Checked {
        engine: launch.as_ref().map(|launch| launch.engine().id()),
        notices: notices.into_iter().take(MOST_NOTICES).collect(),
        finding_count: findings.len(),
        findings: findings.into_iter().take(MOST_NOTICES).collect(),
    }))
}

fn new_among<T: ToString>(mut all: Vec<T>, old: &[T]) -> Vec<T> {
    let old: HashSet<String> = old.iter().map(T::to_string).collect();
    all.retain(|item| !old.contains(&item.to_string()));
    all
}

/// An engine's rules are for its packs, and not for those inside them.
fn usual_launch(session: &Session, place: &Place) -> Option<Launch> {
    let path = session.root.writable(&place.path).ok().filter(|_| place.inside.is_empty())?;
    let folders = path.ancestors().skip(1).take_while(|it| it.starts_with(session.root.path()));
    let guessed =
        || folders.filter_map(|folder| Engine::guess(folder).ok()).map(Launch::new).next();
    session.launch.clone().or_else(guessed)
}
