use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use pakkit::game::BundleOptions;
use pakkit::{Archive, Extracted, Extraction};
use serde::Serialize;

use super::needs::MapFlags;
use crate::context::Context;
use crate::output::{self, Outcome, Status};
use crate::saving::NewFileFlags;
use crate::units;

/// Pack maps with all that they need and a clean install lacks
#[derive(clap::Args)]
#[command(
    after_help = "OUT is a folder if it exists as one, ends in / or has no extension. A Doom bundle is a PWAD with the
walls and flats that the maps use. If a needed file is missing, nothing is written and the exit
status is 1.

Examples:
  pakkit bundle quake3 mymap --engine ioquake3 -o mymap.pk3
  pakkit bundle Half-Life de_mine --mod cstrike --stock clean-install --res -o de_mine.zip
  pakkit bundle doom2.wad MAP01 --mod textures.wad --mod mine.wad -o release.wad"
)]
pub struct Bundle {
    /// The game's folder or its IWAD, or a map's own file in a game
    game: PathBuf,
    /// Globs that ignore case, or a map's name [default: all maps and models]
    #[arg(value_name = "PATTERN")]
    patterns: Vec<OsString>,
    /// The pack or the folder to write
    #[arg(long, short, value_name = "OUT")]
    output: PathBuf,
    /// Add GoldSrc's maps/NAME.res, which has a server send the files
    #[arg(long)]
    res: bool,
    /// Write the bundle even if a needed file is missing
    #[arg(long)]
    allow_missing: bool,
    #[command(flatten)]
    file: NewFileFlags,
    #[command(flatten)]
    flags: MapFlags,
}

#[derive(Serialize)]
struct Report<'a> {
    written: bool,
    #[serde(flatten)]
    extracted: &'a Extracted,
}

impl Bundle {
    pub fn run(self, context: &mut Context) -> Outcome {
        let game = self.flags.open(context, &self.game)?;
        let needs = self.flags.follow(context, &game, &self.patterns)?;
        let options =
            BundleOptions::new().allow_missing(self.allow_missing).download_list(self.res);
        let is_negative =
            needs.lacks_needed() && !self.allow_missing || !needs.unmatched.is_empty();
        let bundle = match needs.bundle(options) {
            Err(error) if is_negative && needs.problems.is_empty() => {
                output::error(error);
                return Ok(Status::Negative);
            }
            bundle => bundle?,
        };
        let ends_in_slash = self.output.to_string_lossy().ends_with(std::path::is_separator);
        let is_folder = ends_in_slash || self.output.is_dir() || self.output.extension().is_none();
        if is_folder && self.file.format.is_none() {
            return self.extract(context, &bundle);
        }
        let plan = self.file.draft_copy(bundle, None, &self.output)?.plan();
        if self.file.save.dry_run && !context.json {
            let mut entries = plan.preview().entries().iter();
            entries.try_for_each(|entry| writeln!(context.out, "{}", entry.path()))?;
        }
        self.file.save(context, plan, &self.output)
    }

    fn extract(&self, context: &mut Context, bundle: &Archive) -> Outcome {
        let extraction = Extraction::of_all(bundle).allow_overwrite(self.file.force);
        let is_real = !self.file.save.dry_run;
        let mut extracted = match is_real {
            true => context.with_progress("Writing", |job| extraction.write(&self.output, job))?,
            false => extraction.rehearse(&self.output)?,
        };
        extracted.warnings.extend_from_slice(bundle.warnings());
        output::warnings(&extracted.warnings);
        let status = output::errors(&extracted.failures);
        if context.json {
            context.print_json(&Report { written: is_real, extracted: &extracted })?;
            return Ok(status);
        }
        for (_, path) in extraction.files().filter(|_| !is_real) {
            writeln!(context.out, "{}", pakkit::printable(path))?;
        }
        let (verb, size) =
            (if is_real { "Wrote" } else { "Would write" }, units::size(extracted.size));
        let files = units::count(extracted.files, "file", "files");
        writeln!(context.out, "{verb} {files}, {size}, to {}", output::shown(&self.output))?;
        Ok(status)
    }
}
