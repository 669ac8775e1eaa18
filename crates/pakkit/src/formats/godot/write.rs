//! Writing a pack as the editor's exporter lays it out.

use md5::Md5;

use super::{
    ALIGNMENT, Godot, HAS_RELATIVE_BASE, IS_REMOVAL, REMOVES, SIGNATURE, VERSION, Version, spelling,
};
use crate::archive::writer::{Alphabet, Outline, Review, Rules, Severity, Sink, Unframed, Writer};
use crate::archive::{Archive, Entry, Kind};
use crate::base::{Error, Name, PutFields, Result};
use crate::formats::digests::{digest_of, sum_bodies};

impl Writer for Godot {
    fn rules(&self) -> Rules {
        Rules {
            alphabet: Alphabet::Utf8,
            keeps_special_entries: true,
            removal_mark: Some(&REMOVES),
            ..Rules::OPEN
        }
    }

    fn prepare(&self, outline: &mut Outline, review: &mut Review) {
        if outline.attributes.bytes(&VERSION).is_none() {
            let major = if outline.entries.iter().any(is_from_godot_3) { "3" } else { "4" };
            outline.attributes.set_text(&VERSION, major.as_bytes());
            let choice = "set the attribute godot.version for another engine";
            review.warning(None, format!("the pack is made for Godot {major}; {choice}"));
        }
        let Some(version) = Version::of(&outline.attributes) else {
            return review.violation(None, not_a_version().to_string());
        };
        version.describe(version.format(&outline.attributes), &mut outline.attributes);
        spelling(version.has_scheme(&outline.attributes)).prepare(outline);
        let can_remove = version.can_remove(&outline.attributes);
        outline.entries.retain_mut(|entry| {
            let removes = entry.attributes.integer(&REMOVES).is_some();
            if removes && entry.size > 0 {
                review.violation(&entry.name, "an entry that removes a file must be empty");
            } else if removes && !can_remove {
                let severity = if entry.established { Severity::Loss } else { Severity::Warning };
                let cause = "a pack for Godot 4.0 to 4.3 cannot remove a file, so the old copy will still load";
                review.note(severity, Some(&entry.name), cause.into());
                return false;
            } else if removes {
                entry.kind = Kind::Special;
            } else if entry.kind == Kind::Special {
                let loss = "this link or device would be left out, since Godot PCK cannot hold it";
                review.loss(&entry.name, loss);
                return false;
            }
            true
        });
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        let (entries, attributes) = (archive.entries(), archive.attributes());
        let version = Version::of(attributes).ok_or_else(not_a_version)?;
        let (format, spelling) =
            (version.format(attributes), spelling(version.has_scheme(attributes)));
        let names: Vec<Name> = entries.iter().map(|entry| spelling.stored(entry)).collect();
        let (header_len, record_len) = match format {
            ..=1 => (84, 36),
            2 => (96, 40),
            _ => (104, 40),
        };
        let records_len: usize =
            names.iter().map(|name| record_len + name.len().next_multiple_of(4)).sum();
        sink.reserve(header_len + if format <= 2 { 4 + records_len as u64 } else { 0 })?;
        sink.align(ALIGNMENT)?;
        let base = if format >= 2 { sink.position() } else { 0 };
        let bodies = sink.put_entries(archive, entries, &Unframed { alignment: ALIGNMENT })?;
        let sums = sum_bodies(sink, &bodies, digest_of::<Md5>)?;

        let mut directory = Vec::with_capacity(4 + records_len);
        directory.put_u32(entries.len())?;
        for (((entry, name), body), md5) in entries.iter().zip(&names).zip(&bodies).zip(sums) {
            let removes = entry.kind == Kind::Special;
            directory.put_u32(name.len().next_multiple_of(4))?;
            directory.put_padded(name.as_bytes(), name.len().next_multiple_of(4))?;
            directory.put_u64(if removes { 0 } else { body.offset - base });
            directory.put_u64(body.len);
            directory.put_padded(if removes { &[] } else { &md5 }, 16)?;
            if format >= 2 {
                directory.put_u32(if removes { IS_REMOVAL } else { 0 })?;
            }
        }
        let mut header = Vec::from(SIGNATURE);
        [format].iter().chain(&version.0).try_for_each(|number| header.put_u32(*number))?;
        if format >= 2 {
            header.put_u32(if format >= 3 { HAS_RELATIVE_BASE } else { 0 })?;
            header.put_u64(base);
        }
        if format >= 3 {
            header.put_u64(sink.position());
            sink.put(&directory)?;
        } else {
            sink.patch(header_len, &directory)?;
        }
        sink.put_header(header)
    }
}

fn not_a_version() -> Error {
    Error::refused("godot.version is not a version").advise("write it as 4, 4.3 or 4.3.1")
}

/// Godot 3 keeps what it imports in `.import`, and Godot 4 in `.godot`.
fn is_from_godot_3(entry: &Entry) -> bool {
    let name = entry.name.as_bytes();
    name.starts_with(b".import/") || name.ends_with(b".stex")
}
