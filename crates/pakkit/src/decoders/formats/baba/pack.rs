//! The progress in each level pack.
//!
//! `[PACK]` has the state of each level, and `[PACK_prize]` and the like have the counts.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::Save;

/// A pack's name may hold `_` too, so only these are split off.
const SUFFIXES: [&str; 8] = [
    "_prize",
    "_clears",
    "_bonus",
    "_complete",
    "_end_single",
    "_done_single",
    "_converts",
    "_convert",
];
const NOT_PACKS: &str =
    "savegame settings keyboard gamepad gamepad_editor gamepad_currobjlist slotnames editor log";
/// Keys of `[PACK]` that may be 3 without being a level.
const NOT_LEVELS: &str = "time time_frames previous leveltree leveltree_id levelsurrounds intro firsttime m_lastpack lastslot end done";
const WON: &str = "3";

/// What a slot has achieved in one pack. Levels and maps go by their file names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pack {
    /// The pack's folder, such as `baba` for the main game.
    pub name: String,
    /// The count of levels won, as the slot menu shows it.
    pub prizes: u64,
    /// The count of world clears, likewise.
    pub clears: u64,
    /// The count of bonuses, likewise.
    pub bonuses: u64,
    /// The levels won, in the order of their numbers. Cleared maps are not among them.
    pub won: Vec<String>,
    /// The maps cleared.
    pub cleared: Vec<String>,
    /// The levels whose bonus is collected.
    pub bonus_levels: Vec<String>,
    /// Play time.
    pub seconds: u64,
    /// The values that should be whole numbers but are not, and count as 0.
    pub flaws: Vec<String>,
}

impl Save {
    /// The packs in the order that the file first names them.
    pub fn packs(&self) -> Vec<Pack> {
        let mut packs = IndexMap::<String, Pack>::new();
        for section in self.sections() {
            let (name, suffix) = self.split(section);
            if is_among(NOT_PACKS, section)
                || !["", "_prize", "_clears", "_bonus"].contains(&suffix)
            {
                continue;
            }
            let new = || Pack { name: name.into(), ..Pack::default() };
            let pack = packs.entry(name.to_ascii_lowercase()).or_insert_with(new);
            self.keys(section).for_each(|(key, value)| pack.take_in(section, suffix, key, value));
        }
        packs.into_values().map(Pack::finish).collect()
    }

    fn split<'a>(&self, section: &'a str) -> (&'a str, &'static str) {
        // Only a pack's own section has the play time, whatever its name ends in.
        let is_own = self.keys(section).any(|(key, _)| key == "time");
        let lower = section.to_ascii_lowercase();
        let suffix =
            SUFFIXES.into_iter().find(|suffix| !is_own && lower.ends_with(suffix)).unwrap_or("");
        (&section[..section.len() - suffix.len()], suffix)
    }
}

impl Pack {
    fn take_in(&mut self, section: &str, suffix: &str, key: &str, value: &str) {
        let count = match (suffix, &*key.to_ascii_lowercase()) {
            ("", "time") => &mut self.seconds,
            ("_prize", "total") => &mut self.prizes,
            ("_clears", "total") => &mut self.clears,
            ("_bonus", "total") => &mut self.bonuses,
            ("", lower) if value == WON && is_level(lower) => return self.won.push(key.into()),
            ("_clears", _) if is_set(value) => return self.cleared.push(key.into()),
            ("_bonus", _) if is_set(value) => return self.bonus_levels.push(key.into()),
            _ => return,
        };
        match value.parse() {
            Ok(number) => *count = number,
            Err(_) if value.is_empty() => {}
            Err(_) => {
                self.flaws.push(format!("{key} in [{section}] is {value:?}, not a whole number"))
            }
        }
    }

    fn finish(mut self) -> Self {
        let maps: HashSet<&String> = self.cleared.iter().collect();
        self.won.retain(|level| !maps.contains(level));
        for levels in [&mut self.won, &mut self.cleared, &mut self.bonus_levels] {
            levels.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        }
        self
    }
}

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// Keys with commas are the tiles of a map.
fn is_level(key: &str) -> bool {
    !key.contains(',') && !key.ends_with("_intro") && !is_among(NOT_LEVELS, key)
}

fn is_set(value: &str) -> bool {
    !matches!(value, "" | "0")
}
