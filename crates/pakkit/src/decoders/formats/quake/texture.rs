//! Wall textures: a name, u32 width, u32 height, and the u32 offsets of four ever smaller copies.
//!
//! The name has 16 bytes, or 32 in Quake 2. Half-Life's palette follows the smallest copy.
//! Daikatana has a byte 3, name\[32\], 3 spare bytes, nine offsets, and its palette at 120.

use super::{CLEAR_INDEX, closing_palette, is_palette_len};
use crate::base::{Error, Fields, Match, PutFields, Result};
use crate::decoders::{
    AssetKind, Content, Context, Expected, Family, Format, Frame, Home, Indexer, Palette, Shape,
    Stencil, limits,
};

const FITS: &str = "its four sizes of one picture fit the file";
pub(crate) const PURE_BLUE: [u8; 4] = [0, 0, 255, 255];

/// The lengths of the name and of the whole header.
type Layout = (usize, usize);
const MIPTEX: Layout = (16, 40);
const WAL: Layout = (32, 100);
const DAIKATANA_WAL: Layout = (36, 892);

pub(crate) static QUAKE: Format = Format {
    id: "quake-miptex",
    title: "Quake texture",
    extensions: &["mip"],
    shape: Shape::Still,
    kind: AssetKind::Texture,
    expected: |hints| {
        Expected::surely_if(hints.home == Home::Wad2 { lump_type: 0x44 })
            .max(Expected::perhaps_if(hints.has_extension(&["mip"])))
    },
    probe: |head, hints| {
        let spare = hints.size.checked_sub(usual_end(head, MIPTEX)?)?;
        (!is_palette_len(spare) && !matches!(hints.home, Home::Wad3 { .. }))
            .then(|| Match::likely(FITS))?
    },
    decode: |bytes, context| {
        let header = Header::read(bytes, MIPTEX)?;
        header.image(context.palette(Family::Quake), header.mask(), context)
    },
    ..Format::DEFAULT
};

pub(crate) static GOLDSRC: Format = Format {
    id: "goldsrc-miptex",
    title: "Half-Life texture",
    expected: |hints| Expected::surely_if(matches!(hints.home, Home::Wad3 { lump_type: 0x43, .. })),
    probe: |head, hints| {
        is_palette_len(hints.size.checked_sub(usual_end(head, MIPTEX)?)?)
            .then(|| Match::likely(FITS))?
    },
    decode: decode_goldsrc,
    ..QUAKE
};

pub(crate) static QUAKE2: Format = Format {
    id: "quake2-wal",
    title: "Quake 2 texture",
    extensions: &["wal"],
    // Databases name their logs so too.
    expected: |hints| match hints.has_extension(&["wal"]) {
        true if hints.is_under(&["textures"]) => Expected::Surely,
        is_named_so => Expected::perhaps_if(is_named_so),
    },
    probe: |head, _| {
        usual_end(head, WAL)
            .and_then(|_| Match::likely("its header lists four sizes of one picture"))
    },
    decode: |bytes, context| {
        Header::read(bytes, WAL)?.image(context.palette(Family::Quake2), None, context)
    },
    ..QUAKE
};

pub(crate) static DAIKATANA: Format = Format {
    id: "daikatana-wal",
    title: "Daikatana texture",
    expected: |_| Expected::No,
    probe: |head, _| {
        let header = Header::read(head, DAIKATANA_WAL).ok().filter(|_| head[0] == 3)?;
        (header.width * header.height > 0 && header.offsets[0] == DAIKATANA_WAL.1)
            .then(|| Match::likely("it has version 3, and its picture follows its palette"))?
    },
    decode: |bytes, context| {
        let mut header = Header::read(bytes, DAIKATANA_WAL)?;
        header.name = header.file.at(1, "the header").raw_name(32)?;
        let palette = Palette::from_rgb(header.file.at(120, "the palette").bytes(768)?);
        header.image(palette, CLEAR_INDEX, context)
    },
    ..QUAKE2
};

struct Header<'a> {
    name: &'a [u8],
    width: usize,
    height: usize,
    offsets: [usize; 4],
    file: Fields<'a>,
}

