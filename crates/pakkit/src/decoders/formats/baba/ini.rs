//! The INI dialect: a section may repeat, and the last value of a key counts.

use std::collections::HashSet;

use indexmap::IndexMap;

pub(super) type Keys = IndexMap<String, String>;
pub(super) type Sections = IndexMap<String, Keys>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind<'a> {
    Header,
    Key(&'a str, &'a str),
    /// A blank line or a comment.
    Filler,
    Stray,
}

pub(super) struct Line<'a> {
    pub text: &'a str,
    /// Empty on a last line that has none.
    pub end: &'a str,
    pub section: &'a str,
    pub kind: Kind<'a>,
}

pub(super) fn lines(mut rest: &str) -> impl Iterator<Item = Line<'_>> {
    let mut section = None;
    std::iter::from_fn(move || {
        let (text, tail) = rest.split_at(rest.find(['\r', '\n']).unwrap_or(rest.len()));
        let end;
        (end, rest) = tail.split_at(if tail.starts_with("\r\n") { 2 } else { tail.len().min(1) });
        let bare = text.trim_matches(|c: char| c.is_whitespace() || "\u{FEFF}\u{1A}".contains(c));
        let header = bare.strip_prefix('[').and_then(|bare| bare.strip_suffix(']'));
        section = header.map(str::trim).or(section);
        let kind = match bare.split_once('=') {
            _ if header.is_some() => Kind::Header,
            _ if bare.is_empty() || bare.starts_with([';', '#']) => Kind::Filler,
            Some((key, value)) if section.is_some() => Kind::Key(key.trim(), value.trim()),
            _ => Kind::Stray,
        };
        let line = Line { text, end, section: section.unwrap_or_default(), kind };
        (!text.is_empty() || !end.is_empty()).then_some(line)
    })
}

pub(super) fn sections(text: &str) -> Sections {
    let (mut sections, mut current) = (Sections::new(), 0);
    for line in lines(text) {
        match line.kind {
            Kind::Header => {
                let section = sections.entry(line.section.into());
                current = section.index();
                section.or_default();
            }
            Kind::Key(key, value) => drop(sections[current].insert(key.into(), value.into())),
            _ => {}
        }
    }
    sections
}

/// Changes no more of `original` than it takes to hold `wanted`. What is new is laid out as the
/// game does it.
pub(super) fn rewrite(original: &str, wanted: &Sections) -> String {
    let end = lines(original).map(|line| line.end).find(|end| !end.is_empty()).unwrap_or("\n");
    let put = |text: &mut String, line: &str| {
        let is_in_mid_line = !text.is_empty() && !text.ends_with(['\r', '\n']);
        text.extend([if is_in_mid_line { end } else { "" }, line, end]);
    };
    let (old, mut seen, mut text) = (sections(original), HashSet::new(), String::new());
    // The old and the wanted keys of the section that a line is in.
    let mut current: Option<(&Keys, Option<&Keys>)> = None;
    for line in lines(original) {
        if line.kind == Kind::Header {
            current = Some((&old[line.section], wanted.get(line.section)));
        }
        match (line.kind, current) {
            (_, Some((_, None))) => {}
            (Kind::Key(key, _), Some((old, Some(wanted)))) if wanted.get(key) != old.get(key) => {
                text.extend(wanted.get(key).map(|value| format!("{key}={value}{}", line.end)));
            }
            (Kind::Header, Some((old, Some(wanted)))) if seen.insert(line.section) => {
                text.extend([line.text, line.end]);
                let added = wanted.iter().filter(|(key, _)| !old.contains_key(*key));
                added.for_each(|(key, value)| put(&mut text, &format!("{key}={value}")));
            }
            _ => text.extend([line.text, line.end]),
        }
    }
    for (name, keys) in wanted.iter().filter(|(name, _)| !old.contains_key(*name)) {
        put(&mut text, &format!("[{name}]"));
        keys.iter().for_each(|(key, value)| put(&mut text, &format!("{key}={value}")));
        put(&mut text, "");
    }
    text
}
