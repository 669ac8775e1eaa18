//! An open file of the mounted tree.

use std::fmt;
use std::io::{self, Read, Seek, SeekFrom};

use crate::archive::read::EntryReader;
use crate::archive::{Archive, Source, Window};
use crate::base::Result;

/// A file from [`Mounts::open`](super::Mounts::open). It keeps its pack open by itself.
///
/// A small entry is read and checked when it is opened. A large one is streamed, and the read
/// that reaches its end fails if the checksum is wrong. Once it is read out of order, a large
/// stored entry is read in place and no longer checked, and a large compressed one is decoded
/// once, to a temporary file if it has more than 16 MiB.
///
/// ```
/// use std::io::{Read, Seek, SeekFrom};
///
/// # let folder = tempfile::tempdir()?;
/// # std::fs::write(folder.path().join("theme.ogg"), "OggS....")?;
/// # let mut assets = pakkit::mount::Mounts::new();
/// # assets.mount(folder.path())?;
/// let mut music = assets.open("theme.ogg")?;
/// music.seek(SeekFrom::Start(1))?;
/// let mut bytes = [0; 3];
/// music.read_exact(&mut bytes)?;
/// assert_eq!(&bytes, b"ggS");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct File {
    contents: Contents,
    size: u64,
    position: u64,
}

enum Contents {
    Memory(Vec<u8>),
    InPlace(Source),
    // Audio libraries ask for `Sync`. The mutex is only ever reached by `&mut`, so never locked.
    Stream(Box<std::sync::Mutex<Stream>>),
}

/// An entry that has so far been read in order, and so can be checked at no extra cost.
struct Stream {
    reader: EntryReader,
    position: u64,
    archive: Archive,
    index: usize,
}

impl File {
    /// Entries up to this size are read whole when they are opened.
    pub(super) const SMALL: u64 = 64 << 10;

    pub(super) fn of_bytes(bytes: Vec<u8>) -> Self {
        Self { size: bytes.len() as u64, position: 0, contents: Contents::Memory(bytes) }
    }

    pub(super) fn of_source(source: Source) -> Self {
        Self { size: source.len(), position: 0, contents: Contents::InPlace(source) }
    }

    pub(super) fn of_entry(archive: &Archive, index: usize) -> Result<Self> {
        let entry = archive.entry(index)?;
        if entry.size <= Self::SMALL {
            return archive.read(index).map(Self::of_bytes);
        }
        let reader = archive.open_reader(entry)?;
        let stream = Stream { reader, position: 0, archive: archive.clone(), index };
        Ok(Self {
            size: entry.size,
            position: 0,
            contents: Contents::Stream(Box::new(stream.into())),
        })
    }

    /// The size of the contents in bytes, once decoded.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Fills `buffer`, which does not reach past the end, from the current position.
    fn fill(&mut self, buffer: &mut [u8]) -> Result<()> {
        match &mut self.contents {
            Contents::Memory(bytes) => {
                buffer.copy_from_slice(&bytes[self.position as usize..][..buffer.len()]);
            }
            Contents::InPlace(source) => source.read_into(self.position, buffer)?,
            Contents::Stream(stream) => {
                let stream = stream.get_mut().unwrap_or_else(|poisoned| poisoned.into_inner());
                if stream.position != self.position {
                    self.contents = Contents::InPlace(stream.to_source()?);
                    return self.fill(buffer);
                }
                stream.position += stream.reader.fill(buffer)? as u64;
            }
        }
        Ok(())
    }
}

impl Stream {
    fn to_source(&self) -> Result<Source> {
        let entry = self.archive.entry(self.index)?;
        match self.archive.stored(entry, &mut Window::default())?.single() {
            Some(piece) if piece.codec.is_none() && piece.len == entry.size => piece.to_source(),
            _ => self.archive.source(self.index),
        }
    }
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.size.saturating_sub(self.position).min(buffer.len() as u64);
        if count > 0 {
            self.fill(&mut buffer[..count as usize])?;
            self.position += count;
        }
        Ok(count as usize)
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(step) => self.size.checked_add_signed(step),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "File({} bytes, at {})", self.size, self.position)
    }
}
