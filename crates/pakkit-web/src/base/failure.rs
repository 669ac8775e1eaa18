//! Why a request was not carried out, in a form that the page can act on.

use std::{fmt, io};

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use pakkit::{ErrorKind, Notice};
use serde::Serialize;

pub(crate) type Result<T> = std::result::Result<T, Failure>;

/// More than anybody reads.
pub const MOST_NOTICES: usize = 1000;

/// Why the server could not start, or could not answer.
#[derive(Debug, Serialize)]
pub struct Failure {
    #[serde(rename = "error")]
    message: String,
    pub(crate) reason: Reason,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notices: Vec<Notice>,
    /// How many there are, of which `notices` are the gravest.
    #[serde(skip_serializing_if = "Option::is_none")]
    notice_count: Option<usize>,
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
    /// The save goes ahead once the user has seen its warnings.
    Warning,
    /// Another program changed an entry that a staged change overwrites.
    Clash,
    Refused,
}

impl Failure {
    pub(crate) fn new(reason: Reason, message: impl Into<String>) -> Self {
        Self { message: message.into(), reason, notices: Vec::new(), notice_count: None }
    }

    pub(crate) fn refused(message: impl Into<String>) -> Self {
        Self::new(Reason::Refused, message)
    }

    pub(crate) fn with_notices(self, notices: &[Notice]) -> Self {
        let gravest = notices.iter().take(MOST_NOTICES).cloned().collect();
        Self { notices: gravest, notice_count: Some(notices.len()), ..self }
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
            Reason::Stale
            | Reason::Changed
            | Reason::Exists
            | Reason::Loss
            | Reason::Warning
            | Reason::Clash => StatusCode::CONFLICT,
            Reason::UnknownFormat | Reason::Refused => StatusCode::UNPROCESSABLE_ENTITY,
        };
        (status, Json(self)).into_response()
    }
}
