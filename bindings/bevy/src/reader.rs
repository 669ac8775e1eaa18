//! Bevy's reading traits, over `Mounts`.
//!
//! Reads block. Bevy makes them on its pool for input and output, and handing a read of some
//! microseconds on to yet another thread would cost more than the read.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::pin::Pin;
use std::task::{Context, Poll};

use bevy_asset::io::{
    AssetReader, AssetReaderError, PathStream, Reader, ReaderNotSeekableError, STACK_FUTURE_SIZE,
    SeekableReader, StackFuture,
};
use futures_lite::{AsyncRead, AsyncSeek, stream};
use pakkit::mount::{File, Item, Mounts};

type Result<T> = std::result::Result<T, AssetReaderError>;

/// The mounts, or why they could not be made.
#[derive(Clone)]
pub struct MountsReader(pub pakkit::Result<Mounts>);

impl MountsReader {
    fn mounts(&self) -> Result<&Mounts> {
        self.0.as_ref().map_err(|error| failure(error.clone()))
    }

    fn list(&self, folder: &Path) -> Result<Vec<Item>> {
        self.mounts()?.list(bytes_of(folder)).map_err(failure)
    }
}

impl AssetReader for MountsReader {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a> {
        match self.mounts()?.open(bytes_of(path)) {
            Ok(file) => Ok(FileReader(file)),
            Err(_) if !self.mounts()?.exists(bytes_of(path)) => {
                Err(AssetReaderError::NotFound(path.into()))
            }
            Err(error) => Err(failure(error)),
        }
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a> {
        let (mounts, meta) = (self.mounts()?, path.with_added_extension("meta"));
        // Most assets have none, and this is the cheaper way to learn that.
        if !mounts.exists(bytes_of(&meta)) {
            return Err(AssetReaderError::NotFound(meta));
        }
        mounts.open(bytes_of(&meta)).map(FileReader).map_err(failure)
    }

    async fn read_directory<'a>(&'a self, path: &'a Path) -> Result<Box<PathStream>> {
        let items = self.list(path)?;
        if items.is_empty() && path != Path::new("") {
            return Err(AssetReaderError::NotFound(path.into()));
        }
        // Bevy's own folder source leaves out the same two kinds.
        let is_asset =
            |name: &&str| !name.starts_with('.') && !name.to_ascii_lowercase().ends_with(".meta");
        let names = items.iter().filter_map(|item| item.name.as_str()).filter(is_asset);
        Ok(Box::new(stream::iter(names.map(|name| path.join(name)).collect::<Vec<_>>())))
    }

    async fn is_directory<'a>(&'a self, path: &'a Path) -> Result<bool> {
        if self.mounts()?.exists(bytes_of(path)) {
            return Ok(false);
        }
        if path == Path::new("") || !self.list(path)?.is_empty() {
            return Ok(true);
        }
        Err(AssetReaderError::NotFound(path.into()))
    }
}

fn bytes_of(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

fn failure(error: pakkit::Error) -> AssetReaderError {
    io::Error::from(error).into()
}

struct FileReader(File);

impl AsyncRead for FileReader {
    fn poll_read(
        mut self: Pin<&mut Self>,
        _: &mut Context,
        buffer: &mut [u8],
    ) -> Poll<io::Result<usize>> {
        Poll::Ready(self.0.read(buffer))
    }
}

impl AsyncSeek for FileReader {
    fn poll_seek(mut self: Pin<&mut Self>, _: &mut Context, to: SeekFrom) -> Poll<io::Result<u64>> {
        Poll::Ready(self.0.seek(to))
    }
}

impl Reader for FileReader {
    fn read_to_end<'a>(
        &'a mut self,
        out: &'a mut Vec<u8>,
    ) -> StackFuture<'a, io::Result<usize>, STACK_FUTURE_SIZE> {
        /// A damaged pack may claim any size.
        const MOST_RESERVED: u64 = 16 << 20;
        StackFuture::from(async move {
            out.reserve(self.0.size().min(MOST_RESERVED) as usize);
            self.0.read_to_end(out)
        })
    }

    fn seekable(&mut self) -> std::result::Result<&mut dyn SeekableReader, ReaderNotSeekableError> {
        Ok(self)
    }
}
