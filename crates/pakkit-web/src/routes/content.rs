//! An entry's bytes. They are always an attachment, and never have a type that a browser runs.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use axum::body::Body;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use pakkit::assets::media_type;
use serde::Deserialize;

use super::Scope;
use super::converted::{self, Form};
use crate::base::Result;
use crate::base::stream::body_from;
use crate::session::Session;
use crate::view::View;

#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    scope: Scope,
    index: usize,
    #[serde(rename = "as")]
    form: Option<Form>,
    frame: Option<usize>,
}

pub fn send(session: &Session, request: Request, headers: &HeaderMap) -> Result<Response> {
    let Request { scope, index, form, frame } = request;
    let view = scope.view(session)?;
    let media_type = media_type(&view.head(index, 64)?);
    let range = headers.get(header::RANGE).and_then(|range| range.to_str().ok());
    match form.filter(|form| *form != Form::Picture || media_type.is_none()) {
        Some(form) => converted::send(session, &view, index, form, frame),
        None => raw(&view, index, media_type, range),
    }
}

fn raw(
    view: &View,
    index: usize,
    media_type: Option<&str>,
    range: Option<&str>,
) -> Result<Response> {
    let (size, name) = (view.entry(index)?.size(), view.file_name(index));
    let Some(Range { start, end }) = range.and_then(|range| parse_range(range, size)) else {
        return Ok(attachment(name, media_type, size, body_from(view.archive.reader(index)?)?));
    };
    // The start of an entry can be had without decoding the rest.
    let body = if start == 0 {
        body_from(view.archive.reader(index)?.take(end))?
    } else {
        let mut reader = view.source(index)?.reader();
        reader.seek(SeekFrom::Start(start))?;
        body_from(reader.take(end - start))?
    };
    let stretch = [(header::CONTENT_RANGE, format!("bytes {start}-{}/{size}", end - 1))];
    Ok((StatusCode::PARTIAL_CONTENT, stretch, attachment(name, media_type, end - start, body))
        .into_response())
}

pub fn attachment(name: &str, media_type: Option<&str>, len: u64, body: Body) -> Response {
    let encoded = |byte: u8| match byte {
        b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'.' | b'-' | b'_' => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    };
    let name: String = name.bytes().map(encoded).collect();
    let headers = [
        (header::CONTENT_TYPE, media_type.unwrap_or("application/octet-stream").into()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename*=UTF-8''{name}")),
        (header::CONTENT_LENGTH, len.to_string()),
        (header::ACCEPT_RANGES, "bytes".into()),
        (header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'".into()),
    ];
    (headers, body).into_response()
}

/// One range that starts within `size` bytes. For any other, HTTP allows sending the whole.
fn parse_range(header: &str, size: u64) -> Option<Range<u64>> {
    let (first, last) = header.strip_prefix("bytes=")?.split_once('-')?;
    let range = match (first.parse::<u64>(), last.parse::<u64>()) {
        (Ok(first), Ok(last)) => first..last.saturating_add(1).min(size),
        (Ok(first), Err(_)) if last.is_empty() => first..size,
        (Err(_), Ok(len)) if first.is_empty() => size.saturating_sub(len)..size,
        _ => return None,
    };
    (!range.is_empty()).then_some(range)
}

#[cfg(test)]
mod tests {
    use super::parse_range;

    #[test]
    fn ranges_stay_within_the_entry() {
        assert_eq!(parse_range("bytes=2-4", 10), Some(2..5));
        assert_eq!(parse_range("bytes=2-", 10), Some(2..10));
        assert_eq!(parse_range("bytes=-30", 10), Some(0..10));
        assert_eq!(parse_range("bytes=0-18446744073709551615", 10), Some(0..10));
        for other in ["bytes=10-", "bytes=5-2", "bytes=0-1,3-4", "rows=0-1"] {
            assert_eq!(parse_range(other, 10), None);
        }
    }
}
