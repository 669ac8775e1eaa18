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

mod arrange;
mod groups;
mod lzss;

pub(crate) use groups::map_len;

use crate::archive::writer::{Outline, Review, Rules, Sink, Unframed, Writer};
use crate::archive::{
    Archive, Attribute, Domain, Entry, Handler, Index, Info, Probe, Source, Winner,
};
use crate::base::{Fields, Match, PutFields, Remedy, Result};

pub(super) const FORMATS: &[&dyn Handler] = &[&DoomWad];

pub(super) const HEADER_LEN: u64 = 12;
const RECORD_LEN: usize = 16;

static WAD_KIND: Attribute =
    Attribute::new("wad.kind", Domain::OneOf(&["PWAD", "IWAD"])).usually("PWAD").tied_to_whole();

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
        index.lay_out(HEADER_LEN, offset, count * RECORD_LEN as u64);
        let mut offsets = Vec::new();
        index.read_table(offset, count, RECORD_LEN, |mut fields| {
            let (offset, size) = (fields.wide_u32()?, fields.wide_u32()?);
            offsets.push(offset);
            Ok(Entry::plain(fields.name(8)?, offset, size))
        })?;
        lzss::mark_compressed(&mut index.entries, &offsets, [offset, source.len()]);
        groups::assign(&mut index.entries);
        Ok(())
    }

    fn has_groups(&self) -> bool {
        true
    }

    fn unit_len(&self, entries: &[Entry]) -> Option<usize> {
        map_len(entries)
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

impl Writer for DoomWad {
    fn rules(&self) -> Rules {
        Rules { max_name: 8, record_len: RECORD_LEN as u64, ..Rules::ID_SOFTWARE }
    }

    fn prepare(&self, outline: &mut Outline, review: &mut Review) {
        arrange::arrange(outline, review);
        super::texture_wad::suggest_instead(outline, self.rules().max_name, review);
        for entry in outline.entries.iter().filter(|entry| !entry.established || entry.is_added) {
            if outline.head_of(entry, 4) == b"\x89PNG" {
                let advice = Remedy::Action("import");
                review.warning(
                    &entry.name,
                    format!("only some ports read a PNG in a WAD; {advice} converts it"),
                );
            }
            if !entry.established && entry.name.as_bytes().iter().any(u8::is_ascii_lowercase) {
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
