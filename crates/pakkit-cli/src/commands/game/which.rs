use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use pakkit::printable;

use super::{GameFlags, report_doubts};
use crate::commands::source::typed_name;
use crate::context::Context;
use crate::output::{self, Outcome, Status};
use crate::units;

/// Say which copy of a file a game loads, which it hides, and why
#[derive(clap::Args)]
#[command(after_help = "The exit status is 1 if the engine finds no copy.

Examples:
  pakkit which quake progs.dat --mod mymod
  pakkit which openarena scripts/arenas.txt --engine ioquake3 --base baseoa
  pakkit which doom2.wad MAP01 --mod maps.wad
  pakkit which starbound player.config --changes")]
pub struct Which {
    /// The game's folder, or its main file such as an IWAD
    game: PathBuf,
    /// The path as the engine asks for it
    path: OsString,
    /// Apply the file's patches, and show what each of them changes
    #[arg(long)]
    changes: bool,
    #[command(flatten)]
    flags: GameFlags,
}

impl Which {
    pub fn run(self, context: &mut Context) -> Outcome {
        let game = self.flags.open(context, &self.game)?;
        if self.changes {
            let status = report_doubts(&game);
            return Ok(
                status.max(super::patches::print(context, &game.patched(typed_name(&self.path))?)?)
            );
        }
        let found = game.which(typed_name(&self.path));
        let is_missing = found.winner.is_none() && found.undecided.is_empty();
        let status = report_doubts(&game).max(Status::negative_if(is_missing));
        if context.json {
            context.print_json(&found)?;
            return Ok(status);
        }
        let rows = [
            (
                "wins",
                output::GOOD,
                if found.applied.is_empty() { found.winner.as_slice() } else { &[] },
            ),
            ("applies", output::GOOD, &found.applied),
            ("may win", output::CAUTION, &found.undecided),
            ("hides", output::FAINT, &found.hidden),
            ("patched", output::GOOD, &found.patches),
            ("ignored", output::CAUTION, &found.ignored),
        ];
        let copies = rows.iter().flat_map(|(.., copies)| *copies);
        let width = copies.map(|copy| printable(&copy.source).chars().count()).max().unwrap_or(0);
        let strong = context.style(output::STRONG);
        writeln!(context.out, "{strong}{}{strong:#}", found.path)?;
        let mut is_first = true;
        for (verb, style, copies) in rows {
            let style = context.style(style);
            for copy in copies {
                let mut details = vec![units::size(copy.entry().size())];
                details.extend((copy.identical && !is_first).then(|| "identical".into()));
                // The closing line gives the first ignored copy's reason.
                let is_told = found.ignored.first().is_some_and(|first| std::ptr::eq(first, copy));
                details.extend(copy.reason.clone().filter(|_| !is_told));
                let name = copy.entry().name();
                let is_as_asked = name.as_bytes().eq_ignore_ascii_case(found.path.as_bytes());
                if !is_as_asked && name.as_bytes().contains(&b'.') && verb != "patched" {
                    details.insert(0, name.to_string());
                }
                let (source, details) = (printable(&copy.source), details.join(", "));
                let details = printable(&details);
                writeln!(context.out, "  {style}{verb:7}{style:#}  {source:width$}  {details}")?;
                is_first = false;
            }
        }
        let label = if is_missing { "Not found" } else { "Why" };
        writeln!(context.out, "{label}: {}", printable(&found.reason))?;
        Ok(status)
    }
}
