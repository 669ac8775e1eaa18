//! One item in an archive's list, and where its bytes lie.

use std::borrow::Cow;
use std::fmt;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Archive, Attributes, Checksum, Codec, FileState, Source};
use crate::base::{Error, Name};

/// What an entry stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Contents under a name.
    File,
    /// An empty entry whose position is its meaning, such as `S_START` in a Doom WAD.
    Marker,
    /// A symbolic link or a device node. It is listed and kept, but never created on disk.
    Special,
    /// A record for a folder. These are kept on saving but are not among an archive's entries.
    Folder,
}

impl Kind {
    /// The word for this kind in JSON and manifests.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Marker => "marker",
            Self::Special => "special",
            Self::Folder => "folder",
        }
    }
}

/// Where an entry's stored bytes are.
#[derive(Clone)]
pub(crate) enum Place {
    /// There are none.
    Empty,
    /// One run of the archive's own file.
    Range { offset: u64, len: u64 },
    /// `len` bytes that the format's `Locator` finds by `key` when they are needed.
    Located { key: u64, len: u64 },
    /// A loose file.
    Disk(Box<Path>),
    /// Bytes that belong to no archive.
    Detached(Box<Source>),
    /// An entry of another archive.
    Borrowed { archive: Archive, index: usize },
    /// They cannot be read. The entry's neighbours still can.
    Broken(Error),
}

/// One item of an [`Archive`]. Its identity is its position: names may repeat or be empty.
#[derive(Clone)]
pub struct Entry {
    pub(crate) name: Name,
    pub(crate) kind: Kind,
    pub(crate) size: u64,
    pub(crate) attributes: Attributes,
    pub(crate) group: Option<Arc<Name>>,
    pub(crate) place: Place,
    pub(crate) codec: Option<&'static Codec>,
    /// Of the decoded bytes.
    pub(crate) checksum: Option<Checksum>,
    /// In a draft: the target format already held this name, so mere oddness is no objection.
    pub(crate) established: bool,
    /// In a draft: it got its contents from that draft.
    pub(crate) is_added: bool,
    /// Of a loose file, when it was listed.
    pub(crate) state: Option<FileState>,
}

impl Entry {
    /// A file of `size` decoded bytes.
    pub(crate) fn new(name: impl Into<Name>, size: u64, place: Place) -> Self {
        Self {
            name: name.into(),
            kind: Kind::File,
            size,
            attributes: Attributes::default(),
            group: None,
            place,
            codec: None,
            checksum: None,
            established: false,
            is_added: false,
            state: None,
        }
    }

    /// A file stored as it is at `offset` in the archive.
    pub(crate) fn plain(name: impl Into<Name>, offset: u64, size: u64) -> Self {
        // The offset of an empty entry is often junk, and engines never look at it.
        Self::new(
            name,
            size,
            if size == 0 { Place::Empty } else { Place::Range { offset, len: size } },
        )
    }

    /// A loose file, as `metadata` found it.
    pub(crate) fn on_disk(name: impl Into<Name>, path: PathBuf, metadata: &Metadata) -> Self {
        let state = Some(FileState::of(metadata));
        Self { state, ..Self::new(name, metadata.len(), Place::Disk(path.into())) }
    }

    /// An entry without contents.
    pub(crate) fn bare(name: impl Into<Name>, kind: Kind) -> Self {
        Self { kind, ..Self::new(name, 0, Place::Empty) }
    }

    /// A file that holds the whole of `source`.
    pub(crate) fn detached(name: impl Into<Name>, source: Source) -> Self {
        Self::new(name, source.len(), Place::Detached(Box::new(source)))
    }

    /// The stored name.
    pub fn name(&self) -> &Name {
        &self.name
    }

    /// The name under the folder that the format suggests for it, such as `E1M1/THINGS`.
    /// For most formats this is just the name.
    pub fn path(&self) -> Cow<'_, Name> {
        match &self.group {
            Some(group) => {
                Cow::Owned(Name::joined(&[group.as_bytes(), b"/", self.name.as_bytes()]))
            }
            None => Cow::Borrowed(&self.name),
        }
    }

    /// What the entry stands for.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The size of the contents in bytes, once decoded.
    pub fn size(&self) -> u64 {
        self.size
    }

    /// The bytes that the contents take in the archive.
    pub fn stored_size(&self) -> u64 {
        match &self.place {
            Place::Range { len, .. } | Place::Located { len, .. } => *len,
            Place::Borrowed { archive, index } => archive.entries()[*index].stored_size(),
            _ => self.size,
        }
    }

    /// The compression method, such as `deflate`, or `None` if the contents are stored as they are.
    pub fn compression(&self) -> Option<&'static str> {
        self.codec.map(|codec| codec.id)
    }

    /// What the format stores beside the name and the contents.
    pub fn attributes(&self) -> &Attributes {
        &self.attributes
    }

    /// Why the contents cannot be read, if the index already shows it.
    pub fn problem(&self) -> Option<&Error> {
        match &self.place {
            Place::Broken(error) => Some(error),
            Place::Borrowed { archive, index } => archive.entries()[*index].problem(),
            _ => None,
        }
    }
}

impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {:?}, {} bytes, {:?}",
            self.kind.as_str(),
            self.name,
            self.size,
            self.attributes
        )
    }
}
