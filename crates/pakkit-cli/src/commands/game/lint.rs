use std::io::{self, Write};
use std::path::PathBuf;

use anstyle::Style;
use pakkit::game::{self, Finding, Game, Level};
use pakkit::printable;

use super::GameFlags;
use crate::context::Context;
use crate::output::{self, Outcome, Status};
use crate::units;

/// Say what will fail or surprise in an engine, and how to mend it
#[derive(clap::Args)]
#[command(
    after_help = "A folder counts as a game if it has the engine's layout or holds packs, or if --mod or --base is
given. Any other folder is checked as if it were packed. The exit status is 1 if there is an error.

Examples:
  pakkit lint pak1.pak --engine goldsrc
  pakkit lint mymod --engine ioquake3
  pakkit lint quake --engine quake --mod mymod"
)]
pub struct Lint {
    /// A pack, a folder about to be packed, or a game
    source: PathBuf,
    /// Show every finding, not only the first few of a kind
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    flags: GameFlags,
}

/// How many findings of one rule in one source are shown.
const SHOWN: usize = 5;

impl Lint {
    pub fn run(self, context: &mut Context) -> Outcome {
        let launch = self.flags.launch(&self.source)?;
        let report = match launch.for_game_at(&self.source) {
            Some(launch) => {
                Game::open_with(&self.source, &launch, &context.opener(), &context.job())?.lint()
            }
            None => game::lint(&context.opener().open(&self.source)?, &self.source, &launch),
        };
        if context.json {
            context.print_json(&report)?;
        } else {
            let shown = if self.all { usize::MAX } else { SHOWN };
            print(context, &report.findings, shown, launch.engine().title())?;
        }
        Ok(Status::negative_if(report.has_errors()))
    }
}

fn print(
    context: &mut Context,
    findings: &[Finding],
    shown: usize,
    engine: &str,
) -> io::Result<()> {
    for (style, label, text) in lines(findings, shown, "--all") {
        let style = context.style(style);
        writeln!(context.out, "{style}{label}:{style:#} {text}")?;
    }
    let errors = findings.iter().filter(|finding| finding.level == Level::Error).count();
    let warnings = units::count(findings.len() - errors, "warning", "warnings");
    writeln!(context.out, "{} and {warnings} for {engine}", units::count(errors, "error", "errors"))
}

/// Prints findings on standard error, and gives the status that they call for.
pub fn report_while_packing(report: &game::Lint) -> Status {
    for (style, label, text) in lines(&report.findings, SHOWN, "`pakkit lint --all`") {
        output::message(style, &label, text);
    }
    Status::negative_if(report.has_errors())
}

fn lines(findings: &[Finding], shown: usize, way_to_all: &str) -> Vec<(Style, String, String)> {
    let mut lines = Vec::new();
    for kind in
        findings.chunk_by(|a, b| (a.rule, a.level, &a.source) == (b.rule, b.level, &b.source))
    {
        let Finding { rule, level, source, .. } = &kind[0];
        let style = if *level == Level::Error { output::BAD } else { output::CAUTION };
        let label = format!("{}[{}]", level.as_str(), rule.id());
        let more =
            kind.len().checked_sub(shown).filter(|more| *more > 0).map(|more| {
                format!("{}: and {more} more; {way_to_all} shows them", printable(source))
            });
        let texts = kind.iter().take(shown).map(Finding::to_string).chain(more);
        lines.extend(texts.map(|text| (style, label.clone(), text)));
    }
    lines
}
