//! Each dialect of BSP as an asset: how it is recognised, and where its textures come from.

use std::fmt;
use std::sync::Arc;

use foldhash::HashMap;
use serde::Serialize;

use super::bsp::{Bsp, Dialect, Header, Miptex};
use super::entities::{self, Entity};
use super::paths::{between, starts_with, wad_file, with_each};
use super::{faces, patches, quake3};
use crate::base::{Fields, Match, Result};
use crate::decoders::formats::quake::texture;
use crate::decoders::scene::mesh::{Geometry, Surface};
use crate::decoders::scene::tables::{Record, Table};
use crate::decoders::scene::{Blend, Counts, Painter, Summary, Texture};
use crate::decoders::structured::Structured;
use crate::decoders::{
    AssetKind, Companion, Content, Context, Expected, Format, Hints, Shape, is_among,
};

pub(in crate::decoders) static QUAKE: Format = Format {
    id: "quake-bsp",
    title: "Quake map",
    extensions: &["bsp"],
    shape: Shape::Scene,
    kind: AssetKind::Map,
    expected: |hints| Expected::perhaps_if(hints.has_extension(&["bsp"])),
    probe: |head, hints| probe(Dialect::Quake, head, hints),
    decode,
    ..Format::DEFAULT
};

pub(in crate::decoders) static GOLDSRC: Format = Format {
    id: "goldsrc-bsp",
    title: "Half-Life map",
    probe: |head, hints| probe(Dialect::GoldSrc, head, hints),
    ..QUAKE
};

pub(in crate::decoders) static QUAKE2: Format = Format {
    id: "quake2-bsp",
    title: "Quake 2 map",
    probe: |head, hints| probe(Dialect::Quake2, head, hints),
    ..QUAKE
};

pub(in crate::decoders) static QUAKE3: Format = Format {
    id: "quake3-bsp",
    title: "Quake 3 map",
    probe: |head, hints| probe(Dialect::Quake3, head, hints),
    ..QUAKE
};

pub(in crate::decoders) static SOURCE: Format = Format {
    id: "source-bsp",
    title: "Source map",
    // Less than certain, since the file opens as an archive of the files that it carries.
    probe: |head, hints| Match::likely(probe(Dialect::Source, head, hints)?.reason),
    ..QUAKE
};

fn probe(dialect: Dialect, head: &[u8], hints: &Hints) -> Option<Match> {
    Header::signature(head).filter(|(own, _)| *own == dialect)?;
    let fits = Header::read(head).is_ok_and(|header| header.fits(hints.size));
    match (str::from_utf8(&head[..4]), hints.has_extension(&["bsp"])) {
        (Ok(word), _) if !word.contains('\0') => Match::by_signature(word, fits),
        (_, true) if fits => Match::certain("it has a map's version and name, and its lumps fit"),
        (_, true) => Match::likely("it has a map's version and name, but its lumps do not fit"),
        _ => fits.then(|| Match::likely("it has a map's version, and its lumps fit the file"))?,
    }
}

fn decode(bytes: &[u8], context: &mut Context) -> Result<Content> {
    let bsp = Bsp::read(bytes)?;
    let text = bsp.entity_text()?;
    let entities = entities::parse(&text)?;
    let summary = Summary::new(bsp.texture_names()?, Counts::Map { entities: entities.len() });
    let mut painter = Painter::new(context);
    let surfaces = match bsp.dialect {
        Dialect::Quake | Dialect::GoldSrc => with_miptexes(&bsp, &entities, &mut painter)?,
        Dialect::Quake2 => with_wals(&bsp, &entities, &mut painter)?,
        Dialect::Quake3 => {
            patches::surfaces(&bsp, &entities, |shader| quake3::paint_wall(&mut painter, shader))?
        }
        Dialect::Source => return Ok(Content::Structured(Arc::new(SourceMap::new(summary)))),
    };
    let geometry = Geometry { start: entities::start(&entities), ..Geometry::of("map", surfaces) };
    Ok(painter.finish(summary, geometry))
}

