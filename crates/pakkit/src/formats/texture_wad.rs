//! The texture WADs: Quake's WAD2 and Half-Life's WAD3.
//!
//! ```text
//! header   WAD2 or WAD3, i32 lump count, i32 directory offset
//! record   i32 offset, i32 stored size, i32 full size, u8 type, u8 compression, 2 pad, name[16]
//! ```
//!
//! Compression has a number but no engine decodes it. Such a lump is given as it is stored, and
//! attributes keep its other fields.

use super::doom_wad::{HEADER_LEN, directory, probe_wad, wad_header};
use crate::archive::writer::{Outline, Review, Rules, Sink, Unframed, Writer};
use crate::archive::{Archive, Attribute, Entry, Handler, Index, Info, Probe, Source};
use crate::base::{Match, PutFields, Result};

pub(super) const FORMATS: &[&dyn Handler] = &[&WAD2, &WAD3];

const RECORD_LEN: usize = 32;
const NAME_WIDTH: usize = 16;

static WAD2_TYPE: Attribute = Attribute::integer("wad2.type", 0, 255);
static WAD3_TYPE: Attribute = Attribute::integer("wad3.type", 0, 255);
static COMPRESSION: Attribute = Attribute::integer("wad.compression", 0, 255).tied_to_contents();
static FULL_SIZE: Attribute =
    Attribute::integer("wad.full_size", 0, u32::MAX as i64).tied_to_contents();

const INFO: Info =
    Info { extensions: &["wad"], has_folders: false, ignores_case: true, ..Info::FOLDER };

static WAD2: TextureWad = TextureWad {
    info: Info {
        id: "wad2",
        title: "Quake WAD2",
        entry_attributes: &[&WAD2_TYPE, &COMPRESSION, &FULL_SIZE],
        ..INFO
    },
    signature: "WAD2",
    lump_type: &WAD2_TYPE,
    texture_type: 0x44,
};
static WAD3: TextureWad = TextureWad {
    info: Info {
        id: "wad3",
        title: "Half-Life WAD3",
        entry_attributes: &[&WAD3_TYPE, &COMPRESSION, &FULL_SIZE],
        ..INFO
    },
    signature: "WAD3",
    lump_type: &WAD3_TYPE,
    texture_type: 0x43,
};

struct TextureWad {
    info: Info,
    signature: &'static str,
    lump_type: &'static Attribute,
    /// The type of a wall texture, which a new lump is taken to be.
    texture_type: u8,
}

impl Handler for TextureWad {
    fn info(&self) -> &Info {
        &self.info
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        probe_wad(probe, self.signature, RECORD_LEN)
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let (count, offset) = directory(&source.read("the header", 0, HEADER_LEN)?)?;
        index.lay_out(HEADER_LEN, offset, count * RECORD_LEN as u64);
        index.read_table(offset, count, RECORD_LEN, |mut fields| {
            let (offset, size, full_size) = (fields.wide_u32()?, fields.u32()?, fields.u32()?);
            let [lump_type, compression, _, _] = fields.array()?;
            let mut entry = Entry::plain(fields.name(NAME_WIDTH)?, offset, size.into());
            entry.attributes.set_integer(self.lump_type, lump_type);
            if compression != 0 {
                entry.attributes.set_integer(&COMPRESSION, compression);
                entry.attributes.set_integer(&FULL_SIZE, full_size);
            }
            Ok(entry)
        })
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

impl Writer for TextureWad {
    fn rules(&self) -> Rules {
        Rules {
            max_name: NAME_WIDTH - 1,
            max_established_name: NAME_WIDTH,
            record_len: RECORD_LEN as u64 + 3,
            ..Rules::ID_SOFTWARE
        }
    }

    fn prepare(&self, outline: &mut Outline, _: &mut Review) {
        for entry in outline
            .entries
            .iter_mut()
            .filter(|entry| entry.attributes.integer(self.lump_type).is_none())
        {
            entry.attributes.set_integer(self.lump_type, self.texture_type);
        }
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        sink.reserve_header(HEADER_LEN)?;
        // Quake reads the numbers in a lump in place.
        let bodies = sink.put_entries(archive, archive.entries(), &Unframed { alignment: 4 })?;
        let offset = sink.position();
        for (entry, body) in archive.entries().iter().zip(bodies) {
            let byte = |attribute| entry.attributes.integer(attribute).unwrap_or(0) as u8;
            sink.put_record(|record| {
                record.put_u32(body.offset)?;
                record.put_u32(body.len)?;
                record.put_u32(
                    entry.attributes.integer(&FULL_SIZE).map_or(body.len, i64::unsigned_abs),
                )?;
                record.extend([byte(self.lump_type), byte(&COMPRESSION), 0, 0]);
                record.put_padded(entry.name.as_bytes(), NAME_WIDTH)
            })?;
        }
        sink.put_header(wad_header(self.signature.as_bytes(), archive.entries().len(), offset)?)
    }
}
