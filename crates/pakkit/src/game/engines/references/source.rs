//! Source: a map's materials, and their textures. What the map carries comes before the game.

use foldhash::HashSet;

use super::common::{self, beside, dialect_of, stem};
use crate::archive::Archive;
use crate::base::{Name, Result};
use crate::decoders::formats::maps::bsp::Dialect;
use crate::decoders::formats::maps::entities;
use crate::decoders::formats::maps::paths::{
    between, has_extension, starts_with, with_forward_slashes, without_extension,
};
use crate::decoders::formats::maps::shaders::SKY_SIDES;
use crate::decoders::formats::maps::vmt::Vmt;
use crate::game::references::{Class, Conventions, Reference, Scan, Standing, Target};

pub(crate) const SOURCE: Conventions = Conventions {
    recognises: |name, bytes| {
        has_extension(name, &["vmt"]) || dialect_of(bytes) == Some(Dialect::Source)
    },
    subject: |stack, copy| common::subject(stack, copy, &[], &["vmt"]),
    scan: read,
    is_shipped: |_, layer| {
        let source = layer.location.source.to_ascii_lowercase();
        let is_users = |step| matches!(step, "custom" | "addons" | "download");
        source.ends_with("_dir.vpk") && !source.split('/').any(is_users)
    },
    ..Conventions::PLAIN
};

/// Materials include each other, and the engine gives up after as many.
const DEEPEST: usize = 10;

fn read(scan: &mut Scan) -> Result<()> {
    if has_extension(scan.path, &["vmt"]) {
        let text = scan.bytes;
        return Materials::default().parameters(scan, &Vmt::parse(text)?, 0);
    }
    let bsp = common::bsp(scan, Dialect::Source)?;
    scan.note(
        "props, particles and sounds are not followed in a Source map, so the list is not complete",
    );
    let mut materials =
        Materials { carried: Some(scan.files.open(scan.copy)?), ..Default::default() };
    for name in bsp.texture_names()? {
        materials.follow(scan, &under_materials(&name, "vmt"), 0)?;
    }
    let text = bsp.entity_text()?;
    let entities = entities::parse(&text)?;
    let sky = entities.first().and_then(|world| world.get("skyname"));
    for name in sky.iter().flat_map(|sky| SKY_SIDES.map(|side| between("skybox/", sky, side))) {
        materials.follow(scan, &under_materials(&name, "vmt"), 0)?;
    }
    for decal in entities.iter().filter(|entity| entity.class() == b"infodecal") {
        if let Some(name) = decal.get("texture") {
            materials.follow(scan, &under_materials(name, "vmt"), 0)?;
        }
    }
    for ending in [".nav", ".txt", "_particles.txt", "_level_sounds.txt"] {
        scan.if_there(&[beside(scan, ending)]);
    }
    scan.if_there(&[between("maps/graphs/", stem(scan), ".ain")]);
    scan.if_there(&[between("scripts/soundscapes_", stem(scan), ".txt")]);
    Ok(())
}

fn under_materials(name: &[u8], extension: &str) -> Vec<u8> {
    let name = if has_extension(name, &[extension]) { without_extension(name) } else { name };
    let name = with_forward_slashes(name.trim_ascii()).to_ascii_lowercase();
    between("materials/", name.strip_prefix(b"/").unwrap_or(&name), &format!(".{extension}"))
}

#[derive(Default)]
struct Materials {
    /// The files in the map.
    carried: Option<Archive>,
    seen: HashSet<Vec<u8>>,
}

impl Materials {
    /// Refers to a file, and gives the means to read it.
    fn find(&self, scan: &mut Scan, class: Class, path: &[u8]) -> Option<(Archive, usize)> {
        let inside = self.carried.as_ref().and_then(|pack| Some((pack.clone(), pack.find(path)?)));
        let Some((pack, index)) = &inside else {
            let copy = scan.refer(class, path, &[path])?;
            return Some((scan.files.stack.layers[copy.layer].archive.clone(), copy.index));
        };
        let part =
            Reference::new(pack.entries()[*index].name.clone(), class, Target::Within(scan.copy));
        scan.add(Reference { standing: Some(Standing::Own), ..part });
        inside
    }

    fn follow(&mut self, scan: &mut Scan, path: &[u8], depth: usize) -> Result<()> {
        if !self.seen.insert(path.to_ascii_lowercase()) {
            return Ok(());
        }
        let Some((pack, index)) = self.find(scan, Class::Needed, path) else { return Ok(()) };
        let (text, name) = (crate::assets::read(&pack, index)?, Name::from(path));
        match Vmt::parse(&text) {
            Ok(vmt) if depth < DEEPEST => {
                return scan
                    .through(name, Class::Needed, |scan| self.parameters(scan, &vmt, depth));
            }
            Ok(_) => scan.note(format!("{name} is not followed: it is {DEEPEST} materials deep")),
            Err(error) => scan.note(format!("{name} is not followed: {error}")),
        }
        Ok(())
    }

    fn parameters(&mut self, scan: &mut Scan, vmt: &Vmt, depth: usize) -> Result<()> {
        for texture in &vmt.textures {
            // A map runs without its reflections until they are built.
            let class = if starts_with(texture, "maps/") { Class::Optional } else { Class::Needed };
            self.find(scan, class, &under_materials(texture, "vtf"));
        }
        let materials = vmt.materials.iter().map(|name| under_materials(name, "vmt"));
        let includes =
            vmt.includes.iter().map(|path| with_forward_slashes(path).to_ascii_lowercase());
        includes.chain(materials).try_for_each(|path| self.follow(scan, &path, depth + 1))
    }
}
