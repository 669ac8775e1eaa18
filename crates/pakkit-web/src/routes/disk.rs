//! One folder on disk, to pick from. It is not walked: it may be a whole home folder.

use axum::Json;
use pakkit::Format;
use pakkit::assets::Category;
use serde::{Deserialize, Serialize};

use crate::base::{Place, Result, root};
use crate::session::Session;
use crate::view::natural;

#[derive(Deserialize)]
pub struct Request {
    path: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DiskItem {
    name: String,
    path: String,
    is_folder: bool,
    #[cfg_attr(test, ts(type = "library.Kind"))]
    kind: Category,
    size: u64,
    /// The pack format that the contents show.
    #[cfg_attr(test, ts(type = "library.Format | null"))]
    format: Option<Format>,
}

pub fn list(session: &Session, Request { path }: Request) -> Result<Json<Vec<DiskItem>>> {
    let folder = Place::at(path);
    let names = session.root.existing(&folder.path)?.read_dir()?.flatten();
    let names =
        names.map(|item| root::to_text(&item.file_name())).filter(|name| !name.starts_with('.'));
    let mut items: Vec<DiskItem> = names.filter_map(|name| item(session, &folder, name)).collect();
    items.sort_by(|a, b| {
        let rank = |item: &DiskItem| (!item.is_folder, item.format.is_none());
        rank(a).cmp(&rank(b)).then_with(|| natural(&a.name, &b.name))
    });
    Ok(Json(items))
}

/// Links that lead out of the root are left out.
fn item(session: &Session, folder: &Place, name: String) -> Option<DiskItem> {
    let path = folder.join(&name.as_str().into()).path;
    let real = session.root.existing(&path).ok()?;
    let metadata = real.metadata().ok()?;
    let identity = metadata.is_file().then(|| session.opener.identify(&real).ok()).flatten();
    let format = identity.and_then(|identity| Format::by_id(identity.format?).ok());
    Some(DiskItem {
        kind: if format.is_some() { Category::Archive } else { Category::of_name(name.as_bytes()) },
        name: pakkit::printable(&name).into(),
        path,
        is_folder: metadata.is_dir(),
        size: metadata.len(),
        format,
    })
}
