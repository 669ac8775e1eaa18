//! Turning entries into the bytes that go into the file. This is the part that threads share.

use std::io::Read;
use std::sync::Mutex;

use super::sink::Settings;
use super::{Body, Framing};
use crate::archive::codec::Chunk;
use crate::archive::source::BUFFER;
use crate::archive::{Archive, Buffers, Checksum, Codec, Entry, Piece, Stored, Window};
use crate::base::Result;
use crate::base::parallel::lock;

/// Large entries are compressed in stretches of this size.
const ENCODED_STRETCH: u64 = 2 << 20;

pub(super) struct Packer<'a> {
    pub archive: &'a Archive,
    pub framing: &'a dyn Framing,
    pub settings: &'a Settings<'a>,
    /// Reusing buffers spares the page faults of fresh memory.
    spare_buffers: Mutex<Vec<Vec<u8>>>,
}

/// One thread's buffers.
#[derive(Default)]
pub(super) struct Scratch {
    buffers: Buffers,
    header: Vec<u8>,
    encoded: Vec<u8>,
}

/// A piece of an entry that is too large to hold in memory.
pub(super) struct Stretch<'a> {
    pub entry: &'a Entry,
    pub bytes: Vec<u8>,
    pub sum: crc32fast::Hasher,
    /// What the bytes are to be encoded with.
    pub codec: Option<&'static Codec>,
    /// Set if they are stored bytes, copied as they are.
    pub copied: Option<Body>,
    pub is_first: bool,
    pub is_last: bool,
}

impl<'a> Packer<'a> {
    pub fn new(archive: &'a Archive, framing: &'a dyn Framing, settings: &'a Settings<'a>) -> Self {
        Self { archive, framing, settings, spare_buffers: Mutex::default() }
    }

    pub fn take_buffer(&self) -> Vec<u8> {
        lock(&self.spare_buffers).pop().unwrap_or_else(|| Vec::with_capacity(BUFFER))
    }

    pub fn return_buffer(&self, mut buffer: Vec<u8>) {
        buffer.clear();
        lock(&self.spare_buffers).push(buffer);
    }

    /// Whether the entry lies in the file that is being appended to.
    pub fn is_in_place(&self, entry: &Entry) -> bool {
        self.settings.extends.is_some_and(|file| self.archive.home(entry).0.is_same(file))
    }

    /// Where the entry lies already, if an append can leave it there.
    pub fn in_place(&self, entry: &Entry) -> Result<Option<Body>> {
        let found = self.is_in_place(entry).then(|| self.copyable(entry, &mut Window::default()));
        Ok(found.transpose()?.flatten().map(|(_, body)| body))
    }

