use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;

use pakkit::{Archive, Attributes, Entry, Format, Job, Kind, Name, Patterns, Value};
use serde::Serialize;

use super::source::{SourceFlags, report_unmatched, select};
use crate::context::Context;
use crate::output::{self, Outcome};
use crate::units;

/// List entries in stored order
#[derive(clap::Args)]
#[command(after_help = "Examples:
  pakkit list pak0.pak
  pakkit list pak0.pak '*.wav' --long
  pakkit list mod.pk3::maps/e1.wad --tree
  pakkit list cdrom.iso --recursive --hash sha256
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
    /// Also list every archive inside, with each entry's address as its name
    #[arg(long, short)]
    recursive: bool,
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
        let wants_more = self.long || self.tree || self.recursive || self.hash.is_some();
        if !(wants_more || context.json || self.flags.is_game()) && self.patterns.is_empty() {
            return self.list_every_name(context);
        }
        let archive = self.flags.open(context, &self.source)?;
        if self.recursive {
            return self.list_recursively(context, &archive);
        }
        let (indexes, status) = select(&archive, &self.patterns)?;
        let hashes =
            context.with_progress("Hashing", |job| self.hashes(&archive, &indexes, job))?;
        let rows = indexes.iter().enumerate().map(|(row, &index)| Row {
            index,
            entry: &archive.entries()[index],
            sha256: hash_of(&hashes, row),
        });
        self.print(context, &archive, rows, archive.problems())?;
        output::warnings(archive.warnings());
        let status = status.max(output::errors(unreadable(&archive, &indexes, &hashes)));
        // The process is about to end, and freeing each name would take as long as printing it.
        std::mem::forget(archive);
        Ok(status)
    }

    /// Prints each name as it is read, since building a long list would be most of the work.
    fn list_every_name(&self, context: &mut Context) -> Outcome {
        let (mut broken, mut failure) = (Vec::new(), None);
        let scanned = self.flags.opener(context).scan(&self.source, |entry| {
            broken.extend(entry.problem().cloned());
            if failure.is_none() {
                failure = print_name(&mut context.out, entry.name()).err();
            }
        })?;
        failure.map_or_else(|| context.out.flush(), Err)?;
        output::warnings(&scanned.warnings);
        Ok(output::errors(broken.iter().chain(&scanned.problems)))
    }

    fn list_recursively(&self, context: &mut Context, source: &Archive) -> Outcome {
        let patterns =
            Patterns::new(self.patterns.iter().map(|pattern| pattern.as_encoded_bytes()))?;
        let (mut found, mut problems, mut unmatched) =
            (Vec::new(), Vec::new(), None::<Vec<String>>);
        let job = context.job();
        source.walk(&job, |nested| {
            let Ok(nested) = nested.map_err(|error| problems.push(error)) else { return Ok(()) };
            let selection = patterns.select(&nested.archive);
            unmatched
                .get_or_insert_with(|| selection.unmatched.clone())
                .retain(|pattern| selection.unmatched.contains(pattern));
            let hashes = self.hashes(&nested.archive, &selection.indexes, &job)?;
            problems.extend(unreadable(&nested.archive, &selection.indexes, &hashes).cloned());
            output::warnings(nested.archive.warnings());
            for (row, &index) in selection.indexes.iter().enumerate() {
                let way = [&nested.positions[..], &[index]].concat();
                found.extend(
                    nested
                        .entry(index)
                        .map(|entry| (way, index, entry, hash_of(&hashes, row).map(String::from))),
                );
            }
            Ok(())
        })?;
        // An archive's entries come right after it.
        found.sort_by(|(a, ..), (b, ..)| a.cmp(b));
        let rows = found.iter().map(|(_, index, entry, hash)| Row {
            index: *index,
            entry,
            sha256: hash.as_deref(),
        });
        self.print(context, source, rows, &problems)?;
        Ok(report_unmatched(source, &unmatched.unwrap_or_default()).max(output::errors(&problems)))
    }

    fn hashes(&self, archive: &Archive, indexes: &[usize], job: &Job) -> pakkit::Result<Hashes> {
        self.hash.as_ref().map_or(Ok(Vec::new()), |_| archive.sha256(indexes, job))
    }

    fn print<'a>(
        &self,
        context: &mut Context,
        archive: &Archive,
        rows: impl Iterator<Item = Row<'a>>,
        problems: &[pakkit::Error],
    ) -> io::Result<()> {
        if context.json {
            let format = archive
                .format()
                .map_or(if self.flags.is_game() { "game" } else { "folder" }, Format::id);
            context.print_json(&Listing {
                format,
                attributes: archive.attributes(),
                entries: rows.collect(),
                problems,
            })?;
        } else if self.tree {
            print_tree(context, rows)?;
        } else if self.long {
            print_table(context, archive, &rows.collect::<Vec<_>>())?;
        } else {
            print_names(&mut context.out, rows)?;
        }
        context.out.flush()
    }
}

type Hashes = Vec<pakkit::Result<String>>;

fn hash_of(hashes: &Hashes, row: usize) -> Option<&str> {
    hashes.get(row)?.as_deref().ok()
}

/// Why entries are broken, could not be hashed, or are missing from the list.
fn unreadable<'a>(
    archive: &'a Archive,
    indexes: &'a [usize],
    hashes: &'a Hashes,
) -> impl Iterator<Item = &'a pakkit::Error> {
    let broken = indexes
        .iter()
        .filter_map(|&index| archive.entries()[index].problem())
        .filter(|_| hashes.is_empty());
    broken.chain(hashes.iter().filter_map(|hash| hash.as_ref().err())).chain(archive.problems())
}

fn print_names<'a>(out: &mut impl Write, rows: impl Iterator<Item = Row<'a>>) -> io::Result<()> {
    for row in rows {
        row.sha256.iter().try_for_each(|hash| write!(out, "{hash}  "))?;
        print_name(out, row.entry.name())?;
    }
    Ok(())
}

#[inline]
fn print_name(out: &mut impl Write, name: &Name) -> io::Result<()> {
    // Formatting would be most of the work of a long list.
    if name.as_bytes().iter().fold(true, |all, byte| all & matches!(byte, b' '..=b'~')) {
        out.write_all(name.as_bytes())?;
    } else {
        write!(out, "{name}")?;
    }
    out.write_all(b"\n")
}

fn print_table(context: &mut Context, archive: &Archive, rows: &[Row]) -> io::Result<()> {
    let (faint, out) = (context.style(output::FAINT), &mut context.out);
    let digits = |largest: Option<u64>| largest.unwrap_or(0).to_string().len();
    let index_width = digits(rows.iter().map(|row| row.index as u64).max()) + 1;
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
