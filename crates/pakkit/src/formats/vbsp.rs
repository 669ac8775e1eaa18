//! The files that a Source map carries with it.
//!
//! ```text
//! header  VBSP, u32 version, 64 lumps
//! lump    u32 offset, u32 length, u32 version, u32 unpacked size. Left 4 Dead 2 has the version first
//! ```
//!
//! Lump 40 is a ZIP whose offsets count from the lump's start. It may be empty.

use crate::archive::{
    Archive, Attributes, Entry, Format, Handler, Index, Info, Origin, Probe, Source,
};
use crate::base::{Fields, Match, Result};

pub(super) const FORMATS: &[&dyn Handler] = &[&Vbsp];

static INFO: Info =
    Info { id: "vbsp", title: "Source map's packed files", extensions: &[], ..Info::FOLDER };

const HEADER_LEN: u64 = 8 + 64 * 16;
const PAKFILE: usize = 8 + 40 * 16;

struct Vbsp;

/// The offset and the length of the ZIP.
fn pakfile(header: &[u8]) -> Result<(u64, u64)> {
    let mut fields = Fields::new(header, 0);
    let is_shifted = fields.after(4)?.u64()? == 21;
    fields.skip(PAKFILE - 12 + if is_shifted { 4 } else { 0 })?;
    Ok((fields.wide_u32()?, fields.wide_u32()?))
}

impl Handler for Vbsp {
    fn info(&self) -> &Info {
        &INFO
    }

    fn built_on(&self) -> Option<&'static str> {
        Some("zip")
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let fits = || pakfile(&probe.head).is_ok_and(|(offset, len)| offset + len <= probe.len());
        probe.head.starts_with(b"VBSP").then(|| Match::by_signature("VBSP", fits()))?
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let (offset, len @ 1..) = pakfile(&source.read("the header", 0, HEADER_LEN)?)? else {
            return Ok(());
        };
        source.require("the lump of packed files", offset, len)?;
        let inner = Index::new(source.slice(offset, len)?, index.label.clone(), index.limits);
        let files = Archive::read_as(Format::by_id("zip")?, inner, Origin::None)?;
        index.problems.extend_from_slice(files.problems());
        (0..files.entries().len()).try_for_each(|at| {
            index.push(Entry { attributes: Attributes::default(), ..files.lend(at) })
        })
    }
}
