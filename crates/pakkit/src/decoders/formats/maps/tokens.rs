//! The words, quoted strings and `//` comments that id's and Valve's text formats share.
//!
//! The text is bytes, as it is for the engines: what matters in it are the names of files.

use std::borrow::Cow;

use crate::base::Error;
use crate::base::name::until_nul;

/// What sets one of these formats apart.
#[derive(Clone, Copy)]
pub(crate) struct Syntax {
    /// Characters that are tokens of their own, even with no blank around them.
    pub punctuation: &'static [u8],
    /// There are `/* */` comments too, and a comment may begin inside a word.
    pub has_c_comments: bool,
    /// `\"` does not end a string.
    pub has_escapes: bool,
}

impl Syntax {
    /// Only blanks separate tokens.
    pub const WORDS: Self = Self { punctuation: b"", has_c_comments: false, has_escapes: false };
    pub const BLOCKS: Self = Self { punctuation: b"{}", ..Self::WORDS };
}

#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    /// Without its quotes.
    pub text: &'a [u8],
    pub is_quoted: bool,
    pub line: usize,
}

impl Token<'_> {
    /// Whether this is that punctuation, as opposed to a string that holds it.
    pub fn is_mark(&self, mark: u8) -> bool {
        !self.is_quoted && self.text == [mark]
    }

    pub fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word.as_bytes())
    }
}

#[derive(Clone)]
pub(crate) struct Tokens<'a> {
    rest: &'a [u8],
    line: usize,
    syntax: Syntax,
    is_utf16: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a [u8], syntax: Syntax) -> Self {
        let text = text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(text);
        Self { is_utf16: utf16_of(text).is_some(), ..Self::within(until_nul(text), syntax) }
    }

    /// Goes on in the middle of a text.
    pub fn within(rest: &'a [u8], syntax: Syntax) -> Self {
        Self { rest, line: 1, syntax, is_utf16: false }
    }

    /// The next token, unless the line ends first.
    pub fn next_on_line(&mut self) -> Option<Token<'a>> {
        let mut ahead = self.clone();
        let token = ahead.next().filter(|token| token.line == self.line)?;
        *self = ahead;
        Some(token)
    }

    /// How many bytes are left.
    pub fn remaining(&self) -> usize {
        self.rest.len()
    }

    /// An error on the line of the last token.
    pub fn damaged(&self, cause: &str) -> Error {
        if self.is_utf16 {
            return Error::damaged("the text is UTF-16").advise("save it as UTF-8");
        }
        Error::damaged(format!("on line {}, {cause}", self.line))
    }

    fn take(&mut self, len: usize) -> &'a [u8] {
        let (taken, rest) = self.rest.split_at(len.min(self.rest.len()));
        let ends_line = |at: &usize| match taken[*at] {
            b'\r' => self.rest.get(at + 1) != Some(&b'\n'),
            byte => byte == b'\n',
        };
        self.line += (0..taken.len()).filter(ends_line).count();
        self.rest = rest;
        taken
    }

    fn skip_blanks_and_comments(&mut self) {
        loop {
            let len = match self.rest {
                [..=b' ', ..] => self.rest.iter().position(|byte| *byte > b' '),
                [b'/', b'/', ..] => self.rest.iter().position(|byte| b"\r\n".contains(byte)),
                [b'/', b'*', body @ ..] if self.syntax.has_c_comments => {
                    memchr::memmem::find(body, b"*/").map(|end| end + 4)
                }
                _ => return,
            };
            self.take(len.unwrap_or(usize::MAX));
        }
    }

    fn string_len(&self) -> usize {
        let mut is_escaped = false;
        let end = self.rest.iter().position(|byte| {
            let is_end = *byte == b'"' && !is_escaped;
            is_escaped = self.syntax.has_escapes && *byte == b'\\' && !is_escaped;
            is_end
        });
        end.unwrap_or(self.rest.len())
    }

    fn word_len(&self) -> usize {
        let Syntax { punctuation, has_c_comments, .. } = self.syntax;
        let ends_word = |at: &usize| match &self.rest[*at..] {
            [b'/', b'/' | b'*', ..] => has_c_comments,
            [b'"', ..] => !punctuation.is_empty(),
            [byte, ..] => *byte <= b' ' || punctuation.contains(byte),
            [] => true,
        };
        (0..self.rest.len()).find(ends_word).unwrap_or(self.rest.len()).max(1)
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        self.skip_blanks_and_comments();
        let (is_quoted, line) = (*self.rest.first()? == b'"', self.line);
        if !is_quoted {
            return Some(Token { text: self.take(self.word_len()), is_quoted, line });
        }
        self.take(1);
        let text = self.take(self.string_len());
        self.take(1);
        Some(Token { text, is_quoted, line })
    }
}

fn utf16_of(text: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let (encoding, _) = encoding_rs::Encoding::for_bom(text)?;
    (encoding != encoding_rs::UTF_8).then_some(encoding)
}

/// The text with UTF-16 turned to UTF-8. This is for showing and exporting, and not for saying what
/// an engine would load.
pub(in crate::decoders) fn narrowed(text: &[u8]) -> Cow<'_, [u8]> {
    utf16_of(text)
        .map_or(text.into(), |utf16| utf16.decode(text).0.into_owned().into_bytes().into())
}

/// The number that a token or a value spells.
pub(crate) fn number<T: std::str::FromStr>(text: &[u8]) -> Option<T> {
    str::from_utf8(text).ok()?.trim().parse().ok()
}

#[test]
fn an_error_names_its_line_or_the_encoding() {
    let error = |text: &[u8]| {
        let mut tokens = Tokens::new(text, Syntax::WORDS);
        tokens.by_ref().for_each(drop);
        tokens.damaged("it ends").reason().to_owned()
    };
    assert_eq!(error(b"a\nb\r\nc // d\r\ne\rf"), "on line 5, it ends");
    assert_eq!(error(b"\xFF\xFEa\0"), "the text is UTF-16");
}
