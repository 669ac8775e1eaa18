use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use pakkit::game::{self, Class, Game, Launch, Need, Stock, Unused};
use pakkit::printable;

use super::GameFlags;
use crate::context::Context;
use crate::output::{self, Failure, Outcome, Status};
use crate::units;

/// List what maps and models refer to, and where the engine finds it
#[derive(clap::Args)]
#[command(
    after_help = "A file is needed, optional, a guess, or source-only if just editors and compilers read it. The exit
status is 1 if a needed file is missing.

Examples:
  pakkit needs baseq3/maps/mymap.bsp
  pakkit needs Half-Life 'maps/de_*' --mod cstrike --missing
  pakkit needs doom2.wad MAP01 --mod textures.wad --mod mine.wad
  pakkit needs quake --mod mymod --unused"
)]
pub struct Needs {
    /// A game, a pack, or a map's or a model's own file
    source: PathBuf,
    /// Globs that ignore case, or a map's name [default: all maps and models]
    #[arg(value_name = "PATTERN")]
    patterns: Vec<OsString>,
    /// List only what is missing
    #[arg(long)]
    missing: bool,
    /// List the files that nothing refers to instead
    #[arg(long, conflicts_with = "missing")]
    unused: bool,
    #[command(flatten)]
    flags: MapFlags,
}

/// How the maps' game is opened.
#[derive(clap::Args)]
pub(super) struct MapFlags {
    /// What players have, in place of the engine's shipped packs: a pack, a clean folder or a list
    /// of names (repeatable)
    #[arg(long, value_name = "PATH")]
    stock: Vec<PathBuf>,
    #[command(flatten)]
    game: GameFlags,
}

impl MapFlags {
    pub fn open(&self, context: &Context, source: &Path) -> Result<Game, Failure> {
        let open = |launch: Option<&Launch>| {
            Game::around(source, launch, &context.opener(), &context.job())
        };
        if self.game.has_engine() {
            return Ok(open(Some(&self.game.launch(source)?))?);
        }
        if !self.game.is_given() {
            let game = open(None)?;
            GameFlags::note_guess(game.engine());
            return Ok(game);
        }
        let launch = self.game.launch(source).or_else(|failure| {
            let engine = open(None).map_err(|_| failure)?.engine();
            GameFlags::note_guess(engine);
            self.game.launch_with(engine)
        })?;
        Ok(open(Some(&launch))?)
    }

    /// Follows the references, and prints what casts doubt on the result.
    pub fn follow<'a>(
        &self,
        context: &Context,
        game: &'a Game,
        patterns: &[OsString],
    ) -> Result<game::Needs<'a>, Failure> {
        let stock =
            self.stock.iter().try_fold(Stock::default(), |stock, path| stock.with(game, path))?;
        let patterns: Vec<&[u8]> = patterns.iter().map(|it| it.as_encoded_bytes()).collect();
        let report = context.with_progress("Reading", |job| game.needs(&patterns, &stock, job))?;
        output::warnings(&report.warnings);
        Ok(report)
    }
}

impl Needs {
    pub fn run(self, context: &mut Context) -> Outcome {
        let game = self.flags.open(context, &self.source)?;
        let mut report = self.flags.follow(context, &game, &self.patterns)?;
        let source = self.source.display();
        for pattern in &report.unmatched {
            output::warning(format_args!("{source}: no map or model matches \"{pattern}\""));
        }
        if report.needs.is_empty() && self.patterns.is_empty() {
            output::warning(format_args!("{source}: there is no map or model here"));
        }
        let is_negative =
            report.lacks_needed() || report.needs.is_empty() || !report.unmatched.is_empty();
        let status = output::errors(&report.problems).max(Status::negative_if(is_negative));
        if self.unused {
            print_unused(context, &report.unused())?;
            return Ok(status);
        }
        let totals = totals(&report.needs);
        report.needs.retain(|need| !self.missing || need.is_missing());
        if context.json {
            context.print_json(&report)?;
        } else {
            report.needs.sort_by(|a, b| {
                let [a, b] =
                    [a, b].map(|it| (!it.is_missing(), it.class, !it.via.is_empty(), &it.path));
                a.cmp(&b)
            });
            print(context, &report.needs)?;
            writeln!(context.out, "{totals}")?;
        }
        Ok(status)
    }
}

fn totals(needs: &[Need]) -> String {
    let count =
        |is_counted: fn(&Need) -> bool| needs.iter().filter(|need| is_counted(need)).count();
    let (missing, stock) = (count(Need::is_missing), count(|need| need.is_stock));
    let needed = count(|need| need.is_missing() && need.class == Class::Needed);
    let of_them =
        if needed == missing { String::new() } else { format!(" ({needed} of them needed)") };
    format!(
        "{}: {stock} stock, {missing} missing{of_them}",
        units::count(needs.len(), "file", "files")
    )
}

fn print(context: &mut Context, needs: &[Need]) -> io::Result<()> {
    let place = |need: &Need| match (&need.source, need.is_stock) {
        (Some(source), _) if need.overrides_stock => {
            format!("{} (overrides stock)", printable(source))
        }
        (Some(source), true) => format!("{} (stock)", printable(source)),
        (Some(source), false) => printable(source).into(),
        (None, true) => "(stock)".into(),
        (None, false) => if need.is_missing() { "MISSING" } else { "absent" }.into(),
    };
    let rows: Vec<[String; 3]> = needs
        .iter()
        .map(|need| [need.class.as_str().into(), need.path.to_string(), place(need)])
        .collect();
    let widest =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let [classes, paths, places] = [0, 1, 2].map(|column| widest(column).min(56));
    let faint = context.style(output::FAINT);
    for (need, [class, path, place]) in needs.iter().zip(&rows) {
        let style =
            context.style(if need.is_missing() { output::BAD } else { anstyle::Style::new() });
        let via: Vec<String> = need.via.iter().map(ToString::to_string).collect();
        let width = if via.is_empty() { 0 } else { places };
        write!(context.out, "{class:classes$}  {path:paths$}  {style}{place:width$}{style:#}")?;
        match via.is_empty() {
            true => writeln!(context.out)?,
            false => writeln!(context.out, "  {faint}via {}{faint:#}", via.join(" > "))?,
        }
    }
    Ok(())
}

fn print_unused(context: &mut Context, unused: &[Unused]) -> io::Result<()> {
    output::note("the game's own code loads files that no map or model names");
    if context.json {
        return context.print_json(&std::collections::BTreeMap::from([("unused", unused)]));
    }
    for Unused { path, source, size, .. } in unused {
        writeln!(context.out, "{size:>10}  {path}  ({})", printable(source))?;
    }
    let size = units::size(unused.iter().map(|file| file.size).fold(0, u64::saturating_add));
    writeln!(context.out, "{} unused, {size}", units::count(unused.len(), "file is", "files are"))
}
