//! Quake's PAK, which Half-Life uses too, and its variants.
//!
//! ```text
//! header   signature[4], i32 directory offset, i32 directory length in bytes
//! record   name[56], i32 offset, i32 size                          PACK  Quake
//!          name[120], i32 offset, i32 size                         SPAK  SiN; HROT
//!          name[56], i32 offset, size, packed size, is packed      PACK  Daikatana
//! ```
//!
//! The directory may lie anywhere, and entries may share bytes. Engines need the NUL that ends a
//! name, and read offsets as signed.

use crate::archive::is_git_packfile;
use crate::archive::parts::Neighbourhood;
use crate::archive::writer::{Rules, Sink, Unframed, Writer};
use crate::archive::{Archive, Entry, Handler, Index, Info, Place, Probe, Source, Visit};
use crate::base::name::until_nul;
use crate::base::{Confidence, Fields, Match, PutFields, Result};
use crate::codecs::daikatana::DAIKATANA;

pub(super) const FORMATS: &[&dyn Handler] = &[&QUAKE, &SIN, &HROT, &DAIKATANA_PAK];

const HEADER_LEN: u64 = 12;

static QUAKE: Pak = Pak::new("quake-pak", "Quake and Half-Life PAK", &["pak"], "PACK", 56);
static SIN: Pak = Pak::new("sin-pak", "SiN PAK", &["sin", "pak"], "SPAK", 120);
static HROT: Pak = Pak::new("hrot-pak", "HROT PAK", &["pak"], "HROT", 120);
static DAIKATANA_PAK: Pak =
    Pak { may_be_packed: true, ..Pak::new("daikatana-pak", "Daikatana PAK", &["pak"], "PACK", 56) };

struct Pak {
    info: Info,
    signature: &'static str,
    name_width: usize,
    may_be_packed: bool,
}

impl Pak {
    const fn new(
        id: &'static str,
        title: &'static str,
        extensions: &'static [&'static str],
        signature: &'static str,
        name_width: usize,
    ) -> Self {
        Self {
            info: Info { id, title, extensions, ..Info::FOLDER },
            signature,
            name_width,
            may_be_packed: false,
        }
    }

    fn record_width(&self) -> usize {
        self.name_width + if self.may_be_packed { 16 } else { 8 }
    }

    #[inline]
    fn record(&self, mut fields: Fields) -> Result<Entry> {
        let (name, offset, size) =
            (fields.name(self.name_width)?, fields.wide_u32()?, fields.wide_u32()?);
        if self.may_be_packed
            && let (len, 1..) = (fields.wide_u32()?, fields.u32()?)
        {
            return Ok(Entry {
                codec: Some(&DAIKATANA),
                ..Entry::new(name, size, Place::Range { offset, len })
            });
        }
        Ok(Entry::plain(name, offset, size))
    }

    fn list(
        &self,
        source: &Source,
        index: &mut Index,
        mut put: impl FnMut(&mut Index, Entry) -> Result<()>,
    ) -> Result<()> {
        let (offset, len) = directory(&source.read("the header", 0, HEADER_LEN)?)?;
        let (width, count) = (self.record_width(), len / self.record_width() as u64);
        index.lay_out(HEADER_LEN, offset, len);
        index.walk_table(offset, count, width, |index, fields| put(index, self.record(fields)?))
    }

    /// How many of the first records make no sense in this layout, or `None` if the directory's
    /// length rules it out. This tells Quake from Daikatana, which share a signature.
    fn misfits(&self, source: &Source, offset: u64, len: u64) -> Option<usize> {
        let width = self.record_width();
        if !len.is_multiple_of(width as u64)
            || source.require("the directory", offset, len).is_err()
        {
            return None;
        }
        let table = source.read("the directory", offset, len.min(64 * width as u64)).ok()?;
        let is_sound = |entry: Entry| {
            let name = entry.name.as_bytes();
            let is_inside = match entry.place {
                Place::Range { offset, len } => {
                    offset >= HEADER_LEN && offset + len <= source.len()
                }
                _ => true,
            };
            is_inside && !name.is_empty() && !name.iter().any(u8::is_ascii_control)
        };
        Some(
            table
                .chunks(width)
                .filter(|record| !self.record(Fields::new(record, 0)).is_ok_and(is_sound))
                .count(),
        )
    }
}

