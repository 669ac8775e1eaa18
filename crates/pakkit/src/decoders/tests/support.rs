//! Decoding fixtures, and comparing what they decode to.

use super::fixture::{Fixture, Neighbours, reds};
use crate::base::{Error, ErrorKind, Result};
use crate::decoders::{Colour, Companion, Companions, Content, Family, Format, Hints, Palette};

impl Fixture {
    pub fn hints(&self) -> Hints<'static> {
        Hints { name: self.name.as_bytes(), size: self.bytes.len() as u64, home: self.home }
    }

    pub fn format(&self) -> &'static Format {
        Format::decoded().find(|format| format.id == self.format).unwrap()
    }

    pub fn decode(&self) -> Result<Content> {
        self.format().decode(&self.bytes, self.hints(), &self.neighbours)
    }
}

impl Companions for Neighbours {
    fn palette(&self, _: Family) -> Result<Palette> {
        Ok(Palette::from_rgb(&reds()))
    }

    fn file(&self, companion: Companion) -> Result<Vec<u8>> {
        let file = self.files.iter().find(|(name, _)| name.as_bytes() == companion.name());
        file.map(|(_, bytes)| bytes.clone()).ok_or(Error::new(ErrorKind::NotFound, "no file"))
    }
}

/// Spells out each frame's size, origin and pixels, and the cycles. A pixel is `.` if it is clear,
/// a number if it is an opaque red, and otherwise hexadecimal. `*` counts repeats above four.
pub(crate) fn sketch(content: &Content) -> String {
    let pictures = match content {
        Content::Pictures(pictures) => pictures,
        Content::Sound(sound) => return format!("{} Hz {:?}", sound.rate, sound.samples),
        Content::Structured(content) => return content.to_string(),
        Content::Verbatim => return String::new(),
    };
    let frames = pictures.frames.iter().map(|frame| {
        let ((width, height), (x, y)) = (frame.size(), frame.origin);
        format!("{width}x{height}@{x},{y}:{}", spell(&frame.image().unwrap().colours()))
    });
    let cycles = pictures.cycles.iter().map(|cycle| format!("{cycle:?}"));
    frames.chain(cycles).collect::<Vec<_>>().join(" | ")
}

pub(crate) fn spell(colours: &[Colour]) -> String {
    let run = |run: &[Colour]| {
        let pixel = match run[0] {
            [0, 0, 0, 0] => " .".into(),
            [red, 0, 0, 255] => format!(" {red}"),
            colour => format!(" #{:08x}", u32::from_be_bytes(colour)),
        };
        if run.len() > 4 { format!("{pixel}*{}", run.len()) } else { pixel.repeat(run.len()) }
    };
    colours.chunk_by(Colour::eq).map(run).collect()
}
