//! Bytes that many threads read by position: a file, memory, or a stretch of either.

use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::base::platform::SharedFile;
use crate::base::{AtPath, Error, ErrorKind, Limits, Result, text};

/// The size of buffer that copies fastest.
pub(crate) const BUFFER: usize = 256 << 10;

type ReadAt = dyn Fn(u64, &mut [u8]) -> io::Result<()> + Send + Sync;

enum Backing {
    File(SharedFile),
    /// A file that is opened for each read, for callers that hold more than a process may keep open.
    Reopened(Box<Path>),
    Memory(Box<dyn AsRef<[u8]> + Send + Sync>),
    Reader(Box<ReadAt>),
    /// `base` as it will be once `head` is written over its start.
    Patched {
        head: Vec<u8>,
        base: Source,
    },
}

/// Bytes to read by position. Cheap to clone, and shared between threads without a lock.
///
/// ```
/// use std::io::Read;
///
/// let mut text = String::new();
/// pakkit::Source::from_bytes(b"hello").reader().read_to_string(&mut text)?;
/// assert_eq!(text, "hello");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone)]
pub struct Source {
    backing: Arc<Backing>,
    start: u64,
    len: u64,
}

impl Source {
    /// Opens a file. If it shrinks later, reads fail with an error.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        // Opening a pipe would wait for a writer, perhaps for ever.
        if !std::fs::metadata(path).at_path(path)?.is_file() {
            return Err(Error::refused("this is not a regular file").advise("name a file"))
                .at_path(path);
        }
        File::open(path).map_err(Error::from).and_then(Self::from_file).at_path(path)
    }

    /// Takes bytes in memory, such as a `Vec<u8>` or the result of `include_bytes!`.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self::whole(bytes.as_ref().len() as u64, Backing::Memory(Box::new(bytes)))
    }

    /// Takes `len` bytes that the caller reads by position: from a socket, an Android asset or
    /// another language's file. `read_at` fills the whole buffer from an offset, on any thread.
    ///
    /// ```
    /// let zeros = pakkit::Source::from_reader(1 << 40, |_offset, buffer| Ok(buffer.fill(0)));
    /// assert_eq!(zeros.len(), 1 << 40);
    /// ```
    pub fn from_reader(
        len: u64,
        read_at: impl Fn(u64, &mut [u8]) -> io::Result<()> + Send + Sync + 'static,
    ) -> Self {
        Self::whole(len, Backing::Reader(Box::new(read_at)))
    }

    /// Maps a file into memory, which makes small reads many times faster.
    ///
    /// # Safety
    /// Nothing may change or shorten the file while it is mapped, or the process may be killed.
    /// pakkit's own saves are harmless, since they replace the file; appending is not.
    #[cfg(feature = "mmap")]
    #[allow(unsafe_code)]
    pub unsafe fn map(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = File::open(path).at_path(path)?;
        // SAFETY: the caller vouches that the file stays as it is.
        unsafe { memmap2::Mmap::map(&file) }.map(Self::from_bytes).at_path(path)
    }

    /// The number of bytes.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// Whether there are no bytes.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// A reader with a position of its own, which starts at the first byte.
    pub fn reader(&self) -> impl Read + Seek + Send + Sync + use<> {
        Cursor { source: self.clone(), position: 0 }
    }

    fn whole(len: u64, backing: Backing) -> Self {
        Self { backing: Arc::new(backing), start: 0, len }
    }

    /// Takes a file that is open for reading, such as a nameless temporary one.
    pub fn from_file(file: File) -> Result<Self> {
        Ok(Self::whole(file.metadata()?.len(), Backing::File(SharedFile::new(file))))
    }

    pub(crate) fn reopening(path: &Path) -> Result<Self> {
        Ok(Self::whole(Self::open(path)?.len, Backing::Reopened(path.into())))
    }

    pub(crate) fn patched(self, head: Vec<u8>) -> Self {
        Self::whole(self.len, Backing::Patched { head, base: self })
    }

    /// Reads a stream to its end, into memory if it is short and a nameless file if not.
    ///
    /// A stream that fails part of the way gives the bytes before the failure, and the failure.
    pub(crate) fn spool(
        mut stream: impl Read,
        limits: &Limits,
    ) -> Result<(Self, Option<io::Error>)> {
        const IN_MEMORY: usize = 16 << 20;
        let scratch_error = |error| Error::from(error).in_file(std::env::temp_dir().display());
        let (mut held, mut file, mut total) = (Vec::new(), None, 0);
        let failure = loop {
            let before = held.len();
            let outcome = stream.by_ref().take(BUFFER as u64).read_to_end(&mut held);
            total += (held.len() - before) as u64;
            limits.allow_decoded(total)?;
            if file.is_none() && held.len() > IN_MEMORY {
                file = Some(tempfile::tempfile().map_err(scratch_error)?);
            }
            if let Some(file) = &mut file {
                file.write_all(&held).map_err(scratch_error)?;
                held.clear();
            }
            match outcome {
                Ok(1..) => {}
                end => break end.err(),
            }
        };
        Ok((file.map_or_else(|| Ok(Self::from_bytes(held)), Self::from_file)?, failure))
    }

    /// Fails unless the range lies within the source. `what` names it in the error.
    #[inline]
    pub(crate) fn require(&self, what: &str, offset: u64, len: u64) -> Result<()> {
        match offset.saturating_add(len).saturating_sub(self.len) {
            0 => Ok(()),
            missing => Err(Error::cut_short(what, missing).at(offset)),
        }
    }

    /// The `len` bytes from `offset` on. Nothing is copied.
    pub fn slice(&self, offset: u64, len: u64) -> Result<Self> {
        self.require("the data", offset, len)?;
        Ok(Self { backing: self.backing.clone(), start: self.start + offset, len })
    }

    /// All the bytes, if they are in memory.
    pub(crate) fn as_bytes(&self) -> Option<&[u8]> {
        let Backing::Memory(memory) = &*self.backing else { return None };
        let start = usize::try_from(self.start).ok()?;
        (**memory).as_ref().get(start..start + usize::try_from(self.len).ok()?)
    }

    pub(crate) fn file(&self) -> Option<&SharedFile> {
        match &*self.backing {
            Backing::File(file) => Some(file),
            _ => None,
        }
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.backing, &other.backing)
            && (self.start, self.len) == (other.start, other.len)
    }

    /// Reads a range, having checked it before any memory is set aside.
    pub(crate) fn read(&self, what: &str, offset: u64, len: u64) -> Result<Vec<u8>> {
        self.require(what, offset, len)?;
        let mut bytes = zeroed(len)?;
        self.read_into(offset, &mut bytes)?;
        Ok(bytes)
    }

    pub(crate) fn read_into(&self, offset: u64, buffer: &mut [u8]) -> Result<()> {
        self.require("the data", offset, buffer.len() as u64)?;
        let at = self.start + offset;
        match &*self.backing {
            Backing::File(file) => read_file(file, at, buffer)?,
            Backing::Reopened(path) => read_file(&SharedFile::new(File::open(path)?), at, buffer)?,
            Backing::Memory(memory) => {
                buffer.copy_from_slice(&(**memory).as_ref()[at as usize..][..buffer.len()])
            }
            Backing::Reader(read_at) => read_at(at, buffer)?,
            Backing::Patched { head, base } => {
                base.read_into(at, buffer)?;
                let over =
                    usize::try_from(at).ok().and_then(|at| head.get(at..)).unwrap_or_default();
                buffer.iter_mut().zip(over).for_each(|(byte, new)| *byte = *new);
            }
        }
        Ok(())
    }

    /// Whether a range holds nothing but zeros.
    pub(crate) fn is_zeros(&self, range: Range<u64>, window: &mut Window) -> Result<bool> {
        for offset in range.clone().step_by(BUFFER) {
            let len = (range.end - offset).min(BUFFER as u64) as usize;
            if window.read(self, offset, len)?.iter().any(|byte| *byte != 0) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A buffered reader for a decoder.
    pub(crate) fn input(&self) -> crate::archive::codec::Input {
        Box::new(BufReader::with_capacity(self.len.min(64 << 10) as usize, self.reader()))
    }
}

/// Reads a text file in UTF-8, or in what its byte order mark says. Its line ends become `\n`.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let source = Source::open(path)?;
    let bytes = source.read("the text", 0, source.len()).at_path(path)?;
    Ok(text::with_plain_line_ends(&text::decode_as(encoding_rs::UTF_8, &bytes).at_path(path)?))
}

