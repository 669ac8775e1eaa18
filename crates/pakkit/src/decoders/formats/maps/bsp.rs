//! Compiled maps: a version, and a directory of lumps whose meaning goes by their position.
//!
//! ```text
//! Quake      29, BSP2 or 2PSB, then 15 (offset, length)
//! GoldSrc    30, then the same. Blue Shift swaps the first two lumps
//! Quake II   IBSP or QBSP, 38, then 19 (offset, length)
//! Quake 3    IBSP, 46, then 17 (offset, length). Quake Live and Wolfenstein write 47
//! Source     VBSP, a version, then 64 (offset, length, version, unpacked size)
//! ```
//!
//! The entities are lump 0 in all. `BSP2`, `2PSB` and `QBSP` widen faces and edges to 32 bits.

use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;

use crate::base::name::until_nul;
use crate::base::{Error, Fields, Result};
use crate::decoders::limits::allow;
use crate::decoders::scene::tables::{Record, Table, span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Quake,
    GoldSrc,
    Quake2,
    Quake3,
    Source,
}

/// What the first bytes of a map say.
pub(crate) struct Header {
    pub dialect: Dialect,
    pub is_wide: bool,
    lumps: Vec<Range<usize>>,
    len: usize,
}

impl Header {
    /// The dialect that a file's signature or version stands for, and whether it is wide.
    pub fn signature(head: &[u8]) -> Option<(Dialect, bool)> {
        Some(match (head.first_chunk()?, head.get(4..8)?) {
            ([29, 0, 0, 0], _) => (Dialect::Quake, false),
            (b"BSP2" | b"2PSB", _) => (Dialect::Quake, true),
            ([30, 0, 0, 0], _) => (Dialect::GoldSrc, false),
            (b"IBSP", [38, 0, 0, 0]) => (Dialect::Quake2, false),
            (b"QBSP", [38, 0, 0, 0]) => (Dialect::Quake2, true),
            (b"IBSP", [46 | 47, 0, 0, 0]) => (Dialect::Quake3, false),
            (b"VBSP", [17..=29, 0, _, 0]) => (Dialect::Source, false),
            _ => return None,
        })
    }

    pub fn read(head: &[u8]) -> Result<Self> {
        let (dialect, is_wide) = Self::signature(head).ok_or_else(|| {
            Error::unsupported("this is no map of Quake, Quake II, Quake 3, GoldSrc or Source")
        })?;
        let (start, count, width) = match dialect {
            Dialect::Quake | Dialect::GoldSrc => (4, 15, 8),
            Dialect::Quake2 => (8, 19, 8),
            Dialect::Quake3 => (8, 17, 8),
            Dialect::Source => (8, 64, 16),
        };
        let directory = Table::new(head, "the directory of lumps", (start, count), width)?;
        // Left 4 Dead 2 puts each lump's version first.
        let is_shifted = dialect == Dialect::Source && head[4] == 21 && head[8..12] == [0; 4];
        let lumps = directory.read(|record| {
            let mut record = record.field(if is_shifted { 4 } else { 0 });
            let offset = record.size32()?;
            Ok(offset..offset.saturating_add(record.size32()?))
        })?;
        Ok(Self { dialect, is_wide, lumps, len: start + count * width })
    }

    /// Whether there are lumps, and all lie after the header in a file of `size` bytes.
    pub fn fits(&self, size: u64) -> bool {
        let mut used = self.lumps.iter().filter(|lump| !lump.is_empty()).peekable();
        used.peek().is_some() && used.all(|lump| lump.start >= self.len && lump.end as u64 <= size)
    }
}

pub(crate) struct Bsp<'a> {
    pub dialect: Dialect,
    pub is_wide: bool,
    file: &'a [u8],
    lumps: Vec<Range<usize>>,
}

/// A texture of a Quake or GoldSrc map.
pub(crate) struct Miptex<'a> {
    pub name: &'a [u8],
    pub size: [usize; 2],
    /// Its header and all that follows, unless the picture is in a WAD.
    pub embedded: Option<&'a [u8]>,
}

impl<'a> Bsp<'a> {
    pub fn read(file: &'a [u8]) -> Result<Self> {
        let Header { dialect, is_wide, mut lumps, .. } = Header::read(file)?;
        for (number, lump) in lumps.iter_mut().enumerate() {
            if Range::is_empty(lump) {
                *lump = 0..0;
            }
            span(file, &format!("lump {number}"), lump.start, lump.len())?;
        }
        let is_text = |lump: &Range<usize>| {
            let text = until_nul(&file[lump.clone()]).trim_ascii();
            text.starts_with(b"{") && text.ends_with(b"}")
        };
        if dialect == Dialect::GoldSrc && !is_text(&lumps[0]) && is_text(&lumps[1]) {
            lumps.swap(0, 1);
        }
        Ok(Self { dialect, is_wide, file, lumps })
    }

