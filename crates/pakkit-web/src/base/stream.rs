//! Moving contents between the library's blocking readers and the network, a little at a time.

use std::io::{self, BufRead, BufReader, Read};

use axum::body::Body;
use futures_util::{TryStreamExt, stream};
use tokio_util::io::{StreamReader, SyncIoBridge};

const CHUNK: usize = 256 << 10;

/// The first chunk is read at once, so that most damage is an error and not a broken download.
pub fn body_from(mut reader: impl Read + Send + 'static) -> io::Result<Body> {
    let first = next_chunk(&mut reader)?;
    let chunks = stream::try_unfold((reader, first), |(mut reader, chunk)| async move {
        if chunk.is_empty() {
            return io::Result::Ok(None);
        }
        let read = move || next_chunk(&mut reader).map(|next| (reader, next));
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
