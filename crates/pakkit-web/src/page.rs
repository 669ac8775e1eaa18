//! The page's own files, which are part of the binary.

use axum::http::{Uri, header};
use axum::response::IntoResponse;

use crate::failure::{Failure, Reason, Result};

#[derive(rust_embed::Embed)]
#[folder = "page"]
struct Files;

pub async fn serve(uri: Uri) -> Result<impl IntoResponse> {
    let path = Some(uri.path().trim_start_matches('/')).filter(|path| !path.is_empty());
    let path = path.unwrap_or("index.html");
    let file =
        Files::get(path).ok_or_else(|| Failure::new(Reason::NotFound, "there is no such page"))?;
    let media_type = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(([(header::CONTENT_TYPE, media_type)], file.data))
}
