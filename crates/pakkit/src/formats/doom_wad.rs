//! Doom's WAD.
//!
//! ```text
//! header   IWAD or PWAD, i32 lump count, i32 directory offset
//! record   i32 offset, i32 size, name[8]
//! ```
//!
//! The engine finds a map's lumps by their distance from its label, and sprites and flats between
//! markers, so order, repeated names and empty lumps all matter. `\` in a name is no separator.
//! Maps and marker ranges become groups: folders for display and extraction only.

use std::sync::Arc;

use crate::archive::writer::{Outline, Review, Rules, Sink, Unframed, Writer};
use crate::archive::{
    Archive, Attribute, Domain, Entry, Handler, Index, Info, Kind, Probe, Source, Winner,
};
use crate::base::{Fields, Match, Name, PutFields, Result};

pub(super) const FORMATS: &[&dyn Handler] = &[&DoomWad];

pub(super) const HEADER_LEN: u64 = 12;
const RECORD_LEN: usize = 16;

static WAD_KIND: Attribute =
    Attribute::new("wad.kind", Domain::OneOf(&["PWAD", "IWAD"])).usually("PWAD");

static INFO: Info = Info {
    id: "doom-wad",
    title: "Doom WAD",
    extensions: &["wad"],
    has_folders: false,
    ignores_case: true,
    winner: Winner::Last,
    archive_attributes: &[&WAD_KIND],
    entry_attributes: &[],
};

const MAP_LUMPS: [&str; 12] = [
    "THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS", "SSECTORS", "NODES", "SECTORS", "REJECT",
    "BLOCKMAP", "BEHAVIOR", "SCRIPTS",
];

/// The group for the lumps between `X_START` and `X_END`. Either spelling of X closes the other.
const RANGES: [(&[&str], &str); 9] = [
    (&["S", "SS"], "sprites"),
    (&["F", "FF"], "flats"),
    (&["P", "PP"], "patches"),
    (&["C"], "colormaps"),
    (&["A"], "acs"),
    (&["TX"], "textures"),
    (&["V"], "voices"),
    (&["HI"], "hires"),
    (&["VX"], "voxels"),
];

struct DoomWad;

/// The lump count and the directory's offset, in this and the texture WADs.
pub(super) fn directory(header: &[u8]) -> Result<(u64, u64)> {
    let mut fields = Fields::new(header, 0);
    fields.skip(4)?;
    Ok((fields.wide_u32()?, fields.wide_u32()?))
}

pub(super) fn probe_wad(probe: &Probe, signature: &str, record_len: usize) -> Option<Match> {
    let fits = directory(&probe.head).is_ok_and(|(count, offset)| {
        count == 0 || offset + count * record_len as u64 <= probe.len()
    });
    probe.head.starts_with(signature.as_bytes()).then(|| Match::by_signature(signature, fits))?
}

pub(super) fn wad_header(signature: &[u8], count: usize, directory_offset: u64) -> Result<Vec<u8>> {
    let mut header = Vec::from(signature);
    header.put_u32(count)?;
    header.put_u32(directory_offset)?;
    Ok(header)
}

impl Handler for DoomWad {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        probe_wad(probe, "IWAD", RECORD_LEN).or_else(|| probe_wad(probe, "PWAD", RECORD_LEN))
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let header = source.read("the header", 0, HEADER_LEN)?;
        let (count, offset) = directory(&header)?;
        index.attributes.set(&WAD_KIND, WAD_KIND.parse(&header[..4])?);
        index.read_table(offset, count, RECORD_LEN, |mut fields| {
            let (offset, size) = (fields.wide_u32()?, fields.wide_u32()?);
            Ok(Entry::plain(fields.name(8)?, offset, size))
        })?;
        group_ranges(&mut index.entries);
        group_maps(&mut index.entries);
        Ok(())
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

fn is_named(entry: &Entry, name: &str) -> bool {
    entry.name.as_bytes().eq_ignore_ascii_case(name.as_bytes())
}

fn mark_if_empty(entry: &mut Entry) {
    if entry.size == 0 {
        entry.kind = Kind::Marker;
    }
}

fn group_ranges(entries: &mut [Entry]) {
    let mut open: Option<Arc<Name>> = None;
    for entry in entries {
        entry.group = open.clone();
        let name = entry.name.as_str().unwrap_or_default().to_ascii_uppercase();
        let Some((prefix, edge @ ("START" | "END"))) = name.rsplit_once('_') else { continue };
        mark_if_empty(entry);
        let Some(&(_, group)) = RANGES.iter().find(|(prefixes, _)| prefixes.contains(&prefix))
        else {
            continue;
        };
        if edge == "START" {
            open = Some(Arc::new(group.into()));
            entry.group = open.clone();
        } else {
            open.take_if(|open| open.as_bytes() == group.as_bytes());
        }
    }
}

/// How many lumps belong to the map whose label is the first of `lumps`, the label included.
/// A map is spotted by what follows the label, since the label may be anything.
pub(crate) fn map_len(lumps: &[Entry]) -> Option<usize> {
    let (label, rest) = lumps.split_first()?;
    let is_map_lump = |lump: &Entry| MAP_LUMPS.iter().any(|name| is_named(lump, name));
    let (first, others) = rest.split_first().filter(|_| !is_map_lump(label))?;
    if is_named(first, "THINGS") {
        return Some(
            2 + others
                .iter()
                .take_while(|lump| is_map_lump(lump) && !is_named(lump, "THINGS"))
                .count(),
        );
    }
    let udmf = is_named(first, "TEXTMAP").then_some(others)?;
    let end = udmf
        .iter()
        .take_while(|lump| !is_named(lump, "TEXTMAP"))
        .position(|lump| is_named(lump, "ENDMAP"));
    Some(end.map_or(2, |end| end + 3))
}

fn group_maps(entries: &mut [Entry]) {
    let mut at = 0;
    while at < entries.len() {
        let Some(len) = map_len(&entries[at..]) else {
            at += 1;
            continue;
        };
        let label = Arc::new(entries[at].name.clone());
        for (step, lump) in entries[at..at + len].iter_mut().enumerate() {
            lump.group = Some(label.clone());
            if step == 0 || is_named(lump, "ENDMAP") {
                mark_if_empty(lump);
            }
        }
        at += len;
    }
}

impl Writer for DoomWad {
    fn rules(&self) -> Rules {
        Rules { max_name: 8, record_len: RECORD_LEN as u64, ..Rules::ID_SOFTWARE }
    }

    fn prepare(&self, outline: &mut Outline, review: &mut Review) {
        for entry in outline.entries.iter().filter(|entry| !entry.established) {
            if entry.name.as_bytes().iter().any(u8::is_ascii_lowercase) {
                review.warning(&entry.name, "the original Doom finds only upper-case names");
            }
        }
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        sink.reserve_header(HEADER_LEN)?;
        let bodies = sink.put_entries(archive, archive.entries(), &Unframed { alignment: 1 })?;
        let offset = sink.position();
        for (entry, body) in archive.entries().iter().zip(bodies) {
            sink.put_record(|record| {
                record.put_u32(body.offset)?;
                record.put_u32(body.len)?;
                record.put_padded(entry.name.as_bytes(), 8)
            })?;
        }
        let signature = archive.attributes().bytes(&WAD_KIND).unwrap_or(b"PWAD");
        sink.put_header(wad_header(signature, archive.entries().len(), offset)?)
    }
}
