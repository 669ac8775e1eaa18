//! Quake 3 and ioquake3. The rules are those of `tr_shader.c`, `tr_image.c` and `snd_codec.c`.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::common::{self, beside, check_path, dialect_of, dialect_of_source, from_entity, stem};
use crate::base::{Error, Name, Result};
use crate::decoders::formats::maps::bsp::Dialect;
use crate::decoders::formats::maps::entities::{self, Entity};
use crate::decoders::formats::maps::paths::{
    between, has_extension, with_fallbacks, without_extension,
};
use crate::decoders::formats::maps::shaders::{self, Definition, Look, SKY_SIDES, Shaders};
use crate::decoders::formats::maps::source_text::MapSource;
use crate::decoders::formats::maps::tokens::{Syntax, Tokens};
use crate::decoders::formats::models::md3;
use crate::game::checks::is_utf16;
use crate::game::references::{Class, Conventions, Files, Scan};
use crate::game::search::{CopyId, Finding, Rule, has_any};

pub(crate) const QUAKE3: Conventions = Conventions {
    subject: |stack, copy| common::subject(stack, copy, &["md3"], &["map", "skin", "shader"]),
    scan: |scan| Codecs { pictures: &["tga", "jpg"], sounds: &["wav"] }.read(scan),
    is_shipped: |stack, layer| common::is_numbered_pack(stack, layer, 8, "pk3"),
    check: check_scripts,
    bundle_extension: "pk3",
    ..Conventions::PLAIN
};

pub(crate) const IOQUAKE3: Conventions = Conventions {
    recognises: |name, bytes| {
        bytes.starts_with(md3::SIGNATURE)
            || dialect_of(bytes).or_else(|| dialect_of_source(name, bytes)) == Some(Dialect::Quake3)
    },
    scan: |scan| {
        let pictures = &["tga", "jpg", "jpeg", "png", "pcx", "bmp"];
        Codecs { pictures, sounds: &["wav", "ogg", "opus"] }.read(scan)
    },
    ..QUAKE3
};

/// What the game's scripts say.
#[derive(Default)]
struct Scripts {
    shaders: Shaders,
    /// The file of each script among the shaders.
    copies: Vec<CopyId>,
    /// Those that the engine ignores whole.
    broken: Vec<(CopyId, Finding)>,
    /// By the name of a map in lower case.
    arenas: HashMap<Vec<u8>, CopyId>,
    unreadable: Option<Error>,
}

impl Scripts {
    fn read(files: &Files) -> Self {
        let mut all = Self::default();
        let fault = |copy, rule: Rule, message: String| {
            (copy, rule.at(files.stack.source(copy), message).about(&files.name(copy)))
        };
        let mut read = |copy| {
            let text = files.read(copy).map_err(|error| all.unreadable = Some(error)).ok()?;
            if is_utf16(&text) {
                let message = "it is UTF-16, which the engine cannot read; save it as UTF-8";
                all.broken.push(fault(copy, Rule::IGNORED_FILE, message.into()));
                return None;
            }
            Some((copy, text))
        };
        let [scripts, arenas] = [".shader", ".arena"].map(|extension| {
            files.list(b"scripts/", extension).into_iter().filter_map(&mut read).collect::<Vec<_>>()
        });
        for (copy, text) in scripts {
            match shaders::parse(&text) {
                Ok(script) => {
                    all.shaders.add(&script);
                    all.copies.push(copy);
                }
                Err(error) => {
                    let message =
                        format!("{}, so ioquake3 ignores the whole script", error.reason());
                    all.broken.push(fault(copy, Rule::BAD_SHADER, message));
                }
            }
        }
        for (copy, text) in arenas {
            let words: Vec<_> = Tokens::new(&text, Syntax::BLOCKS).collect();
            for pair in words.windows(2).filter(|pair| pair[0].is("map")) {
                all.arenas.entry(pair[1].text.to_ascii_lowercase()).or_insert(copy);
            }
        }
        all
    }

