//! `.pakkit-manifest`: what a folder of extracted files cannot hold by itself.
//!
//! docs/manifest.md describes the format. Every later release must read version 1.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::archive::source::read_text;
use crate::archive::{
    Archive, Attribute, Attributes, Entry, Format, Kind, LINK, MODE, MTIME, Role, Value, declared,
};
use crate::base::name::{escape, is_unprintable};
use crate::base::{AtPath, Error, Limits, Name, Remedy, Result};

pub(crate) const FILE_NAME: &str = ".pakkit-manifest";
const SIGNATURE: &str = "pakkit-manifest";
const VERSION: &str = "1";
/// The time that extraction gives the manifest, in the year 2000. While it has that, the folder has
/// kept its times, so a file with another time than the listed one was changed, not just copied.
pub(crate) const EXTRACTED: i64 = 946_684_800;

#[derive(Default)]
pub(super) struct Manifest {
    pub format: Option<Format>,
    pub attributes: Attributes,
    pub has_kept_times: bool,
    /// Each entry, and its file's path below the folder. Only files have one.
    pub records: Vec<(Entry, String)>,
}

/// The attributes that only a manifest can carry.
pub(crate) fn attributes_to_keep(
    attributes: &Attributes,
) -> impl Iterator<Item = (&'static Attribute, &Value)> {
    attributes.declared().filter(|(attribute, value)| {
        attribute.role != Role::Sidecar && attribute.is_worth_keeping(value)
    })
}

/// The manifest for `archive`, whose entries were written to `paths`.
pub(crate) fn write(archive: &Archive, paths: &[Option<String>]) -> String {
    let mut text = format!("{SIGNATURE} {VERSION}\n");
    archive.native_format().iter().for_each(|format| text += &format!("format\t{}\n", format.id()));
    for (attribute, value) in attributes_to_keep(archive.attributes()) {
        let _ = writeln!(text, "attribute\t{}", assignment(attribute, value));
    }
    for (index, entry) in archive.records() {
        let path = index.and_then(|index| paths[index].as_deref()).unwrap_or_default();
        let _ = write!(
            text,
            "{}\t{}\t{}",
            entry.kind.as_str(),
            field(entry.name.as_bytes()),
            field(path.as_bytes())
        );
        entry
            .group
            .iter()
            .for_each(|group| text += &format!("\tgroup={}", field(group.as_bytes())));
        for (attribute, value) in attributes_to_keep(&entry.attributes) {
            let _ = write!(text, "\t{}", assignment(attribute, value));
        }
        text.truncate(text.trim_end_matches('\t').len());
        text.push('\n');
    }
    text
}

fn assignment(attribute: &Attribute, value: &Value) -> String {
    match value {
        Value::Text(text) => format!("{}={}", attribute.key, field(text.as_bytes())),
        Value::Json(json) => format!("{}={}", attribute.key, field(json.as_bytes())),
        _ => format!("{}={value}", attribute.key),
    }
}

/// Escapes a field. Spaces at its edges are escaped too, since editors add and strip them.
fn field(bytes: &[u8]) -> String {
    let has_loose_edge = bytes.starts_with(b" ") || bytes.ends_with(b" ");
    escape(bytes, |c| is_unprintable(c) || (c.is_whitespace() && (c != ' ' || has_loose_edge)))
}

impl Manifest {
    pub fn read(folder: &Path, limits: &Limits) -> Result<Option<Self>> {
        let path = folder.join(FILE_NAME);
        if path.is_symlink() {
            return Err(Error::refused("a manifest cannot be a link")
                .advise("replace it with the file itself"))
            .at_path(&path);
        }
        let Ok(metadata) = path.metadata() else { return Ok(None) };
        let has_kept_times = metadata.modified().ok() == system_time(EXTRACTED);
        Ok(Some(Self { has_kept_times, ..Self::parse(&read_text(&path)?, limits).at_path(&path)? }))
    }

