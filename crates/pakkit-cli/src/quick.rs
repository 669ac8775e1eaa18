//! The commands that scripts run by the thousand. Defining the flags of all commands takes longer
//! than their work does, so they are tried first, alone.

use std::ffi::OsString;

use clap::Parser;

use crate::Arguments;
use crate::commands::{Command, cat, identify, list};
use crate::context::GlobalFlags;

#[derive(Parser)]
struct QuickArguments {
    #[command(subcommand)]
    command: QuickCommand,
    #[command(flatten)]
    flags: GlobalFlags,
}

#[derive(clap::Subcommand)]
#[command(defer = true)]
enum QuickCommand {
    Identify(identify::Identify),
    List(list::List),
    Cat(cat::Cat),
}

/// Gives nothing for another command, a mistake or a call for help.
pub fn parse(line: &[OsString]) -> Option<Arguments> {
    let QuickArguments { command, flags } = QuickArguments::try_parse_from(line).ok()?;
    let command = match command {
        QuickCommand::Identify(command) => Command::Identify(command),
        QuickCommand::List(command) => Command::List(command),
        QuickCommand::Cat(command) => Command::Cat(command),
    };
    Some(Arguments { command, flags })
}
