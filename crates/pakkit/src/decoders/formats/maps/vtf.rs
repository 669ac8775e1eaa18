//! Source's textures.
//!
//! ```text
//! 0   VTF\0, u32 7, u32 minor version, u32 header size, u16 width, u16 height, u32 flags
//! 24  u16 frames, u16 first frame
//! 52  u32 pixel format, u8 mip levels, u32 thumbnail's format, u8 its width, u8 its height
//! 63  from 7.2: u16 depth.  68  from 7.3: u32 count of the (tag, offset) resources at 80
//! ```
//!
//! The thumbnail comes first, and then the levels from the smallest up. Each has every frame, face
//! and slice. Only the largest level is decoded.

use std::array::from_fn;

use crate::base::{Error, Fields, Match, Result};
use crate::decoders::formats::infinity::dxt::Codec;
use crate::decoders::scene::tables::{Record, Table};
use crate::decoders::{
    AssetKind, CLEAR, Colour, Content, Context, Expected, Format, Frame, Image, Shape, channel,
    from_rgb565,
};

pub(in crate::decoders) static VTF: Format = Format {
    id: "vtf",
    title: "Source texture",
    extensions: &["vtf"],
    kind: AssetKind::Texture,
    expected: |hints| Expected::surely_if(hints.has_extension(&["vtf"])),
    probe: |head, _| probe(head, false),
    decode,
    ..Format::DEFAULT
};

pub(in crate::decoders) static VTF_FRAMES: Format = Format {
    id: "vtf-frames",
    title: "Source texture with frames or faces",
    shape: Shape::Sprite,
    expected: |_| Expected::No,
    probe: |head, _| probe(head, true),
    ..VTF
};

fn probe(head: &[u8], has_many: bool) -> Option<Match> {
    let count = Header::read(head).map_or(1, |header| header.images * header.depth);
    (head.starts_with(b"VTF\0") && (count > 1) == has_many)
        .then(|| Match::certain("it begins with VTF"))?
}

#[derive(Clone, Copy)]
enum Pixels {
    /// Bytes to a pixel, and what they mean.
    Plain(usize, fn(&[u8]) -> Colour),
    Blocks(Codec),
    /// DXT5's colours after four bits of alpha for each pixel.
    Dxt3,
}

impl Pixels {
    fn of(format: u32) -> Result<Self> {
        fn word(bytes: &[u8]) -> u16 {
            u16::from_le_bytes([bytes[0], bytes[1]])
        }
        fn from_555(word: u16, alpha: u8) -> Colour {
            [channel(word, 10, 5), channel(word, 5, 5), channel(word, 0, 5), alpha]
        }
        fn unless_blue(colour: Colour) -> Colour {
            if colour == [0, 0, 255, 255] { CLEAR } else { colour }
        }
        Ok(match format {
            0 | 23 | 26 => Self::Plain(4, |it| [it[0], it[1], it[2], it[3]]),
            1 => Self::Plain(4, |it| [it[3], it[2], it[1], it[0]]),
            2 => Self::Plain(3, |it| [it[0], it[1], it[2], 255]),
            3 => Self::Plain(3, |it| [it[2], it[1], it[0], 255]),
            4 => Self::Plain(2, |it| [2, 1, 0, 3].map(|at| from_rgb565(word(it))[at])),
            5 => Self::Plain(1, |it| [it[0], it[0], it[0], 255]),
            6 => Self::Plain(2, |it| [it[0], it[0], it[0], it[1]]),
            8 => Self::Plain(1, |it| [0, 0, 0, it[0]]),
            9 => Self::Plain(3, |it| unless_blue([it[0], it[1], it[2], 255])),
            10 => Self::Plain(3, |it| unless_blue([it[2], it[1], it[0], 255])),
            11 => Self::Plain(4, |it| [it[1], it[2], it[3], it[0]]),
            12 => Self::Plain(4, |it| [it[2], it[1], it[0], it[3]]),
            13 | 20 => Self::Blocks(Codec::Dxt1),
            14 => Self::Dxt3,
            15 => Self::Blocks(Codec::Dxt5),
            16 => Self::Plain(4, |it| [it[2], it[1], it[0], 255]),
            17 => Self::Plain(2, |it| from_rgb565(word(it))),
            18 => Self::Plain(2, |it| from_555(word(it), 255)),
            19 => Self::Plain(2, |it| [8, 4, 0, 12].map(|shift| channel(word(it), shift, 4))),
            21 => Self::Plain(2, |it| from_555(word(it), (it[1] >> 7) * 255)),
            22 => Self::Plain(2, |it| [it[0], it[1], 0, 255]),
            24 => Self::Plain(8, |it| from_fn(|at| from_half(word(&it[2 * at..])))),
            25 => Self::Plain(8, |it| [it[1], it[3], it[5], it[7]]),
            _ => return Err(Error::unsupported(format!("pixel format {format} is not decoded"))),
        })
    }

