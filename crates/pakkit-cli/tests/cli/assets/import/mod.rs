//! `import`, and `convert` between the texture WADs.

mod doom;
mod goldsrc;
mod inputs;
mod peers;
mod quake;

use std::io::Cursor;

use super::{colours, longs};
use crate::support::Scratch;

type Colour = [u8; 4];

const CLEAR: Colour = [0; 4];

/// What an index looks like in the palette of [`colours`].
fn colour(index: u8) -> Colour {
    [index, 255 - index, index / 2, 255]
}

#[derive(Clone, Debug, PartialEq)]
struct Picture {
    size: (usize, usize),
    pixels: Vec<Colour>,
    origin: Option<(i32, i32)>,
}

impl Picture {
    fn new(width: usize, height: usize, mut paint: impl FnMut(usize, usize) -> Colour) -> Self {
        let pixels = (0..width * height).map(|at| paint(at % width, at / width)).collect();
        Self { size: (width, height), pixels, origin: None }
    }

    fn plain(width: usize, height: usize, index: u8) -> Self {
        Self::new(width, height, |_, _| colour(index))
    }

    fn at(self, x: i32, y: i32) -> Self {
        Self { origin: Some((x, y)), ..self }
    }

    fn png(&self) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.size.0 as u32, self.size.1 as u32);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header().unwrap();
        if let Some((x, y)) = self.origin {
            let origin = [x.to_be_bytes(), y.to_be_bytes()].concat();
            writer.write_chunk(png::chunk::ChunkType(*b"grAb"), &origin).unwrap();
        }
        writer.write_image_data(self.pixels.as_flattened()).unwrap();
        writer.finish().unwrap();
        file
    }

    fn of_png(file: &[u8]) -> Self {
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::ALPHA);
        let mut reader = decoder.read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        let number = |at: usize| i32::from_be_bytes(file[at..at + 4].try_into().unwrap());
        let origin = file.windows(4).position(|tag| tag == b"grAb");
        Self {
            size: (frame.width as usize, frame.height as usize),
            pixels: bytes.as_chunks().0.into(),
            origin: origin.map(|at| (number(at + 4), number(at + 8))),
        }
    }
}

fn indexed_png(width: usize, indices: &[u8], palette: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, (indices.len() / width) as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette);
    encoder.write_header().unwrap().write_image_data(indices).unwrap();
    file
}

/// A WAV file with a chunk of odd length before its samples.
fn wav(rate: i32, channels: i32, bits: i32, samples: &[u8]) -> Vec<u8> {
    let block = channels * bits / 8;
    let format = longs(&[16, 1 | channels << 16, rate, rate * block, block | bits << 16]);
    let len = longs(&[samples.len() as i32]);
    let body = [b"WAVEfmt ", &format[..], b"note\x01\0\0\0x\0data", &len, samples].concat();
    [b"RIFF".into(), longs(&[body.len() as i32]), body].concat()
}

impl Scratch {
    fn lump(&self, archive: &str, name: &str) -> Vec<u8> {
        self.run(&format!("cat {archive} {name}")).ok().stdout
    }

    /// What an export with these arguments writes to `path`.
    fn picture(&self, arguments: &str, path: &str) -> Picture {
        self.run(&format!("export {arguments} -o out --force")).ok();
        Picture::of_png(&self.read(format!("out/{path}")))
    }
}

fn with_quake_palette() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("palette.lmp", colours());
    scratch
}
