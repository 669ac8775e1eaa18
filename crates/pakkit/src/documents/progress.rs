//! What happened between two saves.

use std::any::Any;
use std::collections::{HashMap, HashSet};
use std::fmt;

use super::Document;
use crate::base::object;
use crate::codecs::starbound::Json;
use crate::decoders::formats::baba::Pack;
use crate::decoders::formats::baba::saves::{File, Saves, names, play_time};
use crate::decoders::formats::starbound::{Save, summary};
use crate::decoders::structured::line;

/// The difference between two saves of one game. The order of keys is none.
///
/// `Display` gives whole lines that are safe for a terminal. With `{:#}` it leaves out the
/// single values, and tells only the progress in each level pack.
///
/// ```
/// use pakkit::{Opener, documents::Document};
///
/// # let folder = tempfile::tempdir()?;
/// # let (old, new) = (folder.path().join("0ba.ba"), folder.path().join("1ba.ba"));
/// std::fs::write(&old, "[baba]\n5level=2\n")?;
/// std::fs::write(&new, "[baba]\n5level=3\n")?;
/// let open = |path| Document::open(&Opener::new(), path).map(Option::unwrap);
/// let progress = open(&new)?.progress_since(&open(&old)?).expect("saves of one game");
/// assert!(progress.to_string().contains("baba/5level"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Progress {
    packs: Vec<PackProgress>,
    changes: Vec<Change>,
}

#[derive(Clone, Debug)]
struct PackProgress {
    file: String,
    old: Pack,
    new: Pack,
}

/// One value, by the keys that lead to it, with what it was and what it is.
#[derive(Clone, Debug)]
struct Change {
    path: String,
    old: Option<String>,
    new: Option<String>,
}

impl Document {
    /// What changed from `old` to this, or `None` unless both are saves of one game, or both are
    /// save folders.
    pub fn progress_since(&self, old: &Self) -> Option<Progress> {
        let mut progress = Progress::default();
        if let Some((old, new)) = old.holding::<Save>().zip(self.holding::<Save>()) {
            progress.compare("", Some(&old.file.to_json()), Some(&new.file.to_json()));
            return Some(progress);
        }
        let (old, new) = (old.holding::<Saves>()?, self.holding::<Saves>()?);
        (old.is_folder == new.is_folder).then(|| {
            progress.compare_saves(old, new);
            progress
        })
    }

    fn holding<T: Any>(&self) -> Option<&T> {
        (&*self.content as &dyn Any).downcast_ref()
    }
}

/// Pairs the items that have the same key: those of `new` in order, and then the rest of `old`.
fn pairs<'a, T>(
    old: &'a [T],
    new: &'a [T],
    key: impl Fn(&T) -> String,
) -> Vec<(String, Option<&'a T>, Option<&'a T>)> {
    let mut unpaired: HashMap<String, &T> = old.iter().map(|item| (key(item), item)).collect();
    let mut pairs: Vec<_> =
        new.iter().map(|item| (key(item), unpaired.remove(&key(item)), Some(item))).collect();
    pairs.extend(
        old.iter().filter_map(|item| Some((key(item), Some(unpaired.remove(&key(item))?), None))),
    );
    pairs
}

impl Progress {
    /// Whether the two saves hold the same.
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    /// The progress in each level pack alone, as the JSON has it under `progress`.
    pub fn packs(&self) -> impl serde::Serialize {
        &self.packs
    }

    fn compare_saves(&mut self, old: &Saves, new: &Saves) {
        let key = |file: &File| {
            if new.is_folder { file.name.to_ascii_lowercase() } else { String::new() }
        };
        for (path, old, new) in pairs(&old.files, &new.files, key) {
            let sections = |file: Option<&File>| file.map(|file| file.save.sections_as_json());
            self.compare(&path, sections(old).as_ref(), sections(new).as_ref());
            let file = new.or(old).map(|file| file.name.clone()).unwrap_or_default();
            let [old, new] = [old, new].map(|file| file.map_or(&[][..], |file| &file.packs));
            for (name, old, new) in pairs(old, new, |pack| pack.name.clone()) {
                let untouched = || Pack { name: name.clone(), ..Pack::default() };
                let [old, new] = [old, new].map(|pack| pack.cloned().unwrap_or_else(untouched));
                self.packs.extend((old != new).then(|| PackProgress {
                    file: file.clone(),
                    old,
                    new,
                }));
            }
        }
    }

