//! The DDS header for a texture in a BA2, as Microsoft's own library would write it.

use crate::base::{Fields, Result};

/// Capabilities, height, width, pixel format and mipmap count.
const ALWAYS_STATED: u32 = 0x2_1007;
const STATES_PITCH: u32 = 8;
const STATES_LINEAR_SIZE: u32 = 0x8_0000;

const HAS_FOUR_LETTERS: u32 = 4;
const IS_RGB: u32 = 0x40;
const IS_RGBA: u32 = 0x41;
const IS_LUMINANCE: u32 = 0x2_0000;

const IS_COMPLEX: u32 = 8;
const IS_TEXTURE: u32 = 0x1000;
const HAS_MIPMAPS: u32 = 0x40_0000;
const HAS_SIX_FACES: u32 = 0xFE00;

const EXTENDED: [u8; 4] = *b"DX10";

pub(super) struct Texture {
    height: u32,
    width: u32,
    mipmaps: u8,
    /// A DXGI format.
    format: u8,
    is_cube: bool,
    tiling: u8,
}

impl Texture {
    pub fn read(fields: &mut Fields) -> Result<Self> {
        let (height, width) = (fields.u16()?.into(), fields.u16()?.into());
        let [mipmaps, format, flags, tiling] = fields.array()?;
        Ok(Self { height, width, mipmaps, format, is_cube: flags & 1 == 1, tiling })
    }

    pub fn is_tiled(&self) -> bool {
        ![0, 8].contains(&self.tiling)
    }

    pub fn header(&self) -> Vec<u8> {
        let blocks = self.width.div_ceil(4) * self.height.div_ceil(4);
        let (stated, size) = match self.format {
            70..=72 | 79..=81 => (STATES_LINEAR_SIZE, blocks.saturating_mul(8)),
            73..=78 | 82..=84 | 94..=99 => (STATES_LINEAR_SIZE, blocks.saturating_mul(16)),
            1..=4 => (STATES_PITCH, self.width * 16),
            5..=8 => (STATES_PITCH, self.width * 12),
            9..=22 => (STATES_PITCH, self.width * 8),
            48..=59 | 85 | 86 | 115 => (STATES_PITCH, self.width * 2),
            60..=65 => (STATES_PITCH, self.width),
            _ => (STATES_PITCH, self.width * 4),
        };
        let mipmaps = if self.mipmaps > 1 { IS_COMPLEX | HAS_MIPMAPS } else { 0 };
        let (complex, faces, cube) =
            if self.is_cube { (IS_COMPLEX, HAS_SIX_FACES, 4) } else { (0, 0, 0) };
        let pixels = self.pixel_format();
        let extension = [self.format.into(), 3, cube, 1, 0];
        let words: [&[u32]; 6] = [
            &[
                u32::from_le_bytes(*b"DDS "),
                124,
                ALWAYS_STATED | stated,
                self.height,
                self.width,
                size,
                1,
                self.mipmaps.into(),
            ],
            &[0; 11],
            &[32],
            &pixels,
            &[IS_TEXTURE | mipmaps | complex, faces, 0, 0, 0],
            if pixels[1].to_le_bytes() == EXTENDED { &extension } else { &[] },
        ];
        words.into_iter().flatten().flat_map(|word| word.to_le_bytes()).collect()
    }

    /// Flags, four letters, bits for each pixel, and the masks of red, green, blue and alpha.
    fn pixel_format(&self) -> [u32; 7] {
        let letters = match self.format {
            28 => return [IS_RGBA, 0, 32, 0xFF, 0xFF00, 0xFF_0000, 0xFF00_0000],
            61 => return [IS_LUMINANCE, 0, 8, 0xFF, 0, 0, 0],
            87 => return [IS_RGBA, 0, 32, 0xFF_0000, 0xFF00, 0xFF, 0xFF00_0000],
            88 => return [IS_RGB, 0, 32, 0xFF_0000, 0xFF00, 0xFF, 0],
            71 => *b"DXT1",
            74 => *b"DXT3",
            77 => *b"DXT5",
            80 => *b"BC4U",
            81 => *b"BC4S",
            83 => *b"BC5U",
            84 => *b"BC5S",
            _ => EXTENDED,
        };
        [HAS_FOUR_LETTERS, u32::from_le_bytes(letters), 0, 0, 0, 0, 0]
    }
}
