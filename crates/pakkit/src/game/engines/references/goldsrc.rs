//! GoldSrc and Xash3D. The rules are those of ReHLDS, Xash3D FWGS and Valve's SDK.

use super::common::{self, beside, dialect_of, from_entity, stem};
use super::{download_list, sentences};
use crate::base::{Name, Result};
use crate::decoders::formats::maps::bsp::{Bsp, Dialect};
use crate::decoders::formats::maps::entities::{self, Entity};
use crate::decoders::formats::maps::paths::{
    between, has_extension, wad_file, with_each, with_forward_slashes,
};
use crate::decoders::formats::maps::shaders::SKY_SIDES;
use crate::decoders::formats::maps::source_text::MapSource;
use crate::decoders::formats::maps::tokens::{Syntax, Tokens};
use crate::decoders::formats::models::studio::{Studio, group_suffix};
use crate::game::references::{Class, Conventions, Scan};
use crate::game::search::{Rule, has_any};

pub(crate) const GOLDSRC: Conventions = Conventions {
    recognises: |_, bytes| {
        bytes.starts_with(Studio::SIGNATURE) || dialect_of(bytes) == Some(Dialect::GoldSrc)
    },
    subject: |stack, copy| common::subject(stack, copy, &["mdl"], &["map"]),
    scan: |scan| read(scan, &Port { sky_separators: &[""], sky_pictures: &["tga"] }),
    // Only the editions from before Steam have packs.
    is_shipped: |stack, layer| common::is_numbered_pack(stack, layer, 0, "pak"),
    download_list: Some(download_list::write),
    ..Conventions::PLAIN
};

pub(crate) const XASH3D: Conventions = Conventions {
    scan: |scan| {
        read(scan, &Port { sky_separators: &["", "_"], sky_pictures: &["dds", "tga", "bmp"] })
    },
    ..GOLDSRC
};

struct Port {
    sky_separators: &'static [&'static str],
    sky_pictures: &'static [&'static str],
}

fn read(scan: &mut Scan, port: &Port) -> Result<()> {
    if scan.bytes.starts_with(Studio::GROUP_SIGNATURE) {
        return Ok(());
    }
    if scan.bytes.starts_with(Studio::SIGNATURE) {
        return model(scan);
    }
    if has_extension(scan.path, &["map"]) {
        let map = MapSource::parse(scan.bytes)?;
        common::wads_of_source(scan, &map);
        return read_entities(scan, &map.entities, port);
    }
    let bsp = common::bsp(scan, Dialect::GoldSrc)?;
    let text = bsp.entity_text()?;
    let entities = entities::parse(&text)?;
    wads(scan, &bsp, &entities)?;
    read_entities(scan, &entities, port)?;
    by_name(scan)
}

/// With one texture that is not embedded, the engine opens every listed WAD, used or not, and stops
/// at one that is absent. With none it opens no WAD.
fn wads(scan: &mut Scan, bsp: &Bsp, entities: &[Entity]) -> Result<()> {
    let miptexes = bsp.miptexes()?.into_iter().flatten();
    let external: Vec<&[u8]> =
        miptexes.filter(|it| it.embedded.is_none()).map(|it| it.name).collect();
    let class = if external.is_empty() { Class::SourceOnly } else { Class::Needed };
    let files = entities::wads(entities).into_iter().map(wad_file);
    let files = files.filter(|file| !has_any(file, &["pldecal", "tempdecal"]));
    let wads: Vec<_> = scan.under(Rule::MISSING_WAD, |scan| {
        files.map(|file| scan.refer(class, &file, &[&file])).collect()
    });
    if !external.is_empty() {
        common::check_textures(scan, &wads, external.into_iter());
    }
    Ok(())
}

/// The engine drops the character after a backslash.
fn as_engine_reads(value: &[u8]) -> Vec<u8> {
    let mut follows_backslash = false;
    let is_kept = |byte: &u8| {
        let is_dropped = follows_backslash;
        follows_backslash = !is_dropped && *byte == b'\\';
        !is_dropped
    };
    value.iter().copied().filter(is_kept).collect()
}

