//! Exporting many assets to a folder, on all cores.
//!
//! Names are handed out between recognising and decoding, in stored order, so that they do not
//! depend on which thread finishes first.

mod files;
mod report;

use std::path::Path;

pub use files::Style;
use files::{Files, Naming, Target};
pub use report::Exported;
use report::Outcome;

use crate::archive::Kind;
use crate::assets::{AssetKind, Assets, blame};
use crate::base::{Budget, Error, ErrorKind, Job, Result, parallel};
use crate::decoders::formats::common;
use crate::decoders::{self, Format, Shape, Turns};
use crate::jobs::extract::disk_paths::DiskPaths;
use crate::jobs::extract::output::Output;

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

#[derive(Clone, Copy)]
enum Subject {
    Asset(&'static Format),
    Document,
}

/// An entry whose format and names are settled.
struct Task {
    index: usize,
    subject: Subject,
    folder: String,
    target: Target,
}

/// Writes files in one folder after another, keeping the latest open.
type OpenFolder = Option<(String, Output)>;

impl<'a> Export<'a> {
    /// Every entry, or the one that [`Assets::open`] was given.
    pub fn of_all(assets: &'a Assets) -> Self {
        let all = assets
            .named_entry()
            .map_or(0..assets.archive().entries().len(), |index| index..index + 1);
        Self::of(assets, all)
    }

    /// The entries at these positions alone.
    pub fn of(assets: &'a Assets, indexes: impl IntoIterator<Item = usize>) -> Self {
        let mut indexes: Vec<usize> = indexes.into_iter().collect();
        indexes.sort_unstable();
        indexes.dedup();
        Self { assets, indexes, style: Style::Gltf, kinds: Vec::new(), may_overwrite: false }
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
        self.run(&tasks, report, job, |_, path, _| {
            let path = folder.join(path);
            let is_blocked = !self.may_overwrite && path.symlink_metadata().is_ok();
            if is_blocked { Err(Error::exists_already().in_file(path.display())) } else { Ok(()) }
        })
    }

    /// Writes the files, making the folder if there is anything to export.
    pub fn write(&self, folder: impl AsRef<Path>, job: &Job) -> Result<Exported> {
        let (tasks, report) = self.prepare(job)?;
        if tasks.is_empty() {
            return Ok(report);
        }
        let root = Output::create(folder.as_ref(), self.may_overwrite)?;
        self.run(&tasks, report, job, |open, path, contents| {
            let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
            let output = match open.take() {
                Some((last, output)) if last == folder => output,
                _ => root.folder(folder)?,
            };
            open.insert((folder.into(), output)).1.write(name, contents, |_| {})
        })
    }

    fn is_wanted(&self, kind: AssetKind) -> bool {
        self.kinds.is_empty() || self.kinds.contains(&kind)
    }

    fn recognise(&self, index: usize) -> Result<Option<(Subject, AssetKind, Naming)>> {
        let format = self.assets.recognise(index)?;
        let hints = self.assets.hints(&self.assets.archive().entries()[index]);
        let (stem, extension) = hints.stem_and_extension();
        if self.assets.is_document(index, format)? {
            let naming =
                Naming { shape: Shape::Document, stem: stem.into(), extension: Vec::new() };
            return Ok(Some((Subject::Document, AssetKind::Document, naming)));
        }
        Ok(format.map(|format| {
            // A script is passed on as it is, whether or not it can be parsed.
            let reader = if format.shape == Shape::TEXT { common::TEXT } else { format };
            (Subject::Asset(reader), format.kind(&hints), Naming::new(format, stem, extension))
        }))
    }

