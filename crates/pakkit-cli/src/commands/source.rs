//! The flags that say how a SOURCE is read.

use std::ffi::OsString;
use std::path::Path;

use pakkit::game::{Game, Launch};
use pakkit::{Archive, Format, Opener, Patterns};

use super::game::GameFlags;
use crate::context::Context;
use crate::output::{self, Failure, Status};

#[derive(clap::Args)]
#[command(next_help_heading = "How the source is read")]
pub struct SourceFlags {
    /// Also show the deleted files of a FAT or TR-DOS disk
    #[arg(long)]
    deleted: bool,
    /// Read the source as this format, instead of telling by content
    #[arg(long, value_name = "ID", value_parser = Format::by_id)]
    input_format: Option<Format>,
    #[command(flatten)]
    game: GameFlags,
}

impl SourceFlags {
    /// Whether the source is a game, to be seen as its engine does.
    pub fn is_game(&self) -> bool {
        self.game.is_given()
    }

    /// How the game at `path` is started, if the source is one.
    pub fn launch(&self, path: &Path) -> Result<Option<Launch>, Failure> {
        self.is_game().then(|| self.game.launch(path)).transpose()
    }

    /// The game at `path`, if the source is one.
    pub fn open_game(&self, context: &Context, path: &Path) -> Result<Option<Game>, Failure> {
        let open = |launch| Game::open_with(path, &launch, &context.opener(), &context.job());
        Ok(self.launch(path)?.map(open).transpose()?)
    }

    /// The game at `path`, whether or not a flag says that it is one.
    pub fn open_as_game(&self, context: &Context, path: &Path) -> Result<Game, Failure> {
        self.game.open(context, path)
    }

    pub fn opener(&self, context: &Context) -> Opener {
        self.input_format
            .into_iter()
            .fold(context.opener().include_deleted(self.deleted), Opener::format)
    }

    /// Opens an archive, a folder or a game.
    pub fn open(&self, context: &Context, address: &Path) -> Result<Archive, Failure> {
        match self.open_game(context, address)? {
            Some(game) => Ok(game.merged()),
            None => Ok(self.opener(context).open(address)?),
        }
    }
}

/// The positions that `patterns` choose. A pattern that chooses nothing is reported.
pub fn select(archive: &Archive, patterns: &[OsString]) -> Result<(Vec<usize>, Status), Failure> {
    let selection =
        Patterns::new(patterns.iter().map(|pattern| pattern.as_encoded_bytes()))?.select(archive);
    Ok((selection.indexes, report_unmatched(archive, &selection.unmatched)))
}

pub fn report_unmatched(archive: &Archive, patterns: &[String]) -> Status {
    for pattern in patterns {
        output::warning(format_args!("{}: nothing matches \"{pattern}\"", archive.label()));
    }
    Status::negative_if(!patterns.is_empty())
}

/// A name as typed, in which `\xNN` stands for a byte.
pub fn typed_name(text: &OsString) -> pakkit::Name {
    pakkit::Name::unescape(text.as_encoded_bytes())
}
