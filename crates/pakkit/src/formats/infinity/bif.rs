//! A BIF's tables, and a BIF as an archive of its own, whose entries are named by their locators.
//!
//! ```text
//! header    "BIFFV1  ", u32 files, u32 tilesets, u32 offset of the tables
//! file      u32 locator, u32 offset, u32 size, u16 type, u16 unused
//! tileset   u32 locator, u32 offset, u32 tiles, u32 bytes per tile, u16 type, u16 unused
//! ```

use super::bif_set::BifSet;
use super::packing::{BLOCKS, PLAIN, Packed, WHOLE};
use super::{LOCATOR, TYPE, file_name};
use crate::archive::{Handler, Index, Info, Probe, Source};
use crate::base::{Error, Fields, Limits, Match, Result};

const HEADER_LEN: u64 = 20;
/// Four times what locators can tell apart.
const MOST_RESOURCES: u64 = 1 << 16;

static INFO: Info = Info {
    id: "bif",
    title: "Infinity Engine BIF",
    extensions: &["bif", "cbf"],
    has_folders: false,
    ignores_case: true,
    entry_attributes: &[&TYPE, &LOCATOR],
    ..Info::FOLDER
};

pub(super) struct Bif;

#[derive(Clone, Copy)]
pub(super) struct Resource {
    pub locator: u32,
    pub kind: u16,
    pub offset: u64,
    pub len: u64,
    /// For a tileset, how many tiles there are and the length of each.
    pub tiles: Option<(u32, u32)>,
}

impl Resource {
    fn read(fields: &mut Fields, is_tileset: bool) -> Result<Self> {
        let (locator, offset, count) = (fields.u32()?, fields.wide_u32()?, fields.u32()?);
        let unit = if is_tileset { fields.u32()? } else { 1 };
        let kind = fields.u16()?;
        fields.skip(2)?;
        let (len, tiles) =
            (u64::from(count) * u64::from(unit), is_tileset.then_some((count, unit)));
        Ok(Self { locator, kind, offset, len, tiles })
    }

    /// What makes a TIS file of a tileset, which is stored bare. Other resources need nothing.
    pub fn header(&self) -> Vec<u8> {
        const LEN: u32 = 24;
        const TILE_SIDE: u32 = 64;
        let Some((count, unit)) = self.tiles else { return Vec::new() };
        [b"TIS V1  ", [count, unit, LEN, TILE_SIDE].map(u32::to_le_bytes).as_flattened()].concat()
    }
}

struct Tables {
    files: u64,
    tilesets: u64,
    offset: u64,
}

impl Tables {
    fn find(header: &[u8]) -> Result<Self> {
        let mut fields = Fields::new(header, 0);
        if fields.bytes(8)? != PLAIN.as_bytes() {
            return Err(fields.damaged("what the file decodes to is not a BIF"));
        }
        Ok(Self {
            files: fields.wide_u32()?,
            tilesets: fields.wide_u32()?,
            offset: fields.wide_u32()?,
        })
    }

    fn len(&self) -> u64 {
        self.files * 16 + self.tilesets * 20
    }
}

pub(super) fn resources(bif: &Packed, limits: &Limits) -> Result<Vec<Resource>> {
    let tables = Tables::find(&bif.read("the header", 0, HEADER_LEN)?)?;
    let count = tables.files + tables.tilesets;
    if count == 0 {
        return Ok(Vec::new());
    }
    limits.allow_entries(count)?;
    if count > MOST_RESOURCES {
        let cause = format!("it claims {count} resources, but a BIF has {MOST_RESOURCES} at most");
        return Err(Error::damaged(cause).at(8).advise("restore it from another copy"));
    }
    let bytes = bif.read("the table of resources", tables.offset, tables.len())?;
    let mut fields = Fields::new(&bytes, tables.offset);
    (0..count).map(|number| Resource::read(&mut fields, number >= tables.files)).collect()
}

impl Handler for Bif {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let signature = str::from_utf8(probe.head.get(..8)?).ok()?;
        match signature {
            PLAIN => {
                let fits = |tables: Tables| tables.offset + tables.len() <= probe.len();
                Match::by_signature(PLAIN.trim_end(), Tables::find(&probe.head).is_ok_and(fits))
            }
            WHOLE | BLOCKS => {
                Match::likely(format!("it begins with {signature}, a compressed BIF"))
            }
            _ => None,
        }
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let mut set = BifSet::default();
        let (bif, resources) = set.add(None, source.clone(), &index.limits)?;
        for resource in resources {
            let name = file_name(resource.locator.to_string().as_bytes(), resource.kind);
            let mut entry = set.entry(name, bif, resource);
            entry.attributes.set_integer(&TYPE, resource.kind);
            entry.attributes.set_integer(&LOCATOR, resource.locator);
            index.push(entry)?;
        }
        index.locator = Some(Box::new(set));
        Ok(())
    }
}
