//! The BIFs behind an archive's entries. A compressed one is decoded when it is first read.

use std::fs::File;
use std::io::{Read, Write};
use std::sync::{Mutex, OnceLock};

use super::bif::{Resource, resources};
use super::packing::Packed;
use crate::archive::codec::invalid;
use crate::archive::source::BUFFER;
use crate::archive::{Archive, Entry, Locator, Piece, Place, Source, Stored, Window};
use crate::base::parallel::lock;
use crate::base::{AtPath, Error, Limits, Name, Result};
use crate::codecs::deflate::ZLIB;

#[derive(Default)]
pub(super) struct BifSet {
    bifs: Vec<KnownBif>,
    /// Each entry's BIF, and its resource there.
    entries: Vec<(usize, Resource)>,
    /// What the compressed BIFs decode to in all.
    decoded_size: u64,
    resource_count: u64,
    scratch: Mutex<Option<Scratch>>,
}

struct KnownBif {
    /// Absent if the BIF is the archive's own file.
    part: Option<Name>,
    size: u64,
    is_compressed: bool,
    decoded: OnceLock<Result<Decoded>>,
}

/// Where the sound bytes of a BIF lie in the scratch file, and why there are no more.
struct Decoded {
    offset: u64,
    len: u64,
    failure: Option<Error>,
}

/// One nameless file for all decoded BIFs: a game has too many to keep in memory or each open.
struct Scratch {
    file: File,
    contents: Source,
}

impl Scratch {
    fn new() -> Result<Self> {
        let file =
            tempfile::Builder::new().append(true).tempfile().at_path(&std::env::temp_dir())?;
        Ok(Self { file: file.into_file(), contents: Source::from_bytes([]) })
    }

    fn append(&mut self, bif: &Packed) -> Result<Decoded> {
        let offset = self.file.metadata()?.len();
        let (mut decoder, mut buffer, mut len) = (bif.decoder()?, Vec::new(), 0);
        let failure = loop {
            buffer.clear();
            let outcome = decoder.by_ref().take(BUFFER as u64).read_to_end(&mut buffer);
            self.file.write_all(&buffer).at_path(&std::env::temp_dir())?;
            len += buffer.len() as u64;
            match outcome {
                Ok(1..) if len <= bif.size => {}
                Ok(_) if len == bif.size => break None,
                Ok(_) => break Some(ZLIB.blame(invalid("it does not decode to its stated size"))),
                Err(error) => break Some(ZLIB.blame(error)),
            }
        };
        self.contents = Source::from_file(self.file.try_clone()?)?;
        let is_sound = failure.is_none() || bif.fails_cleanly();
        Ok(Decoded { offset, len: if is_sound { len } else { 0 }, failure })
    }
}

impl BifSet {
    /// Takes in a BIF, and returns its number in the set and what it holds.
    pub fn add(
        &mut self,
        part: Option<Name>,
        source: Source,
        limits: &Limits,
    ) -> Result<(usize, Vec<Resource>)> {
        let bif = Packed::open(source)?;
        let (size, is_compressed) = (bif.size, bif.is_compressed());
        if is_compressed {
            limits.allow_decoded(self.decoded_size + size)?;
            self.decoded_size += size;
        }
        let resources = resources(&bif, limits)?;
        self.resource_count += resources.len() as u64;
        limits.allow_entries(self.resource_count)?;
        self.bifs.push(KnownBif { part, size, is_compressed, decoded: OnceLock::new() });
        Ok((self.bifs.len() - 1, resources))
    }

    pub fn entry(&mut self, name: impl Into<Name>, bif: usize, resource: Resource) -> Entry {
        let known = &self.bifs[bif];
        let size = resource.len + resource.header().len() as u64;
        let missing = (resource.offset + resource.len).saturating_sub(known.size);
        if missing > 0 && resource.len > 0 {
            let what = known.part.as_ref().map(|part| format!("the entry in {part}"));
            let error = Error::cut_short(what.as_deref().unwrap_or("the entry"), missing);
            return Entry::new(name, size, Place::Broken(error.at(resource.offset)));
        }
        self.entries.push((bif, resource));
        Entry::new(name, size, Place::Located { key: self.entries.len() as u64 - 1, len: size })
    }

    /// A resource's bytes, and whether zlib's checksum has vouched for them.
    fn data(
        &self,
        archive: &Archive,
        bif: &KnownBif,
        resource: &Resource,
    ) -> Result<(Source, bool)> {
        let index = archive.index();
        let open =
            || bif.part.as_ref().map_or(Ok(index.source.clone()), |part| index.parts.open(part));
        if resource.len == 0 {
            return Ok((Source::from_bytes([]), false));
        }
        if !bif.is_compressed {
            return Ok((open()?.slice(resource.offset, resource.len)?, false));
        }
        let decoded =
            bif.decoded.get_or_init(|| self.with_scratch(|to| to.append(&Packed::open(open()?)?)));
        let Decoded { offset, len, failure } = decoded.as_ref().map_err(Error::clone)?;
        if let Some(failure) = failure.as_ref().filter(|_| resource.offset + resource.len > *len) {
            return Err(failure.clone().at(resource.offset));
        }
        let whole = self.with_scratch(|scratch| scratch.contents.slice(*offset, *len))?;
        Ok((whole.slice(resource.offset, resource.len)?, failure.is_none()))
    }

    fn with_scratch<T>(&self, work: impl FnOnce(&mut Scratch) -> Result<T>) -> Result<T> {
        match &mut *lock(&self.scratch) {
            Some(scratch) => work(scratch),
            none => work(none.insert(Scratch::new()?)),
        }
    }
}

impl Locator for BifSet {
    fn locate<'a>(
        &'a self,
        archive: &'a Archive,
        _: &Entry,
        key: u64,
        _: &mut Window,
    ) -> Result<Stored<'a>> {
        let (bif, resource) = &self.entries[key as usize];
        let (data, is_verified) = self.data(archive, &self.bifs[*bif], resource)?;
        let (data, header) = (Piece::whole(data), resource.header());
        Ok(if header.is_empty() {
            Stored { first: data, rest: Vec::new(), is_verified }
        } else {
            Stored {
                first: Piece::whole(Source::from_bytes(header)),
                rest: vec![data],
                is_verified,
            }
        })
    }
}
