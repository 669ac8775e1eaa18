//! Saving by replacement: write a temporary file, check it, sync it, rename it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::Plan;
use super::outside::Outside;
use crate::archive::parts::find_on_disk;
use crate::archive::writer::Sink;
use crate::archive::writer::sink::{Settings, Written};
use crate::archive::{Archive, Entry, Index, Place, Source, Stamp, changed_before_save};
use crate::base::platform::folder_of;
use crate::base::temporary::{Temporary, uninterrupted};
use crate::base::{AtPath, Error, ErrorKind, Job, Name, Result, address, platform};

/// What a save wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Saved {
    /// The size of the file, and of its parts if it has any.
    pub size: u64,
    /// The bytes that an append has left unused.
    pub dead_space: u64,
}

/// The file that a save makes or replaces.
pub(super) struct Target {
    /// Links are resolved, so that saving through one changes the pack and keeps the link.
    pub path: PathBuf,
    pub label: String,
    /// What the file looked like, if there is one.
    pub stamp: Option<Stamp>,
    old_parts: Vec<Name>,
}

impl Target {
    pub fn for_edit(original: &Archive, path: &Path, stamp: &Stamp) -> Result<Self> {
        let old_parts = original.index().parts.owned.clone();
        Ok(Self {
            path: resolve_links(path)?,
            label: original.label().into(),
            stamp: Some(stamp.clone()),
            old_parts,
        })
    }

    fn at(path: &Path, may_overwrite: bool) -> Result<Self> {
        address::require_plain_path(path)?;
        if platform::is_reserved_here(&path.file_name().unwrap_or_default().to_string_lossy()) {
            let reserved = Error::refused("Windows keeps this name for a device or a stream");
            return Err(reserved.advise("choose another name")).at_path(path);
        }
        let resolved = resolve_links(path)?;
        let stamp = match resolved.exists() {
            true if !may_overwrite => return Err(Error::exists_already()).at_path(path),
            true => Some(Stamp::of(&Source::open(path)?).at_path(path)?),
            false if folder_of(&resolved).is_dir() => None,
            false => {
                return Err(
                    Error::refused("its folder does not exist").advise("make the folder first")
                )
                .at_path(path);
            }
        };
        Ok(Self { path: resolved, label: path.display().to_string(), stamp, old_parts: Vec::new() })
    }

    /// The file that would be replaced, unless its owner has said no.
    pub fn old_file(&self) -> Result<Option<fs::Metadata>> {
        let old = self.stamp.as_ref().and_then(|_| fs::metadata(&self.path).ok());
        old.iter().try_for_each(refuse_if_read_only)?;
        Ok(old)
    }

    pub fn for_new_file(plan: &Plan, path: &Path) -> Result<Self> {
        plan.check().at_path(path)?;
        plan.inputs.check(path)?;
        let mut target = Self::at(path, plan.may_overwrite)?;
        target.old_parts = plan.format.parts_of(&target.path);
        Ok(target)
    }
}

fn resolve_links(path: &Path) -> Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut resolved = path.to_path_buf();
    for _ in 0..MOST_LINKS {
        let Ok(next) = fs::read_link(&resolved) else { return Ok(resolved) };
        resolved = folder_of(&resolved).join(next);
    }
    Err(Error::refused("its links lead in a circle").advise("remove the link")).at_path(path)
}

pub(super) fn to_file(plan: &Plan, target: &Target, job: &Job) -> Result<Saved> {
    write_and_switch(target, |file| fill(plan, file, target, job))
        .map_err(|error| error.in_file(&target.label))
}

/// Does all but the switch.
pub(super) fn rehearse(plan: &Plan, target: &Target, job: &Job) -> Result<()> {
    let run = || {
        target.old_file()?;
        let (file, entries) =
            (tempfile::tempfile_in(folder_of(&target.path))?, plan.archive.entries());
        if !entries.iter().all(|entry| matches!(entry.place, Place::Disk(_) | Place::Empty)) {
            return fill(plan, &file, target, job).map(drop);
        }
        // Loose files have no checksum or codec to fail on, so gigabytes of them need not be packed:
        // each is opened, and the writer runs up to its first contents.
        (0..entries.len()).try_for_each(|at| plan.archive.reader(at).map(drop))?;
        let stopped = Job::new();
        stopped.cancel();
        match fill(plan, &file, target, &stopped) {
            Err(error) if error.kind() != ErrorKind::Cancelled => Err(error),
            _ => Ok(()),
        }
    };
    run().map_err(|error| error.in_file(&target.label))
}

