//! CFL3, the Compressed File Library of Jari Komppa.
//!
//! ```text
//! header      "CFL3", u32 directory offset, its decoded size
//! directory   u32 method, a block of records
//! block       u32 stored size, data
//! record      u32 size, offset of its block, method, u16 name length, name
//! trailer     u32 length of the pack, "3CFL"
//! ```
//!
//! The trailer finds a pack that was appended to a program. A method's low byte is the
//! compression, its third a filter and its top one a cipher. Zlib data follows its u32 decoded
//! size, which the stored size forgets, so each stream lacks its checksum.

use std::io::{self, Read};

use flate2::bufread::DeflateDecoder;

use super::records::Records;
use super::spelling::{BACKSLASHES, SPELLING};
use super::walk::damage;
use crate::archive::codec::{Decoder, Input, Step, Stepwise};
use crate::archive::{Codec, Entry, Handler, Index, Info, Place, Probe, Source, Window};
use crate::base::{Error, Fields, Match, Result};
use crate::codecs::lzss::header;

pub(super) const FORMATS: &[&dyn Handler] = &[&Cfl];

const SIGNATURE: &str = "CFL3";

static INFO: Info = Info {
    id: "cfl",
    title: "Compressed File Library",
    extensions: &["cfl"],
    entry_attributes: &[&SPELLING],
    ..Info::FOLDER
};

/// By filter.
static STORED: [Option<Codec>; 4] = [
    None,
    Some(Codec::decoding("delta8", |input| Ok(Delta::<1>::undo(input)))),
    Some(Codec::decoding("delta16", |input| Ok(Delta::<2>::undo(input)))),
    Some(Codec::decoding("delta32", |input| Ok(Delta::<4>::undo(input)))),
];
static ZLIB: [Option<Codec>; 4] = [
    Some(Codec::decoding("zlib", inflate)),
    Some(Codec::decoding("zlib+delta8", |input| inflate(input).map(Delta::<1>::undo))),
    Some(Codec::decoding("zlib+delta16", |input| inflate(input).map(Delta::<2>::undo))),
    Some(Codec::decoding("zlib+delta32", |input| inflate(input).map(Delta::<4>::undo))),
];

fn inflate(mut input: Input) -> io::Result<Decoder> {
    let (size, _zlib_header) = (u32::from_le_bytes(header(&mut input)?), header::<2>(&mut input)?);
    Ok(Box::new(DeflateDecoder::new(input).take(size.into())))
}

/// Each number of `WIDTH` bytes is stored as its difference from the last. Spare bytes are plain.
struct Delta<const WIDTH: usize> {
    input: Decoder,
    sum: u32,
}

impl<const WIDTH: usize> Delta<WIDTH> {
    fn undo(input: impl Read + Send + 'static) -> Decoder {
        Stepwise::boxed(Self { input: Box::new(input), sum: 0 })
    }
}

impl<const WIDTH: usize> Step for Delta<WIDTH> {
    fn step(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        let start = out.len();
        let count = self.input.by_ref().take(16 << 10).read_to_end(out)?;
        for number in out[start..].chunks_exact_mut(WIDTH) {
            let mut wide = [0; 4];
            wide[..WIDTH].copy_from_slice(number);
            self.sum = self.sum.wrapping_add(u32::from_le_bytes(wide));
            number.copy_from_slice(&self.sum.to_le_bytes()[..WIDTH]);
        }
        Ok(count > 0)
    }
}

fn codec(method: u32) -> Result<Option<&'static Codec>> {
    match method.to_le_bytes() {
        [0, _, filter @ 0..4, 0] => Ok(STORED[usize::from(filter)].as_ref()),
        [1, _, filter @ 0..4, 0] => Ok(ZLIB[usize::from(filter)].as_ref()),
        [.., 0] => Err(Error::unsupported(format!("the method {method:#x} is a program's own"))
            .advise("unpack it with the program that made it")),
        _ => Err(Error::unsupported("it is encrypted with a key that the pack does not hold")
            .advise("unpack it with the program that made it")),
    }
}

/// Where the pack begins in a file that ends with its trailer.
fn appended_at(source: &Source, tail: &[u8]) -> Option<u64> {
    let len = u32::from_le_bytes(*tail.strip_suffix(b"3CFL")?.last_chunk()?);
    let start = source.len().checked_sub(len.into())?;
    (source.read("the header", start, 4).ok()? == SIGNATURE.as_bytes()).then_some(start)
}

/// The offset and length of a block's data.
fn block(source: &Source, offset: u64, window: &mut Window) -> Result<(u64, u64)> {
    source.require("the entry", offset, 4)?;
    Ok((offset + 4, Fields::new(window.read(source, offset, 4)?, offset).wide_u32()?))
}

struct Cfl;

impl Handler for Cfl {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        match (probe.head.starts_with(SIGNATURE.as_bytes()), appended_at(probe.source, &probe.tail))
        {
            (true, start) if probe.head.contains(&0) => {
                Match::by_signature(SIGNATURE, start.is_some())
            }
            (_, Some(_)) => Match::likely("it ends with a CFL pack"),
            _ => None,
        }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let start = match source.read("the header", 0, 12)?.starts_with(SIGNATURE.as_bytes()) {
            true => 0,
            false => appended_at(source, &source.read("the trailer", source.len() - 8, 8)?)
                .ok_or_else(|| damage("it neither begins nor ends as a CFL pack"))?,
        };
        let (mut records, mut window) = (Records::new(source, start + 4), Window::default());
        let (offset, size) = records.next(|it| Ok((it.wide_u32()?, it.wide_u32()?)))?;
        records.offset = start + offset;
        let method = records.next(|fields| fields.u32())?;
        let (offset, len) = block(source, records.offset, &mut window)?;
        source.require("the directory", offset, len)?;
        let mut table = source.slice(offset, len)?;
        if let Some(codec) = codec(method)? {
            let (decoded, failure) = Source::spool(codec.decoder(table.input())?, &index.limits)?;
            table = failure.map_or(Ok(decoded), |failure| Err(codec.blame(failure)))?;
        }
        if table.len() != size {
            return Err(damage("the directory does not have its stated size"));
        }
        let mut records = Records::new(&table, 0);
        while records.offset < size {
            let entry = records.next(|fields| {
                let (size, offset, method) =
                    (fields.wide_u32()?, fields.wide_u32()?, fields.u32()?);
                let len = fields.u16()?;
                let mut entry = Entry::new(fields.bytes(len.into())?, size, Place::Empty);
                match (block(source, start + offset, &mut window), codec(method)) {
                    _ if size == 0 => {}
                    (Ok((offset, len)), Ok(codec)) => {
                        (entry.place, entry.codec) = (Place::Range { offset, len }, codec);
                    }
                    (Err(error), _) | (_, Err(error)) => entry.place = Place::Broken(error),
                }
                Ok(entry)
            })?;
            index.push(BACKSLASHES.list(entry))?;
        }
        Ok(())
    }
}
