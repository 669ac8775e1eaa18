//! Doom's maps, as binary lumps or as UDMF text.
//!
//! ```text
//! THINGS    i16 x, y, angle, type, flags. With a BEHAVIOR lump: 20 bytes, x at 2, type at 10
//! LINEDEFS  u16 from, to, flags, special, tag, front, back. With a BEHAVIOR lump: 16 bytes
//! SIDEDEFS  30 bytes, with the names of the upper, lower and middle wall at 4, 12 and 20
//! VERTEXES  i16 x, y
//! SECTORS   26 bytes, with the names of the floor and the ceiling at 4 and 12
//! TEXTMAP   blocks such as `vertex { x = 0.0; y = 0.0; }`
//! ```

use serde::Serialize;

use super::tokens::{Syntax, Token, Tokens, number};
use crate::base::{Error, ErrorKind, Fields, Name, Result};
use crate::decoders::scene::tables::{Record, Table};

const UDMF: Syntax = Syntax { punctuation: b"{}=;", has_c_comments: true, has_escapes: true };
const NO_SIDE: u16 = 0xFFFF;

#[derive(Clone, Debug, Default)]
pub(crate) struct DoomMap {
    /// In upper case, sorted, once each.
    pub walls: Vec<Name>,
    pub flats: Vec<Name>,
    pub plan: Plan,
}

/// A map from above.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Plan {
    pub lines: Vec<Line>,
    /// Where each thing is, and its type.
    pub things: Vec<([f32; 2], u16)>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Line {
    pub ends: [[f32; 2]; 2],
    #[serde(rename = "two_sided")]
    pub is_two_sided: bool,
    /// It opens a door, works a lift or the like.
    #[serde(rename = "action")]
    pub has_action: bool,
}

impl DoomMap {
    /// `lump` gives one of the map's lumps.
    pub fn read(lump: impl Fn(&str) -> Result<Vec<u8>>) -> Result<Self> {
        let mut map = Self::default();
        match lump("TEXTMAP") {
            Err(error) if error.kind() == ErrorKind::NotFound => map.read_lumps(lump)?,
            text => map.read_text(&text?)?,
        }
        map.walls.retain(|name| !matches!(name.as_bytes(), [] | [b'-', ..]));
        map.flats.retain(|name| !matches!(name.as_bytes(), [] | b"-"));
        for names in [&mut map.walls, &mut map.flats] {
            names.sort_unstable();
            names.dedup();
        }
        Ok(map)
    }

    fn read_lumps(&mut self, require: impl Fn(&str) -> Result<Vec<u8>>) -> Result<()> {
        fn table<'a>(lump: &'a [u8], name: &'static str, width: usize) -> Result<Table<'a>> {
            Table::new(lump, name, (0, lump.len() / width), width)
        }
        let is_hexen = require("BEHAVIOR").is_ok();
        let upper = |name: &[u8]| Name::from(name.to_ascii_uppercase());
        for side in table(&require("SIDEDEFS")?, "SIDEDEFS", 30)?.records() {
            for at in [4, 12, 20] {
                self.walls.push(upper(side.field(at).raw_name(8)?));
            }
        }
        for sector in table(&require("SECTORS")?, "SECTORS", 26)?.records() {
            for at in [4, 12] {
                self.flats.push(upper(sector.field(at).raw_name(8)?));
            }
        }
        let point = |mut fields: Fields| -> Result<[f32; 2]> {
            Ok([fields.i16()?, fields.i16()?].map(f32::from))
        };
        let (thing_len, x, kind, line_len) =
            if is_hexen { (20, 2, 10, 16) } else { (10, 0, 6, 14) };
        self.plan.things = table(&require("THINGS")?, "THINGS", thing_len)?
            .read(|thing| Ok((point(thing.field(x))?, thing.field(kind).u16()?)))?;
        let vertices = require("VERTEXES")?;
        let vertices = table(&vertices, "VERTEXES", 4)?;
        self.plan.lines = table(&require("LINEDEFS")?, "LINEDEFS", line_len)?.read(|line| {
            let end = |at| point(vertices.get(line.field(at).u16()?.into())?);
            let special = line.field(6).u16()? & if is_hexen { 0xFF } else { 0xFFFF };
            let is_two_sided = line.field(line_len - 2).u16()? != NO_SIDE;
            Ok(Line { ends: [end(0)?, end(2)?], is_two_sided, has_action: special != 0 })
        })?;
        Ok(())
    }

    fn read_text(&mut self, text: &[u8]) -> Result<()> {
        let (mut tokens, mut vertices, mut lines) =
            (Tokens::new(text, UDMF), Vec::new(), Vec::new());
        while let Some(kind) = tokens.next() {
            if !tokens.clone().next().is_some_and(|token| token.is_mark(b'{')) {
                value(&mut tokens)?;
                continue;
            }
            let block = block(&mut tokens)?;
            let get = |key: &str| block.iter().rfind(|(own, _)| own.is(key)).map(|(_, it)| *it);
            let whole = |key| get(key).and_then(number::<i32>);
            let names = |keys: &[&str]| -> Vec<Name> {
                keys.iter().filter_map(|key| Some(get(key)?.to_ascii_uppercase().into())).collect()
            };
            let finite = |key| get(key).and_then(number::<f32>).filter(|it| it.is_finite());
            let point = ["x", "y"].map(|key| finite(key).unwrap_or(0.0));
            match &kind.text.to_ascii_lowercase()[..] {
                b"vertex" => vertices.push(point),
                b"thing" => self.plan.things.push((point, whole("type").unwrap_or(0) as u16)),
                b"linedef" => lines.push(["v1", "v2", "sideback", "special"].map(whole)),
                b"sidedef" => {
                    self.walls.extend(names(&["texturetop", "texturemiddle", "texturebottom"]));
                }
                b"sector" => self.flats.extend(names(&["texturefloor", "textureceiling"])),
                _ => {}
            }
        }
        let end = |vertex: Option<i32>| {
            let found = vertex.and_then(|vertex| vertices.get(usize::try_from(vertex).ok()?));
            found
                .copied()
                .ok_or_else(|| Error::damaged("a line ends at a vertex that is not there"))
        };
        for [from, to, back, special] in lines {
            let (is_two_sided, has_action) = (back >= Some(0), special > Some(0));
            self.plan.lines.push(Line { ends: [end(from)?, end(to)?], is_two_sided, has_action });
        }
        Ok(())
    }
}

/// Reads `{ key = value; ... }`.
fn block<'a>(tokens: &mut Tokens<'a>) -> Result<Vec<(Token<'a>, &'a [u8])>> {
    let mut pairs = Vec::new();
    tokens.next();
    loop {
        match tokens.next().ok_or_else(|| tokens.damaged("a block of TEXTMAP lacks its }"))? {
            key if key.is_mark(b'}') => return Ok(pairs),
            key => pairs.push((key, value(tokens)?)),
        }
    }
}

/// Reads `= value;`.
fn value<'a>(tokens: &mut Tokens<'a>) -> Result<&'a [u8]> {
    match [tokens.next(), tokens.next(), tokens.next()] {
        [Some(sign), Some(value), Some(end)] if sign.is_mark(b'=') && end.is_mark(b';') => {
            Ok(value.text)
        }
        _ => Err(tokens.damaged("TEXTMAP should have key = value;")),
    }
}
