//! Gathering a scene's materials, from the file itself and from the game around it.
//!
//! A picture that cannot be had gives a plain material and a warning.

use foldhash::HashMap;

use super::material::{Blend, Material, Texture};
use super::mesh::Geometry;
use super::{Scene, Summary};
use crate::base::{Confidence, Error, ErrorKind, Name, Result};
use crate::decoders::{Companion, Content, Context, Format, Frame, Hints, Home, Pictures, Shape};

pub(crate) struct Painter<'a, 'b> {
    pub context: &'a mut Context<'b>,
    pub materials: Vec<Material>,
    by_name: HashMap<Vec<u8>, usize>,
    frames: Vec<Frame>,
    /// Each cause, with the textures that are lacking for it.
    lacking: Vec<(String, Vec<Name>)>,
    warnings: Vec<String>,
}

impl<'a, 'b> Painter<'a, 'b> {
    pub fn new(context: &'a mut Context<'b>) -> Self {
        let (materials, by_name, frames, lacking, warnings) = Default::default();
        Self { context, materials, by_name, frames, lacking, warnings }
    }

    pub fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    /// The one frame of a texture in `format`.
    pub fn decode(&mut self, format: &Format, bytes: &[u8]) -> Result<Frame> {
        let frame = match (format.decode)(bytes, self.context)? {
            Content::Pictures(mut pictures) => pictures.frames.pop(),
            _ => None,
        };
        let frame = frame.ok_or_else(|| Error::damaged("it holds no picture"))?;
        Ok(Frame { problem: self.context.missing_palette.take(), ..frame })
    }

    /// Keeps a picture that is stored in the file, to be exported.
    pub fn keep(&mut self, frame: Frame) -> Result<Texture> {
        let texture = Self::texture(&frame);
        self.frames.push(frame);
        texture
    }

    pub fn texture(frame: &Frame) -> Result<Texture> {
        match frame.is_empty() {
            true => Err(Error::damaged("its picture has no pixels")),
            false => frame.image().cloned().map(Texture::Pixels),
        }
    }

    /// The picture in the first of `paths` that the game has.
    pub fn load(&mut self, paths: &[Vec<u8>]) -> Result<Texture> {
        let files = self.context.companions;
        let found = paths.iter().find_map(|it| Some((it, files.file(Companion::Path(it)).ok()?)));
        let (path, bytes) = found.ok_or_else(Self::not_found)?;
        let hints = Hints { name: path, size: bytes.len() as u64, home: Home::Files };
        let format = Format::choose(&bytes, &hints, Confidence::Possible);
        match format.map(|format| (format, format.shape)) {
            Some((format, Shape::Still)) => Self::texture(&self.decode(format, &bytes)?),
            Some((_, Shape::Verbatim(media_type @ ("image/png" | "image/jpeg")))) => {
                self.context.budget.work(2 * bytes.len())?;
                Ok(Texture::File { media_type, bytes })
            }
            _ => Err(Error::unsupported("the picture is no TGA, PCX, WAL, PNG or JPEG")),
        }
    }

    pub fn not_found() -> Error {
        Error::new(ErrorKind::NotFound, "the picture was not found")
    }

    /// Adds a material, and gives its position.
    pub fn add(&mut self, name: &[u8], texture: Result<Texture>, blend: Blend) -> usize {
        let texture = texture.map_err(|error| self.note_lack(name, &error)).ok();
        self.materials.push(Material { name: name.into(), texture, blend, is_two_sided: false });
        self.materials.len() - 1
    }

    /// The material of this name, which `add` makes if it is new.
    pub fn named(&mut self, name: &[u8], add: impl FnOnce(&mut Self) -> usize) -> usize {
        let key = name.to_ascii_lowercase();
        let material = self.by_name.get(&key).copied().unwrap_or_else(|| add(self));
        *self.by_name.entry(key).or_insert(material)
    }

    fn note_lack(&mut self, name: &[u8], error: &Error) {
        let cause = error.to_string();
        match self.lacking.iter_mut().take(16).find(|(known, _)| *known == cause) {
            Some((_, names)) => names.push(name.into()),
            None => self.lacking.push((cause, vec![name.into()])),
        }
    }

    pub fn finish(mut self, summary: Summary, geometry: Geometry) -> Content {
        self.warnings.extend(self.lacking.iter().map(|(cause, names)| {
            let names: Vec<String> = names.iter().map(Name::to_string).collect();
            format!("a plain material stands in for {}: {cause}", names.join(", "))
        }));
        Content::from(Scene {
            summary,
            animations: geometry.clips.iter().map(|clip| clip.name.clone()).collect(),
            geometry: Geometry { materials: self.materials, ..geometry },
            pictures: Pictures { frames: self.frames, ..Pictures::default() },
            warnings: self.warnings,
        })
    }
}
