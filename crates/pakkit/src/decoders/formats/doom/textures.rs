//! Wall textures, which `TEXTURE1` and `TEXTURE2` compose from patches.
//!
//! The lump is a u32 count and as many u32 offsets. A texture is name\[8\], 4 spare bytes, u16 width,
//! u16 height, 4 spare bytes and a u16 count of patches. Each of those is i16 x, i16 y, u16 position
//! in `PNAMES` and 4 spare bytes. `PNAMES` is a u32 count and as many name\[8\].

use std::collections::HashMap;

use super::picture;
use crate::base::{Error, ErrorKind, Fields, Match, Result};
use crate::decoders::limits::Budget;
use crate::decoders::{
    AssetKind, Companion, Content, Context, Expected, Family, Format, Frame, Hints, Shape, Stencil,
    within,
};

const PLACEMENT_LEN: usize = 10;

pub(crate) static FORMAT: Format = Format {
    id: "doom-textures",
    title: "Doom composite textures",
    extensions: &["lmp"],
    shape: Shape::Set,
    kind: AssetKind::Texture,
    expected: |hints| Expected::surely_if(is_named_so(hints) && hints.is_marked_as(&[""])),
    probe,
    decode,
    ..Format::DEFAULT
};

fn is_named_so(hints: &Hints) -> bool {
    hints.may_be_doom_lump() && hints.has_stem(&["TEXTURE1", "TEXTURE2"])
}

fn probe(head: &[u8], hints: &Hints) -> Option<Match> {
    let count = Fields::of_file(head).size32().ok()? as u64;
    (is_named_so(hints) && 4 + 4 * count <= hints.size)
        .then(|| Match::likely("it has the name of a texture list, and its table fits the file"))?
}

fn decode(bytes: &[u8], context: &mut Context) -> Result<Content> {
    let mut table = Fields::of_file(bytes);
    let count = table.size32()?;
    table.part("the table of textures").require(count, 4)?;
    let palette = context.palette(Family::Doom);
    let mut patches = Patches {
        names: context.companions.file(Companion::Lump(b"PNAMES")),
        read: HashMap::new(),
        budget: Budget::default(),
    };
    let mut frames = Vec::new();
    for _ in 0..count {
        let offset = table.size32()?;
        let mut texture = table.at(offset, "a texture");
        let name = texture.raw_name(8)?;
        let (width, height) = (texture.after(4)?.size16()?, texture.size16()?);
        let placements = texture.after(4)?.size16()?;
        texture.require(placements, PLACEMENT_LEN)?;
        context.budget.frame(width, height)?;
        let (mut stencil, mut problem) = (Stencil::new(width, height), None);
        for _ in 0..placements {
            let (corner, number) =
                ((texture.i16()?.into(), texture.i16()?.into()), texture.size16()?);
            texture.skip(4)?;
            match patches.get(number, context) {
                Ok(patch) => {
                    context.budget.work(patch.cells.len() + PLACEMENT_LEN)?;
                    stencil.draw(patch, corner);
                }
                Err(error) => {
                    problem = Some(error.clone());
                    break;
                }
            }
        }
        frames.push(Frame {
            name: name.into(),
            problem,
            ..Frame::new(stencil.into_image(&palette))
        });
    }
    Ok(frames.into())
}

/// Patches by their position in `PNAMES`, each read once.
struct Patches {
    names: Result<Vec<u8>>,
    read: HashMap<usize, Result<Stencil>>,
    budget: Budget,
}

impl Patches {
    fn get(&mut self, number: usize, context: &Context) -> &Result<Stencil> {
        self.read.entry(number).or_insert_with(|| {
            let mut names = Fields::of_file(self.names.as_ref().map_err(Error::clone)?);
            let is_listed = names.size32().is_ok_and(|count| number < count);
            let name = names.at(4 + 8 * number, "").raw_name(8).ok().filter(|_| is_listed);
            let name = name.ok_or_else(|| {
                Error::new(
                    ErrorKind::NotFound,
                    format!(
                        "PNAMES has no patch number {number}; it belongs to another texture list"
                    ),
                )
            })?;
            let bytes = context.companions.file(Companion::Patch(name))?;
            self.budget.work(bytes.len())?;
            let read = if bytes.starts_with(b"\x89PNG") {
                Err(Error::unsupported("the picture is a PNG, which is not composed into textures"))
            } else {
                picture::read(&bytes, &mut self.budget)
            };
            Ok(read
                .map_err(|error| within(format_args!("the patch {}", name.escape_ascii()), error))?
                .0)
        })
    }
}
