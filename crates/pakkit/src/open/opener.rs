//! From an address such as `outer.pk3::maps/e1.wad` to an open archive.

use std::io::Read;
use std::path::Path;

use super::FolderOptions;
use super::detect;
use crate::archive::lookup::position_in;
use crate::archive::parts::Neighbourhood;
use crate::archive::{Archive, Format, Index, Origin, Source, Stamp};
use crate::base::address::split_address;
use crate::base::platform::folder_of;
use crate::base::{AllowedRoots, AtPath, Error, Job, Limits, Result};

/// Opens archives with other than the usual settings.
///
/// ```
/// use pakkit::{Opener, Source};
///
/// let empty_wad = Source::from_bytes(b"PWAD\0\0\0\0\x0c\0\0\0");
/// let wad = Opener::new().open_source(empty_wad, "built-in.wad")?;
/// assert_eq!(wad.format().unwrap().id(), "doom-wad");
/// # Ok::<(), pakkit::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Opener {
    pub(crate) limits: Limits,
    pub(crate) format: Option<Format>,
    pub(crate) folders: FolderOptions,
    pub(crate) allowed_roots: AllowedRoots,
    deleted: bool,
}

impl Opener {
    /// The usual settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the limits for opening, and for all that is done with the archive later.
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Reads the innermost archive as `format`, instead of telling its format by content.
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Also lists deleted entries whose data is still there, in formats that keep them.
    pub fn include_deleted(self, deleted: bool) -> Self {
        Self { deleted, ..self }
    }

    /// Sets how folders are read.
    pub fn folders(self, folders: FolderOptions) -> Self {
        Self { folders, ..self }
    }

    /// Opens on the threads of `job`, and stops when it is cancelled. Call it after
    /// [`folders`](Self::folders), which brings a job of its own.
    pub fn job(self, job: Job) -> Self {
        Self { folders: self.folders.job(job), ..self }
    }

    /// Reads nothing but `path` and what lies under it, wherever links, parts or mods lead.
    /// Each further call allows one more file or folder.
    pub fn confine_to(mut self, path: impl AsRef<Path>) -> Result<Self> {
        self.allowed_roots.allow(path.as_ref())?;
        Ok(self)
    }

    /// Opens a pack, a folder, or a pack in a pack such as `outer.pk3::maps/e1.wad`.
    pub fn open(&self, address: impl AsRef<Path>) -> Result<Archive> {
        self.open_for(address.as_ref(), None)
    }

    /// Opens a pack that is in memory or mapped. `label` stands for it in messages.
    pub fn open_source(&self, source: Source, label: &str) -> Result<Archive> {
        self.read_index(Index::new(source, label.into(), self.limits), Origin::None)
    }

