//! Save and Save As. If either fails, the staged changes stay.

use std::io::Read;
use std::path::Path;

use axum::Json;
use pakkit::{Draft, FolderOptions, Format, Plan, Saved, Severity};
use serde::Deserialize;

use super::Scope;
use super::source::MOST_NOTICES;
use crate::base::Place;
use crate::base::lock;
use crate::base::{Failure, Reason, Result};
use crate::session::Session;
use crate::staging::Workspace;

#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    scope: Scope,
    /// The file to save as, under the root.
    path: Option<String>,
    #[serde(default)]
    overwrite: bool,
    #[serde(default)]
    lossy: bool,
}

pub fn save(session: &Session, request: Request, _: &mut dyn Read) -> Result<Json<Saved>> {
    session.allow_writing()?;
    let place = &request.scope.place;
    let workspace = session.workspace(place)?;
    let mut workspace = lock(&workspace);
    workspace.view().confirm(request.scope.revision)?;
    let saved = match request.path.as_ref().or(workspace.is_new().then_some(&place.path)) {
        None => consented(workspace.plan()?, request.lossy)?.save(&session.job)?,
        Some(relative) => {
            let path = session.root.writable(relative)?;
            let plan = consented(plan_for(session, &mut workspace, place, &path)?, request.lossy)?;
            if path.exists() && !request.overwrite {
                return Err(Failure::new(Reason::Exists, format!("{relative} exists already")));
            }
            plan.allow_overwrite(request.overwrite).save_as(&path, &session.job)?
        }
    };
    drop(workspace);
    session.forget(place);
    Ok(Json(saved))
}

/// The plan for a copy. It keeps its format unless the new name has another extension.
fn plan_for(
    session: &Session,
    workspace: &mut Workspace,
    place: &Place,
    path: &Path,
) -> Result<Plan> {
    if workspace.stamp().is_some_and(|file| file.was_overwritten()) {
        let cause = "another program wrote over the pack, so its old entries cannot be copied";
        return Err(Failure::new(
            Reason::Changed,
            format!("{cause}; reopen it and reapply the changes"),
        ));
    }
    let mut entries = workspace.view().archive.clone();
    if entries.format().is_none() && place.is_on_disk() && !place.shallow {
        // The page shows every file, but packing obeys the manifest and `.pakignore`.
        let opener = session.opener.clone().folders(FolderOptions::new().without_output(path));
        entries = opener.open(session.root.existing(&place.path)?)?;
    }
    let old_name = Path::new(place.inside.last().unwrap_or(&place.path));
    let format = match entries.format() {
        Some(format) if format.can_write() && old_name.extension() == path.extension() => format,
        _ => Format::for_copy_of(&entries, path)?,
    };
    if workspace.is_unsaved() {
        let plan = workspace.plan()?;
        if entries.format() == Some(format) {
            return Ok(plan);
        }
    }
    Ok(Draft::copy_of(entries, format).plan())
}

/// Fails with the notices unless they allow the save, so that the page can ask.
fn consented(plan: Plan, may_lose: bool) -> Result<Plan> {
    let notices = plan.notices();
    let failure = match notices.first().map(|gravest| gravest.severity) {
        Some(Severity::Violation) => {
            Failure::refused("nothing was saved, since the format cannot hold this")
        }
        Some(Severity::Loss) if !may_lose => Failure::new(Reason::Loss, "something would be lost"),
        _ => return Ok(plan.allow_loss(may_lose)),
    };
    Err(failure.with_notices(&notices[..notices.len().min(MOST_NOTICES)]))
}
