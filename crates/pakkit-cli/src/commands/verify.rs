use std::io::{self, Write};
use std::path::{Path, PathBuf};

use pakkit::documents::Document;
use pakkit::{Archive, ErrorKind, Job, Verdict, Verification};
use serde::Serialize;

use super::source::SourceFlags;
use crate::context::Context;
use crate::output::{self, Failure, Outcome, Status};
use crate::units;

/// Check structure and checksums
#[derive(clap::Args)]
#[command(
    after_help = "There are three results: passed, failed, and nothing to check against. The last means that the
structure is sound, but the format has no checksums. In a Sokoban collection, each level is
checked and each solution is replayed. In a folder, each pack is checked.

Examples:
  pakkit verify pak0.pk3 pak01_dir.vpk
  pakkit verify cdrom.iso --recursive
  pakkit verify levels.sok"
)]
pub struct Verify {
    /// Archives, folders, games, Sokoban collections or saves
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// Also check every archive inside
    #[arg(long, short)]
    recursive: bool,
    #[command(flatten)]
    flags: SourceFlags,
}

#[derive(Serialize)]
struct Row {
    path: String,
    #[serde(flatten)]
    verification: Verification,
    #[serde(skip)]
    is_document: bool,
}

impl Verify {
    pub fn run(self, context: &mut Context) -> Outcome {
        let (mut rows, mut status) = (Vec::new(), Status::Done);
        for source in &self.sources {
            match self.verify(context, source) {
                Ok((verification, is_document)) => {
                    status =
                        status.max(Status::negative_if(verification.verdict() == Verdict::Failed));
                    rows.push(Row {
                        path: source.to_string_lossy().into(),
                        verification,
                        is_document,
                    });
                }
                Err(Failure(message)) => status = output::errors([message]),
            }
        }
        if context.json {
            context.print_json(&rows)?;
        } else {
            rows.iter().try_for_each(|row| print(context, row))?;
        }
        Ok(status)
    }

    /// What was found, and whether the source is a document.
    fn verify(&self, context: &Context, source: &Path) -> Result<(Verification, bool), Failure> {
        let verify = |archive: Archive| -> pakkit::Result<_> {
            let check = |job: &Job| {
                if self.recursive { archive.verify_recursively(job) } else { archive.verify(job) }
            };
            Ok((context.with_progress("Checking", check)?, false))
        };
        if self.flags.is_game() {
            return Ok(verify(self.flags.open(context, source)?)?);
        }
        let opener = self.flags.opener(context);
        let outcome = Document::open(&opener, source).and_then(|document| match document {
            Some(document) => Ok((document.verify(), true)),
            None => verify(opener.open(source)?),
        });
        match outcome {
            // A file too damaged to open is what this command is there to find.
            Err(error) if error.kind() == ErrorKind::Damaged => {
                let mut verification = Verification::default();
                verification.failures.push(error);
                Ok((verification, false))
            }
            outcome => Ok(outcome?),
        }
    }
}

fn print(context: &mut Context, Row { path, verification, is_document }: &Row) -> io::Result<()> {
    let (style, verdict, detail) = match verification.verdict() {
        Verdict::Passed if *is_document => (
            output::GOOD,
            "passed",
            units::count(verification.checksums, "check of a level", "checks of levels and moves"),
        ),
        Verdict::Passed => (
            output::GOOD,
            "passed",
            units::count(verification.checksums, "checksum matches", "checksums match"),
        ),
        Verdict::Failed => (
            output::BAD,
            "failed",
            units::count(verification.failures.len(), "problem", "problems"),
        ),
        _ => (
            output::STRONG,
            "nothing to check against",
            "the structure is sound, but there are no checksums".into(),
        ),
    };
    let style = context.style(style);
    writeln!(context.out, "{}: {style}{verdict}{style:#} ({detail})", pakkit::printable(path))?;
    verification.failures.iter().try_for_each(|failure| writeln!(context.out, "  {failure}"))?;
    verification
        .notes
        .iter()
        .try_for_each(|note| writeln!(context.out, "  note: {}", pakkit::printable(note)))
}
