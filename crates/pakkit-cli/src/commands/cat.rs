use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::path::PathBuf;

use pakkit::game::Game;
use pakkit::{Archive, Kind, Patterns};

use super::game::{report_doubts, report_faults};
use super::source::{SourceFlags, typed_name};
use crate::context::Context;
use crate::output::{self, Outcome, Status};

/// Write an entry's bytes to standard output
#[derive(clap::Args)]
#[command(
    after_help = "On a terminal, control characters are shown as \\xNN. A pipe or a file gets the exact bytes.

Examples:
  pakkit cat pak0.pak default.cfg
  pakkit cat doom2.wad MAP07/THINGS > things.lmp
  pakkit cat doom2.wad '#17'
  pakkit cat starbound player.config --patched"
)]
pub struct Cat {
    /// An archive, a folder or a game
    source: PathBuf,
    /// A name, or a position such as #17
    entry: OsString,
    /// Apply the patches that a Starbound game has for the file
    #[arg(long)]
    patched: bool,
    #[command(flatten)]
    flags: SourceFlags,
}

impl Cat {
    pub fn run(self, context: &mut Context) -> Outcome {
        let name = self.entry.as_encoded_bytes();
        let game = match self.patched {
            true => Some(self.flags.open_as_game(context, &self.source)?),
            false => self.flags.open_game(context, &self.source)?,
        };
        let status = game.as_ref().map_or(Status::Done, report_doubts);
        let mut reader: Box<dyn Read> = match game {
            Some(game) if self.patched => {
                let file = game.patched(typed_name(&self.entry))?;
                report_faults(&file);
                Box::new(io::Cursor::new(file.read()?))
            }
            Some(game) => {
                let (archive, index) = locate(&game, &self.entry)?;
                Box::new(archive.reader(index)?)
            }
            None => Box::new(self.flags.opener(context).open_entry(&self.source, name)?),
        };
        let mut reader = io::BufReader::with_capacity(256 << 10, &mut reader);
        if io::BufRead::fill_buf(&mut reader)?.is_empty() {
            self.warn_of_unit(context);
        }
        if io::stdout().is_terminal() {
            show_as_text(&mut reader, &mut context.out)?;
        } else {
            io::copy(&mut reader, &mut context.out)?;
        }
        Ok(status)
    }

    /// The label of a Doom map is empty, which would pass for the map.
    fn warn_of_unit(&self, context: &Context) {
        let Ok(archive) = self.flags.opener(context).open(&self.source) else { return };
        let Ok(name) = Patterns::new([self.entry.as_encoded_bytes()]) else { return };
        let is_marker = archive
            .resolve(self.entry.as_encoded_bytes())
            .is_ok_and(|at| archive.entries()[at].kind() == Kind::Marker);
        if let (true, count @ 2..) = (is_marker, name.select(&archive).indexes.len()) {
            let name = typed_name(&self.entry);
            output::warning(format_args!(
                "{name} is an empty marker; `pakkit convert` with this name takes all {count} entries that it stands for"
            ));
        }
    }
}

/// The copy that `which` names, or the entry at a position in the game's listing.
fn locate(game: &Game, entry: &OsString) -> pakkit::Result<(Archive, usize)> {
    let position = entry.to_str().and_then(|entry| entry.strip_prefix('#')?.parse().ok());
    match position {
        Some(position) => Ok((game.merged(), position)),
        None => {
            let found = game.which(typed_name(entry));
            let (path, copy) = (&found.path, found.loaded()?);
            if let count @ 2.. = found.applied.len() {
                output::warning(format_args!(
                    "{path}: the game applies {count} copies, and this is the last"
                ));
            }
            if !found.patches.is_empty() {
                output::note(format_args!("{path} has patches, which --patched applies"));
            }
            Ok((copy.archive.clone(), copy.index))
        }
    }
}

fn show_as_text(reader: &mut dyn Read, out: &mut impl Write) -> io::Result<()> {
    const LONGEST_LINE: u64 = 1 << 20;
    let (mut reader, mut line) = (io::BufReader::new(reader), Vec::new());
    while io::BufRead::read_until(&mut reader.by_ref().take(LONGEST_LINE), b'\n', &mut line)? > 0 {
        let text = String::from_utf8_lossy(&line);
        let cells: Vec<_> =
            text.trim_end_matches(['\r', '\n']).split('\t').map(pakkit::printable).collect();
        writeln!(out, "{}", cells.join("\t"))?;
        line.clear();
    }
    Ok(())
}
