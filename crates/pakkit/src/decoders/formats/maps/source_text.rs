//! `.map` files, which editors save: entities with brushes inside them.
//!
//! A face is three `( x y z )` points, a texture and numbers. Quake 3's `brushDef` puts a matrix in
//! brackets before the texture, and its `patchDef2` begins with the texture. A texture's name may
//! start with `{`, so a brace counts only when it stands alone.

use super::entities::Entity;
use super::tokens::{Syntax, Token, Tokens, number};
use crate::base::Result;

#[derive(Default)]
pub(crate) struct MapSource<'a> {
    pub entities: Vec<Entity<'a>>,
    /// Of each face, so they repeat.
    pub textures: Vec<&'a [u8]>,
    /// Faces have the three further numbers of Quake II and Quake 3.
    pub has_surface_flags: bool,
    /// There are patches, or brushes in Quake 3's own form.
    pub has_quake3_blocks: bool,
}

/// Whether a text begins as a `.map` does, and whether a brush is in sight too.
pub(super) fn begins_like_one(head: &[u8]) -> Option<bool> {
    let mut tokens = Tokens::new(head, Syntax::WORDS);
    let is_entity = tokens.next()?.is_mark(b'{') && tokens.clone().next()?.is_quoted;
    (is_entity && tokens.clone().any(|token| token.is("classname") && token.is_quoted))
        .then(|| tokens.any(|token| token.is_mark(b'(')))
}

impl<'a> MapSource<'a> {
    pub fn parse(text: &'a [u8]) -> Result<Self> {
        let (mut tokens, mut map) = (Tokens::new(text, Syntax::WORDS), Self::default());
        while let Some(opening) = tokens.next() {
            if !opening.is_mark(b'{') {
                return Err(tokens.damaged("an entity does not begin with {"));
            }
            let mut entity = Entity::default();
            loop {
                match next(&mut tokens)? {
                    token if token.is_mark(b'}') => break,
                    token if token.is_mark(b'{') => map.brush(&mut tokens)?,
                    key => {
                        let value = tokens.next_on_line();
                        let value = value.ok_or_else(|| tokens.damaged("a key has no value"))?;
                        entity.pairs.push((key.text, value.text));
                        // Editors escape a quote in a value, which ends it early here.
                        while value.text.ends_with(b"\\") && tokens.next_on_line().is_some() {}
                    }
                }
            }
            map.entities.push(entity);
        }
        Ok(map)
    }

    fn brush(&mut self, tokens: &mut Tokens<'a>) -> Result<()> {
        let (mut depth, mut brackets, mut is_after_points, mut is_patch) = (1, 0, false, false);
        while depth > 0 {
            let token = next(tokens)?;
            let follows_points = std::mem::take(&mut is_after_points);
            match token.text {
                b"{" => {
                    depth += 1;
                    if is_patch {
                        self.textures.push(next(tokens)?.text);
                    }
                }
                b"}" => depth -= 1,
                b"(" => brackets += 1,
                b")" => {
                    brackets -= 1;
                    is_after_points = brackets == 0;
                }
                name if follows_points => {
                    self.textures.push(name);
                    let rest = std::iter::from_fn({
                        let mut ahead = tokens.clone();
                        move || ahead.next_on_line()
                    });
                    let is_number = |token: &Token| number::<f32>(token.text).is_some();
                    // Five numbers or Valve's eleven, and then the three.
                    self.has_surface_flags |=
                        matches!(rest.take(18).filter(is_number).count(), 8 | 14);
                }
                _ if token.is("patchDef2") || token.is("patchDef3") || token.is("brushDef") => {
                    (self.has_quake3_blocks, is_patch) = (true, !token.is("brushDef"));
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn next<'a>(tokens: &mut Tokens<'a>) -> Result<Token<'a>> {
    tokens.next().ok_or_else(|| tokens.damaged("the text ends before its last }"))
}