    /// Says that `loser` is overruled by `winner`.
    fn clash(&self, files: &Files, loser: &Definition, winner: &Definition) -> Finding {
        let [own, other] = [loser, winner].map(|definition| self.copies[definition.script]);
        let place = match own == other {
            true => "earlier in this script".into(),
            false => format!("in {}::{}", files.stack.source(other), files.name(other)),
        };
        let manner = if loser.differs_from(winner) { "differently" } else { "alike" };
        let name = Name::from(&winner.name[..]);
        let message = format!(
            "the shader {name} is defined {manner} {place}, and that one counts; rename or remove one"
        );
        Rule::DUPLICATE_SHADER.at(files.stack.source(own), message).about(&files.name(own))
    }
}

fn check_scripts(files: &Files) -> Vec<Finding> {
    let scripts = files.tables(Scripts::read);
    let clashes = scripts.shaders.all().filter_map(<[Definition]>::split_last);
    let clashes =
        clashes.flat_map(|(winner, losers)| losers.iter().map(move |loser| (loser, winner)));
    // Nobody can mend a clash between two of the game's own packs.
    let is_shipped = |definition: &Definition| files.is_shipped(scripts.copies[definition.script]);
    let clashes = clashes.filter(|(loser, winner)| !is_shipped(loser) || !is_shipped(winner));
    let mut clashes: Vec<Finding> =
        clashes.map(|(loser, winner)| scripts.clash(files, loser, winner)).collect();
    clashes.sort_by(|a, b| a.message.cmp(&b.message));
    scripts.broken.iter().map(|(_, finding)| finding.clone()).chain(clashes).collect()
}

/// The extensions that an engine tries, in order.
struct Codecs {
    pictures: &'static [&'static str],
    sounds: &'static [&'static str],
}

impl Codecs {
    fn read(&self, scan: &mut Scan) -> Result<()> {
        if scan.bytes.starts_with(md3::SIGNATURE) {
            self.model(scan)?;
        } else if has_extension(scan.path, &["skin"]) {
            self.shaders(scan, Class::Needed, md3::skin(scan.bytes).map(|(_, shader)| shader));
        } else if has_extension(scan.path, &["shader"]) {
            shaders::parse(scan.bytes)?.iter().for_each(|shader| self.stages(scan, shader.look()));
        } else if has_extension(scan.path, &["map"]) {
            let map = MapSource::parse(scan.bytes)?;
            let names: BTreeSet<&[u8]> = map.textures.iter().copied().collect();
            let names: Vec<_> = names.iter().map(|name| between("textures/", name, "")).collect();
            let drawn = names.iter().filter(|name| !name.ends_with(b"/__TB_empty"));
            self.shaders(scan, Class::Needed, drawn.map(Vec::as_slice));
            self.entities(scan, &map.entities, Class::Needed);
        } else {
            self.map(scan)?;
        }
        scan.files.tables(Scripts::read).unreadable.clone().map_or(Ok(()), Err)
    }

    fn map(&self, scan: &mut Scan) -> Result<()> {
        let (bsp, scripts) =
            (common::bsp(scan, Dialect::Quake3)?, scan.files.tables(Scripts::read));
        // What the map seems to lack may be in one of its author's scripts that does not count.
        let layer = scan.copy.layer;
        for (_, finding) in scripts.broken.iter().filter(|(copy, _)| copy.layer == layer) {
            scan.note(finding.to_string());
        }
        // The compiler gives this name to a surface that has none.
        let drawn = bsp.drawn_shaders()?.into_iter().filter(|name| *name != b"noshader");
        self.shaders(scan, Class::Needed, drawn);
        self.entities(scan, &entities::parse(&bsp.entity_text()?)?, Class::SourceOnly);

        scan.if_there(&[beside(scan, ".aas")]);
        let levelshot = between("levelshots/", stem(scan), ".tga");
        match scripts.shaders.of(&levelshot) {
            [] => _ = scan.if_there(&with_fallbacks(&levelshot, self.pictures)),
            _ => self.shader(scan, Class::Optional, &levelshot),
        }
        if let Some(arena) = scripts.arenas.get(&stem(scan).to_ascii_lowercase()) {
            scan.refer_to(Class::Optional, *arena);
        }
        scan.if_there(&[between("scripts/q3map2_", stem(scan), ".shader")]);
        for lightmap in scan.files.list(&beside(scan, "/lm_"), "") {
            scan.refer_to(Class::Optional, lightmap);
        }
        Ok(())
    }

