//! Turning an entry into a block: its sectors are made on any thread, and encrypted once their
//! place in the file is known.

use std::io::{Read, Seek, Write};

use md5::{Digest, Md5};
use tempfile::SpooledTempFile;

use super::cipher::encrypt;
use super::methods::{DEFLATED, IMPLODED};
use super::read::Blocks;
use super::sectors::{Block, EXISTS, HAS_SUMS, IS_COMPRESSED, IS_IMPLODED, IS_ONE_UNIT};
use crate::archive::codec::Chunk;
use crate::archive::writer::{Encoding, Sink};
use crate::archive::{Archive, Buffers, Entry};
use crate::base::{Error, PutFields, Result};

/// A larger block waits for its turn in a temporary file.
pub(super) const IN_MEMORY: u64 = 8 << 20;

pub(super) struct Packer<'a> {
    pub archive: &'a Archive,
    pub encoding: Encoding,
    pub sector_size: u64,
    pub needs_md5: bool,
}

pub(super) struct Packed {
    pub block: Block,
    sectors: SpooledTempFile,
    lens: Vec<u32>,
    /// The sectors' checksums, as they are stored.
    sums: Vec<u8>,
}

impl Packer<'_> {
    pub fn pack(&self, entry: &Entry, buffers: &mut Buffers) -> Result<Packed> {
        let mut packed = Packed {
            block: Block { size: entry.size as u32, flags: EXISTS, ..Block::default() },
            sectors: SpooledTempFile::new(IN_MEMORY as usize),
            lens: Vec::new(),
            sums: Vec::new(),
        };
        let (home, stored) = self.archive.home(entry);
        let is_copied =
            self.copy(home, stored, &mut packed).map_err(|error| home.blame(stored, error))?;
        if !is_copied && entry.size > 0 {
            self.compress(entry, buffers, &mut packed)?;
        }
        Ok(packed)
    }

    /// Takes the sectors of another MPQ as they are, with their checksums, and says whether it could.
    fn copy(&self, home: &Archive, entry: &Entry, packed: &mut Packed) -> Result<bool> {
        let Some(blocks) = home.locator::<Blocks>() else { return Ok(false) };
        let fits = self.encoding.keeps_stored_bytes
            && blocks.header.sector_size == self.sector_size
            && home.attributes().get(super::DETAILS.key)
                == self.archive.attributes().get(super::DETAILS.key);
        let Some(block) = blocks.block_of(entry).filter(|_| fits) else { return Ok(false) };
        let mut sectors = blocks.sectors(&home.index().source, block)?;
        (0..sectors.count()).try_for_each(|number| packed.push(sectors.stored(number)?))?;
        packed.sums = sectors.stored_sums().unwrap_or_default();
        let sums = if packed.sums.is_empty() { 0 } else { HAS_SUMS };
        let flags = block.flags & (EXISTS | IS_COMPRESSED | IS_IMPLODED | IS_ONE_UNIT) | sums;
        packed.block = Block { flags, ..block };
        Ok(true)
    }

    fn compress(&self, entry: &Entry, buffers: &mut Buffers, packed: &mut Packed) -> Result<()> {
        let encode = self.encoding.codec.and_then(|codec| codec.encode);
        let (mut crc32, mut md5) = (crc32fast::Hasher::new(), self.needs_md5.then(Md5::new));
        let (mut sector, mut encoded, mut left) = (Vec::new(), Vec::new(), entry.size);
        self.archive.stream(entry, buffers, |mut bytes| {
            crc32.update(bytes);
            md5.iter_mut().for_each(|md5| md5.update(bytes));
            while !bytes.is_empty() {
                let room = (self.sector_size as usize - sector.len()).min(bytes.len());
                sector.extend_from_slice(&bytes[..room]);
                (bytes, left) = (&bytes[room..], left - room as u64);
                if sector.len() as u64 == self.sector_size || left == 0 {
                    let chunk = Chunk { bytes: &sector, is_last: true, level: self.encoding.level };
                    encode.into_iter().try_for_each(|encode| encode(chunk, &mut encoded))?;
                    let pays = (1..sector.len()).contains(&encoded.len());
                    packed.push(if pays { &encoded } else { &sector })?;
                    sector.clear();
                    encoded.clear();
                }
            }
            Ok(())
        })?;
        packed.block.flags |= if encode.is_some() { IS_COMPRESSED } else { 0 };
        packed.block.crc32 = crc32.finalize();
        packed.block.md5 = md5.map_or([0; 16], |md5| md5.finalize().into());
        Ok(())
    }
}

impl Packed {
    fn push(&mut self, sector: &[u8]) -> Result<()> {
        self.lens.push(sector.len() as u32);
        Ok(self.sectors.write_all(sector)?)
    }

    /// Writes the block into an archive whose header is at `start`.
    pub fn put(mut self, sink: &mut Sink, start: u64) -> Result<Block> {
        let first = sink.position();
        self.block.offset = first - start;
        let key = self.block.key();
        let mut put = |bytes: &mut [u8], number: u32| {
            key.into_iter().for_each(|key| encrypt(bytes, key.wrapping_add(number)));
            sink.put(bytes)
        };
        let mut buffer = Vec::new();
        if self.block.has_offsets() {
            let sums = self.block.has(HAS_SUMS).then_some(self.sums.len() as u32);
            let mut offset = 4 * (self.lens.len() as u64 + 1 + u64::from(sums.is_some()));
            for len in [0].iter().chain(&self.lens).chain(&sums) {
                offset += u64::from(*len);
                buffer.put_u32(offset)?;
            }
            put(&mut buffer, u32::MAX)?;
        }
        self.sectors.rewind()?;
        for (len, number) in self.lens.iter().zip(0..) {
            buffer.resize(*len as usize, 0);
            self.sectors.read_exact(&mut buffer)?;
            put(&mut buffer, number)?;
        }
        sink.put(&self.sums)?;
        if sink.position() - start > u32::MAX.into() {
            return Err(Error::refused("the MPQ would outgrow 4 GiB").advise("split it in two"));
        }
        Ok(Block { len: (sink.position() - first) as u32, ..self.block })
    }
}

/// Whether an archive looks made for Diablo or StarCraft, which do not know zlib.
pub(super) fn is_from_before_zlib(archive: &Archive) -> bool {
    let Some(blocks) = archive.locator::<Blocks>() else { return false };
    let packed = blocks.list.iter().filter(|block| block.has_offsets());
    let methods = packed
        .take(64)
        .filter_map(|block| blocks.sectors(&archive.index().source, *block).ok()?.first_methods());
    methods.fold(0, |all, methods| all | methods) & (IMPLODED | DEFLATED) == IMPLODED
}
