//! The `pakkit` command: arguments in, text or JSON out. It knows no format.

mod commands;
mod context;
#[cfg(test)]
mod help_tests;
mod output;
mod quick;
mod saving;
mod signals;
mod units;
mod watching;
#[cfg(windows)]
mod windows;

use std::process::ExitCode;

use clap::Parser;

use crate::context::{Context, GlobalFlags};
use crate::output::{Failure, Status};

/// Open, build and edit the pack files that games ship their assets in
#[derive(Parser)]
#[command(name = "pakkit", version, arg_required_else_help = true, after_help = OVERVIEW, max_term_width = 100)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    flags: GlobalFlags,
}

const OVERVIEW: &str = "\
A SOURCE is an archive, a folder, or a game: a folder plus --engine. An archive inside another is
written outer.pk3::maps/e1.wad. Formats are told by content.

Exit status: 0 done; 1 a difference, a failed check or no match; 2 an error.

Examples:
  pakkit list pak0.pak
  pakkit extract pak0.pak -o pak0
  pakkit create pak1.pak mymod
  pakkit which quake progs.dat --mod mymod";

fn main() -> ExitCode {
    #[cfg(windows)]
    return windows::start(<Arguments as clap::CommandFactory>::command, run);
    #[cfg(not(windows))]
    run(std::env::args_os().collect())
}

fn run(line: Vec<std::ffi::OsString>) -> ExitCode {
    let Arguments { command, flags } =
        quick::parse(&line).unwrap_or_else(|| Arguments::parse_from(line));
    signals::install(command.may_write_files());
    if !matches!(command, commands::Command::Browse(_)) {
        // The page has controls of its own.
        pakkit::Remedy::word_with(output::as_flag_or_command);
    }
    let mut context = Context::new(flags);
    let outcome = command.run(&mut context);
    let status = match context.finish().map_err(Failure::from).and(outcome) {
        Ok(status) => status,
        Err(Failure(message)) => {
            output::error(message);
            Status::Error
        }
    };
    ExitCode::from(status as u8)
}
