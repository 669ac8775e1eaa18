//! Writing an archive's entries to a folder, so that packing that folder gives them back.

pub(crate) mod disk_paths;
pub(crate) mod output;
mod recursive;
mod writing;

use disk_paths::DiskPaths;
use foldhash::{HashSet, HashSetExt};
pub use recursive::RecursiveExtraction;

use crate::archive::{Archive, Entry, Format, Kind, Role, Value, Winner};
use crate::base::{Error, Result};
use crate::open::folder::manifest;
use crate::open::folder::manifest::attributes_to_keep;

/// Entries that are about to be written to a folder, each with its path.
///
/// Nothing is written outside the folder, and no entry is lost to a repeated, clashing or illegal
/// name. Where the files alone could not rebuild a whole archive, a `.pakkit-manifest` goes
/// beside them.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let mut draft = pakkit::Draft::new(pakkit::Format::by_id("quake-pak")?);
/// # draft.add("../up.cfg", pakkit::Source::from_bytes("echo"));
/// # let archive = draft.plan().preview().clone();
/// let extraction = pakkit::Extraction::of_all(&archive);
/// assert_eq!(extraction.files().next(), Some((0, ".%2E/up.cfg")));
/// let extracted = extraction.write(folder.path(), &pakkit::Job::new())?;
/// assert!(extracted.failures.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Extraction {
    archive: Archive,
    /// By entry; `None` for those that are not written.
    paths: Vec<Option<String>>,
    empty_folders: Vec<String>,
    /// The manifest, and the format's sidecar files.
    extras: Vec<(String, Vec<u8>)>,
    warnings: Vec<String>,
    is_whole: bool,
    may_overwrite: bool,
}

/// What an extraction did, or would do.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Extracted {
    /// How many entries were written.
    pub files: usize,
    /// Their size in all.
    pub size: u64,
    /// What could not be read or written. Everything else was.
    pub failures: Vec<Error>,
    /// What is worth knowing.
    pub warnings: Vec<String>,
}

impl Extraction {
    /// Every entry, and whatever else it takes to rebuild the archive.
    pub fn of_all(archive: &Archive) -> Self {
        Self::of_all_among(archive, &mut DiskPaths::new(archive.entries().len()))
    }

    fn of_all_among(archive: &Archive, disk: &mut DiskPaths) -> Self {
        let sidecars = archive
            .native_format()
            .map(|format| format.handler().sidecars(archive))
            .unwrap_or_default();
        let extras = sidecars
            .into_iter()
            .map(|(name, contents)| (disk.claim("", &name.to_text(), false), contents))
            .collect();
        let mut all = Self {
            extras,
            is_whole: true,
            ..Self::choose(archive, 0..archive.entries().len(), disk)
        };
        all.empty_folders = archive
            .index()
            .folders
            .iter()
            .map(|(_, folder)| disk.for_folder(folder.name.as_bytes()))
            .collect();
        if disk.has_merged_folders || !all.files_say_it_all() {
            all.extras
                .push((manifest::FILE_NAME.into(), manifest::write(archive, &all.paths).into()));
        }
        all
    }

    /// The entries at these positions alone.
    pub fn of(archive: &Archive, indexes: &[usize]) -> Result<Self> {
        indexes.iter().try_for_each(|&index| archive.entry(index).map(drop))?;
        let mut some =
            Self::choose(archive, indexes.iter().copied(), &mut DiskPaths::new(indexes.len()));
        if some.files().next().is_none() && !indexes.is_empty() && some.warnings.is_empty() {
            some.warnings.push("only markers were chosen, and they have no file".into());
        }
        some.warnings
            .extend(indexes.iter().flat_map(|&index| data_left_behind(&archive.entries()[index])));
        Ok(some)
    }

    fn choose(
        archive: &Archive,
        indexes: impl Iterator<Item = usize>,
        disk: &mut DiskPaths,
    ) -> Self {
        let (mut paths, mut warnings) = (vec![None; archive.entries().len()], Vec::new());
        for index in indexes {
            let entry = &archive.entries()[index];
            match entry.kind {
                Kind::File if paths[index].is_none() => {
                    paths[index] = Some(disk.for_entry(entry, archive.info().has_folders, ""))
                }
                Kind::Special => warnings
                    .push(format!("{} is a link or a device, and is not created", entry.name)),
                _ => {}
            }
        }
        warnings.extend(renumbered_live_copies(archive, &paths));
        Self {
            archive: archive.clone(),
            is_whole: false,
            paths,
            empty_folders: Vec::new(),
            extras: Vec::new(),
            warnings,
            may_overwrite: false,
        }
    }

    /// Whether packing the bare files would give the same archive.
    fn files_say_it_all(&self) -> bool {
        let (archive, entries) = (&self.archive, self.archive.entries());
        let is_usual = |format: Format| {
            let usual = format
                .extensions()
                .first()
                .and_then(|extension| Format::for_path(format!("x.{extension}")).ok());
            usual == Some(format) || !format.can_write()
        };
        let is_plain = |(entry, path): (&Entry, &Option<String>)| {
            path.as_ref().is_some_and(|path| path.as_bytes() == entry.name.as_bytes())
                && attributes_to_keep(&entry.attributes).next().is_none()
        };
        archive.native_format().is_none_or(is_usual)
            && archive.index().folders.is_empty()
            && attributes_to_keep(archive.attributes()).next().is_none()
            && entries.iter().zip(&self.paths).all(is_plain)
            && entries.is_sorted_by_key(|entry| &entry.name)
    }

    /// Lets files that exist be replaced. A link is replaced itself, not what it leads to.
    pub fn allow_overwrite(self, may_overwrite: bool) -> Self {
        Self { may_overwrite, ..self }
    }

    /// The position of each entry that is written, and its path below the folder.
    pub fn files(&self) -> impl Iterator<Item = (usize, &str)> {
        self.paths.iter().enumerate().filter_map(|(index, path)| Some((index, path.as_deref()?)))
    }
}

/// Warns of data that an entry has beside its contents, and that only a manifest would keep.
fn data_left_behind(entry: &Entry) -> impl Iterator<Item = String> {
    entry.attributes.declared().filter_map(|(attribute, value)| match value {
        Value::Bytes(bytes) if attribute.role == Role::Essential => Some(format!(
            "{} also has {} bytes in {}, which this file does not hold; extract the whole archive to keep them, or convert it",
            entry.name,
            bytes.len(),
            attribute.key
        )),
        _ => None,
    })
}

/// The first copy of a repeated name gets it, and the others a number. Warns where that is not the
/// copy that a reader of the archive finds.
fn renumbered_live_copies(archive: &Archive, paths: &[Option<String>]) -> Vec<String> {
    let is_numbered = |path: &&String| path.contains('~');
    if archive.info().winner != Winner::Last
        || !paths.iter().flatten().any(|path| is_numbered(&path))
    {
        return Vec::new();
    }
    let (entries, mut seen, mut warnings) = (archive.entries(), HashSet::new(), Vec::new());
    for (at, entry) in entries.iter().enumerate().rev() {
        let is_twin =
            |other: usize| paths[other].is_some() && entries[other].path() == entry.path();
        if seen.insert(entry.path())
            && let Some(path) = paths[at].as_ref().filter(is_numbered)
            && archive.lookup().earlier_alike(entries, at).is_some_and(is_twin)
        {
            warnings.push(format!(
                "{} is there more than once, and the copy that loads is written as {path}",
                entry.name
            ));
        }
    }
    warnings.reverse();
    warnings
}
