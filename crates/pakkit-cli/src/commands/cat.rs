use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::path::PathBuf;

use super::source::SourceFlags;
use crate::context::Context;
use crate::output::{Outcome, Status};

/// Write an entry's bytes to standard output
#[derive(clap::Args)]
#[command(
    after_help = "On a terminal, control characters are shown as \\xNN. A pipe or a file gets the exact bytes.

Examples:
  pakkit cat pak0.pak default.cfg
  pakkit cat doom2.wad MAP07/THINGS > things.lmp
  pakkit cat doom2.wad '#17'"
)]
pub struct Cat {
    /// An archive, a folder or a game
    source: PathBuf,
    /// A name, or a position such as #17
    entry: OsString,
    #[command(flatten)]
    flags: SourceFlags,
}

impl Cat {
    pub fn run(self, context: &mut Context) -> Outcome {
        let name = self.entry.as_encoded_bytes();
        let mut reader: Box<dyn Read> = if self.flags.is_game() {
            let game = self.flags.open(context, &self.source)?;
            Box::new(game.reader(game.resolve(name)?)?)
        } else {
            Box::new(self.flags.opener(context).open_entry(&self.source, name)?)
        };
        if io::stdout().is_terminal() {
            show_as_text(&mut reader, &mut context.out)?;
        } else {
            io::copy(&mut reader, &mut context.out)?;
        }
        Ok(Status::Done)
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
