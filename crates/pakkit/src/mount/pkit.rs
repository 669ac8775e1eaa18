//! A mounted `.pkit`, which is searched where it lies and never listed to find a file.

use pkit::layout::{Contents, SIGNATURE, STORED};

use super::File;
use super::layer::{Add, Layer, SortedNames, has_same_case};
use crate::archive::read::WHOLE_LIMIT;
use crate::archive::{Archive, Checksum, Codec, Format, Index, Origin, Source};
use crate::base::{Limits, Result};
use crate::formats::pkit::{ID, Pack, codec_of, to_entry};
use crate::open::Opener;

pub(super) struct Pkit {
    pack: Pack,
    label: String,
    names: SortedNames,
    /// Copied for each read, which spares asking what the processor can do.
    fresh_hasher: crc32fast::Hasher,
}

impl Pkit {
    pub fn claims(source: &Source) -> bool {
        let mut start = [0; SIGNATURE.len()];
        source.read_into(0, &mut start).is_ok() && start == *SIGNATURE
    }

    pub fn new(source: Source, label: &str) -> Result<Self> {
        Ok(Self {
            pack: Pack::open(source).map_err(|error| error.in_file(label))?,
            label: label.into(),
            names: SortedNames::default(),
            fresh_hasher: crc32fast::Hasher::new(),
        })
    }

    #[inline]
    fn find(&self, path: &[u8]) -> Result<Option<Contents>> {
        self.pack.find(path, |stored| has_same_case(stored, path))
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
        let mut hasher = self.fresh_hasher.clone();
        hasher.update(&bytes);
        Checksum::Crc32(contents.crc32).confirm(Checksum::Crc32(hasher.finalize()))?;
        Ok(bytes.into_owned())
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

    fn list(&self, folder: &[u8], add: Add) -> Result<()> {
        self.names.list(|| self.whole_archive(), folder, add)
    }
}
