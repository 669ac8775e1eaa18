use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use pakkit::Draft;

use super::source::select;
use crate::context::Context;
use crate::output::{self, Outcome, Status};
use crate::saving::{Destination, SaveFlags};

/// Remove entries from an archive
#[derive(clap::Args)]
#[command(after_help = "If any pattern matches nothing, the archive is left as it is.

Examples:
  pakkit remove pak0.pak '*.bak' --dry-run
  pakkit remove maps.wad MAP07
  pakkit remove maps.wad '#17'")]
pub struct Remove {
    /// The archive to change
    archive: PathBuf,
    /// Globs that ignore case, names, or positions such as #17
    #[arg(required = true, value_name = "PATTERN")]
    patterns: Vec<OsString>,
    #[command(flatten)]
    save: SaveFlags,
}

impl Remove {
    pub fn run(self, context: &mut Context) -> Outcome {
        let archive = context.opener().open(&self.archive)?;
        let mut draft = Draft::edit(&archive)?;
        let (indexes, status) = select(&archive, &self.patterns)?;
        if status != Status::Done {
            output::note("nothing was removed");
            return Ok(status);
        }
        draft.remove(|index, _| indexes.binary_search(&index).is_ok());
        let status = self.save.carry_out(context, draft.plan(), Destination::Original)?;
        if !context.json {
            let verb = if self.save.dry_run { "would remove" } else { "removed" };
            indexes.iter().try_for_each(|&index| {
                writeln!(context.out, "  {verb} {}", archive.entries()[index].path())
            })?;
        }
        Ok(status)
    }
}
