use std::path::PathBuf;

use pakkit::FolderOptions;
use pakkit::game::{self, Engine, Launch};

use super::game::report_while_packing;
use crate::context::Context;
use crate::output::{self, Outcome, Status};
use crate::saving::NewFileFlags;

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
        let options =
            context.folders().without_output(&self.archive).ignore_manifest(self.no_manifest);
        let options = self.exclude.iter().fold(options, FolderOptions::exclude);
        let folder = context.opener().folders(options).open(&self.folder)?;
        let plan = self.flags.draft_copy(folder, &self.archive)?.plan();
        let lint = |engine| game::lint(plan.preview(), &self.archive, &Launch::new(engine));
        let status = self.engine.map_or(Status::Done, |engine| report_while_packing(&lint(engine)));
        Ok(self.flags.save(context, plan, &self.archive)?.max(status))
    }
}
