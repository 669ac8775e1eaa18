//! `show`, `export` and `import`, and how they find their assets.

mod export;
mod import;
mod show;

use std::path::{Path, PathBuf};

use pakkit::assets::{Assets, ImportOptions};

use super::source::SourceFlags;
use crate::context::Context;
use crate::output::{Failure, Outcome};

#[derive(clap::Subcommand)]
pub enum Command {
    Show(show::Show),
    Export(export::Export),
    Import(import::Import),
}

impl Command {
    pub fn run(self, context: &mut Context) -> Outcome {
        match self {
            Self::Show(command) => command.run(context),
            Self::Export(command) => command.run(context),
            Self::Import(command) => command.run(context),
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

#[derive(clap::Args)]
#[command(next_help_heading = "How pictures are converted")]
pub struct ColourFlags {
    /// The game's palette, if the archive has none: its IWAD or pak0.pak, or a palette.lmp, PLAYPAL or PCX
    #[arg(long, value_name = "FILE")]
    palette: Option<PathBuf>,
    /// Mix the palette's colours in a fine pattern, to come closer to those that it lacks
    #[arg(long)]
    dither: bool,
    /// Also use Quake's colours that glow in the dark
    #[arg(long)]
    fullbright: bool,
}

impl ColourFlags {
    pub fn options(&self) -> ImportOptions {
        ImportOptions::new().dither(self.dither).full_brights(self.fullbright)
    }

    pub fn lend_palette(&self, context: &Context, assets: Assets) -> pakkit::Result<Assets> {
        self.palette
            .iter()
            .try_fold(assets, |assets, palette| assets.with_palette(&context.opener(), palette))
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
