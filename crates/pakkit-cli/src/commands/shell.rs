//! Shell completion and man pages, both made from the definitions of the flags.

use std::io::Write;
use std::path::PathBuf;

use clap::CommandFactory;

use crate::Arguments;
use crate::context::Context;
use crate::output::{self, Outcome, Status};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakkit completions bash > ~/.local/share/bash-completion/completions/pakkit
  pakkit completions powershell >> $PROFILE")]
pub struct Completions {
    /// The shell to complete for
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, context: &mut Context) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "pakkit", &mut script);
        context.out.write_all(&script)?;
        Ok(Status::Done)
    }
}

/// Print the man page, or write one for each command
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakkit man | man -l -
  pakkit man -o ~/.local/share/man/man1")]
pub struct Man {
    /// The folder to write all pages to
    #[arg(long, short, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Man {
    pub fn run(self, context: &mut Context) -> Outcome {
        match self.output {
            Some(folder) => std::fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(Arguments::command(), &folder))
                .map_err(|error| {
                    format!("{}: {}", output::shown(&folder), pakkit::Error::from(error))
                })?,
            None => clap_mangen::Man::new(Arguments::command()).render(&mut context.out)?,
        }
        Ok(Status::Done)
    }
}
