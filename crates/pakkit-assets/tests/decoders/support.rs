//! Building fixtures, and comparing what they decode to.

use std::io::Write;

use pakkit_assets::{
    Colour, Companion, Companions, Content, Error, ErrorKind, Family, Format, Hints, Home, Palette,
    Result,
};

pub struct Fixture {
    pub format: &'static str,
    pub name: &'static str,
    pub home: Home<'static>,
    pub bytes: Vec<u8>,
    pub shelf: Shelf,
    /// As `sketch` spells it.
    pub expected: String,
}

impl Fixture {
    pub fn new(format: &'static str, name: &'static str, parts: &[&[u8]], expected: &str) -> Self {
        let shelf = Shelf { has_palette: true, files: Vec::new() };
        Self {
            format,
            name,
            home: Home::Files,
            bytes: parts.concat(),
            shelf,
            expected: expected.into(),
        }
    }

    pub fn within(self, home: Home<'static>) -> Self {
        Self { home, ..self }
    }

    pub fn beside(mut self, name: &'static str, bytes: Vec<u8>) -> Self {
        self.shelf.files.push((name, bytes));
        self
    }

    pub fn hints(&self) -> Hints<'static> {
        Hints { name: self.name.as_bytes(), size: self.bytes.len() as u64, home: self.home }
    }

    pub fn format(&self) -> &'static Format {
        Format::decoded().find(|format| format.id == self.format).unwrap()
    }

    pub fn decode(&self) -> Result<Content> {
        self.format().decode(&self.bytes, self.hints(), &self.shelf)
    }
}

pub struct Shelf {
    has_palette: bool,
    pub files: Vec<(&'static str, Vec<u8>)>,
}

impl Shelf {
    pub fn empty() -> Self {
        Self { has_palette: false, files: Vec::new() }
    }
}

impl Companions for Shelf {
    fn palette(&self, _: Family) -> Result<Palette> {
        self.has_palette
            .then(|| Palette::from_rgb(&reds()))
            .ok_or(Error::new(ErrorKind::Missing, "no palette"))
    }

    fn file(&self, companion: Companion) -> Result<Vec<u8>> {
        let (Companion::Page(wanted) | Companion::Lump(wanted) | Companion::Patch(wanted)) =
            companion;
        let file = self.files.iter().find(|(name, _)| name.as_bytes() == wanted);
        file.map(|(_, bytes)| bytes.clone()).ok_or(Error::new(ErrorKind::Missing, "no file"))
    }
}

/// A palette whose red is the index.
pub fn reds() -> Vec<u8> {
    (0..=255).flat_map(|index| [index, 0, 0]).collect()
}

pub fn words(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| (*number as u16).to_le_bytes()).collect()
}

pub fn longs(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// A u32 size and a zlib stream.
pub fn deflated(bytes: &[u8]) -> Vec<u8> {
    let mut encoder =
        flate2::write::ZlibEncoder::new(longs(&[bytes.len() as i32]), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Spells out each frame's size, origin and pixels, and the cycles. A pixel is `.` if it is clear,
/// a number if it is an opaque red, and otherwise hexadecimal. `*` counts repeats above four.
pub fn sketch(content: &Content) -> String {
    let pictures = match content {
        Content::Pictures(pictures) => pictures,
        Content::Sound(sound) => return format!("{} Hz {:?}", sound.rate, sound.samples),
        Content::Verbatim => return String::new(),
    };
    let frames = pictures.frames.iter().map(|frame| {
        let ((width, height), (x, y)) = (frame.size(), frame.origin);
        format!("{width}x{height}@{x},{y}:{}", spell(&frame.image().unwrap().colours()))
    });
    let cycles = pictures.cycles.iter().map(|cycle| format!("{cycle:?}"));
    frames.chain(cycles).collect::<Vec<_>>().join(" | ")
}

pub fn spell(colours: &[Colour]) -> String {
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
