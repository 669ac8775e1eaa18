//! Carrying out an extraction, or rehearsing it.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use foldhash::{HashMap, HashMapExt};

use super::output::Output;
use super::{Extracted, Extraction};
use crate::archive::source::BUFFER;
use crate::archive::{Buffers, Entry, Inputs, MODE, MTIME, Origin};
use crate::base::platform::RealPath;
use crate::base::{AtPath, Error, Job, Progress, Result, address, parallel, platform};
use crate::open::folder::manifest;

impl Extraction {
    /// Tells what [`write`](Self::write) would do. It reads and checks the contents, and writes nothing.
    pub fn rehearse(&self, folder: impl AsRef<Path>) -> Result<Extracted> {
        let (folder, mut buffers) = (folder.as_ref(), Buffers::default());
        let (mut report, inputs) = (self.start_report(folder)?, Inputs::of(&self.archive));
        Output::rehearse_create(folder)?;
        let obstacle = |path: &str| Output::rehearse_write(folder, path, self.may_overwrite);
        for (index, path) in self.files() {
            let entry = &self.archive.entries()[index];
            let outcome = inputs.check(&folder.join(path)).and_then(|()| obstacle(path));
            report.count(
                entry,
                outcome
                    .and_then(|()| self.archive.stream(entry, &mut buffers, |_| Ok(())).map(drop)),
            );
        }
        let extras = self.extras.iter().map(|(path, _)| path);
        report.failures.extend(
            self.empty_folders.iter().chain(extras).filter_map(|path| obstacle(path).err()),
        );
        Ok(report)
    }

    /// Writes the files. An entry that fails leaves no file, and does not stop the others.
    pub fn write(&self, folder: impl AsRef<Path>, job: &Job) -> Result<Extracted> {
        let mut report = self.start_report(folder.as_ref())?;
        let (path, inputs) = (folder.as_ref(), Inputs::of(&self.archive));
        let root = Output::create(path, self.may_overwrite)?;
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
                            if self.may_overwrite {
                                inputs.check(&path.join(folder).join(name))?;
                            }
                            self.write_entry(entry, output, name, buffers, &progress)
                        }),
                    );
                }
                part
            });
        job.check().and(self.archive.require_unchanged(None))?;
        for mut part in outcomes {
            (report.files, report.size) = (report.files + part.files, report.size + part.size);
            report.failures.append(&mut part.failures);
        }
        report
            .failures
            .extend(self.empty_folders.iter().filter_map(|folder| root.folder(folder).err()));
        for (name, contents) in &self.extras {
            report.failures.extend(match name == manifest::FILE_NAME {
                true => {
                    root.write(name, contents, |file| set_time(file, manifest::EXTRACTED)).err()
                }
                false => root.write_path(name, contents).err(),
            });
        }
        if self.is_whole && self.may_overwrite && self.meets_another_manifest(path) {
            let stale = path.join(manifest::FILE_NAME);
            report.failures.extend(fs::remove_file(&stale).at_path(&stale).err());
        }
        Ok(report)
    }

    fn size(&self) -> u64 {
        let sound = self
            .files()
            .map(|(index, _)| &self.archive.entries()[index])
            .filter(|entry| entry.problem().is_none());
        sound.fold(0, |sum, entry| sum.saturating_add(entry.size))
    }

    /// Whether `folder` has a manifest that is not this archive's, and that no new one replaces.
    fn meets_another_manifest(&self, folder: &Path) -> bool {
        let own = |all: &Self| {
            all.extras
                .iter()
                .find(|(name, _)| name == manifest::FILE_NAME)
                .map(|(_, text)| text.clone())
        };
        let path = folder.join(manifest::FILE_NAME);
        path.is_file()
            && own(self).is_none()
            && fs::read(path).ok() != own(&Self::of_all(&self.archive))
    }

    fn start_report(&self, folder: &Path) -> Result<Extracted> {
        address::require_plain_path(folder)?;
        let source = Path::new(self.archive.label()).real_path();
        if matches!(self.archive.origin(), Origin::Folder { .. })
            && source.is_ok_and(|source| folder.real_path().is_ok_and(|output| output == source))
        {
            return Err(Error::refused("this is the folder that is being read")
                .advise("choose another output"))
            .at_path(folder);
        }
        let mut warnings = self.warnings.clone();
        if !(self.is_whole && self.may_overwrite) && self.meets_another_manifest(folder) {
            let name = manifest::FILE_NAME;
            warnings.push(format!("the folder has the {name} of another archive, which packing it would follow; delete that"));
        }
        self.archive
            .limits()
            .allow_decoded(self.size())
            .map_err(|error| error.in_file(self.archive.label()))?;
        Ok(Extracted {
            failures: self.archive.problems().to_vec(),
            warnings,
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
        progress: &Progress,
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

/// Some file systems refuse modes or times. The manifest has them in any case.
fn restore_attributes(entry: &Entry, file: &File) {
    if entry.attributes.integer(&MODE).is_some_and(|mode| mode & 0o100 != 0) {
        let _ = platform::make_executable(file);
    }
    entry.attributes.integer(&MTIME).into_iter().for_each(|seconds| set_time(file, seconds));
}

fn set_time(file: &File, seconds: i64) {
    let _ = manifest::system_time(seconds).map(|time| file.set_modified(time));
}
