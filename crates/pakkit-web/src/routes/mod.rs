//! The routes. Each takes one JSON request, and runs on a thread that may block.
//!
//! A `GET` has its request in the parameter `q`. A `POST` has it as the first line of its body,
//! and uploaded bytes follow that line.

mod content;
mod converted;
mod disk;
mod edit;
mod entry;
mod needs;
mod patches;
mod report;
mod rows;
mod save;
mod source;
mod text;
#[cfg(test)]
mod types;
mod zip;

use std::io::{self, BufRead, Read};
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Query, State};
use axum::http::HeaderMap;
use axum::response::IntoResponse;
use axum::routing::{MethodRouter, get, post};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::base::{Failure, Place, Result, stream};
use crate::session::Session;
use crate::view::View;

/// Room for a selection of ten million rows.
const LONGEST_REQUEST: u64 = 128 << 20;

pub fn all(session: Arc<Session>) -> Router {
    Router::new()
        .route("/api/session", reading(|session, _: NoRequest, _| Ok(source::session(session))))
        .route("/api/disk", reading(|session, request, _| disk::list(session, request)))
        .route("/api/source", reading(|session, request, _| source::open(session, request)))
        .route("/api/rows", reading(|session, request, _| rows::list(session, request)))
        .route("/api/entry", reading(|session, request, _| entry::describe(session, request)))
        .route("/api/report", reading(|session, request, _| report::make(session, request)))
        .route("/api/patches", reading(|session, request, _| patches::describe(session, request)))
        .route("/api/text", reading(|session, request, _| text::stretch(session, request)))
        .route("/api/content", reading(content::send))
        .route(
            "/api/zip",
            acting(zip::build).merge(reading(|session, request, _| zip::send(session, request))),
        )
        .route("/api/needs", reading(|session, request, _| needs::follow(session, request)))
        .route("/api/bundle", acting(needs::bundle))
        .route("/api/edit", acting(edit::stage))
        .route("/api/save", acting(save::save))
        .with_state(session)
}

#[derive(Deserialize)]
struct NoRequest {}

/// The part of a request that says which list of entries it counts in.
#[derive(Deserialize)]
struct Scope {
    place: Place,
    revision: Option<u64>,
}

impl Scope {
    fn view(&self, session: &Session) -> Result<Arc<View>> {
        let view = session.view(&self.place)?;
        view.confirm(self.revision).map(|()| view)
    }
}

fn reading<Request, Answer>(
    answer: fn(&Session, Request, &HeaderMap) -> Result<Answer>,
) -> MethodRouter<Arc<Session>>
where
    Request: DeserializeOwned + 'static,
    Answer: IntoResponse + Send + 'static,
{
    #[derive(Deserialize)]
    struct Parameters {
        q: Option<String>,
    }
    get(move |State(session): State<Arc<Session>>, Query(Parameters { q }), headers: HeaderMap| {
        blocking(move || {
            answer(&session, serde_json::from_str(q.as_deref().unwrap_or("{}"))?, &headers)
        })
    })
}

fn acting<Request, Answer>(
    act: fn(&Session, Request, &mut dyn Read) -> Result<Answer>,
) -> MethodRouter<Arc<Session>>
where
    Request: DeserializeOwned + 'static,
    Answer: IntoResponse + Send + 'static,
{
    post(move |State(session): State<Arc<Session>>, body: Body| {
        let mut body = stream::reader_from(body);
        blocking(move || {
            let mut line = Vec::new();
            body.by_ref().take(LONGEST_REQUEST).read_until(b'\n', &mut line)?;
            let answer = act(&session, serde_json::from_slice(&line)?, &mut body);
            // A browser that is still sending shows a network error instead of the answer.
            _ = io::copy(&mut body.take(session.max_upload), &mut io::sink());
            answer
        })
    })
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let bug = |error| Failure::refused(format!("pakkit has a bug here: {error}"));
    tokio::task::spawn_blocking(work).await.map_err(bug)?
}