    fn parse(text: &str, limits: &Limits) -> Result<Self> {
        let lines = text.lines().map(str::trim).zip(1..);
        let mut lines = lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
        let first = lines.next().map(|(line, _)| line.to_ascii_lowercase()).unwrap_or_default();
        match first.strip_prefix(SIGNATURE).map(str::trim) {
            Some(VERSION) => {}
            Some(version) => {
                return Err(Error::unsupported(format!("this manifest has version {version}"))
                    .advise("update pakkit"));
            }
            None => {
                return Err(Error::damaged(format!(
                    "the first line is not \"{SIGNATURE} {VERSION}\""
                ))
                .suggest(Remedy::Use("no-manifest"), "mend it, or {}"));
            }
        }
        let mut manifest = Self::default();
        for (line, number) in lines {
            manifest.parse_line(line).map_err(|error| {
                Error::damaged(format!("line {number}: {error}"))
                    .suggest(Remedy::Use("no-manifest"), "mend the line, or {}")
            })?;
            limits.allow_entries(manifest.records.len() as u64)?;
        }
        Ok(manifest)
    }

    fn parse_line(&mut self, line: &str) -> Result<()> {
        let mut fields = line.split('\t').map(str::trim);
        let mut next = || fields.next().unwrap_or_default();
        let word = next().to_ascii_lowercase();
        let info = self.format.map(Format::info);
        match &*word {
            "format" => self.format = Some(Format::by_id(next())?),
            "attribute" => assign(
                &mut self.attributes,
                info.map_or(&[], |info| info.archive_attributes),
                next(),
            )?,
            _ => {
                let kind = [Kind::File, Kind::Marker, Kind::Special, Kind::Folder]
                    .into_iter()
                    .find(|kind| kind.as_str() == word);
                let kind = kind.ok_or_else(|| {
                    Error::damaged(format!(
                        "\"{word}\" starts no known line, or its fields are not separated by tabs"
                    ))
                })?;
                let mut entry = Entry {
                    established: true,
                    ..Entry::bare(Name::unescape(next().as_bytes()), kind)
                };
                let path = if kind == Kind::File { checked_path(next())? } else { next().into() };
                for assignment in fields.filter(|field| !field.is_empty()) {
                    match assignment.strip_prefix("group=") {
                        Some(group) => {
                            entry.group = Some(Arc::new(Name::unescape(group.as_bytes())))
                        }
                        None => assign(
                            &mut entry.attributes,
                            info.map_or(&LOOSE_ATTRIBUTES, |info| info.entry_attributes),
                            assignment,
                        )?,
                    }
                }
                self.records.push((entry, path));
            }
        }
        Ok(())
    }
}

/// The time that lies this many seconds from 1970.
pub(crate) fn system_time(seconds: i64) -> Option<SystemTime> {
    let span = Duration::from_secs(seconds.unsigned_abs());
    if seconds < 0 { UNIX_EPOCH.checked_sub(span) } else { UNIX_EPOCH.checked_add(span) }
}

static LOOSE_ATTRIBUTES: [&Attribute; 3] = [&MTIME, &MODE, &LINK];

fn assign(
    attributes: &mut Attributes,
    known: &[&'static Attribute],
    assignment: &str,
) -> Result<()> {
    let (key, value) = assignment
        .split_once('=')
        .ok_or_else(|| Error::damaged(format!("\"{assignment}\" is not KEY=VALUE")))?;
    let attribute = declared(known, &key.trim().to_ascii_lowercase())?;
    attributes.set(attribute, attribute.parse(Name::unescape(value.trim().as_bytes()).as_bytes())?);
    Ok(())
}

/// A listed path is only ever matched against the walk's files, never opened. One that tries to
/// leave the folder is refused all the same, so that it cannot pass for a deleted file.
fn checked_path(field: &str) -> Result<String> {
    let path =
        String::from_utf8_lossy(Name::unescape(field.as_bytes()).as_bytes()).replace('\\', "/");
    let path = path.split('/').filter(|step| *step != ".").collect::<Vec<_>>().join("/");
    if path.split('/').any(|step| matches!(step, "" | "..") || step.contains(':')) {
        return Err(Error::damaged(format!("the path \"{path}\" does not lie inside the folder")));
    }
    Ok(path)
}
