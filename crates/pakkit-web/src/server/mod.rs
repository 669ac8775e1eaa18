//! The listener, the checks on every request, and the page's own files.

mod guard;
mod page;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::routing::get;
use guard::Guard;

use crate::base::{Failure, wording};
use crate::routes;
use crate::session::{Session, Settings};

/// A server that has its port, but answers only once it runs.
///
/// ```
/// let server = pakkit_web::Server::bind(pakkit_web::Settings::default())?;
/// assert!(server.url().starts_with("http://127.0.0.1:"));
/// # Ok::<(), pakkit_web::Failure>(())
/// ```
pub struct Server {
    listener: TcpListener,
    guard: Guard,
    session: Arc<Session>,
}

impl Server {
    /// Opens the source and takes the port. From then on, the library's messages name the page's
    /// controls.
    pub fn bind(settings: Settings) -> Result<Self, Failure> {
        pakkit::Remedy::word_with(wording::as_control);
        let port = settings.port;
        let session = Arc::new(Session::new(settings)?);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            Failure::refused(format!("port {port}: {error}; choose another with --port"))
        })?;
        let guard = Guard::new(listener.local_addr()?.port())?;
        Ok(Self { listener, guard, session })
    }

    /// The address of the page. It holds the secret that lets a browser in.
    pub fn url(&self) -> String {
        self.guard.url()
    }

    /// Answers requests until the process ends.
    pub fn run(self) -> io::Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        self.listener.set_nonblocking(true)?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            // Headers and body go out in two writes, and the second must not wait for an ACK.
            let listener =
                axum::serve::ListenerExt::tap_io(listener, |stream| _ = stream.set_nodelay(true));
            let routes = routes::all(self.session)
                .route("/", get(page::serve))
                .route("/{*file}", get(page::serve));
            axum::serve(listener, self.guard.protect(routes)).await
        })
    }
}
