//! Writing an archive's entries to a folder, so that packing that folder gives them back.

pub(crate) mod disk_paths;
pub(crate) mod output;

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use disk_paths::DiskPaths;
use foldhash::{HashMap, HashMapExt};
use output::Output;

use crate::archive::source::BUFFER;
use crate::archive::{Archive, Buffers, Entry, Format, Kind, MODE, MTIME, Role, Value};
use crate::base::{Error, Job, Result, parallel, platform};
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
        let mut disk = DiskPaths::new(archive.entries().len());
        let sidecars = archive
            .native_format()
            .map(|format| format.handler().sidecars(archive))
            .unwrap_or_default();
        let extras = sidecars
            .into_iter()
            .map(|(name, contents)| (disk.claim("", &name.to_text(), false), contents))
            .collect();
        let mut all =
            Self { extras, ..Self::choose(archive, 0..archive.entries().len(), &mut disk) };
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
        Self {
            archive: archive.clone(),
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

    /// Tells what [`write`](Self::write) would do, as far as that shows without reading contents.
    pub fn rehearse(&self, folder: impl AsRef<Path>) -> Result<Extracted> {
        let mut report = self.start_report()?;
        for (index, path) in self.files() {
            let (entry, path) = (&self.archive.entries()[index], folder.as_ref().join(path));
            let is_blocked = !self.may_overwrite && path.symlink_metadata().is_ok();
            let obstacle = entry
                .problem()
                .cloned()
                .or_else(|| is_blocked.then(|| Error::exists_already().in_file(path.display())));
            report.count(entry, obstacle.map_or(Ok(()), Err));
        }
        Ok(report)
    }

    /// Writes the files. An entry that fails leaves no file, and does not stop the others.
    pub fn write(&self, folder: impl AsRef<Path>, job: &Job) -> Result<Extracted> {
        let mut report = self.start_report()?;
        let root = Output::create(folder.as_ref(), self.may_overwrite)?;
        let (entries, progress) = (self.archive.entries(), job.start(self.size()));
        let folders = self.by_folder();
        let mut batches: Vec<(&str, &[(usize, &str)])> = Vec::new();
        for (folder, files) in &folders {
            batches.extend(
                parallel::batches(files, 16 * BUFFER as u64, |(index, _)| entries[*index].size)
                    .into_iter()
                    .map(|batch| (*folder, batch)),
            );
        }
        // Large entries go first, so that none is left to one thread at the end.
        batches.sort_by_key(|(_, batch)| std::cmp::Reverse(entries[batch[0].0].size >> 22));
        let outcomes =
            parallel::map(progress.threads, &batches, |buffers: &mut Buffers, (folder, batch)| {
                let (output, mut part) = (root.folder(folder), Extracted::default());
                for &(index, name) in *batch {
                    let entry = &entries[index];
                    let output = output.as_ref().map_err(Error::clone);
                    part.count(
                        entry,
                        output.and_then(|output| {
                            self.write_entry(entry, output, name, buffers, &progress)
                        }),
                    );
                }
                part
            });
        job.check()?;
        for mut part in outcomes {
            (report.files, report.size) = (report.files + part.files, report.size + part.size);
            report.failures.append(&mut part.failures);
        }
        report
            .failures
            .extend(self.empty_folders.iter().filter_map(|folder| root.folder(folder).err()));
        report.failures.extend(
            self.extras.iter().filter_map(|(path, contents)| root.write_path(path, contents).err()),
        );
        Ok(report)
    }

    fn size(&self) -> u64 {
        let sound = self
            .files()
            .map(|(index, _)| &self.archive.entries()[index])
            .filter(|entry| entry.problem().is_none());
        sound.fold(0, |sum, entry| sum.saturating_add(entry.size))
    }

    fn start_report(&self) -> Result<Extracted> {
        self.archive
            .limits()
            .allow_decoded(self.size())
            .map_err(|error| error.in_file(self.archive.label()))?;
        Ok(Extracted {
            failures: self.archive.problems().to_vec(),
            warnings: self.warnings.clone(),
            ..Extracted::default()
        })
    }

    /// Threads that make files in one folder wait for each other, so work is split by folder.
    fn by_folder(&self) -> Vec<(&str, Vec<(usize, &str)>)> {
        let (mut folders, mut positions) = (Vec::new(), HashMap::new());
        for (index, path) in self.files() {
            let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
            let at = *positions.entry(folder).or_insert_with(|| {
                folders.push((folder, Vec::new()));
                folders.len() - 1
            });
            folders[at].1.push((index, name));
        }
        folders
    }

    fn write_entry(
        &self,
        entry: &Entry,
        output: &Output,
        name: &str,
        buffers: &mut Buffers,
        progress: &crate::base::Progress,
    ) -> Result<()> {
        if entry.size <= BUFFER as u64 {
            progress.advance(entry.size)?;
            return self
                .archive
                .stream(entry, buffers, |bytes| {
                    output.write(name, bytes, |file| restore_attributes(entry, file))
                })
                .map(drop);
        }
        output.write_stream(name, |mut file| {
            self.archive.stream(entry, buffers, |bytes| {
                progress.advance(bytes.len() as u64)?;
                Ok(file.write_all(bytes)?)
            })?;
            restore_attributes(entry, file);
            Ok(())
        })
    }
}

impl Extracted {
    fn count(&mut self, entry: &Entry, outcome: Result<()>) {
        match outcome {
            Ok(()) => (self.files, self.size) = (self.files + 1, self.size + entry.size),
            Err(error) => self.failures.push(error),
        }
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

/// Some file systems refuse modes or times. The manifest has them in any case.
fn restore_attributes(entry: &Entry, file: &File) {
    if entry.attributes.integer(&MODE).is_some_and(|mode| mode & 0o100 != 0) {
        let _ = platform::make_executable(file);
    }
    let seconds = entry.attributes.integer(&MTIME).and_then(|seconds| u64::try_from(seconds).ok());
    if let Some(time) =
        seconds.and_then(|seconds| UNIX_EPOCH.checked_add(Duration::from_secs(seconds)))
    {
        let _ = file.set_modified(time);
    }
}
