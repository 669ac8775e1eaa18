//! Moving contents between the library's blocking readers and the network, a little at a time.

use std::io::{self, BufRead, BufReader, Read};

use axum::body::Body;
use futures_util::{TryStreamExt, stream};
use tokio_util::io::{StreamReader, SyncIoBridge};

use super::Result;

const CHUNK: usize = 256 << 10;

pub fn body_from(reader: impl Read + Send + 'static) -> Result<Body> {
    checked_body_from(reader, || Ok(()))
}

/// The first chunk is read at once, so that most damage is an error and not a broken download.
/// No chunk is sent unless `check` passes after it was read.
pub fn checked_body_from(
    mut reader: impl Read + Send + 'static,
    check: impl Fn() -> Result<()> + Send + 'static,
) -> Result<Body> {
    let mut next = move || -> Result<Vec<u8>> {
        let chunk = next_chunk(&mut reader);
        check()?;
        Ok(chunk?)
    };
    let first = next()?;
    let chunks = stream::try_unfold((next, first), |(mut next, chunk)| async move {
        if chunk.is_empty() {
            return io::Result::Ok(None);
        }
        let read = move || next().map(|following| (next, following)).map_err(io::Error::other);
        Ok(Some((chunk, tokio::task::spawn_blocking(read).await??)))
    });
    Ok(Body::from_stream(chunks))
}

fn next_chunk(reader: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut chunk = Vec::with_capacity(CHUNK);
    reader.take(CHUNK as u64).read_to_end(&mut chunk)?;
    Ok(chunk)
}

/// A request's body, for a thread that may block.
pub fn reader_from(body: Body) -> impl BufRead + Send + use<> {
    let chunks = body.into_data_stream().map_err(io::Error::other);
    BufReader::with_capacity(CHUNK, SyncIoBridge::new(StreamReader::new(chunks)))
}
