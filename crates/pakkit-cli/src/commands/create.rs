use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use pakkit::game::{self, Engine, Launch};
use pakkit::{Archive, FolderOptions, Patterns};

use super::game::report_while_packing;
use crate::context::Context;
use crate::output::{self, Failure, Outcome, Status};
use crate::saving::{Destination, NewFileFlags};
use crate::watching::Changes;

/// Pack a folder's contents into a new archive
#[derive(clap::Args)]
#[command(
    after_help = "The folder's own name is not part of the entries' names. Patterns in a .pakignore file in the
folder work like --exclude. The same files always give the same bytes.

With --engine, the new archive is linted. It is written even if there is a lint error, but the exit
status is then 1.

Examples:
  pakkit create pak1.pak mymod
  pakkit create mymod.pk3 mymod --exclude '*.psd' --engine ioquake3
  pakkit create mymod.pk3 mymod --watch --engine ioquake3
  pakkit create textures.wad textures --format wad3
  pakkit create game.pkit assets --compression lz4"
)]
pub struct Create {
    /// The archive to write
    archive: PathBuf,
    /// The folder to pack
    folder: PathBuf,
    /// Leave out what matches, in the syntax of .gitignore (repeatable)
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// Pack only what matches this glob, in any letter case (repeatable)
    #[arg(long, value_name = "PATTERN")]
    include: Vec<OsString>,
    /// Pack only the files and folders that this file lists, one on each line; - is standard input
    #[arg(long, value_name = "FILE")]
    files_from: Option<PathBuf>,
    /// Replace the archive, and reuse its compressed bytes for files that have not changed
    #[arg(long, short)]
    update: bool,
    /// Update the archive whenever the folder changes, until interrupted
    #[arg(long, conflicts_with = "dry_run")]
    watch: bool,
    /// Take names and order from the files alone, even if there is a .pakkit-manifest
    #[arg(long)]
    no_manifest: bool,
    /// Lint the new archive for this engine
    #[arg(long, value_name = "ID", value_parser = Engine::by_id)]
    engine: Option<Engine>,
    #[command(flatten)]
    flags: NewFileFlags,
}

impl Create {
    pub fn run(self, context: &mut Context) -> Outcome {
        if !self.folder.is_dir() {
            let folder = output::shown(&self.folder);
            return Err(format!(
                "{folder}: this is not a folder; name the archive first, then the folder to pack"
            )
            .into());
        }
        if self.watch { self.keep_building(context) } else { self.build(context) }
    }

    fn build(&self, context: &mut Context) -> Outcome {
        let options =
            context.folders().without_output(&self.archive).ignore_manifest(self.no_manifest);
        let options = self.exclude.iter().fold(options, FolderOptions::exclude);
        let folder = context.opener().folders(options).open(&self.folder)?;
        let chosen = self.chosen(&folder)?;
        let mut plan = self.flags.draft_copy(folder, chosen.as_deref(), &self.archive)?.plan();
        let is_update = self.update || self.watch;
        // An old pack that cannot be read is merely of no help.
        if is_update && let Ok(earlier_build) = context.opener().open(&self.archive) {
            plan = plan.reuse(&earlier_build);
        }
        let lint = self
            .engine
            .map(|engine| game::lint(plan.preview(), &self.archive, &Launch::new(engine)));
        let status = lint.as_ref().map_or(Status::Done, report_while_packing);
        let plan = plan.allow_overwrite(self.flags.force || is_update);
        let (destination, findings) =
            (Destination::NewFile(&self.archive), lint.as_ref().map(|lint| &lint.findings[..]));
        Ok(self
            .flags
            .save
            .carry_out_with_findings(context, plan, destination, findings)?
            .max(status))
    }

    /// The positions of the files to pack, unless all are.
    fn chosen(&self, folder: &Archive) -> Result<Option<Vec<usize>>, Failure> {
        if self.include.is_empty() && self.files_from.is_none() {
            return Ok(None);
        }
        let included =
            Patterns::new(self.include.iter().map(|pattern| pattern.as_encoded_bytes()))?;
        let listed = Patterns::from_list(
            &self.files_from.as_deref().map(read_list).transpose()?.unwrap_or_default(),
        );
        let (mut positions, mut unmatched) = (Vec::new(), Vec::new());
        for patterns in [included, listed].iter().filter(|patterns| !patterns.is_empty()) {
            let mut selection = patterns.select(folder);
            positions.append(&mut selection.indexes);
            unmatched.append(&mut selection.unmatched);
        }
        let label = folder.label();
        match output::errors(
            unmatched.iter().map(|wanted| format!("{label}: nothing matches \"{wanted}\"")),
        ) {
            Status::Done if positions.is_empty() => {
                Err(format!("{label}: the list names no file, so nothing was written").into())
            }
            Status::Done => Ok(Some(positions)),
            _ => Err(format!(
                "{}: nothing was written; mend the names above, which count from inside {label}",
                output::shown(&self.archive)
            )
            .into()),
        }
    }

    /// Builds after every change until it is interrupted. A build that fails leaves the last pack.
    fn keep_building(&self, context: &mut Context) -> Outcome {
        if self.files_from.as_deref() == Some(Path::new("-")) {
            return Err(String::from(
                "--watch reads the list for each build; name a file in place of -",
            )
            .into());
        }
        let changes = Changes::watch(&self.folder, self.files_from.as_deref(), &self.archive)?;
        output::note(format_args!("watching {}; Ctrl-C ends it", output::shown(&self.folder)));
        loop {
            if let Err(Failure(message)) = self.build(context) {
                output::error(message);
            }
            context.out.flush()?;
            changes.wait()?;
        }
    }
}

fn read_list(path: &Path) -> Result<Vec<u8>, String> {
    let mut list = Vec::new();
    let outcome = match path == Path::new("-") {
        true => io::stdin().read_to_end(&mut list),
        false => File::open(path).and_then(|mut file| file.read_to_end(&mut list)),
    };
    outcome
        .map(|_| list)
        .map_err(|error| format!("{}: {}", output::shown(path), pakkit::Error::from(error)))
}