    fn compare(&mut self, path: &str, old: Option<&Json>, new: Option<&Json>) {
        /// A long key above many changes must not be copied for each.
        const LONGEST_PATH: usize = 500;
        let below = |key: &dyn fmt::Display| match path {
            "" => format!("{key:.LONGEST_PATH$}"),
            _ => format!("{path:.LONGEST_PATH$}/{key:.LONGEST_PATH$}"),
        };
        match (old, new) {
            (Some(Json::Object(old)), Some(Json::Object(new))) => {
                for (key, old, new) in pairs(old, new, |(key, _)| key.clone()) {
                    self.compare(
                        &below(&key),
                        old.map(|(_, value)| value),
                        new.map(|(_, value)| value),
                    );
                }
            }
            (Some(Json::Array(old)), Some(Json::Array(new))) => {
                (0..old.len().max(new.len()))
                    .for_each(|at| self.compare(&below(&at), old.get(at), new.get(at)));
            }
            (Some(Json::Float(old)), Some(Json::Float(new))) if old.to_bits() == new.to_bits() => {}
            _ if old == new => {}
            _ => self.changes.push(Change {
                path: path.into(),
                old: old.map(summary),
                new: new.map(summary),
            }),
        }
    }

    fn paths(&self, was_there: bool, is_there: bool) -> Vec<&str> {
        let is_wanted = |change: &&Change| {
            (change.old.is_some(), change.new.is_some()) == (was_there, is_there)
        };
        self.changes.iter().filter(is_wanted).map(|change| &*change.path).collect()
    }
}

fn only_in(these: &[String], others: &[String]) -> Vec<String> {
    let others: HashSet<&String> = others.iter().collect();
    these.iter().filter(|name| !others.contains(name)).cloned().collect()
}

fn gain(old: u64, new: u64) -> i64 {
    new.checked_signed_diff(old).unwrap_or(if new > old { i64::MAX } else { i64::MIN })
}

impl fmt::Display for PackProgress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, old, new } = self;
        line(f, format_args!("{} ({file})", new.name))?;
        let counts = [
            ("levels won", old.prizes, new.prizes),
            ("world clears", old.clears, new.clears),
            ("bonuses", old.bonuses, new.bonuses),
        ];
        for (what, old, new) in counts.into_iter().filter(|(_, old, new)| old != new) {
            writeln!(f, "  {what} {old} -> {new} ({:+})", gain(old, new))?;
        }
        if old.seconds != new.seconds {
            writeln!(f, "  play time {} -> {}", play_time(old.seconds), play_time(new.seconds))?;
        }
        names(f, "won", &only_in(&new.won, &old.won))?;
        names(f, "cleared", &only_in(&new.cleared, &old.cleared))?;
        names(f, "bonuses", &only_in(&new.bonus_levels, &old.bonus_levels))?;
        names(f, "lost", &self.lost())
    }
}

impl PackProgress {
    /// The levels and maps that only the old save has won or cleared.
    fn lost(&self) -> Vec<String> {
        let [old, new] = [&self.old, &self.new].map(|pack| [&pack.won[..], &pack.cleared].concat());
        only_in(&old, &new)
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.packs.iter().try_for_each(|pack| pack.fmt(f))?;
        if f.alternate() {
            return Ok(());
        }
        self.changes.iter().try_for_each(|Change { path, old, new }| match (old, new) {
            (Some(old), Some(new)) => line(f, format_args!("changed    {path} ({old} -> {new})")),
            (Some(old), None) => line(f, format_args!("removed    {path} ({old})")),
            (None, new) => {
                line(f, format_args!("added      {path} ({})", new.as_deref().unwrap_or_default()))
            }
        })
    }
}

object!(PackProgress, |pack| {
    "name": pack.new.name,
    "file": pack.file,
    "prizes": gain(pack.old.prizes, pack.new.prizes),
    "clears": gain(pack.old.clears, pack.new.clears),
    "bonuses": gain(pack.old.bonuses, pack.new.bonuses),
    "seconds": gain(pack.old.seconds, pack.new.seconds),
    "won": only_in(&pack.new.won, &pack.old.won),
    "cleared": only_in(&pack.new.cleared, &pack.old.cleared),
    "bonus_levels": only_in(&pack.new.bonus_levels, &pack.old.bonus_levels),
    "lost": pack.lost(),
});
object!(Progress, |progress| {
    "added": progress.paths(false, true),
    "removed": progress.paths(true, false),
    "changed": progress.paths(true, true),
    "progress": progress.packs,
});
