//! Quake 3's shader scripts: `name { keywords { stage } { stage } }`.
//!
//! Only blanks separate tokens, keywords ignore case, and a keyword's arguments end with its line.
//! `qer_` and `q3map_` keywords are for the editor and the compiler.

use foldhash::HashMap;

use super::paths::without_extension;
use super::tokens::{Syntax, Token, Tokens};
use crate::base::Result;
use crate::base::name::until_nul;
use crate::decoders::is_among;
use crate::decoders::scene::Blend;

pub(in crate::decoders) const SYNTAX: Syntax = Syntax { has_c_comments: true, ..Syntax::WORDS };
const MOST_FRAMES: usize = 8;
pub(crate) const SKY_SIDES: [&str; 6] = ["rt", "bk", "lf", "ft", "up", "dn"];

/// One definition in a script.
#[derive(Clone, Copy)]
pub(crate) struct Shader<'a> {
    pub name: &'a [u8],
    /// What lies between its braces.
    body: &'a [u8],
}

/// The definitions in all of a game's scripts.
#[derive(Default)]
pub(crate) struct Shaders {
    /// By lower-case name, with the one that counts last.
    definitions: HashMap<Vec<u8>, Vec<Definition>>,
    scripts: usize,
}

pub(crate) struct Definition {
    /// The position of its script among those that were added.
    pub script: usize,
    pub name: Vec<u8>,
    body: Vec<u8>,
}

/// What a definition asks for.
#[derive(Default)]
pub(crate) struct Look<'a> {
    pub stages: Vec<Stage<'a>>,
    pub sky_boxes: Vec<&'a [u8]>,
    pub videos: Vec<&'a [u8]>,
    /// The pictures that only the editor and the compiler read.
    pub tool_pictures: Vec<&'a [u8]>,
    pub is_two_sided: bool,
    pub is_sky: bool,
}

#[derive(Default)]
pub(crate) struct Stage<'a> {
    /// One, or the frames of an animation. A stage that draws the lightmap has none.
    pub pictures: Vec<&'a [u8]>,
    pub blend: Blend,
    pub is_reflection: bool,
}

impl Shaders {
    /// Adds the next script in the engine's list. Within a script the first definition of a name
    /// counts, and between scripts that in the last.
    pub fn add(&mut self, script: &[Shader]) {
        for Shader { name, body } in script.iter().rev() {
            let definition =
                Definition { script: self.scripts, name: name.to_vec(), body: body.to_vec() };
            self.definitions.entry(name.to_ascii_lowercase()).or_default().push(definition);
        }
        self.scripts += 1;
    }

    /// The definitions of each name, with the one that counts last.
    pub fn all(&self) -> impl Iterator<Item = &[Definition]> {
        self.definitions.values().map(Vec::as_slice)
    }

    /// The definitions of what a map or a model calls `name`, with the one that counts last.
    pub fn of(&self, name: &[u8]) -> &[Definition] {
        let found = self.definitions.get(&without_extension(name).to_ascii_lowercase());
        found.map_or(&[], Vec::as_slice)
    }
}

impl Definition {
    pub fn look(&self) -> Look<'_> {
        Shader { name: &self.name, body: &self.body }.look()
    }

    /// Whether the two differ in more than layout, comments and letter case.
    pub fn differs_from(&self, other: &Self) -> bool {
        let words = |body| Tokens::within(body, SYNTAX).map(|word| word.text.to_ascii_lowercase());
        !words(&self.body).eq(words(&other.body))
    }
}

/// The definitions of a script in order. ioquake3 ignores all of a script that fails here.
pub(crate) fn parse(text: &[u8]) -> Result<Vec<Shader<'_>>> {
    let text = until_nul(text);
    let (mut tokens, mut shaders) = (Tokens::new(text, SYNTAX), Vec::new());
    while let Some(name) = tokens.next() {
        let lacks = |tokens: &Tokens, brace| {
            tokens.damaged(&format!("the shader {} lacks its {brace}", name.text.escape_ascii()))
        };
        if !tokens.next().is_some_and(|token| token.is_mark(b'{')) {
            return Err(lacks(&tokens, '{'));
        }
        let (start, mut depth) = (text.len() - tokens.remaining(), 1);
        while depth > 0 {
            let token = tokens.next().ok_or_else(|| lacks(&tokens, '}'))?;
            depth = depth + usize::from(token.is_mark(b'{')) - usize::from(token.is_mark(b'}'));
        }
        let body = &text[start..text.len() - tokens.remaining() - 1];
        shaders.push(Shader { name: name.text, body });
    }
    Ok(shaders)
}

