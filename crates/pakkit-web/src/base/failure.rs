//! Why a request was not carried out, in a form that the page can act on.

use std::{fmt, io};

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use pakkit::{ErrorKind, Notice};
use serde::Serialize;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

/// Why the server could not start, or could not answer.
#[derive(Debug, Serialize)]
pub struct Failure {
    #[serde(rename = "error")]
    message: String,
    pub(crate) reason: Reason,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notices: Vec<Notice>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Reason {
    /// A guard said no: the token, the host, the origin, the root or `--read-only`.
    Forbidden,
    NotFound,
    UnknownFormat,
    TooLarge,
    /// The page counts entries in a list that has been replaced since.
    Stale,
    /// Another program changed the pack.
    Changed,
    /// The save needs consent to replace a file.
    Exists,
    /// The save needs consent to drop something.
    Loss,
    Refused,
}

impl Failure {
    pub(crate) fn new(reason: Reason, message: impl Into<String>) -> Self {
        Self { message: message.into(), reason, notices: Vec::new() }
    }

    pub(crate) fn refused(message: impl Into<String>) -> Self {
        Self::new(Reason::Refused, message)
    }

    pub(crate) fn with_notices(self, notices: &[Notice]) -> Self {
        Self { notices: notices.into(), ..self }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

impl From<pakkit::Error> for Failure {
    fn from(error: pakkit::Error) -> Self {
        let reason = match error.kind() {
            ErrorKind::NotFound => Reason::NotFound,
            ErrorKind::UnknownFormat => Reason::UnknownFormat,
            ErrorKind::Changed => Reason::Changed,
            _ => Reason::Refused,
        };
        Self::new(reason, error.to_string())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        pakkit::Error::from(error).into()
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self::refused(format!("the JSON is not understood: {error}"))
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let status = match self.reason {
            Reason::Forbidden => StatusCode::FORBIDDEN,
            Reason::NotFound => StatusCode::NOT_FOUND,
            Reason::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Reason::Stale | Reason::Changed | Reason::Exists | Reason::Loss => StatusCode::CONFLICT,
            Reason::UnknownFormat | Reason::Refused => StatusCode::UNPROCESSABLE_ENTITY,
        };
        (status, Json(self)).into_response()
    }
}
