//! Decoding an entry, with its size and checksum enforced.

use std::fs::File;
use std::io::{self, Read};
use std::iter::Enumerate;
use std::path::Path;
use std::vec;

use super::FileState;
use super::checksum::Running;
use super::codec::Decoder;
use super::inputs::changed_since_opened;
use super::source::{BUFFER, changed_while_read, zeroed};
use super::stored::Stored;
use super::{Archive, Checksum, Codec, Entry, Place, Source, Window};
use crate::base::{AtPath, Error, Name, Result};

/// Encoded entries up to this size are decoded in one go, which is faster than streaming.
pub(crate) const WHOLE_LIMIT: u64 = 16 << 20;

/// One thread's buffers for reading many entries.
#[derive(Default)]
pub(crate) struct Buffers {
    pub window: Window,
    decoded: Vec<u8>,
}

impl Archive {
    /// Streams an entry's contents. The read that would deliver the last bytes fails instead if
    /// the size or the checksum is wrong.
    pub fn reader(&self, index: usize) -> Result<impl Read + Send + use<>> {
        let entry = self.entry(index)?;
        self.home(entry).0.require_unwritten()?;
        self.open_reader(entry)
    }

    /// Reads an entry's contents into memory, and checks them.
    pub fn read(&self, index: usize) -> Result<Vec<u8>> {
        let entry = self.entry(index)?;
        let contents = self.read_entry(entry);
        self.home(entry).0.require_unwritten().and(contents)
    }

    /// An entry's contents, to read by position.
    ///
    /// This costs nothing for an entry that is stored as it is without a checksum. Any other is
    /// checked first, and decoded into memory or, if it is large, a temporary file.
    pub fn source(&self, index: usize) -> Result<Source> {
        let entry = self.entry(index)?;
        let (archive, home) = self.home(entry);
        archive.require_unwritten()?;
        let stored = archive
            .stored(home, &mut Window::default())
            .map_err(|error| archive.blame(home, error))?;
        match stored.single() {
            Some(piece) if piece.codec.is_none() && piece.len == home.size => {
                if home.checksum.is_some() {
                    self.stream(entry, &mut Buffers::default(), |_| Ok(()))?;
                }
                piece.to_source()
            }
            _ if home.size <= WHOLE_LIMIT => self.read_entry(entry).map(Source::from_bytes),
            _ => match Source::spool(EntryReader::new(archive, home, &stored)?, self.limits())? {
                (source, None) => Ok(source),
                (_, Some(failure)) => Err(failure.into()),
            },
        }
    }

    pub(crate) fn read_entry(&self, entry: &Entry) -> Result<Vec<u8>> {
        let mut contents = Vec::new();
        self.read_onto(entry, &mut Buffers::default(), &mut contents)?;
        Ok(contents)
    }

    /// Appends an entry's checked contents to `out`, which grows only as bytes really arrive.
    pub(crate) fn read_onto(
        &self,
        entry: &Entry,
        buffers: &mut Buffers,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        let out_of_memory =
            |_| self.blame(entry, io::Error::from(io::ErrorKind::OutOfMemory).into());
        self.stream(entry, buffers, |bytes| {
            out.try_reserve(bytes.len()).map_err(out_of_memory)?;
            out.extend_from_slice(bytes);
            Ok(())
        })?;
        Ok(())
    }

    pub(crate) fn open_reader(&self, entry: &Entry) -> Result<EntryReader> {
        let (archive, entry) = self.home(entry);
        let stored = archive
            .stored(entry, &mut Window::default())
            .map_err(|error| archive.blame(entry, error))?;
        EntryReader::new(archive, entry, &stored)
    }

    /// Hands the contents of one of this archive's entries to `consume`, and says whether a
    /// checksum vouched for them. The last stretch is handed over only once all is known to be
    /// sound, and up to [`BUFFER`] bytes always come as a single stretch.
    pub(crate) fn stream(
        &self,
        entry: &Entry,
        buffers: &mut Buffers,
        mut consume: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<bool> {
        let (archive, entry) = self.home(entry);
        let blame = |error| archive.blame(entry, error);
        archive.limits().allow_decoded(entry.size).map_err(blame)?;
        if let Place::Disk(path) = &entry.place
            && entry.size <= BUFFER as u64
        {
            let bytes = room(&mut buffers.decoded, entry.size + 1)?;
            consume(read_small_file(path, entry.state, bytes).at_path(path)?)?;
            return Ok(false);
        }
        let stored = archive.stored(entry, &mut buffers.window).map_err(blame)?;
        if let Some(bytes) = decode_whole(archive, entry, &stored, buffers)
            .map_err(|error| blame(error.at(stored.first.offset)))?
        {
            consume(bytes)?;
        } else {
            let mut reader = EntryReader::new(archive, entry, &stored)?;
            let buffer = room(&mut buffers.decoded, entry.size.min(BUFFER as u64))?;
            loop {
                let count = reader.fill(buffer)?;
                consume(&buffer[..count])?;
                if reader.remaining == 0 {
                    break;
                }
            }
        }
        Ok(entry.checksum.is_some() || stored.is_verified)
    }

    fn start_sum(&self, entry: &Entry) -> Running {
        match (entry.checksum, &entry.place, &self.index().locator) {
            (Some(Checksum::Located), Place::Located { key, .. }, Some(locator)) => {
                locator.check(*key).map_or(Running::Nothing, Running::Digest)
            }
            (Some(stated), ..) => Running::Crc { stated, found: stated.restarted() },
            (None, ..) => Running::Nothing,
        }
    }

    /// Names the entry and the archive in an error.
    pub(crate) fn blame(&self, entry: &Entry, error: Error) -> Error {
        error.in_entry(&entry.name).in_file(self.label())
    }
}

fn room(buffer: &mut Vec<u8>, len: u64) -> Result<&mut [u8]> {
    if (buffer.len() as u64) < len {
        *buffer = zeroed(len.next_power_of_two())?;
    }
    Ok(&mut buffer[..len as usize])
}

/// Reads a file that should be one byte shorter than `buffer`, and still be in the state `listed`.
/// The spare byte shows whether it has grown.
fn read_small_file<'a>(
    path: &Path,
    listed: Option<FileState>,
    buffer: &'a mut [u8],
) -> Result<&'a [u8]> {
    let (mut file, size, mut filled) = (File::open(path)?, buffer.len() - 1, 0);
    loop {
        let count = file.read(&mut buffer[filled..])?;
        filled += count;
        if filled == size {
            return match listed {
                Some(listed) if FileState::of(&file.metadata()?) != listed => {
                    Err(changed_since_opened())
                }
                _ => Ok(&buffer[..size]),
            };
        }
        if count == 0 || filled > size {
            return Err(changed_while_read());
        }
    }
}

