//! Staging changes, and taking them back. Nothing here touches the pack.

use std::io::{self, Read};

use axum::Json;
use pakkit::{Format, Name, Source};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Scope;
use crate::base::{Failure, Reason, Result, lock};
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
    /// The files' bytes follow the request, one after another.
    Add {
        folder: String,
        files: Vec<Upload>,
    },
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

#[derive(Deserialize)]
pub struct Upload {
    name: String,
    size: u64,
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
            let revision = scope.revision.filter(|_| !matches!(change, Change::Add { .. }));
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
            Self::Add { files, .. } => {
                files.iter().fold(0, |sum, file| sum.saturating_add(file.size))
            }
            Self::Replace { size, .. } => *size,
            _ => 0,
        }
    }

    pub fn into_edit(self, workspace: &Workspace, upload: Source) -> Result<Edit> {
        let view = workspace.view();
        let target = |index| Ok::<_, Failure>(workspace.targets(&[index])?.remove(0));
        Ok(match self {
            Self::Add { folder, files } => {
                let (folder, mut added, mut offset) =
                    (Name::unescape(folder.as_bytes()), Vec::new(), 0);
                for Upload { name, size } in files {
                    let name = [folder.as_bytes(), name.as_bytes()].concat().into();
                    added.push((workspace.path_for(name), upload.slice(offset, size)?));
                    offset += size;
                }
                Edit::Add(added)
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

/// Streams an upload into one nameless file, which cannot outlive the process.
fn receive(session: &Session, body: &mut dyn Read, size: u64) -> Result<Source> {
    let limit = session.max_upload;
    if size > limit {
        let advice = "raise it with --max-upload, or use `pakkit add`";
        let cause = format!("{size} bytes are more than the upload limit of {limit}; {advice}");
        return Err(Failure::new(Reason::TooLarge, cause));
    }
    if size == 0 && body.read(&mut [0])? == 0 {
        return Ok(Source::from_bytes([]));
    }
    let mut file = io::BufWriter::with_capacity(256 << 10, tempfile::tempfile()?);
    if size == 0 || io::copy(&mut body.take(size), &mut file)? < size || body.read(&mut [0])? > 0 {
        return Err(Failure::refused("the upload does not have its stated size; try again"));
    }
    Ok(Source::from_file(file.into_inner().map_err(io::Error::from)?)?)
}