fn fill(plan: &Plan, file: &File, target: &Target, job: &Job) -> Result<Written> {
    // An input that has been rewritten looks damaged, and the change is the better thing to report.
    let written = write(plan, file, Some(&target.path), None, job)
        .map_err(|error| require_unchanged_inputs(plan).err().unwrap_or(error))?;
    confirm(plan, Source::from_file(file.try_clone()?)?, &target.label)?;
    require_unchanged_inputs(plan)?;
    Ok(written)
}

/// An edited pack that was only replaced is still whole behind its open handle, so its edits can
/// be rescued under another name. Saving over it is refused when it is locked.
fn require_unchanged_inputs(plan: &Plan) -> Result<()> {
    if let Some(original) = &plan.original {
        original
            .require_unwritten()
            .map_err(|_| changed_before_save().in_file(original.label()))?;
    }
    let mut inputs = [&plan.archive].into_iter().chain(&plan.earlier_build);
    inputs.try_for_each(|input| input.require_unchanged_to_save(plan.original.as_ref()))
}

/// Saves a file that is no archive just as safely.
pub(crate) fn save_bytes(path: &Path, bytes: &[u8], may_overwrite: bool) -> Result<Saved> {
    let fill = |file: &File| {
        platform::write_all_at(file, bytes, 0)?;
        Ok(Written { len: bytes.len() as u64, ..Written::default() })
    };
    write_and_switch(&Target::at(path, may_overwrite)?, fill).at_path(path)
}

/// Fails as [`save_bytes`] would before it starts to write.
pub(crate) fn check_new_file(path: &Path, may_overwrite: bool) -> Result<()> {
    Target::at(path, may_overwrite)?.old_file().map(drop).at_path(path)
}

fn write_and_switch(target: &Target, fill: impl FnOnce(&File) -> Result<Written>) -> Result<Saved> {
    let folder = folder_of(&target.path);
    let old = target.old_file()?;
    let (temporary, file) = Temporary::create(folder)?;
    old.iter().try_for_each(|old| platform::inherit_access(&file, old))?;
    let written = fill(&file)?;

    let mut size = written.len;
    for part in &written.parts {
        let file = File::options().write(true).open(part.temporary.path())?;
        size += file.metadata()?.len();
        if let Some(old) = &old {
            platform::inherit_access(&file, old)?;
            file.sync_all()?;
        }
    }
    // A file that did not exist has nothing to lose, so it is spared the wait for the disk.
    if old.is_some() {
        file.sync_all()?;
    }
    drop(file);
    switch(target, temporary, written)?;
    Ok(Saved { size, dead_space: 0 })
}

/// Puts the new files in place. Until the last rename, the old archive is untouched.
fn switch(target: &Target, temporary: Temporary, written: Written) -> Result<()> {
    let folder = folder_of(&target.path);
    let lock = target.stamp.as_ref().map(|stamp| stamp.lock(&target.path)).transpose()?;
    let _step = uninterrupted();
    let mut new_parts = Vec::new();
    for part in written.parts {
        rename_without_replacing(part.temporary, &part.path).at_path(&part.path)?;
        new_parts.push(Temporary::adopt(part.path));
    }
    let Some(lock) = lock else {
        rename_without_replacing(temporary, &target.path)?;
        new_parts.into_iter().for_each(Temporary::keep);
        return Ok(());
    };
    if !new_parts.is_empty() {
        platform::sync_folder(folder)?;
    }
    lock.replace(&target.path, temporary.path())?;
    temporary.keep();
    let old_parts =
        target.old_parts.iter().filter_map(|name| find_on_disk(folder, &[name.as_bytes()]));
    let old_parts: Vec<PathBuf> = old_parts
        .filter(|old| {
            !written.kept_parts.contains(old) && new_parts.iter().all(|new| new.path() != old)
        })
        .collect();
    new_parts.into_iter().for_each(Temporary::keep);
    platform::sync_folder(folder).map_err(|error| saved_but_not_synced(&error))?;
    remove_old_parts(&target.path, old_parts);
    Ok(())
}

