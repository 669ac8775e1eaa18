use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use pakkit::game::{Candidate, Overlap, Override, Resolution};
use pakkit::printable;

use super::GameFlags;
use crate::context::Context;
use crate::output::{self, Outcome};
use crate::units;

/// List every path of a game that has more than one copy
#[derive(clap::Args)]
#[command(
    after_help = "The report says first who overrides whom and how often, then lists the paths. Overriding is what
mods are for, so conflicts do not change the exit status.

Examples:
  pakkit conflicts quake --mod mymod
  pakkit conflicts openarena --engine ioquake3 --base baseoa --summary"
)]
pub struct Conflicts {
    /// The game's folder, or its main file such as an IWAD
    game: PathBuf,
    /// Leave the paths out of the text
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    flags: GameFlags,
}

impl Conflicts {
    pub fn run(self, context: &mut Context) -> Outcome {
        let game = self.flags.open(context, &self.game)?;
        let report = game.conflicts(&context.job());
        output::warnings(game.warnings());
        let status = output::errors(&report.problems);
        if context.json {
            context.print_json(&report)?;
            return Ok(status);
        }
        if !report.conflicts.is_empty() {
            print_totals(context, &report.conflicts)?;
            print_overrides(context, &report.overrides)?;
            if !self.summary {
                print_paths(context, &report.conflicts)?;
            }
        } else if !report.problems.is_empty() {
            writeln!(context.out, "Of what could be loaded, no path has more than one copy")?;
        } else if report.overlaps.is_empty() {
            writeln!(context.out, "No conflicts: no path has more than one copy")?;
        }
        if !report.overlaps.is_empty() {
            if !report.conflicts.is_empty() {
                writeln!(context.out)?;
            }
            print_overlaps(context, &report.overlaps, self.summary)?;
        }
        Ok(status)
    }
}

fn print_totals(context: &mut Context, conflicts: &[Resolution]) -> io::Result<()> {
    let harmless = conflicts.iter().filter(|conflict| conflict.is_harmless()).count();
    let (strong, paths) =
        (context.style(output::STRONG), units::count(conflicts.len(), "path has", "paths have"));
    write!(context.out, "{strong}{paths} more than one copy{strong:#}")?;
    if harmless > 0 {
        let harmless = indicatif::HumanCount(harmless as u64);
        write!(context.out, ", {harmless} of them harmless (identical copies)")?;
    }
    if let undefined @ 1.. = conflicts.iter().filter(|conflict| conflict.winner.is_none()).count() {
        write!(context.out, "; the winner is undefined for {undefined}")?;
    }
    writeln!(context.out)
}

fn print_overrides(context: &mut Context, pairs: &[Override]) -> io::Result<()> {
    let widths = pairs.iter().map(|pair| printable(&pair.winner).chars().count());
    let Some(width) = widths.max().map(|width| width.clamp("winner".len(), 60)) else {
        return Ok(());
    };
    let faint = context.style(output::FAINT);
    writeln!(context.out, "\n{faint}  paths  identical  {:width$}  overrides{faint:#}", "winner")?;
    pairs.iter().try_for_each(|Override { winner, hidden, paths, identical, .. }| {
        let (winner, hidden) = (printable(winner), printable(hidden));
        writeln!(context.out, "{paths:7}  {identical:9}  {winner:width$}  {hidden}")
    })
}

/// The paths, under one heading for each set of rivals.
fn print_paths(context: &mut Context, conflicts: &[Resolution]) -> io::Result<()> {
    let sources = |copies: &[Candidate], separator| {
        copies.iter().map(|copy| printable(&copy.source)).collect::<Vec<_>>().join(separator)
    };
    let mut groups: BTreeMap<String, Vec<&Resolution>> = BTreeMap::new();
    for conflict in conflicts {
        let mut heading = match &conflict.winner {
            Some(winner) => printable(&winner.source).into(),
            None => format!("Undefined: {}", sources(&conflict.undecided, " or ")),
        };
        if !conflict.hidden.is_empty() {
            heading += &format!(" over {}", sources(&conflict.hidden, ", "));
        }
        groups.entry(heading).or_default().push(conflict);
    }
    let [strong, faint] = [output::STRONG, output::FAINT].map(|style| context.style(style));
    for (heading, mut conflicts) in groups {
        writeln!(context.out, "\n{strong}{heading}{strong:#}")?;
        conflicts.sort_by_key(|conflict| conflict.is_harmless());
        for conflict in conflicts {
            let path = &conflict.path;
            match conflict.is_harmless() {
                true => writeln!(context.out, "  {faint}{path}  (identical, harmless){faint:#}")?,
                false => writeln!(context.out, "  {path}")?,
            }
        }
    }
    Ok(())
}

fn print_overlaps(context: &mut Context, overlaps: &[Overlap], is_summary: bool) -> io::Result<()> {
    let [strong, faint] = [output::STRONG, output::FAINT].map(|style| context.style(style));
    let values = units::count(overlaps.len(), "value is", "values are");
    writeln!(
        context.out,
        "{strong}{values} written by the patches of more than one mod{strong:#}"
    )?;
    for file in overlaps.chunk_by(|a, b| a.path == b.path).filter(|_| !is_summary) {
        writeln!(context.out, "\n{strong}{}{strong:#}", file[0].path)?;
        for Overlap { pointer, sources, identical, .. } in file {
            let (sources, note) =
                (sources.join(", then "), if *identical { " (identical)" } else { "" });
            writeln!(
                context.out,
                "  {}  {faint}{}{note}{faint:#}",
                printable(pointer),
                printable(&sources)
            )?;
        }
    }
    Ok(())
}
