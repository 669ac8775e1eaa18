//! Letting in only the page that this run opened.
//!
//! The token is the first step of every path, not a cookie: browsers send a host's cookies to all
//! of its ports, so any other local server could collect it.

use std::io;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, Method, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};

use crate::base::{Failure, Reason};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; \
    media-src 'self' blob:; connect-src 'self'; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'";

/// For every answer that does not set its own.
const HEADERS: [(&str, &str); 6] = [
    ("content-security-policy", POLICY),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub struct Guard {
    port: u16,
    token: String,
}

impl Guard {
    pub fn new(port: u16) -> io::Result<Self> {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self { port, token: format!("{:032x}", u128::from_le_bytes(bytes)) })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// Puts `routes` under the token and behind the checks.
    pub fn protect(self, routes: Router) -> Router {
        let prefix = format!("/{}/", self.token);
        Router::new().nest(&prefix, routes).layer(from_fn_with_state(Arc::new(self), watch))
    }

    fn admit(&self, request: &Request) -> Result<(), &'static str> {
        let header = |name| request.headers().get(name).map(HeaderValue::as_bytes);
        // A site whose own name resolves to this machine would send that name.
        let host = header(header::HOST)
            .filter(|host| self.is_own_host(host))
            .ok_or("this server answers only to 127.0.0.1 and localhost")?;
        let is_own_origin = match header(header::ORIGIN) {
            Some(origin) => origin.strip_prefix(b"http://") == Some(host),
            None => matches!(*request.method(), Method::GET | Method::HEAD),
        };
        if !is_own_origin {
            return Err("this request does not come from pakkit's page");
        }
        let token = request.uri().path().split('/').nth(1).unwrap_or_default();
        if !same_in_constant_time(token.as_bytes(), self.token.as_bytes()) {
            return Err("the token is wrong; open the whole address that `pakkit browse` printed");
        }
        Ok(())
    }

    fn is_own_host(&self, host: &[u8]) -> bool {
        let port = if self.port == 80 { String::new() } else { format!(":{}", self.port) };
        matches!(host.strip_suffix(port.as_bytes()), Some(b"127.0.0.1" | b"localhost"))
    }
}

async fn watch(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let mut response = match guard.admit(&request) {
        Ok(()) => next.run(request).await,
        Err(cause) => Failure::new(Reason::Forbidden, cause).into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn same_in_constant_time(a: &[u8], b: &[u8]) -> bool {
    let difference = a.iter().zip(b).fold(0, |sum, (a, b)| std::hint::black_box(sum | (a ^ b)));
    a.len() == b.len() && difference == 0
}
