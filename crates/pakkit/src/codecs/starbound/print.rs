//! Writing strict JSON.

use std::fmt::{self, Display, Formatter, Write};

use super::{Json, NOT_FINITE};

impl Display for Json {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        value(f, self, 0)
    }
}

fn value(f: &mut Formatter<'_>, json: &Json, depth: usize) -> fmt::Result {
    match json {
        Json::Null => f.write_str("null"),
        Json::Bool(truth) => write!(f, "{truth}"),
        Json::Integer(number) => write!(f, "{number}"),
        // `Debug` gives the fewest digits that read back exactly, and never a bare integer.
        Json::Float(number) if number.is_finite() => write!(f, "{number:?}"),
        Json::Float(number) => write!(f, "{{\"{NOT_FINITE}\":\"{:016x}\"}}", number.to_bits()),
        Json::String(text) => string(f, text),
        Json::Array(items) => list(f, ['[', ']'], items.iter().map(|item| (None, item)), depth),
        Json::Object(members) => {
            list(f, ['{', '}'], members.iter().map(|(key, item)| (Some(&**key), item)), depth)
        }
    }
}

fn list<'a>(
    f: &mut Formatter<'_>,
    [open, close]: [char; 2],
    items: impl ExactSizeIterator<Item = (Option<&'a str>, &'a Json)>,
    depth: usize,
) -> fmt::Result {
    let is_spread = f.alternate() && items.len() > 0;
    let new_line = |f: &mut Formatter<'_>, depth: usize| {
        if is_spread { write!(f, "\n{:1$}", "", depth * 2) } else { Ok(()) }
    };
    f.write_char(open)?;
    for (position, (key, item)) in items.enumerate() {
        f.write_str(if position == 0 { "" } else { "," })?;
        new_line(f, depth + 1)?;
        if let Some(key) = key {
            string(f, key)?;
            f.write_str(if is_spread { ": " } else { ":" })?;
        }
        value(f, item, depth + 1)?;
    }
    new_line(f, depth)?;
    f.write_char(close)
}

fn string(f: &mut Formatter<'_>, text: &str) -> fmt::Result {
    f.write_char('"')?;
    text.chars().try_for_each(|c| match c {
        '"' | '\\' => write!(f, "\\{c}"),
        '\n' => f.write_str("\\n"),
        '\r' => f.write_str("\\r"),
        '\t' => f.write_str("\\t"),
        _ if c.is_control() => write!(f, "\\u{:04x}", u32::from(c)),
        _ => f.write_char(c),
    })?;
    f.write_char('"')
}
