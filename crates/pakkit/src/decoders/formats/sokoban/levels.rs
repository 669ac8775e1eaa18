//! Reading, checking and converting Sokoban collections.

use std::collections::HashSet;
use std::sync::Arc;

use super::losses::losses;
use super::{
    Collection, Level, MoveList, Outcome, Replay, Role, SLC, XSB, by_id, slc, text, text_format,
};
use crate::base::text::with_plain_line_ends;
use crate::base::{Error, Result};
use crate::decoders::encoding::Encoding;
use crate::decoders::structured::{Checks, Converted, Files, Remark, Structured};
use crate::decoders::{Animation, Content, Format, Hints};

pub(super) struct Levels {
    pub format: &'static Format,
    pub collection: Collection,
}

/// A move list, and what playing it showed.
pub(super) struct Played<'a> {
    pub list: &'a MoveList,
    pub replay: Replay,
}

impl Played<'_> {
    pub fn is_valid(&self) -> bool {
        self.replay.outcome == Outcome::Solved
    }

    /// Why it does not solve the level.
    pub fn problem(&self) -> Option<String> {
        match &self.replay.outcome {
            Outcome::Solved => None,
            Outcome::Unfinished(cause) | Outcome::Illegal(cause) => Some(cause.clone()),
            Outcome::NotReplayed(reason) => Some(format!("it is not replayed, since {reason}")),
        }
    }
}

/// A level's solutions and its saved games. A solution that is there twice counts once.
pub(super) fn play(level: &Level) -> (Vec<Played<'_>>, Vec<Played<'_>>) {
    let mut seen = HashSet::new();
    let played =
        level.move_lists.iter().map(|list| Played { list, replay: list.replay(&level.board) });
    played
        .filter(|played| !played.is_valid() || seen.insert(played.replay.steps.clone()))
        .partition(|played| played.replay.role != Role::SavedGame)
}

fn parse(text: &str, is_xml: bool) -> Result<Collection> {
    if is_xml { slc::read(text) } else { text::read(text) }
}

/// Files are often saved again in UTF-8 under their old declaration, so that only counts for
/// text that is not Unicode.
fn decode(bytes: &[u8]) -> Result<String> {
    let encoding = Encoding::of(bytes);
    let text = encoding.decode(bytes)?;
    let declared = slc::declared_encoding(&text).and_then(Encoding::named);
    match declared.filter(|declared| !declared.is_unicode() && !encoding.is_unicode()) {
        Some(declared) => declared.decode(bytes),
        None => Ok(text),
    }
}

impl Levels {
    pub fn read(bytes: &[u8], is_xml: bool, hints: &Hints) -> Result<Content> {
        let text = with_plain_line_ends(&decode(bytes)?);
        let collection = parse(&text, is_xml)?;
        if collection.levels.is_empty() {
            let hint = collection.oddities.first().map(ToString::to_string);
            let rule = "a board has at least 3 rows of # @ + $ * . and spaces";
            return Err(Error::damaged("there is no Sokoban board in it")
                .advise(hint.unwrap_or(rule.into())));
        }
        let format = if is_xml { &SLC } else { text_format(&collection, &text, hints) };
        Ok(Content::Structured(Arc::new(Self { format, collection })))
    }
}

impl Structured for Levels {
    fn viewer(&self) -> &'static str {
        "sokoban"
    }

    fn exports(&self) -> &'static [&'static str] {
        &["png", "gif"]
    }

    fn export(&self, animation: Option<Animation>) -> Result<Files> {
        self.draw(animation)
    }

    fn format(&self) -> Option<&'static Format> {
        Some(self.format)
    }

    fn convert(&self, id: &str) -> Result<Option<Converted>> {
        let (collection, Some(format)) = (&self.collection, by_id(id)) else { return Ok(None) };
        let text = match id {
            _ if id == SLC.id => slc::write(collection),
            _ if id == XSB.id => text::write_xsb(collection),
            _ => text::write_sok(collection),
        };
        let copy = parse(&text, id == SLC.id)?;
        let lost = |loss| Remark::Loss(format!("{} cannot hold {loss}", format.title));
        let mut remarks: Vec<Remark> = losses(collection, &copy).into_iter().map(lost).collect();
        for oddity in &collection.oddities {
            let remark = if oddity.is_damage { Remark::Warning } else { Remark::Loss };
            remarks.push(remark(oddity.to_string()));
        }
        if copy.comments.len() < collection.comments.len() {
            remarks.push(Remark::Warning("the comments on the file's format are left out".into()));
        }
        Ok(Some(Converted { bytes: text.into(), remarks }))
    }

    fn verify(&self) -> Checks {
        let mut found = Checks::default();
        for oddity in &self.collection.oddities {
            if oddity.is_damage {
                found.failures.push(Error::damaged(oddity.to_string()));
            } else {
                found.notes.push(oddity.to_string());
            }
        }
        let variant = self.collection.label.variant();
        for (level, number) in self.collection.levels.iter().zip(1..) {
            let name = format!("level {number}{}", quoted(&level.label.title));
            match level.label.variant().or(variant) {
                Some(game) => {
                    found.notes.push(format!("{name} is for {game:.40}, and is not checked"))
                }
                None => verify_level(level, &name, &mut found),
            }
        }
        found
    }
}

/// A title for use after a noun, unless there is none.
pub(super) fn quoted(title: &str) -> String {
    if title.is_empty() { String::new() } else { format!(" \"{title:.200}\"") }
}

fn verify_level(level: &Level, name: &str, found: &mut Checks) {
    let faults = level.board.faults();
    found.passed += usize::from(faults.is_empty());
    let failure = |fault| Error::damaged(format!("line {}: {name}: {fault}", level.line));
    found.failures.extend(faults.iter().map(failure));
    let (solutions, saved_games) = play(level);
    for played in solutions.iter().chain(&saved_games) {
        let MoveList { line, label, .. } = played.list;
        let what = match played.replay.role {
            Role::Solution => "solution",
            Role::SavedGame => "saved game",
            Role::Unstated => "move list",
        };
        let problem = played.problem().unwrap_or_default();
        let message = format!("line {line}: {name}, {what}{}: {problem}", quoted(&label.title));
        match (&played.replay.outcome, played.replay.role) {
            (Outcome::Solved, _) | (Outcome::Unfinished(_), Role::SavedGame) => found.passed += 1,
            (Outcome::NotReplayed(_), _) | (Outcome::Unfinished(_), Role::Unstated) => {
                found.notes.push(message)
            }
            _ => found.failures.push(Error::damaged(message)),
        }
    }
}
