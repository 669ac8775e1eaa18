//! Exporting many assets to a folder, on all cores.
//!
//! Names are handed out between recognising and decoding, in stored order, so that they do not
//! depend on which thread finishes first.

use std::path::Path;

use foldhash::HashMap;
use pakkit_assets::Format;

use super::files::{Naming, Style, Target};
use super::{AssetKind, Assets, blame};
use crate::entry::Kind;
use crate::error::{Error, Result};
use crate::extract::disk_paths::DiskPaths;
use crate::extract::output::Output;
use crate::job::Job;
use crate::json::object;
use crate::parallel;

/// Stored bytes that a thread takes at a time.
const BATCH: u64 = 64 << 10;

/// Assets that are about to be written to a folder as PNG, WAV and other common forms.
///
/// Nothing is written outside the folder, assets with clashing names are all written, and one that
/// fails does not stop the others.
///
/// ```
/// use pakkit::assets::{Assets, Export};
///
/// # let folder = tempfile::tempdir()?;
/// # let mut draft = pakkit::Draft::new(pakkit::Format::by_id("zip")?);
/// # draft.add("title.scr", pakkit::Source::from_bytes([0; 6912]));
/// # let pack = draft.plan().preview().clone();
/// let assets = Assets::new(&pack);
/// let exported = Export::of_all(&assets).write(folder.path(), &pakkit::Job::new())?;
/// assert_eq!(exported.paths, [(0, "title.png".into())]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Export<'a> {
    assets: &'a Assets,
    indexes: Vec<usize>,
    style: Style,
    kinds: Vec<AssetKind>,
    may_overwrite: bool,
}

/// What an export did, or would do.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Exported {
    /// How many entries gave at least one file.
    pub assets: usize,
    /// For each file, the position of its entry and its path below the folder.
    pub paths: Vec<(usize, String)>,
    /// The size of the files in all.
    pub size: u64,
    /// The positions of the entries that are no known asset, or that have nothing to show.
    pub skipped: Vec<usize>,
    /// What could not be decoded or written. Everything else was.
    pub failures: Vec<Error>,
    /// What is worth knowing.
    pub warnings: Vec<String>,
}

object!(Exported, |done| {
    "assets": done.assets,
    "files": done.paths.len(),
    "size": done.size,
    "failures": done.failures,
    "warnings": done.warnings,
});

/// An asset whose format and names are settled.
struct Task {
    index: usize,
    format: &'static Format,
    folder: String,
    target: Target,
}

/// What became of one task.
#[derive(Default)]
struct Outcome {
    written: Vec<(String, usize)>,
    failures: Vec<Error>,
    /// Causes that many assets may share, each with its error.
    missing: Vec<(String, Error)>,
    overruling_palette: Option<String>,
}

/// Writes files in one folder after another, keeping the latest open.
type OpenFolder = Option<(String, Output)>;

impl<'a> Export<'a> {
    /// Every entry, or the one that [`Assets::open`] was given.
    pub fn of_all(assets: &'a Assets) -> Self {
        let all = assets.named.map_or(0..assets.archive.entries().len(), |index| index..index + 1);
        Self::of(assets, all)
    }

    /// The entries at these positions alone.
    pub fn of(assets: &'a Assets, indexes: impl IntoIterator<Item = usize>) -> Self {
        let mut indexes: Vec<usize> = indexes.into_iter().collect();
        indexes.sort_unstable();
        indexes.dedup();
        Self { assets, indexes, style: Style::default(), kinds: Vec::new(), may_overwrite: false }
    }

    /// Sets what pictures are exported as.
    pub fn style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// Leaves out all but these kinds, unless there are none.
    pub fn only(self, kinds: impl IntoIterator<Item = AssetKind>) -> Self {
        Self { kinds: kinds.into_iter().collect(), ..self }
    }

    /// Lets files that exist be replaced. A link is replaced itself, not what it leads to.
    pub fn allow_overwrite(self, may_overwrite: bool) -> Self {
        Self { may_overwrite, ..self }
    }

    /// Decodes everything and tells what [`write`](Self::write) would do.
    pub fn rehearse(&self, folder: impl AsRef<Path>, job: &Job) -> Result<Exported> {
        let folder = folder.as_ref();
        let (tasks, report) = self.prepare(job)?;
        Ok(self.run(&tasks, report, job, |_, path, _| {
            let path = folder.join(path);
            let is_blocked = !self.may_overwrite && path.symlink_metadata().is_ok();
            if is_blocked { Err(Error::exists_already().in_file(path.display())) } else { Ok(()) }
        }))
    }

    /// Writes the files, making the folder if there is anything to export.
    pub fn write(&self, folder: impl AsRef<Path>, job: &Job) -> Result<Exported> {
        let (tasks, report) = self.prepare(job)?;
        if tasks.is_empty() {
            return Ok(report);
        }
        let root = Output::create(folder.as_ref(), self.may_overwrite)?;
        Ok(self.run(&tasks, report, job, |open, path, contents| {
            let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
            let output = match open.take() {
                Some((last, output)) if last == folder => output,
                _ => root.folder(folder)?,
            };
            open.insert((folder.into(), output)).1.write(name, contents, |_| {})
        }))
    }

    fn is_wanted(&self, kind: AssetKind) -> bool {
        self.kinds.is_empty() || self.kinds.contains(&kind)
    }

