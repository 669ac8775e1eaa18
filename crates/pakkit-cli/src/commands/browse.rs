use crate::context::Context;
use crate::output::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _: &mut Context) -> Outcome {
        match self {}
    }
}
