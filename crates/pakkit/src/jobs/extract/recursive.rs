//! Extracting a source with every archive inside it, and recording where each file came from.

use std::fmt::Write;
use std::path::Path;

use foldhash::HashSet;

use super::disk_paths::DiskPaths;
use super::output::Output;
use super::{Extracted, Extraction};
use crate::archive::Archive;
use crate::base::{Job, Result};
use crate::jobs::nested::Nested;
use crate::jobs::pattern::Patterns;

const RECORD: &str = "pakkit-origins.tsv";
/// The entries of `pak0.pak` go into `pak0.pak.files`, beside it.
const SUFFIX: &str = ".files";

/// An extraction that also steps into every archive inside the source.
///
/// Each nested archive is written as a file, and its entries into a folder beside it whose name ends
/// in `.files`. `pakkit-origins.tsv` lists each file's SHA-256, size, path and address.
#[derive(Clone, Debug)]
pub struct RecursiveExtraction {
    source: Archive,
    patterns: Patterns,
    may_overwrite: bool,
}

/// An archive on the way to the current one.
struct Outer {
    /// Below the output, with a closing slash.
    folder: String,
    /// Where a whole extraction puts each entry.
    paths: Vec<Option<String>>,
    taken: DiskPaths,
}

impl RecursiveExtraction {
    /// The entries that `patterns` choose in `source` and in each archive inside it.
    pub fn of(source: &Archive, patterns: Patterns) -> Self {
        Self { source: source.clone(), patterns, may_overwrite: false }
    }

    /// Lets files that exist be replaced.
    pub fn allow_overwrite(self, may_overwrite: bool) -> Self {
        Self { may_overwrite, ..self }
    }

    /// Writes the files and their record, and tells `listener` each file's position in its
    /// archive and its path below `folder`.
    pub fn write(
        &self,
        folder: impl AsRef<Path>,
        job: &Job,
        listener: impl FnMut(usize, String),
    ) -> Result<Extracted> {
        self.run(folder.as_ref(), job, false, listener)
    }

    /// Tells what [`write`](Self::write) would do, and writes nothing.
    pub fn rehearse(
        &self,
        folder: impl AsRef<Path>,
        job: &Job,
        listener: impl FnMut(usize, String),
    ) -> Result<Extracted> {
        self.run(folder.as_ref(), job, true, listener)
    }

    fn run(
        &self,
        root: &Path,
        job: &Job,
        is_rehearsal: bool,
        mut listener: impl FnMut(usize, String),
    ) -> Result<Extracted> {
        let (mut all, mut way) = (Extracted::default(), Vec::new());
        let (mut record, mut record_name) =
            (String::from("sha256\tsize\tpath\taddress\n"), String::new());
        let outcome = self.source.walk(job, |nested| {
            let nested = match nested {
                Ok(nested) => nested,
                Err(error) => {
                    all.failures.push(error);
                    return Ok(());
                }
            };
            let (folder, extraction) = self.enter(nested, &mut way);
            if let [source] = &mut way[..] {
                record_name = source.taken.claim("", RECORD, false);
            }
            if !self.patterns.is_empty() && extraction.files().next().is_none() {
                return Ok(());
            }
            let output = root.join(&folder);
            let done = require_no_link(root, &folder).and_then(|()| match is_rehearsal {
                true => extraction.rehearse(&output),
                false => extraction.write(&output, job),
            });
            let mut done = match done {
                Err(error) if !folder.is_empty() && job.check().is_ok() => {
                    Extracted { failures: vec![error], ..Extracted::default() }
                }
                done => done?,
            };
            extraction.files().for_each(|(index, path)| listener(index, [&folder, path].concat()));
            if !is_rehearsal && done.files > 0 {
                add_to_record(&mut record, nested, &extraction, (root, &folder), &done, job)?;
            }
            (all.files, all.size) = (all.files + done.files, all.size + done.size);
            all.failures.append(&mut done.failures);
            all.warnings.extend(done.warnings.into_iter().map(|warning| match folder.is_empty() {
                true => warning,
                false => format!("{}: {warning}", nested.archive.label()),
            }));
            Ok(())
        });
        // What was written before a limit was reached is recorded too.
        let recorded = match is_rehearsal {
            _ if outcome.is_err() && all.files == 0 => Ok(()),
            true => Output::rehearse_write(root, &record_name, self.may_overwrite),
            false => Output::create(root, self.may_overwrite)
                .and_then(|root| root.write_path(&record_name, record.as_bytes())),
        };
        all.failures.extend(recorded.err());
        let mut told = HashSet::default();
        all.failures.retain(|failure| told.insert(failure.to_string()));
        outcome.map(|()| all)
    }

    /// The folder for an archive's entries, and those of them that are wanted.
    fn enter(&self, nested: &Nested, way: &mut Vec<Outer>) -> (String, Extraction) {
        way.truncate(nested.positions.len());
        let folder =
            way.last_mut().zip(nested.positions.last()).map_or_else(String::new, |(outer, &at)| {
                let path = outer.paths[at].as_deref().unwrap_or_default();
                let (above, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
                // Claimed as a file, since two archives must never share a folder.
                format!(
                    "{}{}/",
                    outer.folder,
                    outer.taken.claim(above, &[name, SUFFIX].concat(), false)
                )
            });
        let archive = &nested.archive;
        let mut taken = DiskPaths::new(archive.entries().len());
        let whole = Extraction::of_all_among(archive, &mut taken);
        way.push(Outer { folder: folder.clone(), paths: whole.paths.clone(), taken });
        let mut wanted = whole.allow_overwrite(self.may_overwrite);
        if !self.patterns.is_empty() {
            let chosen = self.patterns.select(archive).indexes;
            let others = wanted
                .paths
                .iter_mut()
                .enumerate()
                .filter(|(at, _)| chosen.binary_search(at).is_err());
            others.for_each(|(_, path)| *path = None);
            wanted = Extraction {
                extras: Vec::new(),
                empty_folders: Vec::new(),
                warnings: Vec::new(),
                is_whole: false,
                ..wanted
            };
        }
        (folder, wanted)
    }
}

/// A nested archive's folder is opened by its path, which a link in the output could redirect.
fn require_no_link(root: &Path, folder: &str) -> Result<()> {
    Output::rehearse_write(root, folder, false)
}

fn add_to_record(
    record: &mut String,
    nested: &Nested,
    extraction: &Extraction,
    (root, folder): (&Path, &str),
    done: &Extracted,
    job: &Job,
) -> Result<()> {
    let blocked: HashSet<&str> =
        done.failures.iter().filter_map(|failure| failure.file()).collect();
    let is_written = |(_, path): &(usize, &str)| {
        let path = root.join(folder).join(path);
        done.failures.is_empty() || (path.is_file() && !blocked.contains(&*path.to_string_lossy()))
    };
    let (indexes, paths): (Vec<usize>, Vec<&str>) = extraction.files().filter(is_written).unzip();
    let hashes = nested.archive.sha256(&indexes, &job.quiet())?;
    for ((index, path), hash) in indexes.into_iter().zip(paths).zip(hashes) {
        if let (Ok(hash), Some(address)) = (hash, nested.address(index)) {
            let size = nested.archive.entries()[index].size;
            let _ = writeln!(record, "{hash}\t{size}\t{folder}{path}\t{address}");
        }
    }
    Ok(())
}
