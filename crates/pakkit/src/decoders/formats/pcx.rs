//! PCX with 8 bits to a sample, as in Quake 2: indexed, or in planes of red, green and blue.
//!
//! The header has 128 bytes. In the rows after it, a byte from 192 up repeats the next byte as
//! often as its low 6 bits say. An indexed file ends with a byte 12 and its palette.
//! Quake 2 checks neither that byte nor the length of a row, and needs no palette for a skin.
//!
//! The `pcx` crate wants the palette in the last 769 bytes, which padded files of real games break,
//! so this reader is our own.

use crate::base::{Error, Fields, Match, PutFields, Result};
use crate::decoders::{
    AssetKind, Content, Context, Expected, Family, Format, Hints, Image, Palette, Shape, Stencil,
};

const HEADER_LEN: usize = 128;
const PALETTE_MARK: &[u8] = &[12];

pub(crate) static FORMAT: Format = Format {
    id: "pcx",
    title: "PCX picture",
    extensions: &["pcx"],
    shape: Shape::Still,
    kind: AssetKind::Picture,
    expected: |hints| Expected::surely_if(hints.has_extension(&["pcx"])),
    probe,
    decode,
    ..Format::DEFAULT
};

struct Header {
    is_compressed: bool,
    /// The stored length of a row fits the width.
    is_consistent: bool,
    bits: u8,
    planes: usize,
    width: usize,
    height: usize,
    /// The bytes of one plane of one row.
    stride: usize,
}

impl Header {
    fn read(bytes: &[u8]) -> Result<Self> {
        let mut header = Fields::of_file(bytes);
        header.require(1, HEADER_LEN)?;
        let [10, 0..=5, encoding @ (0 | 1), bits @ (1 | 2 | 4 | 8)] = header.array()? else {
            return Err(Error::damaged("it does not begin as a PCX file does"));
        };
        let (left, top, right, bottom) =
            (header.size16()?, header.size16()?, header.size16()?, header.size16()?);
        let (width, height) = ((right + 1).saturating_sub(left), (bottom + 1).saturating_sub(top));
        let (planes, stride) = (header.after(53)?.u8()?.into(), header.size16()?);
        let is_consistent = stride * 8 >= width * usize::from(bits) && planes > 0;
        let is_indexed = bits == 8 && planes <= 1;
        if width == 0 || height == 0 || planes > 4 || !(is_consistent || is_indexed) {
            return Err(Error::damaged("the header's sizes contradict each other"));
        }
        let (planes, stride) = if is_consistent { (planes, stride) } else { (1, width) };
        Ok(Self {
            is_compressed: encoding == 1,
            is_consistent,
            bits,
            planes,
            width,
            height,
            stride,
        })
    }
}

fn probe(head: &[u8], hints: &Hints) -> Option<Match> {
    let header = Header::read(head).ok()?;
    let is_tight =
        header.stride <= header.width + 4 && header.is_compressed && header.is_consistent;
    (is_tight || hints.has_extension(&["pcx"]))
        .then(|| Match::likely("it has a PCX header whose sizes agree"))?
}

fn decode(bytes: &[u8], context: &mut Context) -> Result<Content> {
    let Header { is_compressed, bits, planes, width, height, stride, .. } = Header::read(bytes)?;
    if bits != 8 || planes == 2 {
        return Err(Error::unsupported(format!(
            "PCX with {planes} planes of {bits} bits is not decoded; extract it instead"
        )));
    }
    context.budget.frame(width, height)?;
    let len = (stride * planes).saturating_mul(height);
    context.budget.work(len)?;
    let mut cursor = Fields::of_file(bytes).at(HEADER_LEN, "the pixels");
    let samples = if is_compressed { expand(&mut cursor, len)? } else { cursor.bytes(len)?.into() };
    let rows = samples.chunks(stride * planes);
    if planes == 1 {
        let indices = rows.flat_map(|row| &row[..width]).copied().collect();
        let palette = if cursor.rest().is_empty() {
            context.palette(Family::Quake2)
        } else {
            palette(&cursor)?
        };
        return Ok(Image::indexed(width, height, indices, palette).into());
    }
    let colours = rows.flat_map(|row| {
        (0..width)
            .map(move |x| std::array::from_fn(|plane| *row.get(plane * stride + x).unwrap_or(&255)))
    });
    Ok(Image::direct(width, height, colours.collect()).into())
}

/// The palette ends the file. Failing that, the file was padded and it follows the pixels.
fn palette(after_pixels: &Fields) -> Result<Palette> {
    let rest = after_pixels.rest();
    let blocks = [rest.last_chunk::<769>(), rest.first_chunk()].into_iter().flatten();
    let marked = blocks.filter_map(|block| block.strip_prefix(PALETTE_MARK)).next();
    // A mark with too little after it is that of a palette that was cut short.
    let unmarked = rest.last_chunk::<768>().filter(|_| !rest.starts_with(PALETTE_MARK));
    marked.or(unmarked.map(|triples| &triples[..])).map(Palette::from_rgb).ok_or_else(|| {
        Error::damaged("no whole palette follows the pixels").at(after_pixels.offset())
    })
}

fn expand(cursor: &mut Fields, len: usize) -> Result<Vec<u8>> {
    let mut samples = Vec::new();
    while samples.len() < len {
        let (count, sample) = match cursor.u8()? {
            run @ 192.. => (usize::from(run - 192), cursor.u8()?),
            sample => (1, sample),
        };
        samples.resize(len.min(samples.len() + count), sample);
    }
    Ok(samples)
}

/// An indexed file as Quake 2's tools write it: rows are not padded, since the engine would draw that.
pub(crate) fn write(stencil: &Stencil, palette: &Palette, clear: u8) -> Result<Vec<u8>> {
    let Stencil { width, height, .. } = *stencil;
    let mut file = vec![10, 5, 1, 8];
    for number in [0, 0, width - 1, height - 1, width, height] {
        file.put_u16(number)?;
    }
    file.resize(65, 0);
    file.push(1);
    [width, 1].into_iter().try_for_each(|number| file.put_u16(number))?;
    file.resize(HEADER_LEN, 0);
    let indices: Vec<u8> = stencil.indices(clear).collect();
    let runs = indices.chunks(width).flat_map(|row| row.chunk_by(u8::eq));
    for run in runs.flat_map(|run| run.chunks(63)) {
        if run.len() > 1 || run[0] >= 192 {
            file.push(192 + run.len() as u8);
        }
        file.push(run[0]);
    }
    file.extend(PALETTE_MARK.iter().copied().chain(palette.to_rgb()));
    Ok(file)
}
