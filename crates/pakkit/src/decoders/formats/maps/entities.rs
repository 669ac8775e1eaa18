//! A map's entities: blocks of `{ "key" "value" }`. Keys repeat, and a quote cannot be escaped.

use super::tokens::{Syntax, Tokens, number};
use crate::base::Result;
use crate::decoders::scene::space::{Point, add};

#[derive(Default)]
pub(crate) struct Entity<'a> {
    pub pairs: Vec<(&'a [u8], &'a [u8])>,
}

impl<'a> Entity<'a> {
    /// The last value of `key`, unless that is empty.
    pub fn get(&self, key: &str) -> Option<&'a [u8]> {
        let (_, value) =
            self.pairs.iter().rfind(|(own, _)| own.eq_ignore_ascii_case(key.as_bytes()))?;
        Some(*value).filter(|value| !value.is_empty())
    }

    pub fn class(&self) -> &'a [u8] {
        self.get("classname").unwrap_or_default()
    }

    fn point(&self, key: &str) -> Option<Point> {
        let mut words = Tokens::new(self.get(key)?, Syntax::WORDS);
        let mut next = || number(words.next()?.text).filter(|value: &f32| value.is_finite());
        Some([next()?, next()?, next()?])
    }
}

pub(crate) fn parse(text: &[u8]) -> Result<Vec<Entity<'_>>> {
    let (mut tokens, mut entities) = (Tokens::new(text, Syntax::BLOCKS), Vec::new());
    while let Some(opening) = tokens.next() {
        if !opening.is_mark(b'{') {
            return Err(tokens.damaged("an entity does not begin with {"));
        }
        let mut entity = Entity::default();
        loop {
            let key = tokens.next().ok_or_else(|| tokens.damaged("an entity lacks its }"))?;
            if key.is_mark(b'}') {
                break;
            }
            let value = tokens.next().filter(|value| !value.is_mark(b'}'));
            let value = value.ok_or_else(|| tokens.damaged("an entity's key has no value"))?;
            entity.pairs.push((key.text, value.text));
        }
        entities.push(entity);
    }
    Ok(entities)
}

/// The map's own models that can be seen, by number, and how far each is moved. 0 is the world.
pub(super) fn visible_models(entities: &[Entity]) -> Vec<(usize, Point)> {
    let seen = entities.iter().filter(|entity| !entity.class().starts_with(b"trigger_"));
    let placed = seen.filter_map(|entity| {
        let model = number(entity.get("model")?.strip_prefix(b"*")?).filter(|model| *model > 0)?;
        Some((model, entity.point("origin").unwrap_or_default()))
    });
    [(0, Point::default())].into_iter().chain(placed).collect()
}

/// Where the first player's eyes are, and the way they look.
pub(super) fn start(entities: &[Entity]) -> Option<(Point, f32)> {
    const EYES: Point = [0.0, 0.0, 24.0];
    let of_class = |prefix: &&str| {
        entities.iter().find(|entity| entity.class().starts_with(prefix.as_bytes()))
    };
    let player =
        ["info_player_start", "info_player_d", "info_player_"].iter().find_map(of_class)?;
    let angle = player.get("angle").and_then(number).filter(|angle: &f32| angle.is_finite());
    let angle = angle.or(player.point("angles").map(|[_, yaw, _]| yaw));
    Some((add(player.point("origin")?, EYES), angle.unwrap_or(0.0)))
}

/// The entries of the first entity's `wad` key, with the folders that their author had.
pub(crate) fn wads<'a>(entities: &[Entity<'a>]) -> Vec<&'a [u8]> {
    let list = entities.first().and_then(|world| world.get("wad").or(world.get("_wad")));
    let entries = list.unwrap_or_default().split(|byte| *byte == b';').map(<[u8]>::trim_ascii);
    entries.filter(|entry| !entry.is_empty()).collect()
}