/// A whole directory of plain records, for a reader that searches it where it lies.
pub(crate) struct Table {
    offset: u64,
    pub count: u64,
    pub width: usize,
}

impl Table {
    pub const WIDEST: usize = 128;

    pub fn of(source: &Source) -> Option<Self> {
        let probe = Probe::new(source, "", &Neighbourhood::Nowhere).ok()?;
        let is_certain = |pak: &&Pak| {
            pak.probe(&probe).is_some_and(|claim| claim.confidence == Confidence::Certain)
        };
        let width = [&QUAKE, &SIN, &HROT].into_iter().find(is_certain)?.record_width();
        let (offset, len) = directory(&probe.head).ok()?;
        Some(Self { offset, count: len / width as u64, width })
    }

    pub fn offset_of(&self, number: usize) -> u64 {
        self.offset + (number * self.width) as u64
    }

    #[inline]
    pub fn name<'a>(&self, record: &'a [u8]) -> &'a [u8] {
        until_nul(&record[..self.width - 8])
    }

    /// The offset and the size of a record's contents.
    pub fn range(&self, record: &[u8]) -> Result<(u64, u64)> {
        let mut fields = Fields::new(&record[self.width - 8..], 0);
        let (offset, size) = (fields.wide_u32()?, fields.wide_u32()?);
        Ok((if size == 0 { 0 } else { offset }, size))
    }
}

/// The directory's offset and length.
fn directory(header: &[u8]) -> Result<(u64, u64)> {
    let mut fields = Fields::new(header, 0);
    fields.skip(4)?;
    Ok((fields.wide_u32()?, fields.wide_u32()?))
}

impl Handler for Pak {
    fn info(&self) -> &Info {
        &self.info
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        if !probe.head.starts_with(self.signature.as_bytes()) {
            return None;
        }
        let misfits = |pak: &Self| {
            directory(&probe.head).ok().and_then(|(at, len)| pak.misfits(probe.source, at, len))
        };
        let is_daikatana = self.signature == DAIKATANA_PAK.signature
            && misfits(&DAIKATANA_PAK)
                .is_some_and(|count| misfits(&QUAKE).map_or(count == 0, |quake| count < quake));
        if is_daikatana != self.may_be_packed {
            return None;
        }
        let fits = misfits(self).is_some();
        // Git's version number also reads as a directory at 32 or 48 MiB, so the records decide.
        let is_git = is_git_packfile(&probe.head)
            && (misfits(self) != Some(0) || probe.head.get(8..12) == Some(&[0; 4]));
        // A text that begins with "PACKAGE" is no pack.
        let is_text = !fits
            && probe.head.len() > 4
            && probe.head.iter().take(64).all(|byte| *byte >= b'\t' && byte.is_ascii());
        if is_git || is_text { None } else { Match::by_signature(self.signature, fits) }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        self.list(source, index, Index::push)
    }

    fn scan(&self, source: &Source, index: &mut Index, visit: Visit) -> Result<()> {
        self.list(source, index, |index, entry| index.pass(entry, visit))
    }

    fn writer(&self) -> Option<&dyn Writer> {
        (!self.may_be_packed).then_some(self)
    }
}

impl Writer for Pak {
    fn rules(&self) -> Rules {
        Rules {
            max_name: self.name_width - 1,
            record_len: self.record_width() as u64,
            ..Rules::ID_SOFTWARE
        }
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        sink.reserve_header(HEADER_LEN)?;
        let bodies = sink.put_entries(archive, archive.entries(), &Unframed { alignment: 1 })?;
        let offset = sink.position();
        for (entry, body) in archive.entries().iter().zip(bodies) {
            sink.put_record(|record| {
                record.put_padded(entry.name.as_bytes(), self.name_width)?;
                record.put_u32(body.offset)?;
                record.put_u32(body.len)
            })?;
        }
        let mut header = Vec::from(self.signature);
        header.put_u32(offset)?;
        header.put_u32(sink.position() - offset)?;
        sink.put_header(header)
    }
}