    /// Recognises the entries and names their files.
    fn prepare(&self, job: &Job) -> Result<(Vec<Task>, Exported)> {
        let (archive, named) = (self.assets.archive(), self.assets.named_entry());
        self.indexes.iter().try_for_each(|&index| archive.entry(index).map(drop))?;
        let mut report = Exported::default();
        report.failures.extend(archive.problems().iter().filter(|_| named.is_none()).cloned());
        let subjects = parallel::map(job.thread_count(), &self.indexes, |(), &index| {
            job.check().and_then(|()| self.recognise(index))
        });
        job.check()?;
        let (mut disk, mut chosen) = (DiskPaths::new(self.indexes.len()), Vec::new());
        for (&index, subject) in self.indexes.iter().zip(subjects) {
            let entry = &archive.entries()[index];
            match subject {
                Ok(Some((subject, kind, naming))) if self.is_wanted(kind) => {
                    let has_folders = archive.home(entry).0.info().has_folders;
                    let folder = if named.is_some() {
                        String::new()
                    } else {
                        disk.place(entry, has_folders).0
                    };
                    chosen.push((index, subject, folder, naming));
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
        let name = |(index, subject, folder, naming): (_, _, String, Naming)| Task {
            index,
            subject,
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
        tasks.iter().fold(0, |sum, task| {
            sum.saturating_add(self.assets.archive().entries()[task.index].size)
        })
    }

    fn run(
        &self,
        tasks: &[Task],
        mut report: Exported,
        job: &Job,
        put: impl Fn(&mut OpenFolder, &str, &[u8]) -> Result<()> + Sync,
    ) -> Result<Exported> {
        let progress = job.start(self.size(tasks));
        let budget = Budget::new(*self.assets.archive().limits());
        let turns = Turns::new(progress.threads);
        let batches = parallel::batches(tasks, BATCH, |task| self.size(std::slice::from_ref(task)));
        let outcomes = parallel::map(progress.threads, &batches, |open: &mut OpenFolder, batch| {
            let perform = |task| {
                job.check()?;
                Ok(self.perform(task, &budget, &turns, |path, contents| put(open, path, contents)))
            };
            let outcomes = batch.iter().map(perform).collect::<Result<Vec<_>>>()?;
            progress.advance(self.size(batch)).map(|()| outcomes)
        });
        let outcomes = outcomes.into_iter().collect::<Result<Vec<_>>>()?;
        report.gather(tasks.iter().map(|task| task.index).zip(outcomes.into_iter().flatten()));
        Ok(report)
    }

    fn perform(
        &self,
        task: &Task,
        budget: &Budget,
        turns: &Turns,
        mut put: impl FnMut(&str, &[u8]) -> Result<()>,
    ) -> Outcome {
        let mut outcome = Outcome::default();
        // Levels and values take many times their file's size in memory.
        let growth = if matches!(task.subject, Subject::Document) { 16 } else { 1 };
        let size = self.size(std::slice::from_ref(task)).saturating_mul(growth);
        let done = turns.take(size, |room| {
            for (path, contents) in self.make_files(task, budget, room, &mut outcome)? {
                let path = [task.folder.as_str(), &path].concat();
                match put(&path, &contents) {
                    Ok(()) => outcome.written.push((path, contents.len())),
                    Err(error) => outcome.failures.push(error),
                }
            }
            Ok(())
        });
        outcome.failures.extend(done.err());
        outcome
    }

    /// Frames that cannot be drawn go into `outcome`, and leave the others to be written.
    fn make_files(
        &self,
        task: &Task,
        budget: &Budget,
        room: decoders::Budget,
        outcome: &mut Outcome,
    ) -> Result<Vec<(String, Vec<u8>)>> {
        let Subject::Asset(format) = task.subject else {
            let (Some(document), Target::Folder(folder)) =
                (self.assets.document(task.index)?, &task.target)
            else {
                return Ok(Vec::new());
            };
            let files = document.export(self.style.animation())?.into_iter();
            return Ok(files
                .map(|(name, contents)| (format!("{folder}/{name}"), contents))
                .collect());
        };
        // Pixels count as decoded bytes, since many small entries can each hold a huge picture.
        let label = || self.assets.label(&self.assets.archive().entries()[task.index]);
        let spend = |pixels| budget.spend_decoded(pixels).map_err(|error| error.in_file(label()));
        spend(0)?;
        let mut asset = self.assets.decode_as(task.index, format, room)?;
        if !asset.frames().is_empty() {
            // The largest pictures leave no room for their file beside their pixels and their PNG.
            asset.bytes = Vec::new();
        }
        spend(asset.frames().iter().map(|frame| (frame.size().0 * frame.size().1) as u64).sum())?;
        let Files { made, failures, .. } = asset.files_for(&task.target, self.style);
        if format.shape == Shape::Scene {
            spend(made.iter().map(|(_, contents)| contents.len() as u64).sum())?;
            let lacks = asset.warnings().iter().filter(|_| self.style == Style::Gltf);
            outcome.warnings.extend(lacks.map(|lack| format!("{}: {lack}", asset.label)));
        }
        for error in failures {
            let is_missing = error.kind() == ErrorKind::NotFound;
            let list = if is_missing { &mut outcome.missing } else { &mut outcome.failures };
            list.push(blame(error, &asset.label));
        }
        outcome.overruling_palette =
            asset.palette.filter(|source| source.overrules_given).map(|source| source.label);
        Ok(made)
    }
}
