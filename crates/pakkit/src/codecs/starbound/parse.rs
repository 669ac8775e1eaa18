//! Reading JSON text by Starbound's rules.

use std::collections::HashSet;
use std::fmt::Display;

use super::{Json, MAX_DEPTH, Members, NOT_FINITE, Tally};
use crate::base::text::line_of;
use crate::base::{Error, ErrorKind, Result};

pub(super) fn document(text: &str) -> Result<Json> {
    let mut parser = Parser { text, rest: text, tally: Tally::default() };
    let value = parser.value(0)?;
    match parser.peek()? {
        None => Ok(value),
        Some(_) => Err(parser.expected("the end of the text")),
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    tally: Tally,
}

impl<'a> Parser<'a> {
    fn error(&self, cause: impl Display) -> Error {
        Error::on_line(
            ErrorKind::Damaged,
            line_of(self.text, self.text.len() - self.rest.len()),
            cause,
        )
    }

    fn expected(&self, what: &str) -> Error {
        match self.rest.chars().next() {
            Some(found) => self.error(format_args!("expected {what}, but found {found:?}")),
            None => self.error(format_args!("expected {what}, but the text ends")),
        }
    }

    /// The next character that is neither white space nor in a comment.
    fn peek(&mut self) -> Result<Option<char>> {
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t', '\r', '\n', '\u{FEFF}']);
            if self.eat("//") {
                self.take_while(|c| c != '\n');
            } else if self.eat("/*") {
                let unclosed = || self.error("this comment is never closed");
                self.rest = self.rest.split_once("*/").ok_or_else(unclosed)?.1;
            } else {
                return Ok(self.rest.chars().next());
            }
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn eat_after_space(&mut self, token: &str) -> Result<bool> {
        self.peek()?;
        Ok(self.eat(token))
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len());
        let (taken, rest) = self.rest.split_at(end);
        self.rest = rest;
        taken
    }

    fn value(&mut self, depth: usize) -> Result<Json> {
        self.tally.add(depth)?;
        match self.peek()? {
            Some('[' | '{') if depth == MAX_DEPTH => {
                Err(self.error(format_args!("values are nested more than {MAX_DEPTH} deep")))
            }
            Some('-' | '0'..='9') => self.number(),
            _ if self.eat("[") => self.list("]", |parser| parser.value(depth + 1)).map(Json::Array),
            _ if self.eat("{") => self.object(depth + 1),
            _ if self.eat("\"") => self.string().map(Json::String),
            _ if self.eat("null") => Ok(Json::Null),
            _ if self.eat("true") => Ok(Json::Bool(true)),
            _ if self.eat("false") => Ok(Json::Bool(false)),
            _ => Err(self.expected("a value")),
        }
    }

    fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat_after_space(close)? {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.expected(&format!("a comma or {close}")));
            }
            if self.eat_after_space(close)? {
                return Err(self.error(format_args!("a comma comes before {close}; remove it")));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn object(&mut self, depth: usize) -> Result<Json> {
        let mut keys = HashSet::new();
        let members = self.list("}", |parser| {
            if !parser.eat("\"") {
                return Err(parser.expected("a key in double quotes"));
            }
            let key = parser.string()?;
            if !keys.insert(key.clone()) {
                return Err(
                    parser.error(format_args!("the key {key:?} is there twice; remove one"))
                );
            }
            if !parser.eat_after_space(":")? {
                return Err(parser.expected("a colon"));
            }
            Ok((key, parser.value(depth)?))
        })?;
        Ok(number_that_is_not_finite(&members).map_or(Json::Object(members), Json::Float))
    }

    fn number(&mut self) -> Result<Json> {
        let token = self.take_while(|c| c.is_ascii_digit() || "+-.eE".contains(c));
        let is_well_begun = match token.strip_prefix('-').unwrap_or(token).as_bytes() {
            [b'0', b'0'..=b'9', ..] => false,
            digits => digits.first().is_some_and(u8::is_ascii_digit),
        };
        let Some(float) = token.parse::<f64>().ok().filter(|_| is_well_begun) else {
            return Err(self.error(format_args!("{token:.40} is not a number; put it in quotes")));
        };
        let number = if token.contains(['.', 'e', 'E']) {
            float.is_finite().then_some(Json::Float(float))
        } else {
            token.parse().ok().map(Json::Integer)
        };
        number.ok_or_else(|| self.error(format_args!("{token:.40} is too large for 64 bits")))
    }

    /// Reads on from after the opening quote.
    fn string(&mut self) -> Result<String> {
        let (start, mut text) = (self.rest, String::new());
        loop {
            text += self.take_while(|c| c != '"' && c != '\\');
            if self.eat("\"") {
                return Ok(text);
            }
            if !self.eat("\\") {
                self.rest = start;
                return Err(self.error("this string is never closed"));
            }
            let unknown = r"this is no valid escape; write \\ for a backslash";
            text.push(self.escape().ok_or_else(|| self.error(unknown))?);
        }
    }

    fn escape(&mut self) -> Option<char> {
        let (letter, rest) = self.rest.split_at_checked(1)?;
        self.rest = rest;
        match letter {
            "\"" | "\\" | "/" => letter.chars().next(),
            "b" => Some('\u{8}'),
            "f" => Some('\u{C}'),
            "n" => Some('\n'),
            "r" => Some('\r'),
            "t" => Some('\t'),
            "u" => {
                let first = self.code_unit()?;
                let is_pair = (0xD800..0xDC00).contains(&first) && self.eat("\\u");
                let second = if is_pair { Some(self.code_unit()?) } else { None };
                char::decode_utf16([first].into_iter().chain(second)).next()?.ok()
            }
            _ => None,
        }
    }

    fn code_unit(&mut self) -> Option<u16> {
        let (digits, rest) = self.rest.split_at_checked(4)?;
        self.rest = rest;
        u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
    }
}

fn number_that_is_not_finite(members: &Members) -> Option<f64> {
    let [(key, Json::String(digits))] = &members[..] else { return None };
    let number = f64::from_bits(u64::from_str_radix(digits, 16).ok()?);
    (key == NOT_FINITE && !number.is_finite()).then_some(number)
}
