//! A JSON asset that is being patched. It keeps a journal, to show changes and to take them back.

use crate::archive::Archive;
use crate::base::{Error, ErrorKind, Result};
use crate::codecs::starbound::{Json, MAX_DEPTH};
use crate::game::checks::is_utf16;
use crate::game::search::Change;

/// The size of a file, and of all that its patches copy, since a few copies can double it each.
const MOST_BYTES: usize = 16 << 20;

/// Reads an asset as the game does, which takes only UTF-8 and only an object or an array.
pub(super) fn read_json(archive: &Archive, index: usize) -> Result<Json> {
    if archive.entries()[index].size > MOST_BYTES as u64 {
        return Err(Error::new(ErrorKind::Limit, "pakkit patches files of 16 MiB at most"));
    }
    let bytes = archive.read_entry(&archive.entries()[index])?;
    if is_utf16(&bytes) {
        return Err(Error::damaged("the file is UTF-16; save it as UTF-8"));
    }
    match Json::parse_file(&bytes)? {
        json @ (Json::Array(_) | Json::Object(_)) => Ok(json),
        _ => Err(Error::damaged("the file must hold an object or an array")),
    }
}

/// Why an operation was not carried out.
pub(super) enum Stop {
    /// A path leads to no value.
    Missing(String),
    /// A `test` did not hold, which is no fault.
    Unmet(String),
    Invalid(String),
    Limit(&'static str),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Invalid(error.reason().into())
    }
}

pub(super) struct Document {
    pub root: Json,
    journal: Vec<(Change, Undo)>,
    copied: usize,
}

/// Each has the positions that lead to a value, among the members or items of each around it.
enum Undo {
    Remove(Vec<usize>),
    Restore(Vec<usize>, Json),
    Reinsert(Vec<usize>, String, Json),
}

/// The keys in a pointer such as `/a/0`.
fn keys(pointer: &str) -> Result<Vec<String>, Stop> {
    let is_escape = |rest: &str| rest.starts_with(['0', '1']);
    let mut keys = pointer.split('/');
    if keys.next() != Some("") || !pointer.split('~').skip(1).all(is_escape) {
        let rule = "it must start with /, and have ~ only in ~0 and ~1";
        return Err(Stop::Invalid(format!("\"{pointer}\" is no path: {rule}")));
    }
    Ok(keys.map(|key| key.replace("~1", "/").replace("~0", "~")).collect())
}

pub(super) fn join(pointer: &str, key: &str) -> String {
    format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"))
}

fn child<'a>(parent: &'a Json, key: &str) -> Option<(usize, &'a Json)> {
    match parent {
        Json::Array(items) => key.parse().ok().and_then(|at: usize| Some((at, items.get(at)?))),
        Json::Object(members) => {
            members.iter().position(|(own, _)| own == key).map(|at| (at, &members[at].1))
        }
        _ => None,
    }
}

fn depth(value: &Json) -> usize {
    match value {
        Json::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Json::Object(members) => 1 + members.iter().map(|it| depth(&it.1)).max().unwrap_or(0),
        _ => 0,
    }
}

impl Document {
    pub fn new(root: Json) -> Self {
        Self { root, journal: Vec::new(), copied: 0 }
    }

    pub fn get(&self, pointer: &str) -> Result<&Json, Stop> {
        Ok(self.locate(&keys(pointer)?, pointer)?.1)
    }

    fn locate(&self, keys: &[String], pointer: &str) -> Result<(Vec<usize>, &Json), Stop> {
        let (mut route, mut value) = (Vec::with_capacity(keys.len() + 1), &self.root);
        for key in keys {
            let missing = || Stop::Missing(format!("there is no \"{key}\" for {pointer}"));
            let (at, inner) = child(value, key).ok_or_else(missing)?;
            route.push(at);
            value = inner;
        }
        Ok((route, value))
    }

    fn at_mut(&mut self, route: &[usize]) -> &mut Json {
        route.iter().fold(&mut self.root, |value, at| match value {
            Json::Array(items) => &mut items[*at],
            Json::Object(members) => &mut members[*at].1,
            other => other,
        })
    }