    /// Recognises the entries and names their files.
    fn prepare(&self, job: &Job) -> Result<(Vec<Task>, Exported)> {
        let Assets { archive, named, .. } = self.assets;
        self.indexes.iter().try_for_each(|&index| archive.entry(index).map(drop))?;
        let mut report = Exported::default();
        report.failures.extend(archive.problems().iter().filter(|_| named.is_none()).cloned());
        let formats = parallel::map(job.thread_count(), &self.indexes, |(), &index| {
            self.assets.recognise(index)
        });
        let (mut disk, mut chosen) = (DiskPaths::new(self.indexes.len()), Vec::new());
        for (&index, format) in self.indexes.iter().zip(formats) {
            let entry = &archive.entries()[index];
            let hints = self.assets.hints(entry);
            match format {
                Ok(Some(format)) if self.is_wanted(AssetKind::of(format.kind(&hints))) => {
                    let has_folders = archive.home(entry).0.info().has_folders;
                    let folder = if named.is_some() {
                        String::new()
                    } else {
                        disk.place(entry, has_folders).0
                    };
                    chosen.push((index, format, folder, Naming::new(format, &hints)));
                }
                Ok(None) if entry.kind != Kind::Marker && self.kinds.is_empty() => {
                    report.skipped.push(index)
                }
                Ok(_) => {}
                Err(error) => report.failures.push(error),
            }
        }
        // Of `wall.png` and `wall.tga`, the one that is a PNG already keeps its name.
        chosen.sort_by_key(|(.., naming)| !naming.is_verbatim());
        let name = |(index, format, folder, naming): (_, _, String, Naming)| Task {
            index,
            format,
            target: naming.claim(self.style, &mut disk, &folder),
            folder,
        };
        let mut tasks: Vec<Task> = chosen.into_iter().map(name).collect();
        tasks.sort_by_key(|task| task.index);
        archive
            .limits()
            .allow_decoded(self.size(&tasks))
            .map_err(|error| error.in_file(archive.label()))?;
        Ok((tasks, report))
    }

    fn size(&self, tasks: &[Task]) -> u64 {
        tasks
            .iter()
            .fold(0, |sum, task| sum.saturating_add(self.assets.archive.entries()[task.index].size))
    }

    fn run(
        &self,
        tasks: &[Task],
        mut report: Exported,
        job: &Job,
        put: impl Fn(&mut OpenFolder, &str, &[u8]) -> Result<()> + Sync,
    ) -> Exported {
        let progress = job.start(self.size(tasks));
        let batches = parallel::batches(tasks, BATCH, |task| self.size(std::slice::from_ref(task)));
        let outcomes = parallel::map(progress.threads, &batches, |open: &mut OpenFolder, batch| {
            let outcomes: Vec<_> = batch
                .iter()
                .map(|task| self.perform(task, |path, contents| put(open, path, contents)))
                .collect();
            progress.advance(self.size(batch));
            outcomes
        });
        report.gather(tasks.iter().map(|task| task.index).zip(outcomes.into_iter().flatten()));
        report
    }

    fn perform(&self, task: &Task, mut put: impl FnMut(&str, &[u8]) -> Result<()>) -> Outcome {
        let asset = match self.assets.decode_as(task.index, task.format) {
            Ok(asset) => asset,
            Err(error) => return Outcome { failures: vec![error], ..Outcome::default() },
        };
        let (files, mut outcome) = (asset.files_for(&task.target, self.style), Outcome::default());
        for error in files.failures {
            match error.kind {
                pakkit_assets::ErrorKind::Missing => {
                    outcome.missing.push((error.cause.clone(), blame(error, &asset.label)))
                }
                _ => outcome.failures.push(blame(error, &asset.label)),
            }
        }
        for (path, contents) in files.made {
            let path = [task.folder.as_str(), &path].concat();
            match put(&path, &contents) {
                Ok(()) => outcome.written.push((path, contents.len())),
                Err(error) => outcome.failures.push(error),
            }
        }
        outcome.overruling_palette =
            asset.palette.filter(|source| source.overrules_given).map(|source| source.label);
        outcome
    }
}

impl Exported {
    fn gather(&mut self, outcomes: impl Iterator<Item = (usize, Outcome)>) {
        // A palette that a thousand pictures lack is one error, with a count.
        let mut repeats: HashMap<String, (usize, usize)> = HashMap::default();
        for (index, Outcome { written, mut failures, missing, overruling_palette }) in outcomes {
            if written.is_empty() && failures.is_empty() && missing.is_empty() {
                self.skipped.push(index);
            }
            self.assets += usize::from(!written.is_empty());
            self.size += written.iter().map(|(_, len)| *len as u64).sum::<u64>();
            self.paths.extend(written.into_iter().map(|(path, _)| (index, path)));
            self.failures.append(&mut failures);
            for (cause, error) in missing {
                repeats.entry(cause).and_modify(|(_, more)| *more += 1).or_insert_with(|| {
                    self.failures.push(error);
                    (self.failures.len() - 1, 0)
                });
            }
            if let Some(label) = overruling_palette.filter(|_| self.warnings.is_empty()) {
                self.warnings.push(format!(
                    "the colours are from {label}; --palette serves only where the source has none"
                ));
            }
        }
        for (at, more) in repeats.into_values().filter(|(_, more)| *more > 0) {
            self.failures[at] =
                self.failures[at].clone().advise(format!("the same goes for {more} more"));
        }
        self.skipped.sort_unstable();
    }
}
