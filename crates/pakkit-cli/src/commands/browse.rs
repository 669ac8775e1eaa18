use std::io::Write;
use std::path::PathBuf;

use pakkit_web::{Server, Settings};

use super::source::SourceFlags;
use crate::context::Context;
use crate::output::{self, Outcome, Status};
use crate::{signals, units};

#[derive(clap::Subcommand)]
pub enum Command {
    Browse(Browse),
}

impl Command {
    pub fn run(self, context: &mut Context) -> Outcome {
        let Self::Browse(browse) = self;
        browse.run(context)
    }
}

/// Look at packs and edit them in your web browser
#[derive(clap::Args)]
#[command(after_help = "\
The page's address is the first line of standard output. Only this machine can reach it, and it
reads and writes only under the folder that SOURCE is or lies in. Ctrl-C ends it.

Examples:
  pakkit browse
  pakkit browse pak0.pak
  pakkit browse quake --engine quake --mod mymod
  pakkit browse doom2.wad --read-only --no-open --port 8080")]
pub struct Browse {
    /// An archive, a folder or a game [default: pick one under the current folder]
    source: Option<PathBuf>,
    /// Listen on this port [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address without opening a browser
    #[arg(long)]
    no_open: bool,
    /// Turn editing off
    #[arg(long)]
    read_only: bool,
    /// Take the colours that a pack lacks from this palette, or from a pack that holds one
    #[arg(long, value_name = "FILE")]
    palette: Option<PathBuf>,
    /// Refuse to take in more than this in one drop
    #[arg(long, value_name = "SIZE", value_parser = units::parse_size, default_value = "4G")]
    max_upload: u64,
    #[command(flatten)]
    flags: SourceFlags,
}

impl Browse {
    fn run(self, context: &mut Context) -> Outcome {
        let source = self.source.or_else(|| self.flags.is_game().then(|| ".".into()));
        let settings = Settings {
            launch: source.as_ref().map(|path| self.flags.launch(path)).transpose()?.flatten(),
            source,
            palette: self.palette,
            opener: context.opener(),
            source_opener: self.flags.opener(context),
            threads: context.threads,
            follows_links: context.follows_links,
            port: self.port.unwrap_or(0),
            is_read_only: self.read_only,
            max_upload: self.max_upload,
        };
        let server = Server::bind(settings).map_err(|failure| failure.to_string())?;
        signals::warn_of(server.unsaved_check());
        let url = server.url();
        if context.json {
            context.print_json(&serde_json::json!({ "url": url }))?;
        } else {
            writeln!(context.out, "{url}")?;
        }
        context.out.flush()?;
        if !self.no_open && open::that_detached(&url).is_err() {
            output::warning("no browser could be started; open the address yourself");
        }
        output::note("the page works until you press Ctrl-C here");
        server.run().map_err(|error| format!("the server stopped: {error}"))?;
        Ok(Status::Done)
    }
}
