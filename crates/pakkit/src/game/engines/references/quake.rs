//! Quake and its ports. The original reads nothing but the map, so what the ports add is listed for
//! it too. The rules are those of `gl_model.c` and `gl_sky.c` in QuakeSpasm and Ironwail.

use super::common::{self, beside, dialect_of, dialect_of_source, from_entity, stem};
use super::quake3;
use crate::base::{Name, Result};
use crate::decoders::formats::maps::bsp::{Bsp, Dialect};
use crate::decoders::formats::maps::entities::{self, Entity};
use crate::decoders::formats::maps::paths::{between, has_extension, wad_file, with_each};
use crate::decoders::formats::maps::shaders::SKY_SIDES;
use crate::decoders::formats::maps::source_text::MapSource;
use crate::decoders::formats::models::{md3, quake};
use crate::game::references::{Class, Conventions, Scan};
use crate::game::search::Rule;

const MUSIC: [&str; 9] = ["ogg", "opus", "mp3", "flac", "wav", "it", "s3m", "xm", "mod"];
const ALL_PICTURES: &[&str] = &["png", "tga", "jpg", "pcx", "lmp"];

pub(crate) const QUAKE: Conventions = Conventions {
    recognises: |name, bytes| {
        bytes.starts_with(quake::SIGNATURE)
            || dialect_of(bytes).or_else(|| dialect_of_source(name, bytes)) == Some(Dialect::Quake)
    },
    subject: |stack, copy| common::subject(stack, copy, &["mdl"], &["map"]),
    scan: |scan| read(scan, ALL_PICTURES, Class::Optional),
    is_shipped: |stack, layer| common::is_numbered_pack(stack, layer, 1, "pak"),
    ..Conventions::PLAIN
};

pub(crate) const QUAKESPASM: Conventions =
    Conventions { scan: |scan| read(scan, &["tga", "pcx"], Class::Needed), ..QUAKE };

pub(crate) const IRONWAIL: Conventions =
    Conventions { scan: |scan| read(scan, ALL_PICTURES, Class::Needed), ..QUAKE };

pub(crate) const DARKPLACES: Conventions = Conventions {
    subject: |stack, copy| common::subject(stack, copy, &["mdl", "md3"], &["map"]),
    scan: |scan| match dialect_of(scan.bytes) {
        Some(Dialect::Quake3) => (quake3::IOQUAKE3.scan)(scan),
        _ if scan.bytes.starts_with(md3::SIGNATURE) => (quake3::IOQUAKE3.scan)(scan),
        _ => read(scan, &["tga", "png", "jpg", "pcx"], Class::Needed),
    },
    ..QUAKE
};

fn read(scan: &mut Scan, pictures: &[&str], sky: Class) -> Result<()> {
    if scan.bytes.starts_with(quake::SIGNATURE) {
        return Ok(());
    }
    if has_extension(scan.path, &["map"]) {
        let map = MapSource::parse(scan.bytes)?;
        common::wads_of_source(scan, &map);
        read_entities(scan, &map.entities, pictures, sky);
        return Ok(());
    }
    let bsp = common::bsp(scan, Dialect::Quake)?;
    textures(scan, &bsp, pictures)?;
    lighting(scan, &bsp)?;
    common::with_entities(scan, &bsp, |scan, entities| {
        for wad in entities::wads(entities) {
            scan.refer(Class::SourceOnly, &wad_file(wad), &[wad.into(), wad_file(wad)]);
        }
        read_entities(scan, entities, pictures, sky);
    })
}

fn textures(scan: &mut Scan, bsp: &Bsp, pictures: &[&str]) -> Result<()> {
    let folders = [between("textures/", stem(scan), "/"), b"textures/".into()];
    let mut seen = foldhash::HashSet::default();
    for miptex in bsp.miptexes()?.into_iter().flatten().filter(|it| seen.insert(it.name)) {
        let name: Vec<u8> =
            miptex.name.iter().map(|it| if *it == b'*' { b'#' } else { *it }).collect();
        let paths = |suffix: &str| {
            let in_folder = |folder: &Vec<u8>| [folder, &name[..], suffix.as_bytes()].concat();
            folders.iter().flat_map(|it| with_each(&in_folder(it), pictures)).collect::<Vec<_>>()
        };
        if scan.if_there(&paths("")).is_some() {
            scan.if_there(&[paths("_glow"), paths("_luma")].concat());
        } else if miptex.embedded.is_none() {
            let name = Name::from(miptex.name);
            let message =
                format!("the texture {name} has no picture; compile the map with its WAD");
            scan.report(Rule::MISSING_TEXTURE, message);
        }
    }
    Ok(())
}

/// Coloured light is a header and three bytes for each byte of the map's own.
fn lighting(scan: &mut Scan, bsp: &Bsp) -> Result<()> {
    const LIGHTING: usize = 8;
    let Some(lit) = scan.if_there(&[beside(scan, ".lit")]) else { return Ok(()) };
    let (contents, name) = (scan.files.read(lit)?, scan.files.name(lit));
    let (size, expected) = (contents.len(), 8 + 3 * bsp.lump(LIGHTING).len());
    let fault = match contents.starts_with(b"QLIT\x01\0\0\0") {
        true if size == expected => return Ok(()),
        true => format!("has {size} bytes where this build of the map takes {expected}"),
        false => "does not begin with QLIT and version 1".into(),
    };
    scan.report(Rule::STALE_LIT, format!("{name} {fault}, so it is ignored; light the map again"));
    Ok(())
}

fn read_entities(scan: &mut Scan, entities: &[Entity], pictures: &[&str], sky: Class) {
    let Some(world) = entities.first() else { return };
    if let Some(name) = ["sky", "_sky", "skyname", "qlsky"].iter().find_map(|key| world.get(key)) {
        for side in SKY_SIDES {
            let path = between("gfx/env/", name, side);
            scan.refer(sky, &between("", &path, ".tga"), &with_each(&path, pictures));
        }
    }
    common::music(scan, world, &MUSIC);
    // Mods put paths in keys of their own.
    for (_, value) in entities.iter().flat_map(|entity| &entity.pairs) {
        if let Some(path) = common::by_extension(value, &["mdl", "spr", "bsp"]) {
            from_entity(scan, Class::Guess, &path);
        }
    }
}
