//! What a compression method provides, and aids for writing a decoder.

use std::io::{self, BufRead, Read};

use crate::base::Error;

pub(crate) type Input = Box<dyn BufRead + Send>;
pub(crate) type Decoder = Box<dyn Read + Send>;

/// Decodes all of the input into an output of exactly the right size.
type DecodeWhole = fn(&[u8], &mut [u8]) -> io::Result<()>;
/// Appends one chunk's encoding to the output. The chunks of an entry, joined, are one stream.
type Encode = fn(Chunk, &mut Vec<u8>) -> io::Result<()>;

/// A compression method. A decoder need not watch its output's size: the reader that calls it does.
pub(crate) struct Codec {
    pub id: &'static str,
    /// Absent for a method that is known by name only. Such entries can still be copied.
    pub decode: Option<fn(Input) -> io::Result<Decoder>>,
    /// A faster way for entries that fit in memory.
    pub decode_whole: Option<DecodeWhole>,
    pub encode: Option<Encode>,
    /// Only the stated size ends the stream, so what it decodes to after that means nothing.
    pub has_no_end: bool,
}

/// An entry, or one stretch of a large entry, that is encoded without regard to the others.
#[derive(Clone, Copy)]
pub(crate) struct Chunk<'a> {
    pub bytes: &'a [u8],
    pub is_last: bool,
    /// From 1 (fastest) upwards. Each codec caps it to its own range.
    pub level: Option<u8>,
}

impl Codec {
    pub const fn named(id: &'static str) -> Self {
        Self { id, decode: None, decode_whole: None, encode: None, has_no_end: false }
    }

    pub const fn decoding(id: &'static str, decode: fn(Input) -> io::Result<Decoder>) -> Self {
        Self { decode: Some(decode), ..Self::named(id) }
    }

    pub fn decoder(&self, input: Input) -> Result<Decoder, Error> {
        let Some(decode) = self.decode else {
            return Err(Error::unsupported(format!(
                "this build cannot decode the {} method",
                self.id
            ))
            .advise("unpack the entry with the tool that made it"));
        };
        decode(input).map_err(|error| self.blame(error))
    }

    /// Turns a decoder's complaint into damage, and lets our own errors through as they are.
    pub fn blame(&self, error: io::Error) -> Error {
        error.downcast::<Error>().unwrap_or_else(|error| {
            Error::damaged(format!("the {} data is damaged ({error})", self.id))
                .advise("restore it from another copy")
        })
    }
}

/// A decoder's way to say that its input makes no sense.
pub(crate) fn invalid(cause: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.into())
}

/// A decoder that yields its output a little at a time. [`Stepwise`] makes a reader of it.
pub(crate) trait Step: Send {
    /// Appends a bounded amount of output. Returns false once the stream has ended.
    fn step(&mut self, out: &mut Vec<u8>) -> io::Result<bool>;
}

pub(crate) struct Stepwise<S> {
    decoder: S,
    pending: Vec<u8>,
    taken: usize,
    ended: bool,
}

impl<S: Step + 'static> Stepwise<S> {
    pub fn boxed(decoder: S) -> Decoder {
        Box::new(Self { decoder, pending: Vec::new(), taken: 0, ended: false })
    }
}

impl<S: Step> Read for Stepwise<S> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.taken == self.pending.len() {
            self.pending.clear();
            self.taken = 0;
            while !self.ended && self.pending.len() < buffer.len().min(1 << 16) {
                self.ended = !self.decoder.step(&mut self.pending)?;
            }
        }
        let count = (&self.pending[self.taken..]).read(buffer)?;
        self.taken += count;
        Ok(count)
    }
}

/// The next byte of the input, or `None` at its end.
pub(crate) fn next_byte(input: &mut impl BufRead) -> io::Result<Option<u8>> {
    let byte = input.fill_buf()?.first().copied();
    input.consume(byte.map_or(0, |_| 1));
    Ok(byte)
}
