//! Quake 2 and Yamagi Quake II.

use super::common::{self, dialect_of, dialect_of_source, from_entity};
use crate::base::Result;
use crate::decoders::formats::maps::bsp::Dialect;
use crate::decoders::formats::maps::entities::Entity;
use crate::decoders::formats::maps::paths::{
    between, has_extension, with_each, with_forward_slashes, without_extension,
};
use crate::decoders::formats::maps::shaders::SKY_SIDES;
use crate::decoders::formats::maps::source_text::MapSource;
use crate::decoders::formats::models::md2;
use crate::game::references::{Class, Conventions, Scan};
use crate::game::search::has_any;

/// What the ports load in place of a WAL or a PCX.
const REPLACEMENTS: [&str; 3] = ["tga", "png", "jpg"];

pub(crate) const QUAKE2: Conventions = Conventions {
    recognises: |name, bytes| {
        bytes.starts_with(md2::SIGNATURE)
            || dialect_of(bytes).or_else(|| dialect_of_source(name, bytes)) == Some(Dialect::Quake2)
    },
    subject: |stack, copy| common::subject(stack, copy, &["md2"], &["map"]),
    scan: |scan| read(scan, false),
    is_shipped: |stack, layer| common::is_numbered_pack(stack, layer, 2, "pak"),
    ..Conventions::PLAIN
};

pub(crate) const YAMAGI: Conventions = Conventions { scan: |scan| read(scan, true), ..QUAKE2 };

fn read(scan: &mut Scan, takes_replacements: bool) -> Result<()> {
    let picture = |scan: &mut Scan, path: &[u8]| {
        let replacements = with_each(without_extension(path), &REPLACEMENTS);
        let stand_ins = if takes_replacements { &replacements[..] } else { &[] };
        scan.refer(Class::Needed, path, &[&[path.into()], stand_ins].concat());
        scan.if_there(&replacements);
    };
    let wall = |scan: &mut Scan, name: &[u8]| {
        picture(scan, &between("textures/", &with_forward_slashes(name), ".wal"));
    };
    if scan.bytes.starts_with(md2::SIGNATURE) {
        let skins = md2::skins(scan.bytes)?.into_iter().filter(|skin| !skin.is_empty());
        skins.for_each(|skin| picture(scan, skin));
        return Ok(());
    }
    if has_extension(scan.path, &["map"]) {
        let map = MapSource::parse(scan.bytes)?;
        let names: std::collections::BTreeSet<&[u8]> = map.textures.iter().copied().collect();
        names.iter().filter(|name| **name != b"__TB_empty").for_each(|name| wall(scan, name));
        read_entities(scan, &map.entities);
        return Ok(());
    }
    let bsp = common::bsp(scan, Dialect::Quake2)?;
    let names: std::collections::BTreeSet<_> = bsp.texture_names()?.into_iter().collect();
    names.iter().filter(|name| !name.is_empty()).for_each(|name| wall(scan, name));
    common::with_entities(scan, &bsp, read_entities)
}

fn read_entities(scan: &mut Scan, entities: &[Entity]) {
    let Some(world) = entities.first() else { return };
    for side in SKY_SIDES {
        let name = world.get("sky");
        let paths = with_each(
            &between("env/", name.unwrap_or(b"unit1_"), side),
            &["tga", "pcx", "png", "jpg"],
        );
        if name.is_some() {
            scan.refer(Class::Needed, &paths[0], &paths);
        }
        // OpenGL takes the TGA, and the software renderer the PCX.
        paths.iter().for_each(|path| _ = scan.if_there(&[path]));
    }
    common::music(scan, world, &["ogg"]);
    for entity in entities {
        let is_speaker = entity.class() == b"target_speaker";
        for (key, value) in &entity.pairs {
            let lacks_extension = is_speaker && !has_any(value, &[".wav"]);
            let extension = if lacks_extension { ".wav" } else { "" };
            match (key.eq_ignore_ascii_case(b"noise"), *value) {
                // A star is for a sound of the player's own model.
                (_, [] | [b'*', ..]) => {}
                (true, [b'#', path @ ..]) => {
                    from_entity(scan, Class::Needed, &between("", path, extension))
                }
                (true, name) => {
                    from_entity(scan, Class::Needed, &between("sound/", name, extension))
                }
                _ if let Some(path) = common::by_extension(value, &["md2", "sp2"]) => {
                    from_entity(scan, Class::Guess, &path);
                }
                _ => {}
            }
        }
    }
}
