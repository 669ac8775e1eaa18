use std::io::Write;

use pakkit::Format;

use crate::context::Context;
use crate::output::{Outcome, Status};

/// List what can be read and written
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakkit formats
  pakkit formats --json")]
pub struct Formats {}

impl Formats {
    pub fn run(self, context: &mut Context) -> Outcome {
        if context.json {
            context.print_json(&Format::all().collect::<Vec<_>>())?;
            return Ok(Status::Done);
        }
        for format in Format::all() {
            let access = if format.can_write() { "read, write" } else { "read" };
            writeln!(
                context.out,
                "{:15}{access:13}{} (.{})",
                format.id(),
                format.title(),
                format.extensions().join(", .")
            )?;
        }
        Ok(Status::Done)
    }
}