fn read_entities(scan: &mut Scan, entities: &[Entity], port: &Port) -> Result<()> {
    let sky = entities.first().and_then(|world| world.get("skyname"));
    for side in SKY_SIDES {
        let name = |separator| {
            between("gfx/env/", sky.unwrap_or(b"desert"), &format!("{separator}{side}"))
        };
        let paths =
            port.sky_separators.iter().flat_map(|it| with_each(&name(*it), port.sky_pictures));
        let paths: Vec<Vec<u8>> = paths.collect();
        match sky {
            Some(_) => scan.refer(Class::Needed, &between("", &name(""), ".tga"), &paths),
            None => scan.if_there(&paths),
        };
    }
    for entity in entities.iter().filter(|entity| entity.class() != b"game_text") {
        if entity.class() == b"infodecal" {
            scan.if_there(&["decals.wad"]);
        }
        for (key, value) in &entity.pairs {
            let value = as_engine_reads(value);
            match common::by_extension(&value, &["mdl", "spr"]) {
                Some(path) => from_entity(scan, Class::Needed, &path),
                // The music of a `trigger_cdaudio` or the like, in mods that play files.
                None if has_extension(&value, &["mp3"]) => {
                    let path = with_forward_slashes(&value);
                    scan.refer(Class::Guess, &path, &[path.clone(), between("sound/", &path, "")]);
                }
                None => sentences::in_entity(scan, key, &value)?,
            }
        }
    }
    Ok(())
}

/// What the engine and the game look for under the map's name.
fn by_name(scan: &mut Scan) -> Result<()> {
    scan.if_there(&[beside(scan, ".txt")]);
    let details = scan.if_there(&[beside(scan, "_detail.txt")]);
    scan.inside(details, Class::Optional, |scan, text| {
        let mut words = Tokens::new(text, Syntax::WORDS);
        while words.next().is_some() {
            let line: Vec<_> = std::iter::from_fn(|| words.next_on_line()).collect();
            if let Some(picture) = line.first() {
                scan.need(&between("gfx/", &with_forward_slashes(picture.text), ".tga"));
            }
        }
        Ok(())
    })?;
    let overview = scan.if_there(&[between("overviews/", stem(scan), ".txt")]);
    scan.inside(overview, Class::Optional, |scan, text| {
        let words: Vec<_> = Tokens::new(text, Syntax::BLOCKS).collect();
        for pair in words.windows(2).filter(|pair| pair[0].is("image")) {
            scan.need(&with_forward_slashes(pair[1].text));
        }
        Ok(())
    })?;
    // Its author may know of files that only the game's code names.
    let list = scan.if_there(&[beside(scan, ".res")]);
    scan.inside(list, Class::Guess, |scan, text| {
        Tokens::new(text, Syntax::WORDS).for_each(|path| _ = scan.need(path.text));
        Ok(())
    })
}

fn model(scan: &mut Scan) -> Result<()> {
    let model = Studio::read(scan.bytes)?;
    if model.needs_texture_file()? {
        scan.need(&beside(scan, "T.mdl"));
    }
    for (group, stored) in model.groups()?.into_iter().enumerate().skip(1) {
        let path = beside(scan, &group_suffix(group));
        scan.need(&path);
        let is_in_game = path.contains(&b'/');
        if is_in_game && !with_forward_slashes(stored).eq_ignore_ascii_case(&path) {
            let message = format!(
                "Half-Life looks for its sequences in {}, where they were when it was compiled; \
                 move it back or compile it again",
                Name::from(stored)
            );
            scan.report(Rule::MOVED_MODEL, message);
        }
    }
    for (event, text) in model.events()? {
        match (event, text) {
            (_, []) => {}
            (1004 | 1008 | 5004, [b'!', name @ ..]) | (1005 | 1009, [b'!', name @ ..] | name) => {
                sentences::named(scan, name)?;
            }
            (1004 | 1008 | 5004, [b'*', path @ ..] | path) => {
                scan.need(&between("sound/", &with_forward_slashes(path), ""));
            }
            _ => {}
        }
    }
    Ok(())
}
