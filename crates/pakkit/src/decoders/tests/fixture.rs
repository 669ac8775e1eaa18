//! What fixtures are built from. The fuzzer makes its seeds with this too.

use std::io::Write;

use crate::decoders::Home;

pub(crate) struct Fixture {
    pub format: &'static str,
    pub name: &'static str,
    pub home: Home<'static>,
    pub bytes: Vec<u8>,
    pub neighbours: Neighbours,
    /// As `sketch` spells it.
    pub expected: String,
}

impl Fixture {
    pub fn new(format: &'static str, name: &'static str, parts: &[&[u8]], expected: &str) -> Self {
        let neighbours = Neighbours { files: Vec::new() };
        Self {
            format,
            name,
            home: Home::Files,
            bytes: parts.concat(),
            neighbours,
            expected: expected.into(),
        }
    }

    pub fn within(self, home: Home<'static>) -> Self {
        Self { home, ..self }
    }

    pub fn beside(mut self, name: &'static str, bytes: Vec<u8>) -> Self {
        self.neighbours.files.push((name, bytes));
        self
    }
}

pub(crate) struct Neighbours {
    pub files: Vec<(&'static str, Vec<u8>)>,
}

/// A palette whose red is the index.
pub(crate) fn reds() -> Vec<u8> {
    (0..=255).flat_map(|index| [index, 0, 0]).collect()
}

pub(crate) fn words(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| (*number as u16).to_le_bytes()).collect()
}

pub(crate) fn longs(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// A u32 size and a zlib stream.
pub(crate) fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder =
        flate2::write::ZlibEncoder::new(longs(&[bytes.len() as i32]), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}
