//! Source's materials: a shader's name and a block of parameters, with or without quotes.
//!
//! Blocks inside it are fallbacks, proxies, or the `insert` and `replace` of a `patch`, whose
//! `include` is the full path of the material that it changes.

use super::paths::starts_with;
use super::tokens::{Syntax, Tokens, number};
use crate::base::Result;

/// Games add parameters of their own, so they are told by how they end, less any closing number.
const TEXTURE_ENDINGS: &[&str] = &[
    "texture",
    "map",
    "mask",
    "detail",
    "iris",
    "compressed",
    "compress",
    "stretch",
    "normal",
    "warp",
    "noise",
    "masks",
];
const MATERIAL_ENDINGS: &[&str] = &["material", "overlay"];

#[derive(Default)]
pub(crate) struct Vmt<'a> {
    /// Under `materials`, with or without `.vtf`.
    pub textures: Vec<&'a [u8]>,
    /// Under `materials`, with or without `.vmt`.
    pub materials: Vec<&'a [u8]>,
    pub includes: Vec<&'a [u8]>,
}

/// Whether a text begins with a name and a block that has a parameter.
pub(super) fn begins_like_one(head: &[u8]) -> bool {
    let mut tokens = Tokens::new(head, Syntax::BLOCKS).skip(1);
    tokens.next().is_some_and(|token| token.is_mark(b'{'))
        && tokens.any(|key| matches!(key.text, [b'$' | b'%', ..]) || key.is("include"))
}

impl<'a> Vmt<'a> {
    /// Like the engine, this overlooks a missing closing brace.
    pub fn parse(text: &'a [u8]) -> Result<Self> {
        let (mut tokens, mut vmt) = (Tokens::new(text, Syntax::BLOCKS), Self::default());
        if !tokens.nth(1).is_some_and(|token| token.is_mark(b'{')) {
            return Err(tokens.damaged("a { should follow the shader's name"));
        }
        // A condition such as `[$WIN32]` or `[!$X360]` may follow a value.
        let mut tokens = tokens
            .filter(|token| token.is_quoted || !matches!(token.text, [b'[', b'$' | b'!', ..]));
        while let Some(key) = tokens.next() {
            if key.is_mark(b'}') {
                continue;
            }
            match tokens.next() {
                Some(value) if key.is("include") => vmt.includes.push(value.text),
                Some(value) if names_a_file(value.text) => vmt.take(key.text, value.text),
                _ => {}
            }
        }
        Ok(vmt)
    }

    fn take(&mut self, key: &[u8], value: &'a [u8]) {
        // `ldr?$basetexture` is a parameter with a condition.
        let key = key.rsplit(|byte| *byte == b'?').next().unwrap_or(key).to_ascii_lowercase();
        let stem = &key[..key.iter().rposition(u8::is_ascii_alphabetic).map_or(0, |at| at + 1)];
        let ends_with = |endings: &[&str]| endings.iter().any(|it| stem.ends_with(it.as_bytes()));
        if !key.starts_with(b"$") {
            return;
        }
        if ends_with(MATERIAL_ENDINGS) {
            self.materials.push(value);
        } else if ends_with(TEXTURE_ENDINGS) || value.iter().any(|byte| b"/\\".contains(byte)) {
            self.textures.push(value);
        }
    }
}

fn names_a_file(value: &[u8]) -> bool {
    !matches!(value, [] | [b'[' | b'{' | b'}' | b'$', ..])
        && number::<f32>(value).is_none()
        && !starts_with(value, "_rt_")
        && !value.eq_ignore_ascii_case(b"env_cubemap")
}
