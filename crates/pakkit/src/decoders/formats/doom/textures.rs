//! Wall textures, which `TEXTURE1` and `TEXTURE2` compose from patches.
//!
//! The lump is a u32 count and as many u32 offsets. A texture is name\[8\], 4 spare bytes, u16 width,
//! u16 height, 4 spare bytes and a u16 count of patches. Each of those is i16 x, i16 y, u16 position
//! in `PNAMES` and 4 spare bytes. Strife leaves out the last 4 spare bytes of both. `PNAMES` is a u32
//! count and as many name\[8\].

use std::collections::HashMap;

use super::picture;
use crate::base::{Error, ErrorKind, Fields, Match, PutFields, Result};
use crate::decoders::limits::Budget;
use crate::decoders::{
    Artwork, AssetKind, Companion, Content, Context, Expected, Family, Format, Frame, Hints,
    Indexer, Shape, Stencil, within,
};

const PLACEMENT_LEN: usize = 6;

pub(crate) static FORMAT: Format = Format {
    id: "doom-textures",
    title: "Doom composite textures",
    extensions: &["lmp"],
    shape: Shape::Set,
    kind: AssetKind::Texture,
    expected: |hints| Expected::surely_if(is_named_so(hints) && hints.is_marked_as(&[""])),
    probe,
    decode,
    ..Format::DEFAULT
};

fn is_named_so(hints: &Hints) -> bool {
    hints.may_be_doom_lump() && hints.has_stem(&["TEXTURE1", "TEXTURE2"])
}

fn probe(head: &[u8], hints: &Hints) -> Option<Match> {
    let count = Fields::of_file(head).size32().ok()? as u64;
    (is_named_so(hints) && 4 + 4 * count <= hints.size)
        .then(|| Match::likely("it has the name of a texture list, and its table fits the file"))?
}

/// A list of textures, as it is stored.
pub(crate) struct Table<'a> {
    offsets: Fields<'a>,
    count: usize,
    /// How many bytes the game has that Strife lacks, in each of the two places.
    pub spare: usize,
}

/// One texture of a [`Table`].
pub(crate) struct Record<'a> {
    pub name: &'a [u8],
    pub bytes: &'a [u8],
    size: (usize, usize),
    placements: std::slice::ChunksExact<'a, u8>,
}

impl<'a> Table<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self> {
        let mut offsets = Fields::of_file(bytes);
        let count = offsets.size32()?;
        offsets.part("the table of textures").require(count, 4)?;
        let with = |spare| Self { offsets: offsets.clone(), count, spare };
        // Nothing marks Strife's layout, but only the right count of patches makes the first texture
        // end where the second begins.
        let mut starts = offsets.clone();
        let (start, next) = (starts.size32().unwrap_or(0), starts.size32().unwrap_or(0));
        let first_len = if count > 1 { next } else { bytes.len() }.saturating_sub(start);
        let patches =
            |spare| offsets.at(start, "").after(16 + spare).and_then(Fields::size16).unwrap_or(0);
        let fits = |spare| 18 + spare + patches(spare) * (PLACEMENT_LEN + spare) == first_len;
        // A lone texture of Strife, cut short, can look like one of Doom without patches.
        let is_doom = fits(4) && (count > 1 || patches(4) > 0);
        let is_strife = !is_doom && patches(0) > 0 && (fits(0) || patches(4) == 0);
        Ok(with(if is_strife { 0 } else { 4 }))
    }

    pub fn records(&self) -> impl Iterator<Item = Result<Record<'a>>> {
        let mut offsets = self.offsets.clone();
        (0..self.count).map(move |_| self.record(offsets.size32()?))
    }

    fn record(&self, offset: usize) -> Result<Record<'a>> {
        let mut texture = self.offsets.at(offset, "a texture");
        let all = texture.rest();
        let name = texture.raw_name(8)?;
        let size = (texture.after(4)?.size16()?, texture.size16()?);
        let (count, len) = (texture.after(self.spare)?.size16()?, PLACEMENT_LEN + self.spare);
        let placements = texture.bytes(count * len)?.chunks_exact(len);
        Ok(Record { name, bytes: &all[..texture.position() - offset], size, placements })
    }
}