    fn len(self, width: usize, height: usize) -> usize {
        let blocks = width.div_ceil(4) * height.div_ceil(4);
        match self {
            Self::Plain(len, _) => width * height * len,
            Self::Blocks(codec) => blocks * codec.block_len(),
            Self::Dxt3 => blocks * 16,
        }
    }

    fn decode(self, bytes: &[u8], width: usize, height: usize) -> Vec<Colour> {
        let block = |bytes: &[u8]| match self {
            Self::Blocks(codec) => codec.decode(bytes),
            _ => {
                let (colours, alpha) =
                    (Codec::Dxt5.decode(bytes), |at: usize| bytes[at / 2] >> (at % 2 * 4));
                from_fn(|at| {
                    [colours[at][0], colours[at][1], colours[at][2], (alpha(at) & 15) * 17]
                })
            }
        };
        if let Self::Plain(len, colour) = self {
            return bytes.chunks(len).map(colour).collect();
        }
        let blocks: Vec<[Colour; 16]> = bytes.chunks(self.len(1, 1)).map(block).collect();
        let places = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        places.map(|(x, y)| blocks[y / 4 * width.div_ceil(4) + x / 4][y % 4 * 4 + x % 4]).collect()
    }
}

/// A 16-bit float of linear light, cut off at white.
fn from_half(half: u16) -> u8 {
    let (exponent, fraction) = (i32::from(half >> 10 & 31), f32::from(half & 1023) / 1024.0);
    let light = (f32::from(exponent > 0) + fraction) * 2f32.powi(exponent.max(1) - 15);
    if half >> 15 == 1 { 0 } else { (light.powf(1.0 / 2.2) * 255.0).round() as u8 }
}

struct Header<'a> {
    fields: Fields<'a>,
    minor: u32,
    size: [usize; 2],
    /// Frames times faces.
    images: usize,
    depth: usize,
}

impl<'a> Header<'a> {
    fn read(bytes: &'a [u8]) -> Result<Self> {
        const CUBE: u32 = 0x4000;
        let mut fields = Fields::of_file(bytes);
        fields.signature(b"VTF\0")?;
        let (major, minor) = (fields.u32()?, fields.u32()?);
        if major != 7 || minor > 5 {
            return Err(Error::unsupported(format!("version {major}.{minor} of VTF is not read")));
        }
        let size = [fields.after(4)?.size16()?, fields.size16()?];
        let (flags, frames, first) = (fields.u32()?, fields.size16()?, fields.u16()?);
        // Before 7.5 a cube has a seventh, spherical face.
        let sides = 6 + usize::from((1..5).contains(&minor) && first != 0xFFFF);
        let images = frames.max(1) * if flags & CUBE == 0 { 1 } else { sides };
        let depth = if minor >= 2 { fields.field(63).size16()?.max(1) } else { 1 };
        Ok(Self { fields, minor, size, images, depth })
    }

    fn start_of_levels(&self, file: &[u8]) -> Result<usize> {
        const PICTURE: u32 = 0x30;
        let fields = &self.fields;
        if self.minor < 3 {
            let [width, height] = fields.field(61).array()?.map(usize::from);
            return Ok(fields.field(12).size32()? + Pixels::Blocks(Codec::Dxt1).len(width, height));
        }
        let resources = Table::new(file, "the resources", (80, fields.field(68).size32()?), 8)?;
        let resources = resources.read(|resource| Ok((resource.u32()?, resource.size32()?)))?;
        let picture = resources.into_iter().find(|(tag, _)| *tag == PICTURE);
        picture.map(|(_, offset)| offset).ok_or_else(|| Error::damaged("it lists no picture"))
    }
}

fn decode(bytes: &[u8], context: &mut Context) -> Result<Content> {
    let header = Header::read(bytes)?;
    let Header { ref fields, size: [width, height], images, depth, .. } = header;
    let (pixels, levels) = (Pixels::of(fields.field(52).u32()?)?, fields.field(56).u8()?);
    let start = (1..levels).try_fold(header.start_of_levels(bytes)?, |start, level| {
        let [width, height, depth] = [width, height, depth].map(|it| (it >> level.min(16)).max(1));
        start.checked_add(pixels.len(width, height).checked_mul(depth * images)?)
    });
    let mut data = fields.at(start.unwrap_or(usize::MAX), "the pixels");
    let frames = (0..images * depth).map(|_| {
        context.budget.frame(width, height)?;
        let colours = pixels.decode(data.bytes(pixels.len(width, height))?, width, height);
        Ok(Frame::new(Image::with_mask(width, height, colours)))
    });
    Ok(frames.collect::<Result<Vec<Frame>>>()?.into())
}