    /// A copy of a value, to be put elsewhere in the document.
    pub fn copy(&mut self, pointer: &str) -> Result<Json, Stop> {
        let value = self.get(pointer)?.clone();
        self.copied += value.to_string().len();
        let limit = Stop::Limit("pakkit lets the patches of a file copy 16 MiB at most");
        if self.copied > MOST_BYTES { Err(limit) } else { Ok(value) }
    }

    /// Sets a member, inserts an item, or fills an empty document.
    pub fn add(&mut self, pointer: &str, value: Json) -> Result<(), Stop> {
        let mut keys = keys(pointer)?;
        let Some(key) = keys.pop() else {
            return match self.root {
                Json::Null => self.replace(pointer, value),
                _ => Err(Stop::Invalid("add cannot replace the whole file".into())),
            };
        };
        let (mut route, parent) = self.locate(&keys, pointer)?;
        let (at, is_insertion) = match parent {
            Json::Object(_) if child(parent, &key).is_some() => {
                return self.replace(pointer, value);
            }
            Json::Object(members) => (Some(members.len()), false),
            Json::Array(items) if key == "-" => (Some(items.len()), true),
            Json::Array(items) => (key.parse().ok().filter(|at| *at <= items.len()), true),
            _ => (None, false),
        };
        let at = at.ok_or_else(|| Stop::Missing(format!("there is no place for {pointer}")))?;
        route.push(at);
        require_depth(&route, &value)?;
        let pointer = match pointer.strip_suffix("/-").filter(|_| is_insertion) {
            Some(list) => format!("{list}/{at}"),
            None => pointer.into(),
        };
        let change = Change { pointer, before: None, after: Some(value.to_string()), is_insertion };
        self.put_in(&route, key, value);
        self.journal.push((change, Undo::Remove(route)));
        Ok(())
    }

    pub fn replace(&mut self, pointer: &str, value: Json) -> Result<(), Stop> {
        let (route, _) = self.locate(&keys(pointer)?, pointer)?;
        require_depth(&route, &value)?;
        let after = Some(value.to_string());
        let old = std::mem::replace(self.at_mut(&route), value);
        let (pointer, before) = (pointer.into(), Some(old.to_string()));
        let change = Change { pointer, before, after, is_insertion: false };
        self.journal.push((change, Undo::Restore(route, old)));
        Ok(())
    }

    pub fn remove(&mut self, pointer: &str) -> Result<(), Stop> {
        let (route, _) = self.locate(&keys(pointer)?, pointer)?;
        let Some((key, old)) = self.take_out(&route) else {
            return self.replace(pointer, Json::Null);
        };
        let (pointer, before) = (pointer.into(), Some(old.to_string()));
        let change = Change { pointer, before, after: None, is_insertion: false };
        self.journal.push((change, Undo::Reinsert(route, key, old)));
        Ok(())
    }

    fn put_in(&mut self, route: &[usize], key: String, value: Json) {
        let Some((at, parent)) = route.split_last() else { return };
        match self.at_mut(parent) {
            Json::Array(items) => items.insert(*at, value),
            Json::Object(members) => members.insert(*at, (key, value)),
            _ => {}
        }
    }

    fn take_out(&mut self, route: &[usize]) -> Option<(String, Json)> {
        let (at, parent) = route.split_last()?;
        match self.at_mut(parent) {
            Json::Array(items) => Some((String::new(), items.remove(*at))),
            Json::Object(members) => Some(members.remove(*at)),
            _ => None,
        }
    }

    /// Does `work` whole or not at all.
    pub fn attempt(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let start = self.journal.len();
        work(self).inspect_err(|_| {
            for (_, undo) in self.journal.split_off(start).into_iter().rev() {
                match undo {
                    Undo::Remove(route) => _ = self.take_out(&route),
                    Undo::Restore(route, old) => *self.at_mut(&route) = old,
                    Undo::Reinsert(route, key, old) => self.put_in(&route, key, old),
                }
            }
        })
    }

    /// The changes since the last call, which can then no longer be taken back.
    pub fn take_changes(&mut self) -> Vec<Change> {
        self.journal.drain(..).map(|(change, _)| change).collect()
    }
}

fn require_depth(route: &[usize], value: &Json) -> Result<(), Stop> {
    let limit = Stop::Limit("pakkit lets patches nest values 256 deep at most");
    if route.len() + depth(value) > MAX_DEPTH { Err(limit) } else { Ok(()) }
}
