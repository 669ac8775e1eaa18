use std::io::Write;
use std::path::PathBuf;

use pakkit::printable;

use super::GameFlags;
use crate::context::Context;
use crate::output::{self, Outcome};
use crate::units;

/// Show a game's search order, and each pack that is not loaded
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakkit order quake --mod mymod
  pakkit order half-life --engine goldsrc --mod cstrike --addons
  pakkit order doom2.wad --mod maps.wad --mod sprites.wad")]
pub struct Order {
    /// The game's folder, or its main file such as an IWAD
    game: PathBuf,
    #[command(flatten)]
    flags: GameFlags,
}

impl Order {
    pub fn run(self, context: &mut Context) -> Outcome {
        let game = self.flags.open(context, &self.game)?;
        let order = game.order();
        output::warnings(&order.warnings);
        let status = output::errors(&order.problems);
        if context.json {
            context.print_json(&order)?;
            return Ok(status);
        }
        let [strong, faint, caution] =
            [output::STRONG, output::FAINT, output::CAUTION].map(|style| context.style(style));
        let (out, title) = (&mut context.out, order.engine.title());
        writeln!(
            out,
            "{strong}{title} searches these in turn, and the first copy wins:{strong:#}"
        )?;
        let widths = order.layers.iter().map(|layer| printable(&layer.source).chars().count());
        let width = widths.max().unwrap_or(0).min(60);
        for (layer, number) in order.layers.iter().zip(1..) {
            let count = layer.archive.entries().len();
            let mut details = vec![match layer.is_folder {
                true => units::count(count, "loose file", "loose files"),
                false => units::entries(count),
            }];
            details.splice(..0, layer.name.iter().map(|name| format!("\"{name}\"")));
            details.extend(layer.note.clone());
            details.extend(layer.is_tied.then(|| "in no set order with the one above".into()));
            let (source, details) = (printable(&layer.source), details.join(", "));
            let details = printable(&details);
            writeln!(out, "{number:4}  {source:width$}  {faint}{details}{faint:#}")?;
        }
        if !order.skipped.is_empty() {
            writeln!(out, "\n{strong}Not loaded:{strong:#}")?;
        }
        for skipped in &order.skipped {
            let (source, reason) = (printable(&skipped.source), printable(&skipped.reason));
            writeln!(out, "  {caution}{source}{caution:#}: {reason}")?;
        }
        Ok(status)
    }
}
