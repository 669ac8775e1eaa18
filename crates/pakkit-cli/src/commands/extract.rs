use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use pakkit::{Extracted, Extraction};
use serde::Serialize;

use super::source::{SourceFlags, select};
use crate::context::Context;
use crate::output::{self, Outcome};
use crate::units;

/// Write entries to a folder
#[derive(clap::Args)]
#[command(
    after_help = "Where the files alone could not rebuild the archive, extracting all of it also writes
.pakkit-manifest, which `pakkit create` follows.

Examples:
  pakkit extract pak0.pak -o pak0
  pakkit extract pak0.pak 'sound/weapons/*.wav' -o sounds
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
    #[command(flatten)]
    flags: SourceFlags,
}

#[derive(Serialize)]
struct Report<'a> {
    written: bool,
    #[serde(flatten)]
    extracted: &'a Extracted,
    paths: Vec<File<'a>>,
}

#[derive(Serialize)]
struct File<'a> {
    index: usize,
    path: &'a str,
}

impl Extract {
    pub fn run(self, context: &mut Context) -> Outcome {
        let archive = self.flags.open(context, &self.source)?;
        let (indexes, status) = select(&archive, &self.patterns)?;
        let extraction = if self.patterns.is_empty() {
            Extraction::of_all(&archive)
        } else {
            Extraction::of(&archive, &indexes)?
        };
        let extraction = extraction.allow_overwrite(self.force);
        let extracted = if self.dry_run {
            extraction.rehearse(&self.output)
        } else {
            context.with_progress("Extracting", |job| extraction.write(&self.output, job))
        }?;
        output::warnings(archive.warnings().iter().chain(&extracted.warnings));
        let status = status.max(output::errors(&extracted.failures));
        if context.json {
            let paths = extraction.files().map(|(index, path)| File { index, path }).collect();
            context.print_json(&Report { written: !self.dry_run, extracted: &extracted, paths })?;
            return Ok(status);
        }
        if self.dry_run {
            extraction.files().try_for_each(|(_, path)| {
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
}