/// The checked contents, if they can be had in one go.
fn decode_whole<'a>(
    archive: &Archive,
    entry: &Entry,
    stored: &'a Stored,
    buffers: &'a mut Buffers,
) -> Result<Option<&'a [u8]>> {
    let Some(piece) = stored.single() else { return Ok(None) };
    let bytes = match piece.codec {
        None if piece.len == entry.size && piece.len <= BUFFER as u64 => {
            buffers.window.read(&piece.source, piece.offset, piece.len as usize)?
        }
        Some(codec @ Codec { decode_whole: Some(decode), .. })
            if piece.len.max(entry.size) <= WHOLE_LIMIT =>
        {
            let out = room(&mut buffers.decoded, entry.size)?;
            let input = buffers.window.read(&piece.source, piece.offset, piece.len as usize)?;
            decode(input, out).map_err(|error| codec.blame(error))?;
            out
        }
        _ => return Ok(None),
    };
    if entry.checksum.is_some() {
        let mut sum = archive.start_sum(entry);
        sum.update(bytes);
        sum.confirm()?;
    }
    Ok(Some(bytes))
}

/// Decodes an entry's pieces one after another.
pub(crate) struct EntryReader {
    pieces: Enumerate<vec::IntoIter<(Source, Option<&'static Codec>)>>,
    current: Option<(Decoder, Option<&'static Codec>)>,
    remaining: u64,
    sum: Running,
    /// What the archive's locator knows the entry by.
    key: Option<u64>,
    failure: Option<Error>,
    archive: Archive,
    name: Name,
    offset: u64,
}

impl EntryReader {
    fn new(archive: &Archive, entry: &Entry, stored: &Stored) -> Result<Self> {
        archive.limits().allow_decoded(entry.size).map_err(|error| archive.blame(entry, error))?;
        let pieces: Result<Vec<_>> =
            stored.pieces().map(|piece| Ok((piece.to_source()?, piece.codec))).collect();
        Ok(Self {
            pieces: pieces?.into_iter().enumerate(),
            current: None,
            remaining: entry.size,
            sum: archive.start_sum(entry),
            key: if let Place::Located { key, .. } = entry.place { Some(key) } else { None },
            failure: None,
            archive: archive.clone(),
            name: entry.name.clone(),
            offset: stored.first.offset,
        })
    }

    /// Fills `buffer`, or as much of it as the entry has left. A failure is final.
    pub fn fill(&mut self, buffer: &mut [u8]) -> Result<usize> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        self.fill_and_check(buffer).map_err(|error| {
            let error = error.at(self.offset).in_entry(&self.name).in_file(self.archive.label());
            self.failure.insert(error).clone()
        })
    }

    fn fill_and_check(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let wrong_size = |cause: String| {
            Error::damaged(cause).advise("the entry is damaged, so restore it from another copy")
        };
        let wanted = self.remaining.min(buffer.len() as u64) as usize;
        let mut filled = 0;
        while filled < wanted {
            match self.decode(&mut buffer[filled..wanted])? {
                0 => {
                    let missing = self.remaining - filled as u64;
                    return Err(wrong_size(format!(
                        "the data ends {missing} bytes short of its stated size"
                    )));
                }
                count => filled += count,
            }
        }
        self.remaining -= wanted as u64;
        self.sum.update(&buffer[..wanted]);
        if self.remaining == 0 {
            let has_no_end =
                matches!(self.current, Some((_, Some(Codec { has_no_end: true, .. }))));
            if !has_no_end && self.decode(&mut [0])? != 0 {
                return Err(wrong_size("the data decodes to more than its stated size".into()));
            }
            self.sum.confirm()?;
        }
        Ok(wanted)
    }

    fn decode(&mut self, buffer: &mut [u8]) -> Result<usize> {
        loop {
            if let Some((decoder, codec)) = &mut self.current {
                match (decoder.read(buffer), codec) {
                    (Ok(0), _) => self.current = None,
                    (Ok(count), _) => return Ok(count),
                    (Err(error), Some(codec)) => return Err(codec.blame(error)),
                    (Err(error), None) => return Err(error.into()),
                }
            }
            let Some((number, (source, codec))) = self.pieces.next() else { return Ok(0) };
            let decoder = match codec {
                Some(codec) => self
                    .locators_decoder(number, &source)
                    .unwrap_or_else(|| codec.decoder(source.input()))?,
                None => Box::new(source.reader()),
            };
            self.current = Some((decoder, codec));
        }
    }

    fn locators_decoder(&self, piece: usize, stored: &Source) -> Option<Result<Decoder>> {
        self.archive.index().locator.as_ref()?.decoder(self.key?, piece, stored)
    }
}

impl Read for EntryReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(self.fill(buffer)?)
    }
}
