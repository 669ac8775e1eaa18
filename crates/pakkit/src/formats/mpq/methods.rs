//! A compressed sector: a byte with a bit for each method that was applied, and then the data.

use std::io::{self, Cursor, Read};

use super::{adpcm, huffman};
use crate::archive::Codec;
use crate::archive::codec::{Chunk, invalid};
use crate::archive::read::WHOLE_LIMIT;
use crate::base::{Error, ErrorKind, Result};
use crate::codecs::bzip2::BZIP2;
use crate::codecs::dcl::DCL;
use crate::codecs::deflate::{DEFLATE, ZLIB};
use crate::codecs::lzma::LZMA_ALONE;

const HUFFMAN: u8 = 0x01;
pub(super) const DEFLATED: u8 = 0x02;
pub(super) const IMPLODED: u8 = 0x08;
const BZIPPED: u8 = 0x10;
const SPARSE: u8 = 0x20;
const MONO: u8 = 0x40;
const STEREO: u8 = 0x80;
/// Not two methods, but one of its own.
const LZMA: u8 = 0x12;
const ORDER: [u8; 7] = [BZIPPED, IMPLODED, DEFLATED, HUFFMAN, STEREO, MONO, SPARSE];

/// A sector, or a file that is a single one, is decoded in memory.
pub(super) const LARGEST_SECTOR: u64 = 256 << 20;

/// Stands for whichever methods an entry's sectors name.
pub(super) static ANY: Codec = Codec::named("mpq");
/// Turns one sector into a zlib stream with its method byte.
pub(super) static WRITTEN: Codec = Codec { encode: Some(encode), ..Codec::named("zlib") };

pub(super) fn require_room(size: u64) -> Result<()> {
    if size <= LARGEST_SECTOR {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Limit, format!("a sector has {size} bytes, which is over 256 MiB"))
        .advise("unpack the entry with smpq"))
}

/// A sector may be too large for the memory that is left, which must not end the program.
pub(super) fn append(out: &mut Vec<u8>, sector: &[u8]) -> Result<()> {
    out.try_reserve(sector.len()).map_err(|_| io::Error::from(io::ErrorKind::OutOfMemory))?;
    out.extend_from_slice(sector);
    Ok(())
}

/// Whether the sector holds sound that will not come back as it went in.
pub(super) fn is_lossy(sector: &[u8]) -> bool {
    sector.first().is_some_and(|methods| methods & (MONO | STEREO) != 0)
}

/// Appends exactly `size` bytes.
pub(super) fn decode(sector: &[u8], size: u64, out: &mut Vec<u8>) -> Result<()> {
    let (methods, data) = sector.split_first().unwrap_or((&0, &[]));
    decode_with(*methods, data, size, out)
}

/// A table that lies at `offset` is compressed as one sector.
pub(super) fn decode_table(stored: &[u8], size: u64, offset: u64) -> Result<Vec<u8>> {
    let mut table = Vec::new();
    decode(stored, size, &mut table).map(|()| table).map_err(|error| error.at(offset))
}

pub(super) fn decode_with(methods: u8, data: &[u8], size: u64, out: &mut Vec<u8>) -> Result<()> {
    require_room(size)?;
    let start = out.len();
    let outcome = match (methods, ZLIB.decode_whole) {
        (DEFLATED, Some(decode)) if size <= WHOLE_LIMIT => {
            out.resize(start + size as usize, 0);
            decode(data, &mut out[start..])
        }
        _ => {
            decode_in_turn(methods, data, size as usize).and_then(|bytes| Ok(append(out, &bytes)?))
        }
    };
    let is_whole = |()| match (out.len() - start) as u64 == size {
        true => Ok(()),
        false => Err(invalid("a sector does not decode to its size")),
    };
    outcome.and_then(is_whole).map_err(|error| ANY.blame(error))
}

fn decode_in_turn(methods: u8, data: &[u8], size: usize) -> io::Result<Vec<u8>> {
    let stream = |codec: &Codec, input: Vec<u8>| {
        let mut out = Vec::new();
        let decoder = codec.decoder(Box::new(Cursor::new(input)))?;
        decoder.take(size as u64 + 1).read_to_end(&mut out).map(|_| out)
    };
    if methods == LZMA {
        // Writers disagree on the size that follows these six bytes.
        let (head, data) =
            data.split_first_chunk::<14>().ok_or_else(|| invalid("it ends early"))?;
        // A zero for "no filter" comes first, but Debian's StormLib puts it last.
        let ([0, properties @ ..] | [properties @ .., 0]) = &head[..6] else {
            return Err(invalid("it has an unknown filter"));
        };
        return stream(&LZMA_ALONE, [properties, &(size as u64).to_le_bytes()[..], data].concat());
    }
    if methods & !ORDER.iter().sum::<u8>() != 0 {
        return Err(invalid(format!("{methods:#04x} names an unknown method")));
    }
    let mut applied = ORDER.into_iter().filter(|method| methods & method != 0);
    applied.try_fold(data.to_vec(), |data, method| match method {
        BZIPPED => stream(&BZIP2, data),
        IMPLODED => stream(&DCL, data),
        DEFLATED => stream(&ZLIB, data),
        HUFFMAN => huffman::decode(&data, size),
        STEREO => adpcm::decode(&data, 2, size),
        MONO => adpcm::decode(&data, 1, size),
        _ => expand_zeros(&data, size),
    })
}

/// After a big-endian size, a byte counts the literals that follow it or stands for zeros.
fn expand_zeros(data: &[u8], most: usize) -> io::Result<Vec<u8>> {
    let ends_early = || invalid("it ends early");
    let (size, mut rest) = data.split_first_chunk().ok_or_else(ends_early)?;
    let (size, mut out) = ((u32::from_be_bytes(*size) as usize).min(most + 1), Vec::new());
    while out.len() < size {
        let left = size - out.len();
        match usize::from(*rest.split_off_first().ok_or_else(ends_early)?) {
            count @ 128.. => {
                out.extend(rest.split_off(..left.min(count - 127)).ok_or_else(ends_early)?)
            }
            count => out.resize(out.len() + left.min(count + 3), 0),
        }
    }
    Ok(out)
}

fn encode(chunk: Chunk, out: &mut Vec<u8>) -> io::Result<()> {
    out.extend([DEFLATED, 0x78, 0x9C]);
    DEFLATE.encode.into_iter().try_for_each(|encode| encode(chunk, out))?;
    out.extend(libdeflater::adler32(chunk.bytes).to_be_bytes());
    Ok(())
}
