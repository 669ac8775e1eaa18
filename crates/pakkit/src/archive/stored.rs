//! Where an entry's bytes lie and how they are encoded, as opposed to what they decode to.

use std::any::Any;
use std::borrow::Cow;

use super::codec::Decoder;
use super::source::changed_while_read;
use super::{Archive, Check, Codec, Entry, Place, Source, Window};
use crate::base::{AtPath, Error, Result};

/// Finds an entry's bytes when that takes more than its directory record: a local header to
/// read, or another file to open. Listing an archive never calls it.
pub(crate) trait Locator: Any + Send + Sync {
    /// `key` is what the format put in the entry's place. Small reads go through `window`.
    fn locate<'a>(
        &'a self,
        archive: &'a Archive,
        entry: &Entry,
        key: u64,
        window: &mut Window,
    ) -> Result<Stored<'a>>;

    /// The digest of an entry whose checksum is `Checksum::Located`.
    fn check(&self, _key: u64) -> Option<Box<dyn Check>> {
        None
    }

    /// The decoder for one of an entry's pieces, if its codec is known by name only because it
    /// needs more than the `stored` bytes: a size, or a key.
    fn decoder(&self, _key: u64, _piece: usize, _stored: &Source) -> Option<Result<Decoder>> {
        None
    }
}

/// A run of stored bytes that decodes by itself.
pub(crate) struct Piece<'a> {
    pub source: Cow<'a, Source>,
    pub offset: u64,
    pub len: u64,
    pub codec: Option<&'static Codec>,
}

impl<'a> Piece<'a> {
    /// A run of the archive's own file.
    pub fn of(source: &'a Source, offset: u64, len: u64) -> Self {
        Self { source: Cow::Borrowed(source), offset, len, codec: None }
    }

    /// A run of another file, or of bytes that the format made.
    pub fn of_owned(source: Source, offset: u64, len: u64) -> Self {
        Self { source: Cow::Owned(source), offset, len, codec: None }
    }

    pub fn whole(source: Source) -> Self {
        let len = source.len();
        Self::of_owned(source, 0, len)
    }

    pub fn coded(self, codec: Option<&'static Codec>) -> Self {
        Self { codec, ..self }
    }

    pub fn to_source(&self) -> Result<Source> {
        self.source.slice(self.offset, self.len)
    }
}

/// The pieces whose decoded bytes, joined, are an entry's contents.
pub(crate) struct Stored<'a> {
    pub first: Piece<'a>,
    pub rest: Vec<Piece<'a>>,
    /// The locator has compared the stored bytes with a checksum of theirs.
    pub is_verified: bool,
}

impl<'a> From<Piece<'a>> for Stored<'a> {
    fn from(first: Piece<'a>) -> Self {
        Self { first, rest: Vec::new(), is_verified: false }
    }
}

impl<'a> Stored<'a> {
    pub fn pieces(&self) -> impl Iterator<Item = &Piece<'a>> {
        std::iter::once(&self.first).chain(&self.rest)
    }

    /// The only piece, if there is just one.
    pub fn single(&self) -> Option<&Piece<'a>> {
        self.rest.is_empty().then_some(&self.first)
    }
}

impl Archive {
    /// The archive and the entry that really hold the bytes of `entry`, one of this archive's.
    pub(crate) fn home<'a>(&'a self, entry: &'a Entry) -> (&'a Self, &'a Entry) {
        match &entry.place {
            Place::Borrowed { archive, index } => archive.home(&archive.entries()[*index]),
            _ => (self, entry),
        }
    }

    /// The format's own locator, for its checks and its writer.
    pub(crate) fn locator<L: Locator>(&self) -> Option<&L> {
        (self.index().locator.as_deref()? as &dyn Any).downcast_ref()
    }

    /// Locates one of this archive's entries.
    pub(crate) fn stored<'a>(
        &'a self,
        entry: &'a Entry,
        window: &mut Window,
    ) -> Result<Stored<'a>> {
        let own = &self.index().source;
        let stored = match &entry.place {
            Place::Empty => Piece::of(own, 0, 0).into(),
            Place::Range { offset, len } => Piece::of(own, *offset, *len).coded(entry.codec).into(),
            Place::Detached(source) => Piece::of(source, 0, source.len()).into(),
            Place::Disk(path) => match Source::open(path)? {
                source if source.len() == entry.size => Piece::whole(source).into(),
                _ => return Err(changed_while_read()).at_path(path),
            },
            Place::Located { key, .. } => {
                let locator = self
                    .index()
                    .locator
                    .as_ref()
                    .ok_or_else(|| Error::damaged("the entry has no data"))?;
                locator.locate(self, entry, *key, window)?
            }
            Place::Borrowed { archive, index } => {
                return archive.stored(&archive.entries()[*index], window);
            }
            Place::Broken(error) => return Err(error.clone()),
        };
        stored
            .pieces()
            .try_for_each(|piece| piece.source.require("the entry", piece.offset, piece.len))?;
        Ok(stored)
    }
}
