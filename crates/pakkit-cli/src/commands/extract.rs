use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use pakkit::{Archive, Extracted, Extraction, Job, Patterns, RecursiveExtraction};
use serde::Serialize;

use super::source::{SourceFlags, select};
use crate::context::Context;
use crate::output::{self, Failure, Outcome, Status};
use crate::units;

/// Write entries to a folder
#[derive(clap::Args)]
#[command(
    after_help = "Where the files alone could not rebuild the archive, extracting all of it also writes
.pakkit-manifest, which `pakkit create` follows.

Examples:
  pakkit extract pak0.pak -o pak0
  pakkit extract pak0.pak 'sound/weapons/*.wav' -o sounds
  pakkit extract cdrom.iso -o cdrom --recursive
  pakkit extract quake --engine quake --mod mymod -o flat"
)]
pub struct Extract {
    /// An archive, a folder or a game
    source: PathBuf,
    /// Globs that ignore case; *.wav matches in any folder
    #[arg(value_name = "PATTERN")]
    patterns: Vec<OsString>,
    /// The folder to write to; it is made if need be
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    /// Replace files that exist
    #[arg(long, short)]
    force: bool,
    /// List what would be written, and write nothing
    #[arg(long, short = 'n')]
    dry_run: bool,
    /// Also extract every archive inside, and record where each file came from
    #[arg(long, short)]
    recursive: bool,
    #[command(flatten)]
    flags: SourceFlags,
}

#[derive(Serialize)]
struct Report<'a> {
    written: bool,
    #[serde(flatten)]
    extracted: &'a Extracted,
    paths: Vec<File>,
}

#[derive(Serialize)]
struct File {
    index: usize,
    path: String,
}

impl Extract {
    pub fn run(self, context: &mut Context) -> Outcome {
        let archive = self.flags.open(context, &self.source)?;
        let (extracted, paths, status) = match self.recursive {
            true => self.extract_recursively(context, &archive)?,
            false => self.extract(context, &archive)?,
        };
        output::warnings(archive.warnings().iter().chain(&extracted.warnings));
        let status = status.max(output::errors(&extracted.failures));
        if context.json {
            context.print_json(&Report { written: !self.dry_run, extracted: &extracted, paths })?;
            return Ok(status);
        }
        if self.dry_run {
            paths.iter().try_for_each(|File { path, .. }| {
                writeln!(context.out, "{}", output::shown(&self.output.join(path)))
            })?;
        }
        let (verb, files) = (
            if self.dry_run { "Would extract" } else { "Extracted" },
            units::count(extracted.files, "file", "files"),
        );
        writeln!(
            context.out,
            "{verb} {files}, {}, to {}",
            units::size(extracted.size),
            output::shown(&self.output)
        )?;
        Ok(status)
    }

    fn extract(
        &self,
        context: &Context,
        archive: &Archive,
    ) -> Result<(Extracted, Vec<File>, Status), Failure> {
        let (indexes, status) = select(archive, &self.patterns)?;
        let extraction = if self.patterns.is_empty() {
            Extraction::of_all(archive)
        } else {
            Extraction::of(archive, &indexes)?
        };
        let extraction = extraction.allow_overwrite(self.force);
        let extracted = if self.dry_run {
            extraction.rehearse(&self.output)
        } else {
            context.with_progress("Extracting", |job| extraction.write(&self.output, job))
        }?;
        let shown = extraction.files().filter(|_| context.json || self.dry_run);
        Ok((
            extracted,
            shown.map(|(index, path)| File { index, path: path.into() }).collect(),
            status,
        ))
    }

    fn extract_recursively(
        &self,
        context: &Context,
        archive: &Archive,
    ) -> Result<(Extracted, Vec<File>, Status), Failure> {
        let patterns =
            Patterns::new(self.patterns.iter().map(|pattern| pattern.as_encoded_bytes()))?;
        let extraction = RecursiveExtraction::of(archive, patterns).allow_overwrite(self.force);
        let mut paths = Vec::new();
        let extracted = context.with_progress("Extracting", |job: &Job| {
            let listener = |index, path| paths.push(File { index, path });
            match self.dry_run {
                true => extraction.rehearse(&self.output, job, listener),
                false => extraction.write(&self.output, job, listener),
            }
        })?;
        let matches_nothing = paths.is_empty() && !self.patterns.is_empty();
        if matches_nothing {
            output::warning(format_args!("{}: nothing matches", archive.label()));
        }
        Ok((extracted, paths, Status::negative_if(matches_nothing)))
    }
}
