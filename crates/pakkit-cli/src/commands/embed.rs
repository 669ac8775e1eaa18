use std::path::PathBuf;

use pakkit::{Draft, Format, Source};

use crate::context::Context;
use crate::output::{self, Outcome};
use crate::saving::{Destination, SaveFlags, WriteFlags};

/// Make one file of a game's program and its assets
#[derive(clap::Args)]
#[command(
    after_help = "The assets follow the program as a .pkit. The game reads them with Mounts::mount_program, or
pakkit_mount_program in C. Every other command takes the new file for an archive, and an edit keeps the
program. Strip the program before this step, and sign it afterwards.

Examples:
  pakkit embed target/release/moonlit assets -o moonlit
  pakkit embed game.exe base.pkit -o game.exe --force"
)]
pub struct Embed {
    /// The game's executable file
    program: PathBuf,
    /// A folder or an archive
    source: PathBuf,
    /// The file to write
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Replace the output if it exists
    #[arg(long, short)]
    force: bool,
    #[command(flatten)]
    save: SaveFlags,
    #[command(flatten)]
    write: WriteFlags,
}

impl Embed {
    pub fn run(self, context: &mut Context) -> Outcome {
        let program = Source::open(&self.program)?;
        let folders = context.folders().without_output(&self.output);
        let source = context.opener().folders(folders).open(&self.source)?;
        let mut draft = Draft::copy_of(source, Format::by_id("pkit")?);
        self.write.apply(&mut draft)?;
        draft
            .embed_in(program)
            .map_err(|error| format!("{}: {error}", output::shown(&self.program)))?;
        let plan = draft.plan().allow_overwrite(self.force);
        self.save.carry_out(context, plan, Destination::NewFile(&self.output))
    }
}
