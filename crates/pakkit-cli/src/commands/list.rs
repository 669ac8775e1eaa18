use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use pakkit::{Archive, Attributes, Entry, Format, Kind, Name, Value};
use serde::Serialize;

use super::source::{SourceFlags, select};
use crate::context::Context;
use crate::output::{self, Outcome};
use crate::units;

/// List entries in stored order
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakkit list pak0.pak
  pakkit list pak0.pak '*.wav' --long
  pakkit list mod.pk3::maps/e1.wad --tree
  pakkit list quake --engine quake --mod mymod")]
pub struct List {
    /// An archive, a folder or a game
    source: PathBuf,
    /// Globs that ignore case; *.wav matches in any folder
    #[arg(value_name = "PATTERN")]
    patterns: Vec<OsString>,
    /// Also show positions, sizes and attributes
    #[arg(long, short)]
    long: bool,
    /// Show folders as a tree
    #[arg(long, conflicts_with_all = ["long", "hash"])]
    tree: bool,
    /// Also show a hash of each entry's contents
    #[arg(long, value_name = "METHOD", value_parser = ["sha256"], ignore_case = true)]
    hash: Option<String>,
    #[command(flatten)]
    flags: SourceFlags,
}

#[derive(Serialize)]
struct Listing<'a> {
    format: &'static str,
    attributes: &'a Attributes,
    entries: Vec<Row<'a>>,
    problems: &'a [pakkit::Error],
}

#[derive(Serialize)]
struct Row<'a> {
    index: usize,
    #[serde(flatten)]
    entry: &'a Entry,
    #[serde(skip_serializing_if = "Option::is_none")]
    sha256: Option<&'a str>,
}

impl List {
    pub fn run(self, context: &mut Context) -> Outcome {
        let archive = self.flags.open(context, &self.source)?;
        let (indexes, status) = select(&archive, &self.patterns)?;
        let hashes = match self.hash {
            Some(_) => context.with_progress("Hashing", |job| archive.sha256(&indexes, job))?,
            None => Vec::new(),
        };
        let hash_of = |row: usize| Some(hashes.get(row)?.as_ref().ok()?.as_str());
        let rows = indexes.iter().enumerate().map(|(row, &index)| Row {
            index,
            entry: &archive.entries()[index],
            sha256: hash_of(row),
        });
        if context.json {
            let format = archive
                .format()
                .map_or(if self.flags.is_game() { "game" } else { "folder" }, Format::id);
            context.print_json(&Listing {
                format,
                attributes: archive.attributes(),
                entries: rows.collect(),
                problems: archive.problems(),
            })?;
        } else if self.tree {
            print_tree(context, rows)?;
        } else if self.long {
            print_table(context, &archive, &rows.collect::<Vec<_>>())?;
        } else {
            print_names(&mut context.out, rows)?;
        }
        context.out.flush()?;
        output::warnings(archive.warnings());
        let broken = indexes
            .iter()
            .filter_map(|&index| archive.entries()[index].problem())
            .filter(|_| self.hash.is_none());
        let unhashed = hashes.iter().filter_map(|hash| hash.as_ref().err());
        let status = status.max(output::errors(broken.chain(unhashed).chain(archive.problems())));
        // The process is about to end, and freeing each name would take as long as printing it.
        std::mem::forget(archive);
        Ok(status)
    }
}

fn print_names<'a>(out: &mut impl Write, rows: impl Iterator<Item = Row<'a>>) -> io::Result<()> {
    for row in rows {
        row.sha256.iter().try_for_each(|hash| write!(out, "{hash}  "))?;
        match row.entry.name().as_bytes() {
            // Formatting would be most of the work of a long list.
            plain if plain.iter().all(|byte| (b' '..=b'~').contains(byte)) => {
                out.write_all(plain)?
            }
            _ => write!(out, "{}", row.entry.name())?,
        }
        out.write_all(b"\n")?;
    }
    Ok(())
}

fn print_table(context: &mut Context, archive: &Archive, rows: &[Row]) -> io::Result<()> {
    let (faint, out) = (context.style(output::FAINT), &mut context.out);
    let digits = |largest: Option<u64>| largest.unwrap_or(0).to_string().len();
    let index_width = digits(rows.last().map(|row| row.index as u64)) + 1;
    let size_width =
        digits(rows.iter().map(|row| row.entry.size().max(row.entry.stored_size())).max());
    let method_width = rows.iter().filter_map(|row| row.entry.compression()).map(str::len).max();
    for Row { index, entry, sha256 } in rows {
        write!(
            out,
            "{faint}{:>index_width$}{faint:#}  {:>size_width$}  ",
            format!("#{index}"),
            entry.size()
        )?;
        if let Some(width) = method_width.map(|width| width.max("store".len())) {
            write!(
                out,
                "{:>size_width$} {:width$}  ",
                entry.stored_size(),
                entry.compression().unwrap_or("store")
            )?;
        }
        sha256.iter().try_for_each(|hash| write!(out, "{hash}  "))?;
        let kind = if entry.kind() == Kind::File {
            String::new()
        } else {
            format!("  ({})", entry.kind().as_str())
        };
        writeln!(out, "{}{faint}{kind}{}{faint:#}", entry.path(), describe(entry.attributes()))?;
    }
    let size = rows.iter().fold(0u64, |sum, row| sum.saturating_add(row.entry.size()));
    let format = archive.format().map(|format| format!("{}: ", format.title())).unwrap_or_default();
    writeln!(
        out,
        "{format}{}, {}{faint}{}{faint:#}",
        units::entries(rows.len()),
        units::size(size),
        describe(archive.attributes())
    )
}

fn describe(attributes: &Attributes) -> String {
    const LONGEST: usize = 60;
    let show = |(key, value): (&str, &Value)| match (key, value) {
        ("mtime", Value::Integer(seconds))
            if let Ok(time) = jiff::Timestamp::from_second(*seconds) =>
        {
            format!("  {time}")
        }
        ("mode", Value::Integer(mode)) => format!("  mode=0o{mode:o}"),
        (_, Value::Bytes(bytes)) => format!("  {key}=({})", units::size(bytes.len() as u64)),
        _ => match value.to_string() {
            text if text.len() > LONGEST => {
                format!("  {key}={}...", &text[..text.floor_char_boundary(LONGEST)])
            }
            text => format!("  {key}={text}"),
        },
    };
    attributes.iter().map(show).collect()
}

fn print_tree<'a>(context: &mut Context, rows: impl Iterator<Item = Row<'a>>) -> io::Result<()> {
    let split = |row: Row| {
        let path = row.entry.path();
        let mut steps: Vec<Name> =
            path.as_bytes().split(|byte| *byte == b'/').map(Name::from).collect();
        let name = steps.pop().unwrap_or_default();
        (steps, name)
    };
    let mut files: Vec<(Vec<Name>, Name)> = rows.map(split).collect();
    // Within a folder, the stored order stays.
    files.sort_by(|(a, _), (b, _)| a.cmp(b));
    let (strong, mut open): (_, &[Name]) = (context.style(output::STRONG), &[]);
    let indent = |depth: usize| "  ".repeat(depth.min(64));
    for (folders, name) in &files {
        let shared = open.iter().zip(folders).take_while(|(a, b)| a == b).count();
        for (depth, folder) in folders.iter().enumerate().skip(shared) {
            writeln!(context.out, "{}{strong}{folder}/{strong:#}", indent(depth))?;
        }
        writeln!(context.out, "{}{name}", indent(folders.len()))?;
        open = folders;
    }
    Ok(())
}
