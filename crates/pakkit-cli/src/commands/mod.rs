//! One module for each command.

mod add;
mod assets;
mod browse;
pub mod cat;
mod convert;
mod create;
mod diff;
mod documents;
mod embed;
mod extract;
mod formats;
mod game;
mod grep;
pub mod identify;
pub mod list;
mod mount;
mod remove;
mod rename;
mod shell;
mod source;
mod verify;

use crate::context::Context;
use crate::output::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    Identify(identify::Identify),
    List(list::List),
    Cat(cat::Cat),
    Extract(extract::Extract),
    Create(create::Create),
    Add(add::Add),
    Remove(remove::Remove),
    Rename(rename::Rename),
    Convert(convert::Convert),
    Embed(embed::Embed),
    Verify(verify::Verify),
    Diff(diff::Diff),
    Grep(grep::Grep),
    #[command(flatten)]
    Game(game::Command),
    #[command(flatten)]
    Assets(assets::Command),
    #[command(flatten)]
    Browse(browse::Command),
    Mount(mount::Mount),
    Formats(formats::Formats),
    Completions(shell::Completions),
    Man(shell::Man),
}

impl Command {
    /// Whether an interruption could leave something to clean up.
    pub fn may_write_files(&self) -> bool {
        !matches!(self, Self::Identify(_) | Self::List(_) | Self::Cat(_))
    }

    pub fn run(self, context: &mut Context) -> Outcome {
        match self {
            Self::Identify(command) => command.run(context),
            Self::List(command) => command.run(context),
            Self::Cat(command) => command.run(context),
            Self::Extract(command) => command.run(context),
            Self::Create(command) => command.run(context),
            Self::Add(command) => command.run(context),
            Self::Remove(command) => command.run(context),
            Self::Rename(command) => command.run(context),
            Self::Convert(command) => command.run(context),
            Self::Embed(command) => command.run(context),
            Self::Verify(command) => command.run(context),
            Self::Diff(command) => command.run(context),
            Self::Grep(command) => command.run(context),
            Self::Game(command) => command.run(context),
            Self::Assets(command) => command.run(context),
            Self::Browse(command) => command.run(context),
            Self::Mount(command) => command.run(context),
            Self::Formats(command) => command.run(context),
            Self::Completions(command) => command.run(context),
            Self::Man(command) => command.run(context),
        }
    }
}