    pub fn lump(&self, number: usize) -> &'a [u8] {
        &self.file[self.lumps[number].clone()]
    }

    pub fn table(&self, number: usize, what: &'static str, width: usize) -> Result<Table<'a>> {
        let Range { start, end } = self.lumps[number];
        if !(end - start).is_multiple_of(width) {
            let cause = format!("{what} is not made of records of {width} bytes");
            return Err(Error::damaged(cause).at(start as u64));
        }
        Table::new(self.file, what, (start, (end - start) / width), width)
    }

    fn unpacked(&self, number: usize) -> Result<Cow<'a, [u8]>> {
        match self.lump(number) {
            lump if self.dialect == Dialect::Source && lump.starts_with(b"LZMA") => {
                unpack(Fields::new(lump, self.lumps[number].start as u64)).map(Cow::Owned)
            }
            lump => Ok(lump.into()),
        }
    }

    pub fn entity_text(&self) -> Result<Cow<'a, [u8]>> {
        self.unpacked(0)
    }

    /// Quake and GoldSrc: each slot for a texture. Some are empty, even in maps that were sold.
    pub fn miptexes(&self) -> Result<Vec<Option<Miptex<'a>>>> {
        let (lump, start) =
            (Fields::new(self.lump(2), self.lumps[2].start as u64), self.lumps[2].start);
        let count = if lump.rest().is_empty() { 0 } else { lump.field(0).size32()? };
        Table::new(self.file, "the list of textures", (start + 4, count), 4)?.read(|slot| {
            let Ok(offset) = usize::try_from(slot.i32()?) else { return Ok(None) };
            let mut header = lump.field(offset);
            let whole = header.rest();
            let (name, size) = (header.raw_name(16)?, [header.size32()?, header.size32()?]);
            let embedded = (header.u32()? != 0).then_some(whole);
            Ok(Some(Miptex { name, size, embedded }).filter(|_| !name.is_empty()))
        })
    }

    /// Quake II: a record for each way in which a texture lies on a face.
    pub fn texinfos(&self) -> Result<Table<'a>> {
        self.table(5, "the list of texture placements", 76)
    }

    /// Quake 3: the name, surface flags and content flags of each shader.
    pub fn shaders(&self) -> Result<Table<'a>> {
        self.table(1, "the list of shaders", 72)
    }

    pub fn surfaces(&self) -> Result<Table<'a>> {
        self.table(13, "the list of surfaces", 104)
    }

    /// Quake 3: the shaders of surfaces and fogs. The engine loads no others, such as clips.
    pub fn drawn_shaders(&self) -> Result<Vec<&'a [u8]>> {
        let shaders = self.shaders()?;
        let mut used = self.surfaces()?.read(|surface| surface.size32())?;
        used.sort_unstable();
        used.dedup();
        let fogs = self.table(12, "the list of fogs", 72)?.records().map(Ok);
        let records = used.into_iter().map(|shader| shaders.get(shader)).chain(fogs);
        records.map(|record| record?.raw_name(64)).collect()
    }

    /// The names of all textures, shaders or materials as they are stored. They may repeat.
    pub fn texture_names(&self) -> Result<Vec<Cow<'a, [u8]>>> {
        match self.dialect {
            Dialect::Quake | Dialect::GoldSrc => {
                Ok(self.miptexes()?.into_iter().flatten().map(|it| it.name.into()).collect())
            }
            Dialect::Quake2 => self.texinfos()?.read(|it| it.field(40).raw_name(32).map(Cow::from)),
            Dialect::Quake3 => self.shaders()?.read(|shader| shader.raw_name(64).map(Cow::from)),
            Dialect::Source => {
                const LONGEST: usize = 260;
                let names = self.unpacked(43)?;
                let names = names.split(|byte| *byte == 0).filter(|name| !name.is_empty());
                allow(names.clone().count(), 1 << 16, "materials")?;
                Ok(names.map(|name| name[..name.len().min(LONGEST)].to_vec().into()).collect())
            }
        }
    }
}

/// Source's packed lumps: `LZMA`, u32 size, u32 packed size, u8 properties, u32 dictionary size.
fn unpack(mut lump: Fields) -> Result<Vec<u8>> {
    const LONGEST_TEXT: usize = 32 << 20;
    let size = lump.after(4)?.size32()?;
    allow(size, LONGEST_TEXT, "bytes in a lump of text")?;
    let (properties, mut text) = (lump.after(4)?.u8()?, Vec::new());
    let dictionary = lump.u32()?.min(LONGEST_TEXT as u32);
    lzma_rust2::LzmaReader::new_with_props(lump.rest(), size as u64, properties, dictionary, None)
        .and_then(|mut reader| reader.read_to_end(&mut text))
        .map_err(|error| lump.damaged(format!("a packed lump cannot be unpacked ({error})")))?;
    Ok(text)
}