    /// The entry's stored bytes, if they can go into the new file as they are.
    fn copyable<'e>(
        &'e self,
        entry: &'e Entry,
        window: &mut Window,
    ) -> Result<Option<(Piece<'e>, Body)>> {
        let (home, entry) = self.archive.home(entry);
        let crc32 = match (entry.checksum, self.framing.needs_crc32()) {
            (Some(Checksum::Crc32(crc32)), true) => crc32,
            (None, false) => 0,
            // Without its checksum in the new file, unread damage would be passed off as sound.
            _ => return Ok(None),
        };
        let is_same_format = home.format() == self.archive.format() && !home.is_same(self.archive);
        if !(is_same_format && self.settings.encoding.keeps_stored_bytes) {
            return Ok(None);
        }
        let stored = home.stored(entry, window).map_err(|error| home.blame(entry, error))?;
        let Piece { offset, len, codec, .. } = stored.first;
        let is_allowed =
            |codec: &Codec| self.settings.rules.codecs.iter().any(|own| own.id == codec.id);
        let fits = stored.rest.is_empty() && codec.map_or(len == entry.size, is_allowed);
        Ok(fits.then_some((stored.first, Body { offset, len, codec, crc32 })))
    }

    /// Stored bytes that can stand for the entry: its own, or those of an earlier build.
    fn ready<'e>(
        &'e self,
        entry: &'e Entry,
        buffers: &mut Buffers,
    ) -> Result<Option<(Piece<'e>, Body)>> {
        match self.copyable(entry, &mut buffers.window)? {
            None => self.in_earlier_build(entry, buffers),
            own => Ok(own),
        }
    }

    /// The earlier build's stored bytes for an entry, if it has not changed since.
    fn in_earlier_build(
        &self,
        entry: &Entry,
        buffers: &mut Buffers,
    ) -> Result<Option<(Piece<'a>, Body)>> {
        let Some(build) = self.settings.earlier_build.filter(|_| self.framing.needs_crc32()) else {
            return Ok(None);
        };
        let wanted = self.settings.encoding.codec.map(|codec| codec.id);
        let old = build.find(&entry.name).map(|at| &build.entries()[at]);
        let Some(old) = old.filter(|old| {
            old.size == entry.size && (old.codec.is_none() || old.compression() == wanted)
        }) else {
            return Ok(None);
        };
        let mut sum = crc32fast::Hasher::new();
        self.archive.stream(entry, buffers, |bytes| {
            sum.update(bytes);
            Ok(())
        })?;
        let crc32 = sum.finalize();
        // Checking the old bytes is cheap only where they need no decoding.
        let is_usable = old.checksum == Some(Checksum::Crc32(crc32))
            && (old.codec.is_some() || build.stream(old, buffers, |_| Ok(())).is_ok());
        let stored = is_usable.then(|| build.stored(old, &mut buffers.window));
        let Some(Ok(Stored { first: piece, .. })) = stored else { return Ok(None) };
        let body = Body { offset: piece.offset, len: piece.len, codec: piece.codec, crc32 };
        Ok((piece.len <= entry.size).then_some((piece, body)))
    }

    /// Appends a small entry with its header and padding to `out`. The body's offset counts from
    /// `out`'s start.
    pub fn pack(&self, entry: &Entry, scratch: &mut Scratch, out: &mut Vec<u8>) -> Result<Body> {
        let header_start = out.len();
        self.framing.header(entry, &Body::default(), out)?;
        let start = out.len();
        let body = if let Some((piece, body)) = self.ready(entry, &mut scratch.buffers)? {
            let window = &mut scratch.buffers.window;
            out.extend_from_slice(window.read(&piece.source, piece.offset, piece.len as usize)?);
            body
        } else {
            self.archive.read_onto(entry, &mut scratch.buffers, out)?;
            let crc32 = if self.framing.needs_crc32() { crc32fast::hash(&out[start..]) } else { 0 };
            let codec = self.compress_if_it_pays(out, start, &mut scratch.encoded)?;
            Body { offset: 0, len: (out.len() - start) as u64, codec, crc32 }
        };
        if start > header_start {
            scratch.header.clear();
            self.framing.header(entry, &body, &mut scratch.header)?;
            out[header_start..start].copy_from_slice(&scratch.header);
        }
        out.resize(out.len().next_multiple_of(self.framing.alignment() as usize), 0);
        self.settings.progress.advance(entry.size)?;
        Ok(Body { offset: start as u64, ..body })
    }

    fn compress_if_it_pays(
        &self,
        out: &mut Vec<u8>,
        start: usize,
        encoded: &mut Vec<u8>,
    ) -> Result<Option<&'static Codec>> {
        let encoding = self.settings.encoding;
        let Some(encode) = encoding.codec.and_then(|codec| codec.encode) else { return Ok(None) };
        encoded.clear();
        encode(Chunk { bytes: &out[start..], is_last: true, level: encoding.level }, encoded)?;
        if !self.framing.pays((out.len() - start) as u64, encoded.len() as u64) {
            return Ok(None);
        }
        out.truncate(start);
        out.extend_from_slice(encoded);
        Ok(encoding.codec)
    }

    /// Reads a large entry in stretches, in turn.
    pub fn stretches<'e>(
        &'e self,
        entry: &'e Entry,
    ) -> Result<impl Iterator<Item = Result<Stretch<'e>>> + Send> {
        let ready = self.ready(entry, &mut Buffers::default())?;
        let (mut stream, len, codec, copied): (Box<dyn Read + Send>, _, _, _) = match ready {
            Some((piece, body)) => {
                (Box::new(piece.to_source()?.reader()), piece.len, None, Some(body))
            }
            None => (
                Box::new(self.archive.open_reader(entry)?),
                entry.size,
                self.settings.encoding.codec,
                None,
            ),
        };
        let step = if codec.is_some() { ENCODED_STRETCH } else { BUFFER as u64 };
        Ok((0..len.div_ceil(step).max(1)).map(move |number| {
            let (left, mut bytes) = (len - number * step, self.take_buffer());
            bytes.resize(left.min(step) as usize, 0);
            stream.read_exact(&mut bytes)?;
            let sum = crc32fast::Hasher::new();
            Ok(Stretch {
                entry,
                bytes,
                sum,
                codec,
                copied,
                is_first: number == 0,
                is_last: left <= step,
            })
        }))
    }

    pub fn sum_and_encode<'e>(&self, mut stretch: Stretch<'e>) -> Result<Stretch<'e>> {
        if self.framing.needs_crc32() {
            stretch.sum.update(&stretch.bytes);
        }
        self.settings.progress.advance(stretch.bytes.len() as u64)?;
        if let Some(encode) = stretch.codec.and_then(|codec| codec.encode) {
            let (mut encoded, level) = (self.take_buffer(), self.settings.encoding.level);
            encode(Chunk { bytes: &stretch.bytes, is_last: stretch.is_last, level }, &mut encoded)?;
            self.return_buffer(std::mem::replace(&mut stretch.bytes, encoded));
        }
        Ok(stretch)
    }
}
