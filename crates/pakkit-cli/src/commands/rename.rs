use std::ffi::OsString;
use std::path::PathBuf;

use pakkit::Draft;

use super::source::typed_name;
use crate::context::Context;
use crate::output::Outcome;
use crate::saving::{Destination, SaveFlags};

/// Rename an entry, which keeps its place
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakkit rename pak0.pak maps/test.bsp maps/e1m1.bsp
  pakkit rename maps.wad '#0' MAP02")]
pub struct Rename {
    /// The archive to change
    archive: PathBuf,
    /// A name, or a position such as #17
    old: OsString,
    /// The new name; no other entry may have it
    new: OsString,
    #[command(flatten)]
    save: SaveFlags,
}

impl Rename {
    pub fn run(self, context: &mut Context) -> Outcome {
        let mut draft = Draft::edit(&context.opener().open(&self.archive)?)?;
        draft.rename(self.old.as_encoded_bytes(), typed_name(&self.new))?;
        self.save.carry_out(context, draft.plan(), Destination::Original)
    }
}
