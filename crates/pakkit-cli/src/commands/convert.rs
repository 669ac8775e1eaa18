use std::ffi::OsString;
use std::path::PathBuf;

use pakkit::assets::Assets;

use super::assets::ColourFlags;
use super::documents;
use super::source::{SourceFlags, select};
use crate::context::Context;
use crate::output::{Outcome, Status};
use crate::saving::NewFileFlags;

/// Copy a source into another format
#[derive(clap::Args)]
#[command(
    after_help = "Losing an entry, a name or an attribute that gives the data its meaning needs --lossy. Losing
bookkeeping, such as times and permissions, earns a warning.

Examples:
  pakkit convert pak0.pak pak0.pk3
  pakkit convert quake flat.pak --engine quake --mod mymod
  pakkit convert pak0.pak sounds.zip '*.wav'
  pakkit convert quake.wad halflife.wad --format wad3 --palette id1/pak0.pak
  pakkit convert levels.slc levels.sok
  pakkit convert 0ba.ba progress.json
  pakkit convert progress.json 0ba.ba --force"
)]
pub struct Convert {
    /// An archive, a folder, a game, a Sokoban collection or a save
    source: PathBuf,
    /// The file to write
    output: PathBuf,
    /// Take only the entries that match, each with its attributes
    #[arg(value_name = "PATTERN")]
    patterns: Vec<OsString>,
    #[command(flatten)]
    flags: NewFileFlags,
    #[command(flatten)]
    source_flags: SourceFlags,
    #[command(flatten)]
    colours: ColourFlags,
}

impl Convert {
    pub fn run(self, context: &mut Context) -> Outcome {
        if !self.source_flags.is_game()
            && self.patterns.is_empty()
            && let Some((document, format)) = documents::to_convert(
                &self.source_flags.opener(context),
                &self.source,
                &self.output,
                &self.flags,
            )?
        {
            return documents::convert(context, &document, format, &self.output, &self.flags);
        }
        let source = if let Some(game) = self.source_flags.open_game(context, &self.source)? {
            game.flattened()
        } else {
            self.source_flags
                .opener(context)
                .folders(context.folders().without_output(&self.output))
                .open(&self.source)?
        };
        let (indexes, Status::Done) = select(&source, &self.patterns)? else {
            return Ok(Status::Negative);
        };
        let assets = self.colours.lend_palette(context, Assets::new(&source))?;
        let mut draft = self.flags.draft_copy(source, Some(&indexes), &self.output)?;
        assets.convert_textures(&mut draft, &self.colours.options(), &context.job())?;
        self.flags.save(context, draft.plan(), &self.output)
    }
}
