//! Save and Save As. If either fails, the staged changes stay.

use std::cmp::Reverse;
use std::io::Read;
use std::path::Path;

use axum::Json;
use pakkit::{Archive, Draft, FolderOptions, Format, Notice, Plan, Saved, Severity};
use serde::Deserialize;

use super::Scope;
use crate::base::{Failure, Place, Reason, Result, lock};
use crate::session::Session;
use crate::staging::Workspace;

#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    scope: Scope,
    /// The file to save as, under the root.
    path: Option<String>,
    /// For that file. Without a format, its name decides.
    format: Option<String>,
    compression: Option<String>,
    level: Option<u8>,
    #[serde(default)]
    overwrite: bool,
    #[serde(default)]
    lossy: bool,
    /// Refuses with the warnings, if there are any, so that the page can show them first.
    #[serde(default)]
    warn: bool,
}

pub fn save(session: &Session, request: Request, _: &mut dyn Read) -> Result<Json<Saved>> {
    session.allow_writing()?;
    let Scope { place, revision } = &request.scope;
    if session.tasks.is_uploading_to(place) {
        return Err(Failure::refused("files are still coming in; save once they are listed"));
    }
    let outermost = session.workspace(place)?;
    let mut outermost = lock(&outermost);
    let (workspace, _) = session.enter(&mut outermost, place)?;
    workspace.view().confirm(*revision)?;
    let saved = match &request.path {
        Some(relative) => save_as(session, workspace, place, relative, &request),
        None if outermost.base().is_new => {
            save_as(session, &mut outermost, &place.outermost(), &place.path, &request)
        }
        None => save_over(session, &mut outermost, &request),
    };
    saved.map(Json).map_err(|failure| match failure.reason {
        Reason::Changed => changed(),
        _ => failure,
    })
}

fn changed() -> Failure {
    let cause = "another program changed the pack after it was opened, so nothing was saved";
    Failure::new(Reason::Changed, format!("{cause}; reopen it and reapply the changes"))
}

fn save_over(session: &Session, outermost: &mut Workspace, request: &Request) -> Result<Saved> {
    if outermost.base().is_stale() {
        return Err(changed());
    }
    let (plan, nested_notices) = staged_plan(outermost, &request.scope.place.outermost())?;
    let saved = consented(plan, nested_notices, request)?.save(&session.job)?;
    outermost.discard();
    Ok(saved)
}

/// With the notices of the packs inside, which have been built for it.
fn staged_plan(workspace: &mut Workspace, place: &Place) -> Result<(Plan, Vec<Notice>)> {
    let review = workspace.review(place);
    review.require_settled()?;
    require_consent(review.nested_notices.clone(), true, false)?;
    Ok((workspace.plan()?, review.nested_notices))
}

/// The staged changes go into the copy, and the original stays as it is.
fn save_as(
    session: &Session,
    workspace: &mut Workspace,
    place: &Place,
    relative: &str,
    request: &Request,
) -> Result<Saved> {
    let path = session.root.writable(relative)?;
    let (plan, other_notices) = plan_for_copy(session, workspace, place, &path, request)?;
    let plan = consented(plan, other_notices, request)?;
    if path.exists() && !request.overwrite {
        return Err(Failure::new(Reason::Exists, format!("{relative} exists already")));
    }
    let saved = plan.allow_overwrite(request.overwrite).save_as(&path, &session.job)?;
    if workspace.is_unsaved() {
        workspace.discard();
    }
    Ok(saved)
}

fn plan_for_copy(
    session: &Session,
    workspace: &mut Workspace,
    place: &Place,
    path: &Path,
    request: &Request,
) -> Result<(Plan, Vec<Notice>)> {
    let (mut entries, mut notices) = (workspace.view().archive.clone(), Vec::new());
    if let Some(game) = &workspace.base().game {
        entries = game.flattened();
    } else if entries.format().is_none() && place.is_on_disk() && !place.shallow {
        // The page shows every file, but packing obeys the manifest and `.pakignore`.
        let folders =
            FolderOptions::new().follow_links(session.root.follows_links).without_output(path);
        let folder = session.root.existing(&place.path)?;
        entries =
            session.root.admit(&session.opener.clone().folders(folders), &folder).open(folder)?;
    }
    let format = format_for(&entries, place, path, request)?;
    if workspace.is_unsaved() {
        let plan;
        (plan, notices) = staged_plan(workspace, place)?;
        if entries.format() == Some(format)
            && request.compression.is_none()
            && request.level.is_none()
        {
            return Ok((plan, notices));
        }
        // What the old format could not hold is no matter, but what its plan dropped is gone.
        notices.extend(plan.notices().iter().filter(|it| it.severity == Severity::Loss).cloned());
        entries = plan.preview().clone();
    }
    let mut draft = Draft::copy_of(entries, format);
    request.compression.iter().try_for_each(|method| draft.set_compression(method))?;
    request.level.into_iter().for_each(|level| draft.set_level(level));
    Ok((draft.plan(), notices))
}

/// A copy keeps its format unless the new name has another extension.
fn format_for(entries: &Archive, place: &Place, path: &Path, request: &Request) -> Result<Format> {
    let old_name = Path::new(place.inside.last().unwrap_or(&place.path));
    Ok(match (&request.format, entries.format()) {
        (Some(id), _) => Format::by_id(id)?,
        (_, Some(format)) if format.can_write() && old_name.extension() == path.extension() => {
            format
        }
        _ => Format::for_copy_of(entries, path)?,
    })
}

fn consented(plan: Plan, other_notices: Vec<Notice>, request: &Request) -> Result<Plan> {
    require_consent([plan.notices(), &other_notices].concat(), request.lossy, request.warn)?;
    Ok(plan.allow_loss(request.lossy))
}

/// Fails with all the notices unless they allow the save, so that the page can ask.
fn require_consent(mut notices: Vec<Notice>, may_lose: bool, warns: bool) -> Result<()> {
    notices.sort_by_key(|notice| Reverse(notice.severity));
    let failure = match notices.first().map(|gravest| gravest.severity) {
        Some(Severity::Violation) => {
            Failure::refused("nothing was saved, since the format cannot hold this")
        }
        Some(Severity::Loss) if !may_lose => Failure::new(Reason::Loss, "something would be lost"),
        Some(_) if warns => Failure::new(Reason::Warning, "there are warnings"),
        _ => return Ok(()),
    };
    Err(failure.with_notices(&notices))
}
