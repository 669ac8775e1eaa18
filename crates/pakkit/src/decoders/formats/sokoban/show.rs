//! A collection as text and as JSON.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::levels::{Played, play, quoted};
use super::{Label, Level, Levels, Outcome, Role};
use crate::base::object;
use crate::decoders::structured::{counted, line};

impl fmt::Display for Levels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (label, levels) = (&self.collection.label, &self.collection.levels);
        line(f, format_args!("{}{}", counted(levels.len(), "level"), byline(label)))?;
        label.notes.iter().try_for_each(|note| line(f, note))?;
        for (level, number) in levels.iter().zip(1..) {
            show_level(f, level, number)?;
        }
        self.collection
            .oddities
            .iter()
            .try_for_each(|oddity| line(f, format_args!("warning: {oddity}")))
    }
}

fn byline(label: &Label) -> String {
    let author =
        if label.author.is_empty() { String::new() } else { format!(" by {}", label.author) };
    quoted(&label.title) + &author
}

fn show_level(f: &mut fmt::Formatter<'_>, level: &Level, number: usize) -> fmt::Result {
    let Level { label, board, .. } = level;
    let (width, height, boxes) =
        (board.width(), board.height(), counted(board.boxes().count(), "box"));
    writeln!(f)?;
    line(f, format_args!("Level {number}{}: {width} x {height}, {boxes}", byline(label)))?;
    board.rows().try_for_each(|row| writeln!(f, "{row}"))?;
    label.notes.iter().try_for_each(|note| line(f, note))?;
    board.faults().iter().try_for_each(|fault| writeln!(f, "warning: {fault}"))?;
    let (solutions, saved_games) = play(level);
    for played in solutions.iter().chain(&saved_games) {
        let Played { list, replay } = played;
        let what = if replay.role == Role::SavedGame { "Saved game" } else { "Solution" };
        let title =
            if list.label.title == what { String::new() } else { quoted(&list.label.title) };
        let (moves, pushes) =
            (counted(replay.steps.len(), "move"), counted(replay.pushes(), "push"));
        let verdict = match (&replay.outcome, replay.role) {
            (Outcome::Unfinished(_), Role::SavedGame) => "in progress".into(),
            _ => played.problem().unwrap_or("solves the level".into()),
        };
        line(f, format_args!("{what}{title}: {moves}, {pushes}; {verdict}"))?;
    }
    Ok(())
}

struct Shown<'a>(&'a Level);

impl Serialize for Shown<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (Level { label, board, .. }, (solutions, saved_games)) = (self.0, play(self.0));
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("title", &label.title)?;
        map.serialize_entry("author", &label.author)?;
        map.serialize_entry("notes", &label.notes)?;
        map.serialize_entry("width", &board.width())?;
        map.serialize_entry("height", &board.height())?;
        map.serialize_entry("boxes", &board.boxes().count())?;
        map.serialize_entry("rows", &board.rows().collect::<Vec<_>>())?;
        map.serialize_entry("problems", &board.faults())?;
        map.serialize_entry("solutions", &solutions)?;
        map.serialize_entry("saved_games", &saved_games)?;
        map.end()
    }
}

object!(Played<'_>, |played| {
    "title": played.list.label.title,
    "notes": played.list.label.notes,
    "moves": played.replay.steps.len(),
    "pushes": played.replay.pushes(),
    "valid": played.is_valid(),
    "problem": played.problem(),
    "steps": played.replay.steps,
});
object!(Levels, |levels| {
    "format": levels.format.id,
    "title": levels.collection.label.title,
    "author": levels.collection.label.author,
    "notes": levels.collection.label.notes,
    "levels": levels.collection.levels.iter().map(Shown).collect::<Vec<_>>(),
    "warnings": levels.collection.oddities.iter().map(ToString::to_string).collect::<Vec<_>>(),
});
