//! Writing entries' contents: read, summed and compressed on all threads, written in order.
//!
//! Work is cut up by size alone, so the bytes are the same at any thread count.

use std::borrow::Borrow;
use std::io::Read;
use std::sync::Mutex;

use super::Sink;
use super::sink::Settings;
use crate::archive::read::WHOLE_LIMIT;
use crate::archive::source::BUFFER;
use crate::archive::{Archive, Buffers, Piece, Window};
use crate::checksum::Checksum;
use crate::codecs::{Chunk, Codec};
use crate::entry::Entry;
use crate::error::Result;
use crate::parallel::{self, lock};

/// Large entries are compressed in stretches of this size.
const ENCODED_CHUNK: u64 = 2 << 20;

/// How an entry's contents were written.
#[derive(Clone, Copy, Default)]
pub(crate) struct Body {
    /// Of the first stored byte, after any header.
    pub offset: u64,
    /// In stored bytes.
    pub len: u64,
    pub codec: Option<&'static Codec>,
    /// Of the decoded bytes, if the framing asked for it.
    pub crc32: u32,
}

/// What a format puts around each entry's contents.
pub(crate) trait Framing: Sync {
    /// Zeros follow each entry up to a multiple of this, and come before the first.
    fn alignment(&self) -> u64 {
        1
    }

    fn needs_crc32(&self) -> bool {
        false
    }

    /// Whether compressing `size` bytes to `encoded_len` is worth it. If not, they are stored.
    fn pays(&self, size: u64, encoded_len: u64) -> bool {
        encoded_len < size
    }

    /// Appends what goes before the contents. Its length may depend on `entry` alone, and
    /// `body.offset` is not known yet.
    fn header(&self, _entry: &Entry, _body: &Body, _out: &mut Vec<u8>) -> Result<()> {
        Ok(())
    }
}

/// Bare contents, one after another.
pub(crate) struct Unframed {
    pub alignment: u64,
}

impl Framing for Unframed {
    fn alignment(&self) -> u64 {
        self.alignment
    }
}

impl Sink<'_> {
    /// Writes the contents of `entries`, which are `archive`'s, and says where each one went.
    /// When appending, those that are in the file already stay where they are.
    pub fn put_entries<E: Borrow<Entry> + Sync>(
        &mut self,
        archive: &Archive,
        entries: &[E],
        framing: &dyn Framing,
    ) -> Result<Vec<Body>> {
        let packer =
            Packer { archive, framing, settings: self.settings, spare_buffers: Mutex::default() };
        let small_limit =
            if self.settings.encoding.codec.is_some() { WHOLE_LIMIT } else { 4 * BUFFER as u64 };
        let goes_alone = |entry: &E| {
            let entry = entry.borrow();
            entry.size.max(entry.stored_size()) > small_limit || packer.is_in_place(entry)
        };
        let mut bodies = Vec::with_capacity(entries.len());
        self.align(framing.alignment())?;
        for run in entries.chunk_by(|a, b| !goes_alone(a) && !goes_alone(b)) {
            match run {
                [entry] if goes_alone(entry) => {
                    bodies.push(packer.put_alone(entry.borrow(), self)?)
                }
                _ => packer.put_small(run, self, &mut bodies)?,
            }
        }
        if self.settings.extends.is_some() {
            let mut reused: Vec<_> = entries
                .iter()
                .zip(&bodies)
                .filter(|(entry, _)| packer.is_in_place((*entry).borrow()))
                .map(|(_, body)| (body.offset, body.len))
                .collect();
            reused.sort_unstable();
            reused.dedup();
            self.note_reuse(reused.iter().map(|(_, len)| len).sum());
        }
        Ok(bodies)
    }
}

struct Packer<'a> {
    archive: &'a Archive,
    framing: &'a dyn Framing,
    settings: &'a Settings<'a>,
    /// Reusing buffers spares the page faults of fresh memory.
    spare_buffers: Mutex<Vec<Vec<u8>>>,
}

