//! The three ways in which a BIF is stored.
//!
//! ```text
//! "BIFFV1  "   as it is
//! "BIF V1.0"   u32 name length, name, u32 size, u32 packed size, zlib stream
//! "BIFCV1.0"   u32 size, then blocks of: u32 size, u32 packed size, zlib stream
//! ```

use std::io::{self, Read};

use crate::archive::Source;
use crate::archive::codec::{Decoder, invalid};
use crate::base::{Error, Fields, Result};
use crate::codecs::deflate::ZLIB;

pub(super) const PLAIN: &str = "BIFFV1  ";
pub(super) const WHOLE: &str = "BIF V1.0";
pub(super) const BLOCKS: &str = "BIFCV1.0";

/// A block is held until its checksum has matched. The games use 8 KiB.
const LARGEST_BLOCK: u64 = 16 << 20;

#[derive(Clone, Copy)]
enum Packing {
    Plain,
    Whole { offset: u64, len: u64 },
    Blocks,
}

/// A BIF file, seen as the plain BIF that it is or holds.
pub(super) struct Packed {
    pub source: Source,
    /// Of the plain BIF.
    pub size: u64,
    packing: Packing,
}

fn two_words(source: &Source, what: &str, offset: u64) -> Result<(u64, u64)> {
    let bytes = source.read(what, offset, 8)?;
    let mut fields = Fields::new(&bytes, offset);
    Ok((fields.wide_u32()?, fields.wide_u32()?))
}

impl Packed {
    pub fn open(source: Source) -> Result<Self> {
        let header = source.read("the header", 0, 12)?;
        let mut fields = Fields::new(&header, 0);
        let (size, packing) = match (str::from_utf8(fields.bytes(8)?), fields.wide_u32()?) {
            (Ok(PLAIN), _) => (source.len(), Packing::Plain),
            (Ok(BLOCKS), size) => (size, Packing::Blocks),
            (Ok(WHOLE), name_len) => {
                let (size, len) = two_words(&source, "the header", 12 + name_len)?;
                (size, Packing::Whole { offset: 20 + name_len, len })
            }
            _ => return Err(Error::damaged("this is not a BIF").at(0)),
        };
        Ok(Self { source, size, packing })
    }

    pub fn is_compressed(&self) -> bool {
        !matches!(self.packing, Packing::Plain)
    }

    /// Whether the bytes that were decoded before a failure can be trusted. One stream has one
    /// checksum, so they cannot, unless the fault is that the file is cut short.
    pub fn fails_cleanly(&self) -> bool {
        !matches!(self.packing, Packing::Whole { offset, len } if offset + len <= self.source.len())
    }

    /// Streams the plain BIF.
    pub fn decoder(&self) -> Result<Decoder> {
        let source = self.source.clone();
        match self.packing {
            Packing::Plain => Ok(Box::new(source.reader())),
            // NearInfinity understates the packed size, so the stream finds its own end.
            Packing::Whole { offset, .. } => {
                ZLIB.decoder(source.slice(offset, source.len() - offset)?.input())
            }
            Packing::Blocks => Ok(Box::new(Blocks {
                source,
                offset: 12,
                remaining: self.size,
                block: io::Cursor::default(),
            })),
        }
    }

    /// Reads a range of the plain BIF, decoding no further than its end.
    pub fn read(&self, what: &str, offset: u64, len: u64) -> Result<Vec<u8>> {
        if !self.is_compressed() {
            return self.source.read(what, offset, len);
        }
        let (mut decoder, mut bytes) = (self.decoder()?.take(self.size), Vec::new());
        io::copy(&mut decoder.by_ref().take(offset), &mut io::sink())
            .and_then(|_| decoder.take(len).read_to_end(&mut bytes))
            .map_err(|error| ZLIB.blame(error).at(offset))?;
        match len - bytes.len() as u64 {
            0 => Ok(bytes),
            missing => Err(Error::cut_short(what, missing).at(offset)),
        }
    }
}

/// Delivers every sound block before it fails at a damaged one.
struct Blocks {
    source: Source,
    offset: u64,
    remaining: u64,
    block: io::Cursor<Vec<u8>>,
}

impl Blocks {
    fn next_block(&mut self) -> Result<Vec<u8>> {
        let (size, len) = two_words(&self.source, "a compressed block", self.offset)?;
        if size > self.remaining.min(LARGEST_BLOCK) {
            return Err(ZLIB.blame(invalid("a block is too large")));
        }
        let decoder = ZLIB.decoder(self.source.slice(self.offset + 8, len)?.input())?;
        let mut block = Vec::new();
        decoder.take(size + 1).read_to_end(&mut block).map_err(|error| ZLIB.blame(error))?;
        if block.len() as u64 != size {
            return Err(ZLIB.blame(invalid("a block does not decode to its stated size")));
        }
        (self.offset, self.remaining) = (self.offset + 8 + len, self.remaining - size);
        Ok(block)
    }
}

impl Read for Blocks {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.block.position() == self.block.get_ref().len() as u64 && self.remaining > 0 {
            self.block = io::Cursor::new(self.next_block().map_err(|error| error.at(self.offset))?);
        }
        self.block.read(buffer)
    }
}
