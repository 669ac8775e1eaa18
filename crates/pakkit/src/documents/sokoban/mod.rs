//! Reading, checking and converting Sokoban collections.

mod draw;
mod show;

use std::collections::HashSet;

use pakkit_saves::text::{Encoding, with_plain_line_ends};
use pakkit_sokoban::{Collection, Level, MoveList, Outcome, Replay, Role, slc, text};

use super::DocumentFormat;
use super::recognise::text_format;
use crate::archive::Verification;
use crate::archive::writer::Review;
use crate::base::{Error, ErrorKind, Result};
use crate::formats::starbound::damaged;

#[derive(Clone)]
pub(super) struct Levels {
    pub format: DocumentFormat,
    collection: Collection,
}

/// A move list, and what playing it showed.
struct Played<'a> {
    list: &'a MoveList,
    replay: Replay,
}

impl Played<'_> {
    fn is_valid(&self) -> bool {
        self.replay.outcome == Outcome::Solved
    }

    /// Why it does not solve the level.
    fn problem(&self) -> Option<String> {
        match &self.replay.outcome {
            Outcome::Solved => None,
            Outcome::Unfinished(cause) | Outcome::Illegal(cause) => Some(cause.clone()),
            Outcome::NotReplayed(reason) => Some(format!("it is not replayed, since {reason}")),
        }
    }
}

/// A level's solutions and its saved games. A solution that is there twice counts once.
fn play(level: &Level) -> (Vec<Played<'_>>, Vec<Played<'_>>) {
    let mut seen = HashSet::new();
    let played =
        level.move_lists.iter().map(|list| Played { list, replay: list.replay(&level.board) });
    played
        .filter(|played| !played.is_valid() || seen.insert(played.replay.steps.clone()))
        .partition(|played| played.replay.role != Role::SavedGame)
}

fn parse(text: &str, format: DocumentFormat) -> Result<Collection> {
    let read = if format == DocumentFormat::SLC { slc::read } else { text::read };
    read(text).map_err(|error| {
        Error::new(
            if error.is_limit { ErrorKind::Limit } else { ErrorKind::Damaged },
            error.to_string(),
        )
    })
}

/// Files are often saved again in UTF-8 under their old declaration, so that only counts for
/// text that is not Unicode.
fn decode(bytes: &[u8]) -> Result<String> {
    let encoding = Encoding::of(bytes);
    let text = encoding.decode(bytes).map_err(damaged)?;
    let declared = slc::declared_encoding(&text).and_then(Encoding::named);
    match declared.filter(|declared| !declared.is_unicode() && !encoding.is_unicode()) {
        Some(declared) => declared.decode(bytes).map_err(damaged),
        None => Ok(text),
    }
}

impl Levels {
    pub fn read(bytes: &[u8], format: DocumentFormat, file_name: &str) -> Result<Self> {
        let text = with_plain_line_ends(&decode(bytes)?);
        let collection = parse(&text, format)?;
        if collection.levels.is_empty() {
            let hint = collection.oddities.first().map(ToString::to_string);
            let rule = "a board has at least 3 rows of # @ + $ * . and spaces";
            return Err(Error::damaged("there is no Sokoban board in it")
                .advise(hint.unwrap_or(rule.into())));
        }
        let is_xml = format == DocumentFormat::SLC;
        Ok(Self {
            format: if is_xml { format } else { text_format(&collection, &text, file_name) },
            collection,
        })
    }

    pub fn convert(&self, format: DocumentFormat, review: &mut Review) -> Result<Vec<u8>> {
        let (collection, title) = (&self.collection, format.title());
        let text = match format {
            DocumentFormat::SLC => slc::write(collection),
            DocumentFormat::XSB => text::write_xsb(collection),
            _ => text::write_sok(collection),
        };
        let copy = parse(&text, format)?;
        for loss in pakkit_sokoban::losses(collection, &copy) {
            review.loss(None, format!("{title} cannot hold {loss}"));
        }
        for oddity in &collection.oddities {
            let severity = if oddity.is_damage { Review::warning } else { Review::loss };
            severity(review, None, oddity.to_string());
        }
        if copy.comments.len() < collection.comments.len() {
            review.warning(None, "the comments on the file's format are left out");
        }
        Ok(text.into())
    }

    pub fn verify(&self) -> Verification {
        let mut found = Verification::default();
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
fn quoted(title: &str) -> String {
    if title.is_empty() { String::new() } else { format!(" \"{title:.200}\"") }
}

fn verify_level(level: &Level, name: &str, found: &mut Verification) {
    let faults = level.board.faults();
    found.checksums += usize::from(faults.is_empty());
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
            (Outcome::Solved, _) | (Outcome::Unfinished(_), Role::SavedGame) => {
                found.checksums += 1
            }
            (Outcome::NotReplayed(_), _) | (Outcome::Unfinished(_), Role::Unstated) => {
                found.notes.push(message)
            }
            _ => found.failures.push(Error::damaged(message)),
        }
    }
}
