//! A Doom map's sky and music, which go by its label unless a MAPINFO of some dialect names others.

use super::definitions::SYNTAX;
use super::tables::upper;
use crate::base::{Name, Result};
use crate::decoders::formats::maps::paths::{between, file_name, without_extension};
use crate::decoders::formats::maps::tokens::{Token, Tokens, number};
use crate::game::references::{Class, Scan};

const DOOM2_MUSIC: &str = "RUNNIN STALKS COUNTD BETWEE DOOM THE_DA SHAWN DDTBLU IN_CIT DEAD STLKS2 \
    THEDA2 DOOM2 DDTBL2 RUNNI2 DEAD2 STLKS3 ROMERO SHAWN2 MESSAG COUNT2 DDTBL3 AMPIE THEDA3 ADRIAN \
    MESSG2 ROMER2 TENSE SHAWN3 OPENIN EVIL ULTIMA";

/// Refers to the music, and gives the walls that make up the sky if any is to be seen.
pub(super) fn sky_and_music(scan: &mut Scan, shows_sky: bool) -> Result<Vec<Name>> {
    let label = upper(without_extension(file_name(scan.path)));
    let (mut skies, mut has_music) = (Vec::new(), false);
    for lump in ["ZMAPINFO", "UMAPINFO", "MAPINFO"] {
        let Some(copy) = scan.files.winner(lump.as_bytes()) else { continue };
        let text = scan.files.read(copy)?;
        let words: Vec<Token> = Tokens::new(&text, SYNTAX).filter(|it| !it.is_mark(b'=')).collect();
        let Some(own) = definition(&words, &label) else { continue };
        scan.refer_to(Class::Optional, copy);
        for [key, value] in own.array_windows().filter(|[key, _]| !key.is_quoted) {
            if ["sky1", "sky2", "skytexture"].iter().any(|sky| key.is(sky)) {
                skies.push(upper(value.text));
            } else if key.is("music") && !value.text.starts_with(b"$") {
                has_music = true;
                let paths = [value.text.into(), between("music/", value.text, "")];
                scan.through(lump.into(), Class::Needed, |scan| {
                    scan.refer(Class::Needed, value.text, &paths)
                });
            }
        }
    }
    let (usual_sky, usual_music) = match label.as_bytes() {
        [b'E', episode @ b'1'..=b'9', b'M', ..] => (episode - b'0', Some(label.to_string())),
        [b'M', b'A', b'P', digits @ ..] if let Some(level @ 1..) = number::<usize>(digits) => {
            let music = DOOM2_MUSIC.split(' ').nth(level - 1).map(String::from);
            (1 + u8::from(level > 11) + u8::from(level > 20), music)
        }
        _ => (1, None),
    };
    if let Some(music) = usual_music.filter(|_| !has_music) {
        scan.if_there(&[format!("D_{music}"), format!("MUS_{music}")]);
    }
    if skies.is_empty() {
        skies.push(format!("SKY{usual_sky}").into());
    }
    skies.retain(|_| shows_sky);
    Ok(skies)
}

/// The words from `map LABEL` up to the next definition.
fn definition<'a, 'b>(words: &'a [Token<'b>], label: &Name) -> Option<&'a [Token<'b>]> {
    // Hexen gives a map's number alone.
    let is_label = |word: &Token| {
        upper(word.text) == *label
            || number::<u8>(word.text).is_some_and(|it| *label == Name::from(format!("MAP{it:02}")))
    };
    let opens = |word: &Token, keyword| !word.is_quoted && word.is(keyword);
    let start =
        words.array_windows().rposition(|[key, value]| opens(key, "map") && is_label(value))?;
    let rest = &words[start + 2..];
    let ends = |word: &Token| ["map", "clusterdef", "defaultmap"].iter().any(|it| opens(word, it));
    Some(&rest[..rest.iter().position(ends).unwrap_or(rest.len())])
}