    /// Streams one entry, as [`Archive::resolve`] finds it. A `.pkit` is not listed to do so. A file
    /// that extraction would write beside the entries, such as Starbound's `_metadata`, is found too.
    pub fn open_entry(
        &self,
        address: impl AsRef<Path>,
        entry: impl AsRef<[u8]>,
    ) -> Result<impl Read + Send + 'static> {
        let entry = entry.as_ref();
        let archive = self.open_for(address.as_ref(), Some(entry))?;
        match archive.resolve(entry) {
            Ok(index) => archive.open_reader(archive.entry(index)?),
            Err(missing) => archive.open_reader(&archive.sidecar(entry).ok_or(missing)?),
        }
    }

    /// The bytes at an address: a file, or an entry such as `outer.pk3::gfx/logo.lmp`.
    pub fn open_bytes(&self, address: impl AsRef<Path>) -> Result<Source> {
        let (path, steps) = split_address(address.as_ref());
        let Some((last, steps)) = steps.split_last() else {
            return self.allowed_roots.check(&path).and_then(|()| Source::open(path));
        };
        let archive = self.for_outer_archives().open_steps(&path, steps, Some(last))?;
        archive.source(archive.resolve(last)?)
    }

    /// For an address such as `outer.pk3::gfx/logo.lmp`: the archive, and the entry's position in it.
    pub fn locate(&self, address: impl AsRef<Path>) -> Result<(Archive, usize)> {
        let (path, steps) = split_address(address.as_ref());
        let Some((last, steps)) = steps.split_last() else {
            std::fs::metadata(&path).at_path(&path)?;
            return Err(Error::refused("this names no entry").advise("write ARCHIVE::ENTRY"))
                .at_path(&path);
        };
        let archive = self.for_outer_archives().open_steps(&path, steps, None)?;
        let index = archive.resolve(last)?;
        Ok((archive, index))
    }

    /// Opens an entry of `parent` as an archive.
    pub fn open_nested(&self, parent: &Archive, index: usize) -> Result<Archive> {
        self.step_into(parent, index, None)
    }

    fn for_outer_archives(&self) -> Self {
        Self { format: None, ..self.clone() }
    }

    fn open_for(&self, address: &Path, wanted: Option<&[u8]>) -> Result<Archive> {
        let (path, steps) = split_address(address);
        self.open_steps(&path, &steps, wanted)
    }

    fn open_steps(&self, path: &Path, steps: &[&[u8]], wanted: Option<&[u8]>) -> Result<Archive> {
        let Some((last, outer)) = steps.split_last() else { return self.open_path(path, wanted) };
        self.limits.allow_depth(steps.len().try_into().unwrap_or(u32::MAX)).at_path(path)?;
        let parent = self.for_outer_archives().open_steps(path, outer, None)?;
        self.step_into(&parent, parent.resolve(last)?, wanted)
    }

    fn open_path(&self, path: &Path, wanted: Option<&[u8]>) -> Result<Archive> {
        self.allowed_roots.check(path)?;
        if path.is_dir() {
            return crate::open::folder::open(path, self);
        }
        let (mut index, origin) = self.start_index(path)?;
        index.wanted = wanted.filter(|name| position_in(name).is_none()).map(Vec::from);
        self.read_index(index, origin)
    }

    /// An empty index of the file at `path`.
    pub(super) fn start_index(&self, path: &Path) -> Result<(Index, Origin)> {
        let source = Source::open(path)?;
        // Taken before the index is read, so that no later change can go unnoticed.
        let stamp = Stamp::of(&source).at_path(path)?;
        let mut index = Index::new(source, path.display().to_string(), self.limits);
        index.parts.neighbourhood =
            Neighbourhood::Folder(folder_of(path).into(), self.allowed_roots.clone());
        Ok((index, Origin::File { path: std::path::absolute(path).at_path(path)?, stamp }))
    }

    fn step_into(&self, parent: &Archive, at: usize, wanted: Option<&[u8]>) -> Result<Archive> {
        self.open_contents(parent, at, parent.source(at)?, wanted)
    }

    /// Opens `contents`, which are those of the entry at `at`.
    pub(crate) fn open_contents(
        &self,
        parent: &Archive,
        at: usize,
        contents: Source,
        wanted: Option<&[u8]>,
    ) -> Result<Archive> {
        let entry = parent.entry(at)?;
        let label = format!("{}::{}", parent.label(), entry.name);
        self.limits.allow_depth(parent.depth() + 1).map_err(|error| error.in_file(&label))?;
        let name = entry.name.as_bytes();
        let folder_len =
            name.iter().rposition(|byte| b"/\\".contains(byte)).map_or(0, |slash| slash + 1);
        let mut index = Index::new(contents, label, self.limits);
        index.parts.neighbourhood =
            Neighbourhood::Archive { archive: parent.clone(), prefix: name[..folder_len].into() };
        index.wanted = wanted.filter(|name| position_in(name).is_none()).map(Vec::from);
        self.read_index(index, Origin::Nested { parent: parent.clone(), index: at })
    }

    pub(crate) fn read_index(&self, mut index: Index, origin: Origin) -> Result<Archive> {
        Archive::read_as(self.format_for(&mut index)?, index, origin)
    }

    /// Gives `index` this opener's settings, and tells the format to read it as.
    pub(super) fn format_for(&self, index: &mut Index) -> Result<Format> {
        self.folders.job.check()?;
        index.include_deleted = self.deleted;
        index.job = self.folders.job.clone();
        let detect =
            || detect::format_of(&index.source, index.file_name(), &index.parts.neighbourhood);
        self.format.map_or_else(detect, Ok).map_err(|error| error.in_file(&index.label))
    }
}

impl Archive {
    /// Opens a pack, a folder, or a pack in a pack such as `outer.pk3::maps/e1.wad`.
    /// The format is told by content. [`Opener`] offers more choices.
    pub fn open(address: impl AsRef<Path>) -> Result<Self> {
        Opener::new().open(address)
    }

    /// Opens an entry as an archive, within this archive's limits.
    pub fn open_nested(&self, index: usize) -> Result<Self> {
        Opener::new().limits(*self.limits()).open_nested(self, index)
    }

    fn depth(&self) -> u32 {
        match self.origin() {
            Origin::Nested { parent, .. } => parent.depth() + 1,
            _ => 0,
        }
    }
}