/// A buffer of `len` zeros, or an error if the machine cannot hold one.
pub(crate) fn zeroed(len: u64) -> Result<Vec<u8>> {
    let too_large = || Error::new(ErrorKind::Limit, format!("{len} bytes do not fit in memory"));
    let len = usize::try_from(len).map_err(|_| too_large())?;
    if len > 16 << 20 {
        Vec::<u8>::new().try_reserve_exact(len).map_err(|_| too_large())?;
    }
    Ok(vec![0; len])
}

fn read_file(file: &SharedFile, mut offset: u64, mut buffer: &mut [u8]) -> Result<()> {
    while !buffer.is_empty() {
        match file.read_at(buffer, offset) {
            Ok(0) => return Err(changed_while_read()),
            Ok(count) => (offset, buffer) = (offset + count as u64, &mut buffer[count..]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(())
}

pub(crate) fn changed_while_read() -> Error {
    Error::new(ErrorKind::Changed, "the file changed size while it was being read")
        .advise("wait until the other program is done and try again")
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Source({} bytes)", self.len)
    }
}

struct Cursor {
    source: Source,
    position: u64,
}

impl Read for Cursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.source.len.saturating_sub(self.position).min(buffer.len() as u64);
        if count > 0 {
            self.source.read_into(self.position, &mut buffer[..count as usize])?;
            self.position += count;
        }
        Ok(count as usize)
    }
}

impl Seek for Cursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(step) => self.source.len.checked_add_signed(step),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// Serves many small reads that follow each other from few large ones.
#[derive(Default)]
pub(crate) struct Window {
    source: Option<Source>,
    start: u64,
    filled: usize,
    buffer: Vec<u8>,
}

impl Window {
    pub fn read<'a>(&'a mut self, source: &'a Source, offset: u64, len: usize) -> Result<&'a [u8]> {
        const GAP: u64 = 8 << 10;
        source.require("the data", offset, len as u64)?;
        if let Some(bytes) = source.as_bytes() {
            return Ok(&bytes[offset as usize..][..len]);
        }
        let is_ahead =
            offset >= self.start && self.source.as_ref().is_some_and(|held| held.is_same(source));
        let end = self.start + self.filled as u64;
        if !is_ahead || offset + len as u64 > end {
            // Read further ahead for as long as the caller keeps going straight on.
            let ahead = if is_ahead && offset <= end + GAP {
                (self.filled * 4).clamp(4 << 10, BUFFER)
            } else {
                0
            };
            let wanted = (source.len - offset).min(len.max(ahead) as u64) as usize;
            if self.buffer.len() < wanted {
                self.buffer = zeroed(wanted.max(ahead) as u64)?;
            }
            self.filled = 0;
            source.read_into(offset, &mut self.buffer[..wanted])?;
            (self.start, self.filled) = (offset, wanted);
            if !is_ahead {
                self.source = Some(source.clone());
            }
        }
        Ok(&self.buffer[(offset - self.start) as usize..][..len])
    }
}