impl<'a> Shader<'a> {
    pub fn look(&self) -> Look<'a> {
        let (mut tokens, mut look, mut depth) =
            (Tokens::within(self.body, SYNTAX), Look::default(), 0);
        while let Some(keyword) = tokens.next() {
            if keyword.is_mark(b'{') {
                look.stages.push(Stage::default());
                depth += 1;
            } else if keyword.is_mark(b'}') {
                depth -= 1;
            } else {
                look.take(keyword, &mut tokens, depth > 0, self.name);
            }
        }
        look
    }
}

/// Up to `most` words from the rest of the line.
fn arguments<'a>(tokens: &mut Tokens<'a>, most: usize) -> Vec<&'a [u8]> {
    let next = || {
        let is_word = |token: &Token| !token.is_mark(b'{') && !token.is_mark(b'}');
        tokens.clone().next_on_line().filter(is_word).and_then(|_| tokens.next())
    };
    std::iter::from_fn(next).take(most).map(|token| token.text).collect()
}

impl<'a> Look<'a> {
    fn take(&mut self, keyword: Token, tokens: &mut Tokens<'a>, is_in_stage: bool, own: &'a [u8]) {
        let is_file = |name: &&[u8]| !matches!(name, [b'$' | b'*', ..] | [b'-']);
        let is = |word: Option<&&[u8]>, choices: &[&str]| {
            word.is_some_and(|word| is_among(word, choices))
        };
        let mut next = |most| arguments(tokens, most);
        let stage = self.stages.last_mut().filter(|_| is_in_stage);
        match (&keyword.text.to_ascii_lowercase()[..], stage) {
            (b"map" | b"clampmap", Some(stage)) => {
                stage.pictures.extend(next(1).into_iter().filter(is_file));
            }
            (b"animmap", Some(stage)) => {
                stage.pictures.extend(next(usize::MAX).into_iter().skip(1).take(MOST_FRAMES));
            }
            (b"videomap", Some(_)) => self.videos.extend(next(1)),
            (b"alphafunc", Some(stage)) => stage.blend = Blend::Masked,
            (b"blendfunc", Some(stage)) if stage.blend != Blend::Masked => {
                let first = next(1);
                let is_short = is(first.first(), &["add", "blend", "filter"]);
                let last = if is_short { first.clone() } else { next(1) };
                if is(last.first(), &["blend", "gl_one_minus_src_alpha"]) {
                    stage.blend = Blend::ByAlpha;
                } else if is(last.first(), &["add", "gl_one"]) {
                    stage.blend = Blend::Translucent;
                }
            }
            (b"tcgen", Some(stage)) => stage.is_reflection = is(next(1).first(), &["environment"]),
            (b"cull", None) => {
                self.is_two_sided = is(next(1).first(), &["none", "twosided", "disable"]);
            }
            (b"skyparms", None) => {
                self.is_sky = true;
                // Old scripts say how much of the sky has clouds here. The engine then draws no box.
                let boxes = next(3).into_iter().step_by(2).filter(is_file);
                self.sky_boxes.extend(boxes.filter(|name| !is(Some(name), &["full", "half"])));
            }
            (b"qer_editorimage" | b"q3map_lightimage" | b"q3map_normalimage", None) => {
                self.tool_pictures.extend(next(1).into_iter().filter(is_file));
            }
            // Enemy Territory's short forms, in which `-` is the shader's own name.
            (b"implicitmap" | b"implicitmask" | b"implicitblend", None) => {
                let pictures = vec![next(1).into_iter().find(is_file).unwrap_or(own)];
                self.stages.push(Stage { pictures, ..Stage::default() });
            }
            _ => {}
        }
    }

    /// The one stage that shows best what the surface is made of, and how it lies over the world.
    pub fn main_stage(&self) -> Option<(&'a [u8], Blend)> {
        let drawn = self.stages.iter().filter(|stage| !stage.pictures.is_empty());
        let main = drawn.min_by_key(|it| (it.is_reflection, it.blend == Blend::Translucent))?;
        Some((main.pictures[0], self.stages[0].blend))
    }
}
