//! The texts in which Hexen and ZDoom define animations and switches, and ZDoom textures.
//!
//! ```text
//! TEXTURES  texture NAME, width, height { patch NAME, x, y ... }
//! ANIMDEFS  flat NAME  pic NAME tics 8  pic 2 tics 8 | range LAST tics 8
//!           switch NAME on pic NAME tics 0
//! ```

use foldhash::HashMap;

use super::walls::upper;
use crate::base::{Name, Result};
use crate::decoders::formats::maps::tokens::{Syntax, Token, Tokens, number};
use crate::game::references::Files;
use crate::game::search::CopyId;

/// What an animation or a switch shows beside the picture that it is named for.
pub(super) enum Frame {
    Named(Name),
    /// So many places after that picture.
    Later(usize),
    /// All from that picture to this one.
    UpTo(Name),
}

#[derive(Default)]
pub(super) struct Definitions {
    /// The lump that defines each texture, and its patches.
    pub textures: HashMap<Name, (CopyId, Vec<Name>)>,
    pub frames: HashMap<Name, Vec<Frame>>,
    /// The lumps that `frames` are from.
    pub animations: Vec<CopyId>,
}

/// The words of a text, without the comments from `;` that Hexen has.
pub(super) fn words(text: &[u8]) -> impl Iterator<Item = Token<'_>> {
    const SYNTAX: Syntax = Syntax { punctuation: b"{}=,", has_c_comments: true, has_escapes: true };
    let mut comment = None;
    Tokens::new(text, SYNTAX).filter(move |word| {
        if !word.is_quoted && word.text.starts_with(b";") {
            comment = Some(word.line);
        }
        comment != Some(word.line)
    })
}

pub(super) fn is_among(word: &Token, keywords: &[&str]) -> bool {
    !word.is_quoted && keywords.iter().any(|keyword| word.is(keyword))
}

impl Definitions {
    /// Every lump of either name counts, and of two definitions the later.
    pub fn read(files: &Files) -> Result<Self> {
        let mut all = Self { animations: files.matches(b"ANIMDEFS").found, ..Self::default() };
        for copy in files.matches(b"TEXTURES").found.into_iter().rev() {
            all.add_textures(copy, &files.read_text(copy)?);
        }
        for copy in all.animations.clone().into_iter().rev() {
            all.add_frames(&files.read_text(copy)?);
        }
        Ok(all)
    }

    fn add_textures(&mut self, lump: CopyId, text: &[u8]) {
        let mut words = words(text).filter(|word| !is_among(word, &["optional"]));
        let (mut depth, mut own) = (0usize, None);
        while let Some(word) = words.next() {
            depth =
                (depth + usize::from(word.is_mark(b'{'))).saturating_sub(word.is_mark(b'}').into());
            if depth == 0
                && is_among(&word, &["texture", "walltexture", "flat", "graphic", "sprite"])
            {
                own = words.next().map(|name| upper(name.text));
                self.textures.extend(own.clone().map(|name| (name, (lump, Vec::new()))));
            } else if depth == 1
                && is_among(&word, &["patch", "graphic", "sprite"])
                && let Some((_, patches)) =
                    own.as_ref().and_then(|name| self.textures.get_mut(name))
            {
                patches.extend(words.next().map(|name| upper(name.text)));
            }
        }
    }

    fn add_frames(&mut self, text: &[u8]) {
        const QUALIFIERS: [&str; 6] = ["optional", "doom", "heretic", "hexen", "strife", "any"];
        let mut words = words(text).filter(|word| !is_among(word, &QUALIFIERS));
        let mut own = None;
        while let Some(word) = words.next() {
            if is_among(&word, &["texture", "flat", "switch", "animateddoor"]) {
                // `switch doom 2 NAME` has the edition's number first.
                own = words.find(|it| number::<u8>(it.text).is_none()).map(|it| upper(it.text));
                self.frames.extend(own.clone().map(|name| (name, Vec::new())));
            } else if is_among(&word, &["pic", "range"])
                && let Some(frames) = own.as_ref().and_then(|name| self.frames.get_mut(name))
            {
                frames.extend(words.next().map(|value| match number::<u16>(value.text) {
                    Some(place) => Frame::Later(place.saturating_sub(1).into()),
                    None if word.is("range") => Frame::UpTo(upper(value.text)),
                    None => Frame::Named(upper(value.text)),
                }));
            }
        }
    }
}