fn with_miptexes(bsp: &Bsp, entities: &[Entity], painter: &mut Painter) -> Result<Vec<Surface>> {
    const UNSEEN: [&str; 9] =
        ["trigger", "aaatrigger", "clip", "skip", "hint", "hintskip", "origin", "null", "bevel"];
    let format = if bsp.dialect == Dialect::Quake { &texture::QUAKE } else { &texture::GOLDSRC };
    let miptexes = bsp.miptexes()?;
    let mut from_wads = in_wads(miptexes.iter().flatten(), entities, painter);
    let mut textures = Vec::new();
    for miptex in &miptexes {
        textures.push(match miptex {
            Some(Miptex { embedded: Some(bytes), .. }) => {
                let frame = painter.decode(format, bytes)?;
                Some(painter.keep(frame))
            }
            Some(miptex) => from_wads.remove(&miptex.name.to_ascii_lowercase()).flatten(),
            None => None,
        });
    }
    faces::surfaces(bsp, entities, |texinfo| {
        let number = texinfo.field(32).size32()?;
        let miptex = miptexes.get(number).and_then(Option::as_ref);
        let (name, size) = miptex.map_or((&b"(unnamed)"[..], [16; 2]), |it| (it.name, it.size));
        if starts_with(name, "sky") || is_among(name, &UNSEEN) {
            return Ok(None);
        }
        let blend = if name.starts_with(b"{") { Blend::Masked } else { Blend::Opaque };
        let material = painter.named(name, |painter| {
            let texture = textures.get_mut(number).and_then(Option::take);
            painter.add(name, texture.unwrap_or_else(|| Err(Painter::not_found())), blend)
        });
        Ok(Some((material, size)))
    })
}

/// The textures that are not embedded, by lower-case name, from the first listed WAD that has each.
fn in_wads<'a>(
    miptexes: impl Iterator<Item = &'a Miptex<'a>>,
    entities: &[Entity],
    painter: &mut Painter,
) -> HashMap<Vec<u8>, Option<Result<Texture>>> {
    const MOST_WADS: usize = 128;
    let external = miptexes.filter(|miptex| miptex.embedded.is_none());
    let mut found: HashMap<_, _> =
        external.map(|it| (it.name.to_ascii_lowercase(), None)).collect();
    for entry in entities::wads(entities).into_iter().take(MOST_WADS) {
        if found.values().all(Option::is_some) {
            break;
        }
        let Ok(wad) = painter.context.companions.file(Companion::Path(&wad_file(entry))) else {
            continue;
        };
        let format = if wad.starts_with(b"WAD2") { &texture::QUAKE } else { &texture::GOLDSRC };
        for (name, offset) in lumps_of(&wad).unwrap_or_default() {
            if let Some(slot @ None) = found.get_mut(&name.to_ascii_lowercase()) {
                let frame = painter.decode(format, wad.get(offset..).unwrap_or_default());
                *slot = Some(frame.and_then(|frame| Painter::texture(&frame)));
            }
        }
    }
    found
}

fn lumps_of(wad: &[u8]) -> Result<Vec<(&[u8], usize)>> {
    let directory = Fields::of_file(wad).after(4)?.count_and_offset()?;
    Table::new(wad, "the directory", directory, 32)?
        .read(|lump| Ok((lump.field(16).raw_name(16)?, lump.size32()?)))
}

fn with_wals(bsp: &Bsp, entities: &[Entity], painter: &mut Painter) -> Result<Vec<Surface>> {
    const SKY_NODRAW_HINT_SKIP: u32 = 0x4 | 0x80 | 0x100 | 0x200;
    const TRANSLUCENT: u32 = 0x10 | 0x20;
    faces::surfaces(bsp, entities, |texinfo| {
        let (flags, name) = (texinfo.field(32).u32()?, texinfo.field(40).raw_name(32)?);
        if flags & SKY_NODRAW_HINT_SKIP != 0 {
            return Ok(None);
        }
        let is_translucent = flags & TRANSLUCENT != 0;
        let material = painter.named(&[name, &[is_translucent.into()]].concat(), |painter| {
            let paths = with_each(&between("textures/", name, ""), &["wal", "tga", "png", "jpg"]);
            let texture = painter.load(&paths);
            painter.add(
                name,
                texture,
                if is_translucent { Blend::Translucent } else { Blend::Opaque },
            )
        });
        Ok(Some(match &painter.materials[material].texture {
            Some(Texture::Pixels(image)) => (material, [image.width(), image.height()]),
            _ => (material, [64; 2]),
        }))
    })
}

/// Its geometry is not read.
#[derive(Serialize)]
struct SourceMap {
    #[serde(flatten)]
    summary: Summary,
    #[serde(skip)]
    warning: String,
}

impl SourceMap {
    fn new(summary: Summary) -> Self {
        Self { summary, warning: "the geometry of a Source map is not exported".into() }
    }
}

impl fmt::Display for SourceMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.summary.fmt(f)
    }
}

impl Structured for SourceMap {
    fn viewer(&self) -> &'static str {
        "bytes"
    }

    fn warnings(&self) -> &[String] {
        std::slice::from_ref(&self.warning)
    }
}
