use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use pakkit::compare::{Hit, Search};
use serde::Serialize;

use super::source::SourceFlags;
use crate::context::Context;
use crate::output::{self, Failure, Outcome, Status};

/// Search contents, nested archives included
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakkit grep 'bind +MOUSE' pak0.pak
  pakkit grep -il rocket *.pk3
  pakkit grep sv_gravity quake --engine quake --mod mymod")]
pub struct Grep {
    /// A regular expression
    regex: String,
    /// Archives, folders or games
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// Ignore letter case
    #[arg(long, short)]
    ignore_case: bool,
    /// Take the expression as plain text
    #[arg(long, short = 'F')]
    fixed_strings: bool,
    /// Print only the names of entries that match
    #[arg(long, short = 'l')]
    files_with_matches: bool,
    #[command(flatten)]
    flags: SourceFlags,
}

#[derive(Serialize)]
struct Report {
    matches: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    source: String,
    #[serde(flatten)]
    hit: Hit,
}

impl Grep {
    pub fn run(self, context: &mut Context) -> Outcome {
        let search = match (self.fixed_strings, self.ignore_case) {
            (true, ignores_case) => Search::literal(&self.regex, ignores_case),
            (false, true) => Search::new(&format!("(?i){}", self.regex)),
            (false, false) => Search::new(&self.regex),
        };
        let search = search?.first_hit_only(self.files_with_matches);
        let (mut matches, mut has_hit, mut status) = (Vec::new(), false, Status::Done);
        for source in &self.sources {
            let (label, mut printed) = (output::shown(source), Ok(()));
            let searched = self.flags.open(context, source).and_then(|archive| {
                Ok(search.run(&archive, &context.job(), |news| {
                    has_hit |= news.is_ok();
                    match news {
                        Ok(hit) if context.json => matches.push(Row { source: label.clone(), hit }),
                        Ok(hit) => printed = self.print(context, &label, &hit),
                        Err(error) => status = output::errors([error]),
                    }
                    if printed.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                })?)
            });
            printed?;
            if let Err(Failure(message)) = searched {
                status = output::errors([message]);
            }
        }
        if context.json {
            context.print_json(&Report { matches })?;
        }
        Ok(status.max(Status::negative_if(!has_hit)))
    }

    fn print(&self, context: &mut Context, source: &str, hit: &Hit) -> io::Result<()> {
        let strong = context.style(output::STRONG);
        write!(context.out, "{source}::{strong}{}{strong:#}", hit.name)?;
        match hit.line {
            _ if self.files_with_matches => writeln!(context.out),
            Some(line) => {
                writeln!(context.out, ":{line}:{}", pakkit::printable(&hit.text.replace('\t', " ")))
            }
            None => writeln!(context.out, ": binary contents match"),
        }
    }
}
