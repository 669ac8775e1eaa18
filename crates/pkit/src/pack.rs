//! A pack in a byte slice, and its entries.

use core::fmt;

use crate::hash::crc32;
use crate::layout::{self, Contents, Found, Header, Records};
use crate::{Error, lz4};

/// A pack in memory. It is cheap to copy, and any number of threads may read it at once.
///
/// ```
/// # static BYTES: &[u8] = include_bytes!("../tests/golden/example.pkit");
/// let pack = pkit::Pack::new(BYTES)?;
/// for entry in pack.entries() {
///     let entry = entry?;
///     println!("{} has {} bytes", entry.name(), entry.size());
/// }
/// # Ok::<(), pkit::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Pack<'a> {
    bytes: &'a [u8],
    directory: &'a [u8],
    header: Header,
}

impl<'a> Pack<'a> {
    /// Checks the header. This takes the same time however many entries there are.
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        let header = Header::parse(bytes)?;
        let directory = range(bytes, header.directory_offset, header.directory_len)?;
        Ok(Self { bytes, directory, header })
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.header.entry_count as usize
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every entry's offset in the pack is a multiple of this. So is its address, if the pack's
    /// own address is: a mapping's always is, and that of `include_bytes!` need not be.
    pub fn alignment(&self) -> usize {
        self.header.alignment.into()
    }

    /// The entry with exactly this name, if there is one.
    #[inline]
    pub fn find(&self, name: &str) -> Result<Option<Entry<'a>>, Error> {
        let found = self.search(name)?.filter(|found| !self.header.is_removal(&found.contents));
        found.map(|found| self.entry(&found.bytes[found.name_range()], found.contents)).transpose()
    }

    /// Whether this pack is a patch that removes exactly this name. If so, do not look for the
    /// name in the packs that it lies over.
    pub fn removes(&self, name: &str) -> Result<bool, Error> {
        Ok(self.search(name)?.is_some_and(|found| self.header.is_removal(&found.contents)))
    }

    #[inline]
    fn search(&self, name: &str) -> Result<Option<Found<&'a [u8]>>, Error> {
        let read = |offset, len| range(self.directory, offset, len as u64);
        Ok(self.header.search(name.as_bytes(), read)?.filter(|found| found.is_exact))
    }

    /// Every entry in stored order, or why it cannot be read.
    pub fn entries(&self) -> impl Iterator<Item = Result<Entry<'a>, Error>> + use<'a> {
        let pack = *self;
        Records::new(&self.header, self.directory).map(move |(_, record)| {
            record.and_then(|record| pack.entry(record.name, record.contents))
        })
    }

    /// Compares the checksum of the whole directory. Lookups are safe without this, since they
    /// check what they read; it tells of damage before a lookup meets it.
    pub fn check_directory(&self) -> Result<(), Error> {
        let is_sound = crc32(self.directory) == self.header.directory_crc32;
        is_sound.then_some(()).ok_or(Error::DamagedDirectory)
    }

    #[inline]
    fn entry(&self, name: &'a [u8], contents: Contents) -> Result<Entry<'a>, Error> {
        let stored = range(self.bytes, contents.offset, contents.stored_size)?;
        Ok(Entry { name, stored, contents })
    }
}

#[inline]
fn range(bytes: &[u8], offset: u64, len: u64) -> Result<&[u8], Error> {
    let within = || bytes.get(offset.try_into().ok()?..)?.get(..len.try_into().ok()?);
    within().ok_or(Error::CutShort)
}

impl fmt::Debug for Pack<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pack({} entries)", self.len())
    }
}

/// How an entry's contents are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Compression {
    /// As they are.
    Stored,
    /// As LZ4 blocks, which [`Entry::read_into`] decodes.
    Lz4,
    /// As standard Zstandard frames: hand [`Entry::stored_bytes`] to any decoder.
    Zstd,
    /// By a method that this release does not know.
    Unknown,
}

/// One file of a [`Pack`].
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    name: &'a [u8],
    stored: &'a [u8],
    contents: Contents,
}

impl<'a> Entry<'a> {
    /// The name, with `/` between folders.
    pub fn name(&self) -> &'a str {
        // It was checked when listed, or is equal to the text that was sought.
        str::from_utf8(self.name).unwrap_or_default()
    }

    /// The size of the contents in bytes, once decoded.
    pub fn size(&self) -> u64 {
        self.contents.size
    }

    /// The CRC-32 that the decoded contents should have.
    pub fn crc32(&self) -> u32 {
        self.contents.crc32
    }

    /// How the contents are kept.
    pub fn compression(&self) -> Compression {
        match self.contents.method {
            layout::STORED => Compression::Stored,
            layout::LZ4 => Compression::Lz4,
            layout::ZSTD => Compression::Zstd,
            _ => Compression::Unknown,
        }
    }

    /// The bytes as they lie in the pack, compressed or not, and unchecked. None of them is
    /// touched, so a mapping loads only the pages that are used.
    pub fn stored_bytes(&self) -> &'a [u8] {
        self.stored
    }

    /// The contents of a stored entry, in place, once their checksum has matched.
    pub fn as_slice(&self) -> Result<&'a [u8], Error> {
        if self.compression() != Compression::Stored {
            return Err(Error::Compressed);
        }
        self.check(self.stored).map(|()| self.stored)
    }

    /// Puts the contents of a stored or LZ4 entry at the start of `buffer`, compares their
    /// checksum and returns them.
    pub fn read_into<'b>(&self, buffer: &'b mut [u8]) -> Result<&'b mut [u8], Error> {
        let out = usize::try_from(self.size()).ok().and_then(|size| buffer.get_mut(..size));
        let out = out.ok_or(Error::BufferTooSmall)?;
        match self.compression() {
            Compression::Stored => out.copy_from_slice(self.stored),
            Compression::Lz4 => lz4::decode(self.stored, out).ok_or(Error::DamagedEntry)?,
            Compression::Zstd | Compression::Unknown => return Err(Error::Compressed),
        }
        self.check(out).map(|()| out)
    }

    /// Fails unless `contents` have this entry's size and checksum.
    pub fn check(&self, contents: &[u8]) -> Result<(), Error> {
        let is_sound = contents.len() as u64 == self.size() && crc32(contents) == self.crc32();
        is_sound.then_some(()).ok_or(Error::DamagedEntry)
    }
}

impl fmt::Debug for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Entry({:?}, {} bytes, {:?})", self.name(), self.size(), self.compression())
    }
}