#[derive(Default)]
struct Scratch {
    buffers: Buffers,
    header: Vec<u8>,
    encoded: Vec<u8>,
}

impl Packer<'_> {
    fn take_buffer(&self) -> Vec<u8> {
        lock(&self.spare_buffers).pop().unwrap_or_else(|| Vec::with_capacity(BUFFER))
    }

    fn return_buffer(&self, mut buffer: Vec<u8>) {
        buffer.clear();
        lock(&self.spare_buffers).push(buffer);
    }

    /// How many bytes may be under way at once.
    fn window(&self) -> u64 {
        let each =
            if self.settings.encoding.codec.is_some() { WHOLE_LIMIT } else { 4 * BUFFER as u64 };
        (each * self.settings.progress.threads as u64).min(if each == WHOLE_LIMIT {
            256 << 20
        } else {
            8 << 20
        })
    }

    fn is_in_place(&self, entry: &Entry) -> bool {
        self.settings.extends.is_some_and(|file| self.archive.home(entry).0.is_same(file))
    }

    /// The entry's stored bytes, if they can go into the new file as they are.
    fn copyable<'e>(
        &'e self,
        entry: &'e Entry,
        window: &mut Window,
    ) -> Result<Option<(Piece<'e>, Body)>> {
        let (home, entry) = self.archive.home(entry);
        let crc32 = match entry.checksum {
            Some(Checksum::Crc32(crc32)) => crc32,
            None if !self.framing.needs_crc32() => 0,
            _ => return Ok(None),
        };
        let is_same_format = home.format() == self.archive.format() && !home.is_same(self.archive);
        // Without a checksum of its own in the new file, damage would be passed off as sound.
        let keeps_checksum = entry.checksum.is_none() || self.framing.needs_crc32();
        if !(is_same_format && keeps_checksum && self.settings.encoding.keeps_stored_bytes) {
            return Ok(None);
        }
        let stored = home.stored(entry, window).map_err(|error| home.blame(entry, error))?;
        let Piece { offset, len, codec, .. } = stored.first;
        let fits = stored.rest.is_empty()
            && codec.map_or(len == entry.size, |codec| {
                self.settings.rules.codecs.iter().any(|own| own.id == codec.id)
            });
        Ok(fits.then_some((stored.first, Body { offset, len, codec, crc32 })))
    }

    fn put_small<E: Borrow<Entry> + Sync>(
        &self,
        entries: &[E],
        sink: &mut Sink,
        bodies: &mut Vec<Body>,
    ) -> Result<()> {
        let alignment = self.framing.alignment();
        let padded_size = |entry: &E| entry.borrow().size.next_multiple_of(alignment);
        let batches = parallel::batches(entries, BUFFER as u64, padded_size);
        let threads = self.settings.progress.threads.min(batches.len());
        let weighed = batches.into_iter().map(|batch| {
            Ok((batch, batch.iter().map(padded_size).sum::<u64>().max(BUFFER as u64)))
        });
        let pack = |scratch: &mut Scratch, batch: &[E]| {
            let mut bytes = self.take_buffer();
            let mut placed = Vec::with_capacity(batch.len());
            for entry in batch {
                placed.push(self.pack(entry.borrow(), scratch, &mut bytes)?);
                bytes.resize(bytes.len().next_multiple_of(alignment as usize), 0);
            }
            self.settings.progress.advance(batch.iter().map(|entry| entry.borrow().size).sum());
            Ok((bytes, placed))
        };
        parallel::pipeline(threads, self.window(), weighed, pack, |(bytes, placed)| {
            let start = sink.position();
            bodies.extend(
                placed.into_iter().map(|body| Body { offset: start + body.offset, ..body }),
            );
            sink.put(&bytes)?;
            self.return_buffer(bytes);
            Ok(())
        })
    }

    /// Appends an entry with its header to `out`. The body's offset counts from `out`'s start.
    fn pack(&self, entry: &Entry, scratch: &mut Scratch, out: &mut Vec<u8>) -> Result<Body> {
        let header_start = out.len();
        self.framing.header(entry, &Body::default(), out)?;
        let start = out.len();
        let body = match self.copyable(entry, &mut scratch.buffers.window)? {
            Some((piece, body)) => {
                out.extend_from_slice(scratch.buffers.window.read(
                    &piece.source,
                    piece.offset,
                    piece.len as usize,
                )?);
                body
            }
            None => {
                self.archive.read_onto(entry, &mut scratch.buffers, out)?;
                let crc32 =
                    if self.framing.needs_crc32() { crc32fast::hash(&out[start..]) } else { 0 };
                let codec = self.compress_if_it_pays(out, start, &mut scratch.encoded)?;
                Body { offset: 0, len: (out.len() - start) as u64, codec, crc32 }
            }
        };
        if start > header_start {
            scratch.header.clear();
            self.framing.header(entry, &body, &mut scratch.header)?;
            out[header_start..start].copy_from_slice(&scratch.header);
        }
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

    /// Writes an entry that is too large for memory, or finds one that is in the file already.
    fn put_alone(&self, entry: &Entry, sink: &mut Sink) -> Result<Body> {
        let copyable = self.copyable(entry, &mut Window::default())?;
        if let Some((_, body)) = copyable.as_ref().filter(|_| self.is_in_place(entry)) {
            self.settings.progress.advance(entry.size);
            return Ok(*body);
        }
        let (header_start, mut header) = (sink.position(), Vec::new());
        self.framing.header(entry, &Body::default(), &mut header)?;
        sink.put(&header)?;
        let body = match copyable {
            Some((piece, body)) => Body {
                offset: self.put_stream(piece.to_source()?.reader(), piece.len, None, sink)?.offset,
                ..body
            },
            None => {
                let put = |codec, sink: &mut Sink| {
                    self.put_stream(self.archive.open_reader(entry)?, entry.size, codec, sink)
                };
                match put(self.settings.encoding.codec, sink)? {
                    body if body.codec.is_some() && !self.framing.pays(entry.size, body.len) => {
                        sink.rewind(body.offset)?;
                        put(None, sink)?
                    }
                    body => body,
                }
            }
        };
        header.clear();
        self.framing.header(entry, &body, &mut header)?;
        sink.patch(header_start, &header)?;
        sink.align(self.framing.alignment())?;
        Ok(body)
    }

    fn put_stream(
        &self,
        mut stream: impl Read + Send,
        len: u64,
        codec: Option<&'static Codec>,
        sink: &mut Sink,
    ) -> Result<Body> {
        let step = if codec.is_some() { ENCODED_CHUNK } else { BUFFER as u64 };
        let chunks = (0..len.div_ceil(step)).map(|number| {
            let (left, mut bytes) = (len - number * step, self.take_buffer());
            bytes.resize(left.min(step) as usize, 0);
            stream.read_exact(&mut bytes)?;
            Ok(((bytes, left <= step), step))
        });
        let sum_and_encode = |(): &mut (), (mut bytes, is_last): (Vec<u8>, bool)| {
            let mut sum = crc32fast::Hasher::new();
            if self.framing.needs_crc32() {
                sum.update(&bytes);
            }
            self.settings.progress.advance(bytes.len() as u64);
            if let Some(encode) = codec.and_then(|codec| codec.encode) {
                let mut encoded = self.take_buffer();
                encode(
                    Chunk { bytes: &bytes, is_last, level: self.settings.encoding.level },
                    &mut encoded,
                )?;
                self.return_buffer(std::mem::replace(&mut bytes, encoded));
            }
            Ok((bytes, sum))
        };
        let (offset, mut whole_sum) = (sink.position(), crc32fast::Hasher::new());
        parallel::pipeline(
            self.settings.progress.threads,
            self.window(),
            chunks,
            sum_and_encode,
            |(bytes, sum)| {
                whole_sum.combine(&sum);
                sink.put(&bytes)?;
                self.return_buffer(bytes);
                Ok(())
            },
        )?;
        Ok(Body { offset, len: sink.position() - offset, codec, crc32: whole_sum.finalize() })
    }
}
