//! The commands that see a game as its engine does.

mod bundle;
mod conflicts;
mod flags;
mod lint;
mod needs;
mod order;
mod patches;
mod which;

pub use flags::GameFlags;
pub use lint::report_while_packing;
use pakkit::game::Game;
pub use patches::report_faults;

use crate::context::Context;
use crate::output::{self, Outcome, Status};

#[derive(clap::Subcommand)]
pub enum Command {
    Order(order::Order),
    Which(which::Which),
    Conflicts(conflicts::Conflicts),
    Lint(lint::Lint),
    Needs(needs::Needs),
    Bundle(bundle::Bundle),
}

impl Command {
    pub fn run(self, context: &mut Context) -> Outcome {
        match self {
            Self::Order(command) => command.run(context),
            Self::Which(command) => command.run(context),
            Self::Conflicts(command) => command.run(context),
            Self::Lint(command) => command.run(context),
            Self::Needs(command) => command.run(context),
            Self::Bundle(command) => command.run(context),
        }
    }
}

/// Prints what casts doubt on a report, and gives the status that this calls for.
pub fn report_doubts(game: &Game) -> Status {
    output::warnings(game.warnings());
    output::errors(game.problems())
}
