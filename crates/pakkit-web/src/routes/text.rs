//! An entry as text, a stretch at a time.

use axum::Json;
use serde::{Deserialize, Serialize};

use super::Scope;
use crate::base::Result;
use crate::session::Session;

const STRETCH: usize = 128 << 10;
/// How much is shown before a line that is asked for.
const LEAD: usize = 16 << 10;

#[derive(Deserialize)]
pub struct Request {
    #[serde(flatten)]
    scope: Scope,
    index: usize,
    /// Where the stretch starts and ends in the text as UTF-8.
    #[serde(default)]
    start: usize,
    end: Option<usize>,
    /// Asks for the stretch that holds this line instead.
    line: Option<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Stretch {
    text: String,
    start: usize,
    end: usize,
    /// The number of the line that it starts in.
    line: usize,
    /// About how many bytes follow.
    left: u64,
}

pub fn stretch(session: &Session, request: Request) -> Result<Json<Stretch>> {
    let start_in = |text: &str| match request.line.and_then(|line| line.checked_sub(2)) {
        None => request.start,
        Some(breaks) => match text.match_indices('\n').nth(breaks) {
            Some((at, _)) if at < STRETCH - LEAD => 0,
            Some((at, _)) => line_start(text, at - LEAD),
            None => text.len(),
        },
    };
    let holds_stretch = |text: &str| start_in(text).saturating_add(STRETCH) <= text.len();
    let decoded = request.scope.view(session)?.text(request.index, holds_stretch)?;
    let text = &decoded.text;
    let start = text.floor_char_boundary(start_in(text));
    let end = request.end.unwrap_or(usize::MAX).clamp(start, start + STRETCH + 4);
    let end = text.floor_char_boundary(end);
    Ok(Json(Stretch {
        text: text[start..end].into(),
        start,
        end,
        line: text[..start].matches('\n').count() + 1,
        left: (text.len() - end) as u64 + decoded.unread,
    }))
}

/// The start of the first line that begins after `at`.
fn line_start(text: &str, at: usize) -> usize {
    let at = text.floor_char_boundary(at);
    text[at..].find('\n').map_or(at, |step| at + step + 1)
}
