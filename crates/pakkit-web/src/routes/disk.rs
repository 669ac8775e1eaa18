//! One folder on disk, to pick from. It is not walked: it may be a whole home folder.

use axum::Json;
use pakkit::Format;
use serde::{Deserialize, Serialize};

use crate::failure::Result;
use crate::kinds::{self, Kind};
use crate::listing::natural;
use crate::place::Place;
use crate::root;
use crate::session::Session;

#[derive(Deserialize)]
pub struct Request {
    path: String,
}

#[derive(Serialize)]
pub struct Item {
    name: String,
    path: String,
    is_folder: bool,
    kind: Kind,
    size: u64,
    /// The pack format that the contents show.
    format: Option<Format>,
}

pub fn list(session: &Session, Request { path }: Request) -> Result<Json<Vec<Item>>> {
    let folder = Place::at(path);
    let names = session.root.existing(&folder.path)?.read_dir()?.flatten();
    let names =
        names.map(|item| root::to_text(&item.file_name())).filter(|name| !name.starts_with('.'));
    let mut items: Vec<Item> = names.filter_map(|name| item(session, &folder, name)).collect();
    items.sort_by(|a, b| {
        let rank = |item: &Item| (!item.is_folder, item.format.is_none());
        rank(a).cmp(&rank(b)).then_with(|| natural(&a.name, &b.name))
    });
    Ok(Json(items))
}

/// Links that lead out of the root are left out.
fn item(session: &Session, folder: &Place, name: String) -> Option<Item> {
    let path = folder.join(&name.as_str().into()).path;
    let real = session.root.existing(&path).ok()?;
    let metadata = real.metadata().ok()?;
    let identity = metadata.is_file().then(|| session.opener.identify(&real).ok()).flatten();
    let format = identity.and_then(|identity| Format::by_id(identity.format?).ok());
    Some(Item {
        kind: if format.is_some() { Kind::Archive } else { kinds::by_name(name.as_bytes()) },
        name: pakkit::printable(&name).into(),
        path,
        is_folder: metadata.is_dir(),
        size: metadata.len(),
        format,
    })
}
