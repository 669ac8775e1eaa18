//! An archive is an ordered list of entries that point at bytes.

mod attributes;
mod checksum;
pub(crate) mod codec;
mod entry;
mod format;
pub(crate) mod groups;
mod handler;
mod index;
mod inputs;
pub(crate) mod lookup;
pub(crate) mod parts;
mod probe;
pub(crate) mod read;
pub(crate) mod source;
mod stamp;
mod stored;
mod verification;
pub(crate) mod writer;

use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

pub(crate) use attributes::{Attribute, COMMENT, Domain, LINK, MODE, MTIME, Role};
pub use attributes::{Attributes, Value};
pub(crate) use checksum::{Check, Checksum};
pub(crate) use codec::Codec;
pub(crate) use entry::Place;
pub use entry::{Entry, Kind};
pub use format::Format;
pub(crate) use format::declared;
pub(crate) use handler::{Checks, Handler, Info, Winner};
#[cfg(feature = "tools")]
pub(crate) use index::require_memory;
pub(crate) use index::{Index, Visit};
pub(crate) use inputs::Inputs;
use lookup::{Lookup, position_in};
pub(crate) use probe::{Probe, is_git_packfile};
pub(crate) use read::Buffers;
pub use source::Source;
pub(crate) use source::Window;
pub(crate) use stamp::{FileState, Stamp, Watched, changed_before_save};
pub(crate) use stored::{Locator, Piece, Stored};
pub use verification::{Verdict, Verification};

use crate::base::name::same_when_folded;
use crate::base::{Error, ErrorKind, Limits, Name, Remedy, Result};

/// A pack file, a folder or a whole game, seen as an ordered list of entries.
///
/// Cloning is cheap, and threads can share one without a lock.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("pak0.pak");
/// # let mut draft = pakkit::Draft::new(pakkit::Format::for_path(&path)?);
/// # draft.add("maps/start.ent", pakkit::Source::from_bytes("{}"));
/// # draft.plan().save_as(&path, &pakkit::Job::new())?;
/// let pack = pakkit::Archive::open(&path)?;
/// for entry in pack.entries() {
///     println!("{} has {} bytes", entry.name(), entry.size());
/// }
/// let index = pack.resolve("maps/start.ent")?;
/// assert_eq!(pack.read(index)?, b"{}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Archive(Arc<Shared>);

struct Shared {
    index: Index,
    format: Option<Format>,
    origin: Origin,
    lookup: OnceLock<Lookup>,
}

/// Where an archive came from, which is where an edit is saved.
#[derive(Clone)]
pub(crate) enum Origin {
    /// Memory, or entries gathered from other archives.
    None,
    File {
        path: PathBuf,
        stamp: Stamp,
    },
    /// A folder, whose manifest may name the format that it was extracted from.
    Folder {
        extracted_from: Option<Format>,
    },
    /// The winning files of a game, which may keep the names and order of one format.
    Game {
        like: Option<Format>,
    },
    Nested {
        parent: Archive,
        index: usize,
    },
}

impl Archive {
    pub(crate) fn new(index: Index, format: Option<Format>, origin: Origin) -> Self {
        Self(Arc::new(Shared { index, format, origin, lookup: OnceLock::new() }))
    }

    /// Lists the file behind `index` as `format`.
    pub(crate) fn read_as(format: Format, mut index: Index, origin: Origin) -> Result<Self> {
        match format.handler().index(&index.source.clone(), &mut index) {
            Ok(()) => Ok(Self::new(index, Some(format), origin)),
            Err(error) => Err(error.in_file(index.label)),
        }
    }

    /// Hands each entry of the file behind `index` to `visit`, and returns the index without them.
    pub(crate) fn scan_as(format: Format, mut index: Index, visit: Visit) -> Result<Index> {
        index.passed = Some(0);
        match format.handler().scan(&index.source.clone(), &mut index, visit) {
            Ok(()) => Ok(index),
            Err(error) => Err(error.in_file(index.label)),
        }
    }

    /// An index for entries whose bytes all lie elsewhere.
    pub(crate) fn gather(label: String, limits: Limits, mut entries: Vec<Entry>) -> Index {
        let mut index = Index::new(Source::from_bytes([]), label, limits);
        let positions = entries.iter().enumerate().filter(|(_, entry)| entry.kind == Kind::Folder);
        let positions: Vec<usize> =
            positions.enumerate().map(|(folders, (at, _))| at - folders).collect();
        index.folders = positions
            .into_iter()
            .zip(entries.extract_if(.., |entry| entry.kind == Kind::Folder))
            .collect();
        index.entries = entries;
        index
    }

    /// The format, or `None` for a folder or a game.
    pub fn format(&self) -> Option<Format> {
        self.0.format
    }

    /// The path that the archive was opened by, with the names of any archives around it.
    pub fn label(&self) -> &str {
        &self.index().label
    }

    /// The entries in stored order, without folder records.
    pub fn entries(&self) -> &[Entry] {
        &self.index().entries
    }

