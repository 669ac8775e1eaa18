//! The page's own files, which are part of the binary.

use std::borrow::Cow;
use std::path::Path;

use axum::http::{Uri, header};
use axum::response::IntoResponse;

use crate::base::{Failure, Reason, Result};

static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/page.rs"));

pub async fn serve(uri: Uri) -> Result<impl IntoResponse> {
    let path = Some(uri.path().trim_start_matches('/')).filter(|path| !path.is_empty());
    let path = path.unwrap_or("index.html");
    let bytes =
        file(path).ok_or_else(|| Failure::new(Reason::NotFound, "there is no such page"))?;
    let media_type = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(([(header::CONTENT_TYPE, media_type)], bytes))
}

/// A debug build reads from the folder in `PAKKIT_PAGE`, so that an edit needs no rebuild.
fn file(path: &str) -> Option<Cow<'static, [u8]>> {
    match std::env::var_os("PAKKIT_PAGE").filter(|_| cfg!(debug_assertions)) {
        Some(_) if path.contains("..") || path.contains([':', '\\']) => None,
        Some(folder) => std::fs::read(Path::new(&folder).join(path)).ok().map(Cow::Owned),
        None => FILES.iter().find(|(name, _)| *name == path).map(|(_, bytes)| (*bytes).into()),
    }
}
