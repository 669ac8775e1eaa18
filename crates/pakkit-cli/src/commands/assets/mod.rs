//! `show` and `export`, and how both find their assets.

mod export;
mod show;

use std::path::{Path, PathBuf};

use pakkit::assets::Assets;

use super::source::SourceFlags;
use crate::context::Context;
use crate::output::{Failure, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {
    Show(show::Show),
    Export(export::Export),
}

impl Command {
    pub fn run(self, context: &mut Context) -> Outcome {
        match self {
            Self::Show(command) => command.run(context),
            Self::Export(command) => command.run(context),
        }
    }
}

#[derive(clap::Args)]
struct AssetFlags {
    /// The palette for a source that has none: a palette.lmp, PLAYPAL or PCX, or a WAD or PAK that
    /// holds one
    #[arg(long, value_name = "FILE")]
    palette: Option<PathBuf>,
    #[command(flatten)]
    source: SourceFlags,
}

impl AssetFlags {
    fn open(&self, context: &Context, address: &Path) -> Result<Assets, Failure> {
        let assets = if self.source.is_game() {
            Assets::new(&self.source.open(context, address)?)
        } else {
            Assets::open(&self.source.opener(context), address)?
        };
        Ok(match &self.palette {
            Some(palette) => assets.with_palette(&context.opener(), palette)?,
            None => assets,
        })
    }
}

/// The failure for a SOURCE that is neither an archive nor an asset.
fn not_an_asset(context: &Context, address: &Path) -> Failure {
    match context.opener().identify(address) {
        Ok(identity) => format!("{}: {}", address.display(), identity.reason).into(),
        Err(error) => error.into(),
    }
}

/// The failure for an ENTRY or a PATTERN after a SOURCE that has no entries.
fn not_an_archive(address: &Path) -> Failure {
    format!(
        "{}: this is not an archive, so it has no entries to choose from; name it alone",
        address.display()
    )
    .into()
}
