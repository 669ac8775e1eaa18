//! One operation of a patch. The game departs from RFC 6902 in `test` and at the empty path.

use super::document::{Document, Stop, join};
use crate::codecs::starbound::Json;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Retail,
    /// OpenStarbound, which adds `merge` and `search`.
    Open,
}

pub(super) fn run(document: &mut Document, operation: &Json, dialect: Dialect) -> Result<(), Stop> {
    let text = |key| operation.required(key, "a string", Json::as_str);
    let value = || operation.required("value", "given", Some).cloned();
    let (name, path) = (text("op")?, text("path")?);
    let search = operation.get("search").filter(|_| dialect == Dialect::Open);
    // With `search`, the operation is aimed at the first matching item of a list, if there is one.
    let aim = |document: &Document, pointer: &str| match search {
        Some(pattern) => first_match(document, pointer, pattern),
        None => Ok(Some(pointer.to_string())),
    };
    let aimed = match name {
        "test" => return test(document, operation, path, search),
        "add" | "remove" | "replace" => aim(document, path)?,
        "merge" if dialect == Dialect::Open => aim(document, path)?,
        "move" | "copy" => aim(document, text("from")?)?,
        _ => return Err(Stop::Invalid(format!("the game has no operation \"{name}\""))),
    };
    let Some(aimed) = aimed else { return Ok(()) };
    match name {
        "add" => document.add(&aimed, value()?),
        "remove" => document.remove(&aimed),
        "replace" => document.replace(&aimed, value()?),
        "merge" => merge(document, &aimed, &value()?, Nulls::Keep),
        _ => {
            let value = document.copy(&aimed)?;
            if name == "move" {
                document.remove(&aimed)?;
            }
            document.add(path, value)
        }
    }
}

fn first_match(document: &Document, list: &str, pattern: &Json) -> Result<Option<String>, Stop> {
    let items = document.get(list)?.as_array();
    let items = items.ok_or_else(|| Stop::Invalid(format!("{list} is no array to search")))?;
    Ok(items.iter().position(|item| matches(item, pattern)).map(|at| format!("{list}/{at}")))
}

/// Without a value, or with null, a test asks only whether the path leads anywhere.
fn test(document: &Document, test: &Json, path: &str, search: Option<&Json>) -> Result<(), Stop> {
    let as_bool = |json: &Json| if let Json::Bool(it) = json { Some(*it) } else { None };
    let is_inverse = test.optional("inverse", "true or false", as_bool)?.unwrap_or(false);
    let value = test.get("value").filter(|value| **value != Json::Null);
    let found = match search {
        Some(pattern) => first_match(document, path, pattern).map(|found| found.is_some()),
        None => document.get(path).map(|found| value.is_none_or(|value| equals(found, value))),
    };
    let holds = match found {
        Err(Stop::Missing(_)) => false,
        found => found?,
    };
    if holds != is_inverse {
        return Ok(());
    }
    Err(Stop::Unmet(match (search, value, holds) {
        (Some(pattern), _, true) => format!("{path} holds {pattern}"),
        (Some(pattern), _, false) => format!("{path} holds nothing like {pattern}"),
        (None, Some(value), true) => format!("{path} is {value}"),
        (None, Some(value), false) => format!("{path} is not {value}"),
        (None, None, true) => format!("{path} is there"),
        (None, None, false) => format!("{path} is not there"),
    }))
}

/// What a null in the merged value does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Nulls {
    Keep,
    Delete,
}

pub(super) fn merge(
    document: &mut Document,
    at: &str,
    new: &Json,
    nulls: Nulls,
) -> Result<(), Stop> {
    let members = match (document.get(at)?, new) {
        (Json::Object(_), Json::Object(members)) => members,
        (_, Json::Null) => return Ok(()),
        _ => return document.replace(at, new.clone()),
    };
    for (key, value) in members {
        let inner = join(at, key);
        match (document.get(&inner).is_ok(), *value == Json::Null && nulls == Nulls::Delete) {
            (true, true) => document.remove(&inner)?,
            (true, false) => merge(document, &inner, value, nulls)?,
            (false, true) => {}
            (false, false) => document.add(&inner, value.clone())?,
        }
    }
    Ok(())
}

/// The order of members does not count, and 1 equals 1.0.
fn equals(a: &Json, b: &Json) -> bool {
    match (a, b) {
        (Json::Integer(whole), Json::Float(real)) | (Json::Float(real), Json::Integer(whole)) => {
            *whole as f64 == *real && *whole == *real as i64
        }
        (Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equals(a, b))
        }
        (Json::Object(members), Json::Object(others)) => {
            members.len() == others.len()
                && members.iter().all(|(key, own)| b.get(key).is_some_and(|it| equals(own, it)))
        }
        _ => a == b,
    }
}

/// Whether `value` has all that `pattern` has. Within arrays the game swaps the two.
fn matches(value: &Json, pattern: &Json) -> bool {
    match (value, pattern) {
        (Json::Object(_), Json::Object(wanted)) => {
            wanted.iter().all(|(key, part)| value.get(key).is_some_and(|own| matches(own, part)))
        }
        (Json::Array(items), Json::Array(wanted)) => {
            wanted.iter().all(|part| items.iter().any(|own| matches(part, own)))
        }
        _ => equals(value, pattern),
    }
}