/// The save has succeeded, and a part that stays behind only takes room. So a read-only one stays,
/// and all do if a pack whose name differs only in case may be using them.
fn remove_old_parts(pack: &Path, parts: Vec<PathBuf>) {
    let name = pack.file_name().unwrap_or_default();
    let namesakes = || {
        let files = folder_of(pack).read_dir().into_iter().flatten().flatten();
        files.filter(|file| file.file_name().eq_ignore_ascii_case(name)).count()
    };
    if !parts.is_empty() && namesakes() == 1 {
        let is_writable =
            |part: &PathBuf| part.metadata().is_ok_and(|part| !part.permissions().readonly());
        parts.into_iter().filter(is_writable).for_each(|part| drop(fs::remove_file(part)));
    }
}

/// A rename would go through all the same, but the file's owner has said no.
pub(super) fn refuse_if_read_only(metadata: &fs::Metadata) -> Result<()> {
    if metadata.permissions().readonly() {
        return Err(Error::refused("the file is read-only")
            .advise("make it writable or save under another name"));
    }
    Ok(())
}

pub(super) fn saved_but_not_synced(error: &io::Error) -> Error {
    Error::from(io::Error::other(format!(
        "the new file is in place, but the disk did not confirm it ({error})"
    )))
    .advise("check the disk")
}

fn rename_without_replacing(temporary: Temporary, path: &Path) -> Result<()> {
    match fs::hard_link(temporary.path(), path) {
        Ok(()) => Ok(()),
        Err(_) if path.exists() => Err(Error::exists_already()),
        // FAT and some network file systems have no hard links.
        Err(_) => Ok(fs::rename(temporary.path(), path).map(|()| temporary.keep())?),
    }
}

pub(super) fn to_nameless_file(plan: &Plan, job: &Job) -> Result<Source> {
    let build = || {
        let file = tempfile::tempfile()?;
        write(plan, &file, None, None, job)?;
        let source = Source::from_file(file)?;
        confirm(plan, source.clone(), plan.archive.label())?;
        require_unchanged_inputs(plan)?;
        Ok::<_, Error>(source)
    };
    build().map_err(|error| error.in_file(plan.archive.label()))
}

/// Runs the format's writer. With `extends`, the output goes after that archive's last byte.
pub(super) fn write(
    plan: &Plan,
    file: &File,
    target: Option<&Path>,
    extends: Option<&Archive>,
    job: &Job,
) -> Result<Written> {
    let writer = plan.format.writer()?;
    let progress = job.start(plan.archive.total_size());
    let settings = Settings {
        target,
        rules: writer.rules(),
        encoding: plan.encoding,
        progress,
        original: plan.original.as_ref(),
        extends,
        earlier_build: plan.earlier_build.as_ref(),
    };
    let mut sink =
        Sink::new(file, extends.map_or(0, |archive| archive.index().source.len()), &settings);
    writer.write(&plan.archive, &mut sink)?;
    if let Some(original) = plan.original.as_ref().filter(|_| extends.is_none()) {
        Outside::of(original).put_tail(&mut sink)?;
    }
    sink.finish()
}

/// Reads the new file's index back, and fails unless it lists just what was planned.
pub(super) fn confirm(plan: &Plan, source: Source, label: &str) -> Result<()> {
    let index = Index::new(source, label.into(), *plan.archive.limits());
    let (planned, mut count, mut difference) = (plan.archive.entries(), 0, None);
    let keeps_names = plan.format.writer()?.rules().keeps_names;
    let found = Archive::scan_as(plan.format, index, &mut |listed| {
        let differs = |planned: &&Entry| {
            (keeps_names && planned.name != listed.name)
                || planned.size != listed.size
                || listed.problem().is_some()
        };
        if let Some(planned) = planned.get(count).filter(differs) {
            difference.get_or_insert_with(|| {
                format!(
                    "\"{}\" of {} bytes would read back as \"{}\" of {} bytes",
                    planned.name, planned.size, listed.name, listed.size
                )
            });
        }
        count += 1;
    })?;
    let fault = match difference {
        Some(difference) => difference,
        None if planned.len() != count => {
            format!("{} entries would read back as {count}", planned.len())
        }
        None => return found.problems.into_iter().next().map_or(Ok(()), Err),
    };
    Err(Error::refused(format!("nothing was saved, since {fault}"))
        .advise("rename the entry or choose another format"))
}
