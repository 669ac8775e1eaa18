//! A mounted `.pkit`, which is searched where it lies and never listed to find a file.

use std::sync::OnceLock;

use pkit::layout::{Contents, STORED};

use super::File;
use super::layer::{Add, Layer, SortedNames, has_same_case, removed_by};
use crate::archive::read::WHOLE_LIMIT;
use crate::archive::{Archive, Checksum, Codec, Format, Index, Origin, Source};
use crate::base::{Limits, Result};
use crate::formats::pkit::{ID, Pack, codec_of, to_entry};
use crate::open::Opener;

pub(super) struct Pkit {
    pack: Pack,
    label: String,
    names: SortedNames,
    removals: OnceLock<Result<Vec<Box<[u8]>>>>,
    /// Copied for each read, which spares asking what the processor can do.
    fresh_hasher: crc32fast::Hasher,
}

impl Pkit {
    pub fn new(source: Source, label: &str) -> Result<Self> {
        Ok(Self {
            pack: Pack::open(source).map_err(|error| error.in_file(label))?,
            label: label.into(),
            names: SortedNames::default(),
            removals: OnceLock::new(),
            fresh_hasher: crc32fast::Hasher::new(),
        })
    }

    #[inline]
    fn record(&self, path: &[u8]) -> Result<Option<Contents>> {
        self.pack.find(path, |stored| has_same_case(stored, path))
    }

    #[inline]
    fn find(&self, path: &[u8]) -> Result<Option<Contents>> {
        Ok(self.record(path)?.filter(|contents| !self.pack.header().is_removal(contents)))
    }

    fn read_contents(&self, path: &[u8], contents: Contents) -> Result<Vec<u8>> {
        let stored = || self.pack.bytes("the entry", contents.offset, contents.stored_size);
        let bytes = match codec_of(contents.method) {
            None if contents.method == STORED => stored()?,
            Some(codec @ Codec { decode_whole: Some(decode), .. })
                if contents.size.max(contents.stored_size) <= WHOLE_LIMIT =>
            {
                let mut decoded = vec![0; contents.size as usize];
                decode(&stored()?, &mut decoded).map_err(|error| codec.blame(error))?;
                decoded.into()
            }
            _ => return self.archive_of_one(path, contents)?.read(0),
        };
        // Copying fetches all of a mapping's cache lines at once, where summing waits for each.
        let (bytes, mut hasher) = (bytes.into_owned(), self.fresh_hasher.clone());
        hasher.update(&bytes);
        Checksum::Crc32(contents.crc32).confirm(Checksum::Crc32(hasher.finalize()))?;
        Ok(bytes)
    }

    /// An archive that lists this entry alone, through which it is decoded like any other.
    fn archive_of_one(&self, path: &[u8], contents: Contents) -> Result<Archive> {
        let mut index =
            Index::new(self.pack.source().clone(), self.label.clone(), Limits::default());
        index.push(to_entry(path.into(), contents))?;
        Ok(Archive::new(index, None, Origin::None))
    }

    fn whole_archive(&self) -> Result<Archive> {
        let opener = Opener::new().format(Format::by_id(ID)?);
        let archive = opener.open_source(self.pack.source().clone(), &self.label)?;
        archive.problems().first().cloned().map_or(Ok(archive), Err)
    }
}

impl Layer for Pkit {
    fn label(&self) -> &str {
        &self.label
    }

    fn size(&self, path: &[u8]) -> Result<Option<u64>> {
        Ok(self.find(path)?.map(|contents| contents.size))
    }

    fn read(&self, path: &[u8]) -> Result<Option<Vec<u8>>> {
        self.find(path)?.map(|contents| self.read_contents(path, contents)).transpose()
    }

    fn open(&self, path: &[u8]) -> Result<Option<File>> {
        let open = |contents: Contents| match contents.size {
            ..=File::SMALL => self.read_contents(path, contents).map(File::of_bytes),
            _ => File::of_entry(&self.archive_of_one(path, contents)?, 0),
        };
        self.find(path)?.map(open).transpose()
    }

    fn removes(&self, path: &[u8]) -> Result<bool> {
        let header = self.pack.header();
        Ok(header.has_removals && self.record(path)?.is_some_and(|it| header.is_removal(&it)))
    }

    fn removals(&self) -> Result<&[Box<[u8]>]> {
        let read = || match self.pack.header().has_removals {
            true => self.whole_archive().map(|archive| removed_by(&archive)),
            false => Ok(Vec::new()),
        };
        self.removals.get_or_init(read).as_deref().map_err(Clone::clone)
    }

    fn list(&self, folder: &[u8], add: Add) -> Result<()> {
        self.names.list(|| self.whole_archive(), folder, add)
    }
}