    /// The compiler bakes a `misc_model` in, so its class is `baked`.
    fn entities(&self, scan: &mut Scan, entities: &[Entity], baked: Class) {
        let music = entities.first().and_then(|world| world.get("music")).unwrap_or_default();
        Tokens::new(music, Syntax::WORDS).take(2).for_each(|track| self.sound(scan, track.text));
        let mut remapped = Vec::new();
        for entity in entities {
            match entity.get("noise") {
                // A star is for a sound of the player's own model.
                None | Some([b'*', ..]) => {}
                Some(name) if entity.class() == b"target_speaker" && !has_any(name, &[".wav"]) => {
                    self.sound(scan, &between("", name, ".wav"));
                }
                Some(name) => self.sound(scan, name),
            }
            entity
                .get("model2")
                .into_iter()
                .for_each(|path| from_entity(scan, Class::Needed, path));
            remapped.extend(entity.get("targetShaderNewName"));
            if let Some(path) = entity.get("model").filter(|_| entity.class() == b"misc_model") {
                scan.refer(baked, path, &[path]);
            }
        }
        self.shaders(scan, Class::Needed, remapped.into_iter());
    }

    fn sound(&self, scan: &mut Scan, path: &[u8]) {
        check_path(scan, path);
        scan.refer(Class::Needed, path, &with_fallbacks(path, self.sounds));
    }

    /// A map cannot give a model a skin, but the game's code can, and the stored names are then idle.
    fn model(&self, scan: &mut Scan) -> Result<()> {
        let prefix = between("", md3::without_level(without_extension(scan.path)), "_");
        let skins = if scan.is_chosen { scan.files.list(&prefix, ".skin") } else { Vec::new() };
        let stored = md3::shaders(scan.bytes)?.into_iter();
        self.shaders(scan, if skins.is_empty() { Class::Needed } else { Class::Guess }, stored);
        for skin in skins {
            scan.refer_to(Class::Optional, skin);
            scan.inside(Some(skin), Class::Needed, |scan, text| {
                self.shaders(scan, Class::Needed, md3::skin(text).map(|(_, shader)| shader));
                Ok(())
            })?;
        }
        for coarser in ["_1.md3", "_2.md3"] {
            scan.if_there(&[beside(scan, coarser)]);
        }
        Ok(())
    }

    fn shaders<'n>(&self, scan: &mut Scan, class: Class, names: impl Iterator<Item = &'n [u8]>) {
        let mut seen = foldhash::HashSet::default();
        for name in names.filter(|name| !name.is_empty() && seen.insert(name.to_ascii_lowercase()))
        {
            self.shader(scan, class, name);
        }
    }

    /// A name that no script defines is a picture's.
    fn shader(&self, scan: &mut Scan, class: Class, name: &[u8]) {
        let scripts = scan.files.tables(Scripts::read);
        let Some((winner, losers)) = scripts.shaders.of(name).split_last() else {
            return self.picture(scan, class, name);
        };
        let script = scripts.copies[winner.script];
        scan.refer_to(class, script);
        // It is the mapper's business if their own definition is the one that loses.
        let is_theirs = |loser: &&Definition| {
            let layer = scripts.copies[loser.script].layer;
            layer == scan.copy.layer && layer != script.layer && loser.differs_from(winner)
        };
        if let Some(loser) = losers.iter().find(is_theirs) {
            scan.note(scripts.clash(scan.files, loser, winner).to_string());
        }
        scan.through(scan.files.name(script), class, |scan| self.stages(scan, winner.look()));
    }

    fn stages(&self, scan: &mut Scan, look: Look) {
        for picture in look.stages.iter().flat_map(|stage| &stage.pictures) {
            self.picture(scan, Class::Needed, picture);
        }
        for (sky, side) in look.sky_boxes.iter().flat_map(|sky| SKY_SIDES.map(|side| (sky, side))) {
            self.picture(scan, Class::Needed, &between("", sky, &format!("_{side}.tga")));
        }
        for video in look.videos {
            scan.need(&between(
                if has_any(video, &["/", "\\"]) { "" } else { "video/" },
                video,
                "",
            ));
        }
        look.tool_pictures
            .iter()
            .for_each(|picture| self.picture(scan, Class::SourceOnly, picture));
    }

    fn picture(&self, scan: &mut Scan, class: Class, path: &[u8]) {
        scan.refer(class, path, &with_fallbacks(path, self.pictures));
    }
}
