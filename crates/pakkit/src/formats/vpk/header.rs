//! The header, which says where the sections of the directory file lie.

use std::ops::Range;

use super::tree;
use crate::archive::Source;
use crate::base::{Error, Fields, PutFields, Remedy, Result};

pub const MAGIC: [u8; 4] = 0x55AA_1234_u32.to_le_bytes();
const RESPAWN_VERSION: u32 = 0x0003_0002;

/// Versions 0 and 1 have only the tree; their other sections are empty here.
pub struct Header {
    pub version: u32,
    pub tree: Range<u64>,
    pub data: Range<u64>,
    pub chunk_hashes: Range<u64>,
    pub file_hashes: Range<u64>,
    pub signature: Range<u64>,
}

impl Header {
    /// Lays out sections of these lengths, in the order of the fields.
    pub fn new(version: u32, lengths: [u64; 5]) -> Self {
        let mut end = Self::len(version);
        let [tree, data, chunk_hashes, file_hashes, signature] = lengths.map(|len| {
            end += len;
            end - len..end
        });
        Self { version, tree, data, chunk_hashes, file_hashes, signature }
    }

    pub fn len(version: u32) -> u64 {
        match version {
            0 => 0,
            1 => 12,
            _ => 28,
        }
    }

    pub fn read(source: &Source) -> Result<Self> {
        let bytes = source.read("the header", 0, source.len().min(4096))?;
        if !bytes.starts_with(&MAGIC) && (tree::begins(&bytes) || bytes == [0]) {
            return Ok(Self::new(0, [tree::measure(source)?, 0, 0, 0, 0]));
        }
        let mut fields = Fields::new(&bytes, 0);
        if fields.array()? != MAGIC {
            return Err(Error::damaged("the file does not begin with VPK's signature")
                .suggest(Remedy::Action("identify"), "{} says what it is"));
        }
        let version = fields.u32()?;
        let stated = match version {
            1 => 1,
            2 => 5,
            RESPAWN_VERSION => {
                return Err(Error::unsupported("this is Respawn's VPK, which is another format")
                    .advise("open it with a tool for Titanfall or Apex Legends"));
            }
            _ => {
                return Err(Error::unsupported(format!("this VPK has version {version}"))
                    .advise("pakkit reads versions 1 and 2, and those without a header"));
            }
        };
        let mut lengths = [0; 5];
        for len in &mut lengths[..stated] {
            *len = fields.wide_u32()?;
        }
        Ok(Self::new(version, lengths))
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let sections =
            [&self.tree, &self.data, &self.chunk_hashes, &self.file_hashes, &self.signature];
        let mut bytes = Vec::from(MAGIC);
        bytes.put_u32(self.version)?;
        for section in sections {
            bytes.put_u32(section.end - section.start)?;
        }
        bytes.truncate(Self::len(self.version) as usize);
        Ok(bytes)
    }

    /// The length of the signature proper, if the file is signed.
    pub fn signature_len(&self, source: &Source) -> Option<u64> {
        let number_at = |offset| {
            let bytes = source.read("the signature", self.signature.start + offset, 4).ok()?;
            Fields::new(&bytes, 0).wide_u32().ok()
        };
        let first = number_at(0).filter(|_| !self.signature.is_empty())?;
        // Source 2 writes a section of five numbers even when there is nothing to follow it.
        // The older form starts with the length of the key, which the signature follows.
        let is_newer_form = first == u64::from(u32::from_le_bytes(MAGIC));
        number_at(if is_newer_form { 12 } else { 4 + first }).filter(|len| *len > 0)
    }
}

/// Reads a section whole.
pub fn read_section(source: &Source, what: &str, section: &Range<u64>) -> Result<Vec<u8>> {
    source.read(what, section.start, section.end - section.start)
}
