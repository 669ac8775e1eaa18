//! Staging changes, and taking them back. Nothing here touches the pack.

use std::io::{self, Read};

use axum::Json;
use pakkit::{Format, Name, Source};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Scope;
use crate::base::lock;
use crate::base::{Failure, Reason, Result};
use crate::session::Session;
use crate::staging::{Edit, Target};
use crate::view::Selection;
use crate::view::View;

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
    Undo {
        position: usize,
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
enum Change {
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
}

#[derive(Deserialize)]
struct Upload {
    name: String,
    size: u64,
}

pub fn stage(session: &Session, request: Request, body: &mut dyn Read) -> Result<Json<Value>> {
    session.allow_writing()?;
    let Request { scope, action } = request;
    let workspace = || session.workspace(&scope.place);
    match action {
        Action::Create { format } => {
            let by_name = || Format::for_path(&scope.place.path);
            session.create(&scope.place, format.map_or_else(by_name, |id| Format::by_id(&id))?)?;
        }
        Action::Undo { position } => {
            scope.view(session)?;
            lock(&*workspace()?).undo(position)?;
        }
        Action::Discard => session.forget(&scope.place),
        Action::Reapply => {
            let base = session.open(&scope.place)?;
            lock(&*workspace()?).rebase(base)?;
        }
        Action::Stage { change } => {
            let edit = to_edit(session, &*scope.view(session)?, change, body)?;
            lock(&*workspace()?).stage(edit)?;
        }
    }
    session.forget_within(&scope.place);
    Ok(Json(json!({})))
}

fn to_edit(session: &Session, view: &View, change: Change, body: &mut dyn Read) -> Result<Edit> {
    let target = |index| view.entry(index).map(|_| Target::at(&view.archive, &[index]).remove(0));
    Ok(match change {
        Change::Add { folder, files } => {
            let total = files.iter().fold(0, |sum: u64, file| sum.saturating_add(file.size));
            let (bytes, folder) =
                (receive(session, body, total)?, Name::unescape(folder.as_bytes()));
            let (mut added, mut offset) = (Vec::new(), 0);
            for Upload { name, size } in files {
                let name = [folder.as_bytes(), name.as_bytes()].concat().into();
                added.push((name, bytes.slice(offset, size)?));
                offset += size;
            }
            Edit::Add(added)
        }
        Change::Replace { index, size } => {
            Edit::Replace(target(index)?, receive(session, body, size)?)
        }
        Change::Rename { index, name } => {
            Edit::Rename(target(index)?, Name::unescape(name.as_bytes()))
        }
        Change::RenameFolder { from, to } => Edit::RenameFolder { from, to },
        Change::Remove { selection } => {
            Edit::Remove(Target::at(&view.archive, &selection.indexes(view)?))
        }
    })
}

/// Streams an upload into one nameless file, which cannot outlive the process.
fn receive(session: &Session, body: &mut dyn Read, size: u64) -> Result<Source> {
    let limit = session.max_upload;
    if size > limit {
        let advice = "raise it with --max-upload, or use `pakkit add`";
        let cause = format!("{size} bytes are more than the upload limit of {limit}; {advice}");
        return Err(Failure::new(Reason::TooLarge, cause));
    }
    let mut file = io::BufWriter::with_capacity(256 << 10, tempfile::tempfile()?);
    if io::copy(&mut body.take(size), &mut file)? < size || body.read(&mut [0])? > 0 {
        return Err(Failure::refused("the upload does not have its stated size; try again"));
    }
    Ok(Source::from_file(file.into_inner().map_err(io::Error::from)?)?)
}
