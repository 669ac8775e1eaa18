//! The tables of a studio model.
//!
//! ```text
//! header    IDST, 10; then a count and an offset: bones at 140, sequences at 164, groups at 172,
//!           textures at 180, body parts at 204; at 192 slots, skins and the offset of their table
//! sequence  176 bytes: name[32], rate; events at 48, frames at 56, keys at 124, group at 156
//! event     frame, number, type, text[64]
//! group     label[32], path[64], 8 spare bytes
//! ```
//!
//! With no textures of its own, `NAME.mdl` has them in `NAMET.mdl`. The keys of groups 1 and up are
//! in `NAME01.mdl` and so on, which begin with IDSQ. Version 44 and up is Source's, another format.

use crate::base::{Fields, Result};
use crate::decoders::limits::allow;
use crate::decoders::scene::tables::{Record, Table, span};

#[derive(Clone, Copy)]
pub(crate) struct Studio<'a> {
    pub(super) file: &'a [u8],
}

/// What takes the place of `.mdl` in the name of a group's file.
pub(crate) fn group_suffix(group: usize) -> String {
    format!("{group:02}.mdl")
}

impl<'a> Studio<'a> {
    pub const SIGNATURE: &'static [u8] = b"IDST\x0A\0\0\0";
    pub const GROUP_SIGNATURE: &'static [u8] = b"IDSQ\x0A\0\0\0";

    pub fn read(file: &'a [u8]) -> Result<Self> {
        Fields::of_file(file).signature(Self::SIGNATURE)?;
        span(file, "the header", 0, 244).map(|_| Self { file })
    }

    pub(super) fn header(self, position: usize) -> Fields<'a> {
        Fields::of_file(self.file).at(position, "the header")
    }

    /// The table whose count and offset are next in `fields`.
    pub(super) fn table(
        self,
        what: &'static str,
        mut fields: Fields,
        width: usize,
        limit: usize,
    ) -> Result<Table<'a>> {
        let table = Table::new(self.file, what, fields.count_and_offset()?, width)?;
        allow(table.len(), limit, &format!("records in {what}")).map(|()| table)
    }

    pub(super) fn bones(self) -> Result<Table<'a>> {
        self.table("the list of bones", self.header(140), 112, 256)
    }

    pub(super) fn sequences(self) -> Result<Table<'a>> {
        self.table("the list of sequences", self.header(164), 176, 2048)
    }

    pub(super) fn textures(self) -> Result<Table<'a>> {
        self.table("the list of textures", self.header(180), 80, 1024)
    }

    /// Each submodel, and whether it is the first of its body part.
    pub(super) fn submodels(self) -> Result<Vec<(bool, Fields<'a>)>> {
        let mut all = Vec::new();
        for part in self.table("the list of body parts", self.header(204), 76, 256)?.records() {
            let (count, offset) = (part.field(64).size32()?, part.field(72).size32()?);
            allow(count, 256, "submodels in a body part")?;
            let submodels = Table::new(self.file, "the list of submodels", (offset, count), 112)?;
            all.extend(submodels.records().enumerate().map(|(at, record)| (at == 0, record)));
        }
        Ok(all)
    }

    /// A model without meshes loads without its textures.
    pub fn needs_texture_file(self) -> Result<bool> {
        let has_meshes = |(_, it): &(bool, Fields)| it.field(72).u32().is_ok_and(|count| count > 0);
        Ok(self.textures()?.len() == 0 && self.submodels()?.iter().any(has_meshes))
    }

    /// The path that the model stores for each group, the first being itself.
    pub fn groups(self) -> Result<Vec<&'a [u8]>> {
        self.table("the list of sequence groups", self.header(172), 104, 100)?
            .read(|group| group.field(32).raw_name(64))
    }

    /// The number and the text of each event in each sequence.
    pub fn events(self) -> Result<Vec<(u32, &'a [u8])>> {
        let mut all = Vec::new();
        for sequence in self.sequences()?.records() {
            let events = self.table("the list of events", sequence.field(48), 76, 1024)?;
            all.extend(events.read(|it| Ok((it.field(4).u32()?, it.field(12).raw_name(64)?)))?);
        }
        Ok(all)
    }
}
