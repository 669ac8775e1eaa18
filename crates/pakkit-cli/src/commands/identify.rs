use std::io::Write;
use std::path::PathBuf;

use pakkit::Identity;
use serde::Serialize;

use crate::context::Context;
use crate::output::{self, Outcome, Status};

/// Say what each file is, how sure that is, and why
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakkit identify mystery.pak
  pakkit identify *.pak --json
  pakkit identify mod.pk3::gfx/logo.lmp")]
pub struct Identify {
    /// Files, or entries written as ARCHIVE::ENTRY
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Row {
    path: String,
    #[serde(flatten)]
    identity: Identity,
}

impl Identify {
    pub fn run(self, context: &mut Context) -> Outcome {
        let (mut rows, mut status) = (Vec::new(), Status::Done);
        for file in &self.files {
            match context.opener().identify(file) {
                Ok(identity) => rows.push(Row { path: file.to_string_lossy().into(), identity }),
                Err(error) => status = output::errors([error]),
            }
        }
        let status =
            status.max(Status::negative_if(rows.iter().any(|row| row.identity.format.is_none())));
        if context.json {
            context.print_json(&rows)?;
            return Ok(status);
        }
        let strong = context.style(output::STRONG);
        for Row { path, identity } in &rows {
            let (path, reason) = (pakkit::printable(path), pakkit::printable(&identity.reason));
            match identity.format.zip(identity.confidence) {
                Some((format, confidence)) => writeln!(
                    context.out,
                    "{path}: {strong}{format}{strong:#} ({}): {reason}",
                    confidence.as_str()
                )?,
                None => writeln!(context.out, "{path}: {reason}")?,
            }
        }
        Ok(status)
    }
}