    /// The sum of the entries' decoded sizes.
    pub fn total_size(&self) -> u64 {
        self.entries().iter().fold(0, |sum, entry| sum.saturating_add(entry.size))
    }

    /// What the format stores about the archive as a whole.
    pub fn attributes(&self) -> &Attributes {
        &self.index().attributes
    }

    /// Damage that hides entries from the list. See [`Entry::problem`] for damage to one entry.
    pub fn problems(&self) -> &[Error] {
        &self.index().problems
    }

    /// What is worth knowing although no entry is affected, such as a file that a folder's
    /// manifest lists but that is gone.
    pub fn warnings(&self) -> &[String] {
        &self.index().warnings
    }

    /// The position of the entry that a reader of this format would find under `name`.
    ///
    /// An exact match comes first. Failing that, letter case, the kind of slash and a leading
    /// `/` or `./` are overlooked.
    pub fn find(&self, name: impl AsRef<[u8]>) -> Option<usize> {
        self.lookup().find(self.entries(), self.info(), name.as_ref())
    }

    /// Like [`find`](Self::find), for what a person typed: it also takes `#17` for a position
    /// and the `\xNN` escapes that names are shown with.
    pub fn resolve(&self, address: impl AsRef<[u8]>) -> Result<usize> {
        let address = address.as_ref();
        if let Some(index) = position_in(address) {
            return self.entry(index).map(|_| index);
        }
        let found = self.find(address).or_else(|| self.find(Name::unescape(address)));
        found.ok_or_else(|| {
            self.problems()
                .first()
                .cloned()
                .unwrap_or_else(|| no_such_entry(address).in_file(self.label()))
        })
    }

    pub(crate) fn entry(&self, index: usize) -> Result<&Entry> {
        self.entries().get(index).ok_or_else(|| {
            let count = self.entries().len();
            Error::new(ErrorKind::NotFound, format!("there is no entry #{index}"))
                .advise(format!("there are {count} entries, counted from #0"))
                .in_file(self.label())
        })
    }

    /// The file of this name that extraction writes beside the entries.
    pub(crate) fn sidecar(&self, name: &[u8]) -> Option<Entry> {
        let sidecars = self.format()?.handler().sidecars(self);
        let (name, bytes) =
            sidecars.into_iter().find(|(own, _)| same_when_folded(own.as_bytes(), name))?;
        Some(Entry::detached(name, Source::from_bytes(bytes)))
    }

    /// A copy of an entry that can be read through any archive or put in a draft.
    pub(crate) fn lend(&self, index: usize) -> Entry {
        let mut entry = self.entries()[index].clone();
        if matches!(entry.place, Place::Range { .. } | Place::Located { .. } | Place::Empty) {
            entry.place = Place::Borrowed { archive: self.clone(), index };
        }
        entry
    }

    /// Entries and folder records in stored order, the former with their positions.
    pub(crate) fn records(&self) -> impl Iterator<Item = (Option<usize>, &Entry)> {
        let mut folders = self.index().folders.iter().peekable();
        let mut entries = self.entries().iter().enumerate().peekable();
        std::iter::from_fn(move || {
            let next = entries.peek().map_or(usize::MAX, |(at, _)| *at);
            let folder =
                folders.next_if(|(before, _)| *before <= next).map(|(_, folder)| (None, folder));
            folder.or_else(|| entries.next().map(|(at, entry)| (Some(at), entry)))
        })
    }

    /// All records, ready for a draft. A folder that nobody else holds gives them up uncopied.
    pub(crate) fn into_records(mut self) -> Vec<Entry> {
        if let Some(Shared { index, origin: Origin::Folder { .. }, .. }) = Arc::get_mut(&mut self.0)
            && index.folders.is_empty()
        {
            return std::mem::take(&mut index.entries);
        }
        self.records()
            .map(|(index, folder)| index.map_or_else(|| folder.clone(), |index| self.lend(index)))
            .collect()
    }

    pub(crate) fn index(&self) -> &Index {
        &self.0.index
    }

    pub(crate) fn origin(&self) -> &Origin {
        &self.0.origin
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.index().limits
    }

    /// The format whose names and attributes the entries have, even if they now lie in a folder.
    pub(crate) fn native_format(&self) -> Option<Format> {
        match self.origin() {
            Origin::Folder { extracted_from } => *extracted_from,
            Origin::Game { like } => *like,
            _ => self.format(),
        }
    }

    pub(crate) fn info(&self) -> &'static Info {
        self.native_format().map_or(&Info::FOLDER, Format::info)
    }

    pub(crate) fn lookup(&self) -> &Lookup {
        self.0.lookup.get_or_init(|| Lookup::new(self.entries()))
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

pub(crate) fn no_such_entry(name: &[u8]) -> Error {
    Error::new(ErrorKind::NotFound, format!("there is no entry named \"{}\"", Name::from(name)))
        .suggest(Remedy::Action("list"), "{} shows the names")
}

impl fmt::Debug for Archive {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Archive({:?}, {} entries)", self.label(), self.entries().len())
    }
}