/// The record of a texture that is the one patch with this position in `PNAMES`.
pub(crate) fn write_record(
    name: &[u8],
    (width, height): (usize, usize),
    patch: usize,
    spare: usize,
) -> Result<Vec<u8>> {
    let mut record = Vec::new();
    record.put_padded(name, 8 + 4)?;
    record.put_u16(width)?;
    record.put_u16(height)?;
    record.put_padded(&[], spare)?;
    [1, 0, 0, patch].into_iter().try_for_each(|number| record.put_u16(number))?;
    record.put_padded(&[], spare)?;
    Ok(record)
}

pub(crate) fn write_table(records: &[&[u8]]) -> Result<Vec<u8>> {
    let (mut lump, mut offset) = (Vec::new(), 4 + 4 * records.len());
    lump.put_u32(records.len())?;
    for record in records {
        lump.put_u32(offset)?;
        offset += record.len();
    }
    Ok([lump, records.concat()].concat())
}

impl Record<'_> {
    /// Each patch's top left corner, and its position in `PNAMES`.
    pub fn placements(&self) -> impl Iterator<Item = ((i32, i32), usize)> {
        self.placements.clone().map(|bytes| {
            let [x, y, number] = [0, 2, 4].map(|at| [bytes[at], bytes[at + 1]]);
            let corner = (i16::from_le_bytes(x).into(), i16::from_le_bytes(y).into());
            (corner, u16::from_le_bytes(number).into())
        })
    }
}

fn decode(bytes: &[u8], context: &mut Context) -> Result<Content> {
    let table = Table::read(bytes)?;
    let palette = context.palette(Family::Doom);
    let mut patches = Patches {
        names: context.companions.file(Companion::Lump(b"PNAMES")),
        read: HashMap::new(),
        budget: Budget::default(),
        indexer: Indexer::new(palette.clone()),
    };
    let mut frames = Vec::new();
    for texture in table.records() {
        let texture = texture?;
        let (width, height) = texture.size;
        context.budget.frame(width, height)?;
        let (mut stencil, mut problem) = (Stencil::new(width, height), None);
        for (corner, number) in texture.placements() {
            match patches.get(number, context) {
                Ok(patch) => {
                    context.budget.work(patch.cells.len() + PLACEMENT_LEN)?;
                    stencil.draw(patch, corner);
                }
                Err(error) => {
                    problem = Some(error.clone());
                    break;
                }
            }
        }
        frames.push(Frame {
            name: texture.name.into(),
            problem,
            ..Frame::new(stencil.into_image(&palette))
        });
    }
    Ok(frames.into())
}

/// Patches by their position in `PNAMES`, each read once.
struct Patches {
    names: Result<Vec<u8>>,
    read: HashMap<usize, Result<Stencil>>,
    budget: Budget,
    /// Ports fit a PNG to the palette.
    indexer: Indexer,
}

impl Patches {
    fn get(&mut self, number: usize, context: &Context) -> &Result<Stencil> {
        self.read.entry(number).or_insert_with(|| {
            let mut names = Fields::of_file(self.names.as_ref().map_err(Error::clone)?);
            let is_listed = names.size32().is_ok_and(|count| number < count);
            let name = names.at(4 + 8 * number, "").raw_name(8).ok().filter(|_| is_listed);
            let name = name.ok_or_else(|| {
                Error::new(
                    ErrorKind::NotFound,
                    format!(
                        "PNAMES has no patch number {number}; it belongs to another texture list"
                    ),
                )
            })?;
            let bytes = context.companions.file(Companion::Patch(name))?;
            self.budget.work(bytes.len())?;
            let read = if bytes.starts_with(b"\x89PNG") {
                Artwork::read_png(&bytes, &mut self.budget)
                    .map(|art| (self.indexer.index(&art.image), (0, 0)))
            } else {
                picture::read(&bytes, &mut self.budget)
            };
            Ok(read
                .map_err(|error| within(format_args!("the patch {}", name.escape_ascii()), error))?
                .0)
        })
    }
}
