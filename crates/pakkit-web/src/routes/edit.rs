//! Staging changes, and taking them back. Nothing here touches the pack.

use std::io::Read;

use axum::Json;
use pakkit::{Format, Source};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Scope;
use super::upload::{Files, receive};
use crate::base::{Failure, Result, lock};
use crate::session::Session;
use crate::staging::{Edit, Tag, Workspace, folder_name, new_name};
use crate::view::Selection;

#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    scope: Scope,
    #[serde(flatten)]
    action: Action,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
enum Action {
    Create {
        format: Option<String>,
    },
    /// A change by its position in the place's list, or by its id anywhere in the file.
    Undo {
        position: Option<usize>,
        id: Option<u64>,
    },
    /// Ends one clash, which is named by its change and its tag, or else all.
    Settle {
        clash: Option<(u64, Tag)>,
        keep_mine: bool,
    },
    Discard,
    /// Opens the pack again, and applies the staged changes to what it holds now.
    Reapply,
    Stage {
        change: Change,
    },
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Change {
    Add(Files),
    Replace {
        index: usize,
        size: u64,
    },
    Rename {
        index: usize,
        name: String,
    },
    RenameFolder {
        from: String,
        to: String,
    },
    Remove {
        selection: Selection,
    },
    /// Gives the first of the entries the position `to`. The others follow it.
    Move {
        selection: Selection,
        to: usize,
    },
}

pub fn stage(session: &Session, request: Request, body: &mut dyn Read) -> Result<Json<Value>> {
    session.allow_writing()?;
    let Request { scope, action } = request;
    let (place, missing) = (&scope.place, || Failure::refused("there is no such change"));
    match action {
        Action::Create { format } => {
            let by_name = || Format::for_path(&place.path);
            session.create(place, format.map_or_else(by_name, |id| Format::by_id(&id))?)?;
        }
        Action::Undo { id: Some(id), .. } => {
            let outermost = session.workspace(place)?;
            let mut outermost = lock(&outermost);
            let (workspace, position) = outermost.find(id).ok_or_else(missing)?;
            workspace.undo(position)?;
        }
        Action::Undo { position, .. } => {
            scope.change(session, |workspace| workspace.undo(position.ok_or_else(missing)?))?;
        }
        Action::Settle { clash: Some((id, tag)), keep_mine } => {
            let outermost = session.workspace(place)?;
            lock(&outermost).find(id).ok_or_else(missing)?.0.settle(&[tag].into(), keep_mine)?;
        }
        Action::Settle { clash: None, keep_mine } => {
            lock(&*session.workspace(place)?).settle_all(keep_mine)?
        }
        Action::Discard => {
            // What cannot be opened has nothing to discard.
            _ = Scope { revision: None, ..scope }.change(session, |workspace| {
                workspace.discard();
                Ok(())
            });
        }
        Action::Reapply => {
            let base = session.open(place)?;
            lock(&*session.workspace(place)?).rebase(base)?;
        }
        Action::Stage { change } => {
            let _upload = session.tasks.start(None, Some(place));
            scope.view(session)?;
            let upload = receive(session, body, change.upload_size())?;
            // New files count no positions, so a long upload is not in vain if the list has changed.
            let revision = scope.revision.filter(|_| !matches!(change, Change::Add(_)));
            Scope { revision, ..scope }.change(session, |workspace| {
                workspace.stage(change.into_edit(workspace, upload)?)
            })?;
        }
    }
    Ok(Json(json!({})))
}

impl Scope {
    /// Lets `work` change the workspace, while no other request can.
    pub fn change<T>(
        &self,
        session: &Session,
        work: impl FnOnce(&mut Workspace) -> Result<T>,
    ) -> Result<T> {
        let outermost = session.workspace(&self.place)?;
        let mut outermost = lock(&outermost);
        let (workspace, _) = session.enter(&mut outermost, &self.place)?;
        workspace.view().confirm(self.revision)?;
        work(workspace)
    }
}

impl Change {
    fn upload_size(&self) -> u64 {
        match self {
            Self::Add(files) => files.size(),
            Self::Replace { size, .. } => *size,
            _ => 0,
        }
    }

    pub fn into_edit(self, workspace: &Workspace, upload: Source) -> Result<Edit> {
        let view = workspace.view();
        let target = |index| Ok::<_, Failure>(workspace.targets(&[index])?.remove(0));
        Ok(match self {
            Self::Add(files) => {
                let files = files.cut_from(&upload)?.into_iter();
                Edit::Add(
                    files.map(|(name, contents)| (workspace.path_for(name), contents)).collect(),
                )
            }
            Self::Replace { index, .. } => Edit::Replace(target(index)?, upload),
            Self::Rename { index, name } => {
                Edit::Rename(target(index)?, new_name(&name, view.file_name(index))?)
            }
            Self::RenameFolder { from, to } => Edit::RenameFolder { from, to: folder_name(&to)? },
            Self::Remove { selection } => {
                Edit::Remove(workspace.targets(&selection.indexes(&view)?)?)
            }
            Self::Move { selection, to } => workspace.moving(&selection.indexes(&view)?, to)?,
        })
    }
}