impl<'a> Header<'a> {
    fn read(bytes: &'a [u8], (name_len, header_len): Layout) -> Result<Self> {
        let mut file = Fields::of_file(bytes);
        let (name, width, height) = (file.raw_name(name_len)?, file.size32()?, file.size32()?);
        let offsets = [file.size32()?, file.size32()?, file.size32()?, file.size32()?];
        limits::area(width, height)?;
        if offsets[0] < header_len {
            return Err(Error::damaged("the header points at no pixels"));
        }
        Ok(Self { name, width, height, offsets, file })
    }

    fn end(&self) -> usize {
        self.offsets[3].saturating_add((self.width / 8) * (self.height / 8))
    }

    /// Fences and gratings are marked by their name.
    fn mask(&self) -> Option<u8> {
        CLEAR_INDEX.filter(|_| self.name.starts_with(b"{"))
    }

    fn image(&self, palette: Palette, clear: Option<u8>, context: &mut Context) -> Result<Content> {
        let image = context.plain_image(
            &mut self.file.at(self.offsets[0], ""),
            (self.width, self.height),
            palette,
        )?;
        Ok(Frame { name: self.name.into(), ..Frame::new(image.with_clear(clear)) }.into())
    }
}

/// Where the smallest copy ends, if the first two follow the header without gaps.
fn usual_end(head: &[u8], layout: Layout) -> Option<u64> {
    let header = Header::read(head, layout).ok()?;
    let area = header.width * header.height;
    (area > 0 && header.offsets[..2] == [layout.1, layout.1 + area]).then(|| header.end() as u64)
}

fn decode_goldsrc(bytes: &[u8], context: &mut Context) -> Result<Content> {
    let header = Header::read(bytes, MIPTEX)?;
    let palette = closing_palette(&mut header.file.at(header.end(), ""))?;
    let holds_decals = matches!(context.hints.home, Home::Wad3 { holds_decals: true, .. });
    if holds_decals && palette.colours()[255] != PURE_BLUE {
        return header.image(palette.tinted(), None, context);
    }
    header.image(palette, header.mask(), context)
}

/// A texture without a palette. `clear` is the index for pixels that are not painted.
pub(crate) fn write(name: &[u8], full: &Stencil, indexer: &Indexer, clear: u8) -> Result<Vec<u8>> {
    write_as(MIPTEX, name, full, indexer, clear)
}

/// Quake 2's form. It takes the next frame's name and the surface's flags from `former`.
pub(crate) fn write_wal(
    name: &[u8],
    full: &Stencil,
    indexer: &Indexer,
    former: &[u8],
) -> Result<Vec<u8>> {
    const PROPERTIES: std::ops::Range<usize> = 56..WAL.1;
    let mut file = write_as(WAL, name, full, indexer, indexer.black())?;
    if usual_end(former, WAL).is_some()
        && let Some(properties) = former.get(PROPERTIES)
    {
        file[PROPERTIES].copy_from_slice(properties);
    }
    Ok(file)
}

fn write_as(
    (name_len, header_len): Layout,
    name: &[u8],
    full: &Stencil,
    indexer: &Indexer,
    clear: u8,
) -> Result<Vec<u8>> {
    let smaller = indexer.shrink(full);
    let copies = || std::iter::once(full).chain(&smaller);
    let mut lump = Vec::with_capacity(header_len + full.cells.len() * 85 / 64 + 772);
    lump.put_padded(name, name_len)?;
    lump.put_u32(full.width)?;
    lump.put_u32(full.height)?;
    let mut offset = header_len;
    for copy in copies() {
        lump.put_u32(offset)?;
        offset += copy.cells.len();
    }
    lump.resize(header_len, 0);
    copies().for_each(|copy| lump.extend(copy.indices(clear)));
    Ok(lump)
}

/// A texture's header and four copies, without what follows them.
pub(crate) fn without_palette(lump: &[u8]) -> Result<&[u8]> {
    Fields::of_file(lump).part("the smallest copy").bytes(Header::read(lump, MIPTEX)?.end())
}
