//! The page behind `pakkit browse`, and the loopback server that feeds it.
//!
//! This crate is internal to pakkit: its Rust API may change in any release.
//!
//! The page names what it shows by a *place*: a path under the root, the archives to step into,
//! and perhaps an engine. The server keeps a *workspace* for each place, which holds the staged
//! edits and a *view* of the archive as it would be with them. The page never gets a whole list of
//! entries, only the rows that are on screen, so a large pack opens as fast as a small one.

mod decoding;
mod edit;
mod failure;
mod guard;
mod kinds;
mod listing;
mod page;
mod place;
mod root;
mod routes;
mod session;
mod stream;
mod view;
mod workspace;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

pub use failure::Failure;
use guard::Guard;
use pakkit::game::Launch;
use pakkit::{Job, Opener};
use session::Session;

/// What to serve, and how.
#[derive(Default)]
pub struct Settings {
    /// The pack, folder or game to open first. Without one, the page lists the current folder.
    pub source: Option<PathBuf>,
    /// How the source is started, if it is a game.
    pub launch: Option<Launch>,
    /// Where pictures get their colours if their own pack has none. It may lie anywhere.
    pub palette: Option<PathBuf>,
    /// Opens packs, with the limits that the user chose.
    pub opener: Opener,
    /// Opens the source itself or, if that is a folder, the packs in it.
    pub source_opener: Opener,
    /// The threads for saving and searching.
    pub job: Job,
    /// The port, or 0 for any that is free.
    pub port: u16,
    /// Refuses every request that would change something.
    pub is_read_only: bool,
    /// The most bytes that one upload may have.
    pub max_upload: u64,
}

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
    /// Opens the source and takes the port.
    pub fn bind(settings: Settings) -> Result<Self, Failure> {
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
            axum::serve(listener, self.guard.protect(routes::all(self.session))).await
        })
    }
}
