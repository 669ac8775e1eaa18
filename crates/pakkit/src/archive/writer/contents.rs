//! Writing entries' contents: read, summed and compressed on all threads, written in order.
//!
//! Work is cut up by size alone, so the bytes are the same at any thread count.

use std::borrow::Borrow;

use super::packer::{Packer, Scratch, Stretch};
use super::{Body, Framing, Sink};
use crate::archive::read::WHOLE_LIMIT;
use crate::archive::source::BUFFER;
use crate::archive::{Archive, Buffers, Entry};
use crate::base::{Result, parallel};

enum Task<'a, E> {
    Batch(&'a [E]),
    Stretch(Stretch<'a>),
}

enum Packed<'a> {
    /// Bytes to write, and where each entry is.
    Batch(Vec<u8>, Vec<Placed>),
    Stretch(Stretch<'a>),
}

enum Placed {
    InBatch(Body),
    /// An append leaves it where it is.
    InFile(Body),
}

/// Tasks, each with its weight in bytes.
type Tasks<'a, E> = Box<dyn Iterator<Item = Result<(Task<'a, E>, u64)>> + Send + 'a>;

impl Sink<'_> {
    /// Writes the contents of `entries`, which are `archive`'s, and says where each one went.
    /// When appending, those that are in the file already stay where they are.
    pub fn put_entries<E: Borrow<Entry> + Sync>(
        &mut self,
        archive: &Archive,
        entries: &[E],
        framing: &dyn Framing,
    ) -> Result<Vec<Body>> {
        let packer = Packer::new(archive, framing, self.settings);
        let threads = self.settings.progress.threads;
        // The largest entry that is handled whole, and how many bytes may be under way at once.
        let (small_limit, window) = match self.settings.encoding.codec {
            Some(_) => (WHOLE_LIMIT, (WHOLE_LIMIT * threads as u64).min(256 << 20)),
            None => (BUFFER as u64, 16 * BUFFER as u64),
        };
        let weight = |entry: &E| match entry.borrow() {
            entry if packer.is_in_place(entry) => 0,
            entry => entry.size.max(entry.stored_size()).saturating_add(framing.alignment() - 1),
        };
        let batches = parallel::batches(entries, BUFFER as u64, weight);
        let tasks = batches.into_iter().flat_map(|batch| -> Tasks<E> {
            match (batch, batch.iter().map(weight).sum()) {
                ([entry], weight) if weight > small_limit => stretches_of(&packer, entry.borrow()),
                (_, weight) => Box::new(std::iter::once(Ok((
                    Task::Batch(batch),
                    u64::max(weight, BUFFER as u64),
                )))),
            }
        });
        self.align(framing.alignment())?;
        let mut tail = Tail {
            sink: self,
            packer: &packer,
            bodies: Vec::with_capacity(entries.len()),
            reused: Vec::new(),
            large: Large::default(),
        };
        parallel::pipeline(
            threads,
            window,
            tasks,
            |scratch, task| pack(&packer, scratch, task),
            |packed| tail.put(packed),
        )?;
        let Tail { bodies, mut reused, .. } = tail;
        reused.sort_unstable();
        reused.dedup();
        self.note_reuse(reused.iter().map(|(_, len)| len).sum());
        Ok(bodies)
    }
}

fn stretches_of<'a, E: Sync>(packer: &'a Packer, entry: &'a Entry) -> Tasks<'a, E> {
    let weigh = |stretch: Stretch<'a>| {
        let weight = stretch.bytes.len() as u64;
        (Task::Stretch(stretch), weight)
    };
    match packer.stretches(entry) {
        Ok(stretches) => Box::new(stretches.map(move |stretch| stretch.map(weigh))),
        Err(error) => Box::new(std::iter::once(Err(error))),
    }
}

fn pack<'a, E: Borrow<Entry>>(
    packer: &Packer,
    scratch: &mut Scratch,
    task: Task<'a, E>,
) -> Result<Packed<'a>> {
    let batch = match task {
        Task::Batch(batch) => batch,
        Task::Stretch(stretch) => return packer.sum_and_encode(stretch).map(Packed::Stretch),
    };
    let mut bytes = packer.take_buffer();
    let place = |entry: &E| match packer.in_place(entry.borrow())? {
        Some(body) => Ok(Placed::InFile(body)),
        None => packer.pack(entry.borrow(), scratch, &mut bytes).map(Placed::InBatch),
    };
    let placed = batch.iter().map(place).collect::<Result<_>>()?;
    Ok(Packed::Batch(bytes, placed))
}

/// The end of the pipeline, which writes.
struct Tail<'a, 's> {
    sink: &'a mut Sink<'s>,
    packer: &'a Packer<'a>,
    bodies: Vec<Body>,
    /// The offset and length of each body that stays where it is.
    reused: Vec<(u64, u64)>,
    large: Large,
}

/// The large entry whose stretches are arriving.
#[derive(Default)]
struct Large {
    header_start: u64,
    offset: u64,
    sum: crc32fast::Hasher,
}

impl Tail<'_, '_> {
    fn put(&mut self, packed: Packed) -> Result<()> {
        let bytes = match packed {
            Packed::Batch(bytes, placed) => self.put_batch(&bytes, placed).map(|()| bytes),
            Packed::Stretch(stretch) => self.put_stretch(&stretch).map(|()| stretch.bytes),
        };
        bytes.map(|bytes| self.packer.return_buffer(bytes))
    }

    fn put_batch(&mut self, bytes: &[u8], placed: Vec<Placed>) -> Result<()> {
        let start = self.sink.position();
        self.bodies.extend(placed.into_iter().map(|placed| match placed {
            Placed::InBatch(body) => Body { offset: start + body.offset, ..body },
            Placed::InFile(body) => {
                self.reused.push((body.offset, body.len));
                body
            }
        }));
        self.sink.put(bytes)
    }

    fn put_stretch(&mut self, stretch: &Stretch) -> Result<()> {
        let (entry, framing) = (stretch.entry, self.packer.framing);
        if stretch.is_first {
            let header_start = self.sink.position();
            self.sink.put_record(|out| framing.header(entry, &Body::default(), out))?;
            self.large = Large { header_start, offset: self.sink.position(), ..Large::default() };
        }
        self.large.sum.combine(&stretch.sum);
        self.sink.put(&stretch.bytes)?;
        if !stretch.is_last {
            return Ok(());
        }
        let Large { header_start, offset, sum } = std::mem::take(&mut self.large);
        let written = Body {
            offset,
            len: self.sink.position() - offset,
            codec: stretch.codec,
            crc32: sum.finalize(),
        };
        let body = match stretch.copied {
            Some(body) => Body { offset, ..body },
            None if written.codec.is_none() || framing.pays(entry.size, written.len) => written,
            None => self.store_instead(entry, offset)?,
        };
        if header_start < offset {
            let mut header = Vec::new();
            framing.header(entry, &body, &mut header)?;
            self.sink.patch(header_start, &header)?;
        }
        self.bodies.push(body);
        self.sink.align(framing.alignment())
    }

    /// Takes back an entry whose compression did not pay.
    fn store_instead(&mut self, entry: &Entry, offset: u64) -> Result<Body> {
        let mut sum = crc32fast::Hasher::new();
        self.sink.rewind(offset)?;
        self.packer.archive.stream(entry, &mut Buffers::default(), |bytes| {
            sum.update(bytes);
            self.sink.put(bytes)
        })?;
        Ok(Body { offset, len: entry.size, codec: None, crc32: sum.finalize() })
    }
}
