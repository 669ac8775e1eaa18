//! A Doom map's sky and music, which go by its label unless a MAPINFO of some dialect names others.

use foldhash::HashMap;

use super::definitions::{is_among, words};
use super::walls::upper;
use crate::base::{Name, Result};
use crate::decoders::formats::maps::paths::{between, file_name, without_extension};
use crate::decoders::formats::maps::tokens::{Token, number};
use crate::game::references::{Class, Files, Scan};
use crate::game::search::CopyId;

const DIALECTS: [&str; 3] = ["ZMAPINFO", "UMAPINFO", "MAPINFO"];

const DOOM2_MUSIC: &str = "RUNNIN STALKS COUNTD BETWEE DOOM THE_DA SHAWN DDTBLU IN_CIT DEAD STLKS2 \
    THEDA2 DOOM2 DDTBL2 RUNNI2 DEAD2 STLKS3 ROMERO SHAWN2 MESSAG COUNT2 DDTBL3 AMPIE THEDA3 ADRIAN \
    MESSG2 ROMER2 TENSE SHAWN3 OPENIN EVIL ULTIMA";

#[derive(Default)]
pub(super) struct Levels {
    /// For each dialect, the last definition of each label and the lump that has it.
    defined: [HashMap<Name, (CopyId, Level)>; 3],
    /// What a mod's lumps leave to other files.
    includes: Vec<Name>,
}

#[derive(Clone, Default)]
struct Level {
    /// The front and the back layer.
    skies: [Option<Name>; 2],
    music: Option<Name>,
}

impl Level {
    fn with(mut self, words: &[Token]) -> Self {
        for [key, value] in words.array_windows() {
            if is_among(key, &["sky1", "skytexture", "sky2"]) {
                self.skies[usize::from(key.is("sky2"))] = Some(upper(value.text));
            } else if is_among(key, &["music"]) {
                // With `$`, the name is that of a string in the game's own language table.
                self.music = (!value.text.starts_with(b"$")).then(|| value.text.into());
            }
        }
        self
    }
}

impl Levels {
    pub fn read(files: &Files) -> Result<Self> {
        let mut levels = Self::default();
        for (dialect, name) in DIALECTS.into_iter().enumerate() {
            let mut copies = files.matches(name.as_bytes()).found;
            if !files.stack.accumulates(&copies) {
                copies.truncate(1);
            }
            for copy in copies.into_iter().rev() {
                let text = files.read_text(copy)?;
                let words: Vec<Token> = words(&text).filter(|it| !it.is_mark(b'=')).collect();
                levels.define(dialect, copy, &words);
                let includes = words.array_windows().filter(|[key, _]| is_among(key, &["include"]));
                let includes = includes.filter(|_| !files.is_shipped(copy));
                levels.includes.extend(includes.map(|[_, path]| Name::from(path.text)));
            }
        }
        Ok(levels)
    }

    /// A definition ends at its closing brace or, in Hexen's dialect, where the next begins.
    fn define(&mut self, dialect: usize, lump: CopyId, words: &[Token]) {
        const KEYWORDS: [&str; 4] = ["map", "defaultmap", "adddefaultmap", "clusterdef"];
        let mut default = Level::default();
        for words in words.chunk_by(|last, next| !last.is_mark(b'}') && !is_among(next, &KEYWORDS))
        {
            match words {
                [keyword, rest @ ..] if keyword.is("defaultmap") => {
                    default = Level::default().with(rest)
                }
                [keyword, rest @ ..] if keyword.is("adddefaultmap") => default = default.with(rest),
                [keyword, label, rest @ ..] if keyword.is("map") => {
                    // Hexen gives a map's number alone.
                    let numbered = number::<u8>(label.text).map(|it| format!("MAP{it:02}").into());
                    let label = numbered.unwrap_or_else(|| upper(label.text));
                    self.defined[dialect].insert(label, (lump, default.clone().with(rest)));
                }
                _ => {}
            }
        }
    }

    /// Refers to the music, and gives the walls that make up the sky if any is to be seen.
    pub fn sky_and_music(&self, scan: &mut Scan, shows_sky: bool) -> Vec<Name> {
        let label = upper(without_extension(file_name(scan.path)));
        let (mut skies, mut has_music) = (Vec::new(), false);
        for (dialect, defined) in DIALECTS.into_iter().zip(&self.defined) {
            let Some((lump, level)) = defined.get(&label) else { continue };
            scan.refer_to(Class::Optional, *lump);
            skies.extend(level.skies.iter().flatten().cloned());
            if let Some(music) = level.music.as_ref().map(Name::as_bytes) {
                has_music = true;
                let paths = [music.into(), between("music/", music, "")];
                scan.through(dialect.into(), Class::Needed, |scan| {
                    scan.refer(Class::Needed, music, &paths)
                });
            }
        }
        for path in &self.includes {
            scan.note(format!("a MAPINFO includes {path}, whose skies and music are not listed"));
        }
        let (usual_sky, usual_music) = by_label(&label);
        if let Some(music) = usual_music.filter(|_| !has_music) {
            scan.if_there(&[format!("D_{music}"), format!("MUS_{music}")]);
        }
        if skies.is_empty() {
            skies.push(format!("SKY{usual_sky}").into());
        }
        skies.retain(|_| shows_sky);
        skies
    }
}

/// The number of the sky, and the name of the music without its prefix.
fn by_label(label: &Name) -> (u8, Option<String>) {
    match label.as_bytes() {
        [b'E', episode @ b'1'..=b'9', b'M', ..] => (episode - b'0', Some(label.to_string())),
        [b'M', b'A', b'P', digits @ ..] if let Some(level @ 1..) = number::<usize>(digits) => {
            let music = DOOM2_MUSIC.split(' ').nth(level - 1).map(String::from);
            (1 + u8::from(level > 11) + u8::from(level > 20), music)
        }
        _ => (1, None),
    }
}
