//! A source as a read-only folder, through FUSE.

#[cfg(target_os = "linux")]
mod contents;
#[cfg(target_os = "linux")]
mod file_system;
#[cfg(target_os = "linux")]
mod session;
#[cfg(target_os = "linux")]
mod tree;

use std::path::PathBuf;

use super::source::SourceFlags;
use crate::context::Context;
use crate::output::Outcome;

/// Show an archive or a whole game as a read-only folder (Linux)
#[derive(clap::Args)]
#[command(after_help = "\
The folder stays until Ctrl-C or `fusermount3 -u DIR`. A damaged entry gives an I/O error, and the
reason is printed here. This needs FUSE, which is the package fuse3 on Debian and Ubuntu.

Examples:
  pakkit mount pak0.pk3 view
  pakkit mount mod.pk3::maps/e1.wad view
  pakkit mount quake view --engine quake --mod mymod")]
pub struct Mount {
    /// An archive, a folder or a game
    source: PathBuf,
    /// An empty folder; it is made if need be
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    flags: SourceFlags,
}

impl Mount {
    #[cfg(target_os = "linux")]
    pub fn run(self, context: &mut Context) -> Outcome {
        let archive = self.flags.open(context, &self.source)?;
        session::serve(context, archive, &self.folder)
    }

    #[cfg(not(target_os = "linux"))]
    pub fn run(self, _: &mut Context) -> Outcome {
        let cause = "mounting needs FUSE, which pakkit supports only on Linux";
        Err(format!("{cause}; `pakkit extract` writes the same files to a folder").into())
    }
}
