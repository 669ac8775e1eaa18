//! The texture pages of the Enhanced Editions: a u32 size and a zlib stream that holds a PVR 3 file.
//!
//! Its 52-byte header has the pixel format at 8, the height at 24, the width at 28, and at 48 the
//! length of the metadata that lies before the pixels.

use super::{dxt, inflate};
use crate::base::{Error, Fields, Match, Result};
use crate::decoders::limits::{self, Budget};
use crate::decoders::{
    Area, AssetKind, CLEAR, Colour, Content, Context, Expected, Format, Image, Shape, within,
};

const SIGNATURE: &[u8; 4] = b"PVR\x03";

pub(crate) static FORMAT: Format = Format {
    id: "pvrz",
    title: "Infinity Engine texture page",
    extensions: &["pvrz"],
    shape: Shape::Still,
    kind: AssetKind::Texture,
    expected: |hints| Expected::surely_if(hints.has_extension(&["pvrz"])),
    probe: |head, _| {
        let stream = head.get(4..).filter(|stream| stream.starts_with(&[0x78]))?;
        let mut start = [0; 4];
        flate2::Decompress::new(true)
            .decompress(stream, &mut start, flate2::FlushDecompress::None)
            .ok()?;
        (start == *SIGNATURE).then(|| Match::certain("it inflates to a PVR texture"))?
    },
    decode,
    ..Format::DEFAULT
};

pub(super) struct Page {
    width: usize,
    height: usize,
    codec: dxt::Codec,
    blocks: Vec<u8>,
}

impl Page {
    pub fn read(bytes: &[u8], budget: &mut Budget) -> Result<Self> {
        let inflated = inflate(&mut Fields::of_file(bytes), budget)?;
        Self::from_pvr(&inflated).map_err(|error| within("the inflated data", error))
    }

    fn from_pvr(bytes: &[u8]) -> Result<Self> {
        let mut file = Fields::of_file(bytes);
        file.signature(SIGNATURE)?;
        let codec = match u64::from_le_bytes(file.after(4)?.array()?) {
            7 => dxt::Codec::Dxt1,
            11 => dxt::Codec::Dxt5,
            other => {
                return Err(Error::unsupported(format!(
                    "pixel format {other} is neither DXT1 nor DXT5; take the page from a desktop edition"
                )));
            }
        };
        let (height, width) = (file.after(8)?.size32()?, file.size32()?);
        limits::area(width, height)?;
        let metadata_len = file.after(16)?.size32()?;
        let len = width.div_ceil(4) * height.div_ceil(4) * codec.block_len();
        Ok(Self {
            width,
            height,
            codec,
            blocks: file.after(metadata_len)?.part("the pixels").bytes(len)?.into(),
        })
    }

    /// Decodes `area` to the start of `target`, whose rows are `stride` long.
    pub fn copy(&self, area: Area, target: &mut [Colour], stride: usize) -> Result<()> {
        let (right, bottom) =
            (area.x.saturating_add(area.width), area.y.saturating_add(area.height));
        if right > self.width || bottom > self.height {
            return Err(Error::damaged(
                "a block lies outside its page, so the pages belong to another file",
            ));
        }
        for row in area.y / 4..bottom.div_ceil(4) {
            for column in area.x / 4..right.div_ceil(4) {
                let at = (row * self.width.div_ceil(4) + column) * self.codec.block_len();
                for (cell, colour) in self.codec.decode(&self.blocks[at..]).into_iter().enumerate()
                {
                    let (x, y) = (4 * column + cell % 4, 4 * row + cell / 4);
                    if (area.x..right).contains(&x) && (area.y..bottom).contains(&y) {
                        target[(y - area.y) * stride + x - area.x] = colour;
                    }
                }
            }
        }
        Ok(())
    }
}

fn decode(bytes: &[u8], context: &mut Context) -> Result<Content> {
    let page = Page::read(bytes, &mut context.budget)?;
    let Page { width, height, .. } = page;
    let mut colours = vec![CLEAR; context.budget.frame(width, height)?];
    page.copy(Area { x: 0, y: 0, width, height }, &mut colours, width)?;
    Ok(Image::direct(width, height, colours).into())
}
