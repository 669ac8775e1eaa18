//! What all kinds of LZW share. They differ in how codes are read and which code a new string gets.

use std::io;

use crate::archive::codec::invalid;

/// The parent of a single byte.
pub(super) const NO_PARENT: u16 = u16::MAX;

/// A string, as a shorter one and one more byte.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub parent: u16,
    pub byte: u8,
}

impl Link {
    pub fn single_bytes() -> impl Iterator<Item = Self> {
        (0..=u8::MAX).map(|byte| Self { parent: NO_PARENT, byte })
    }
}

pub(super) struct Dictionary {
    links: Vec<Option<Link>>,
    previous: Option<u16>,
}

impl Dictionary {
    pub fn empty(size: u16) -> Self {
        Self { links: vec![None; size.into()], previous: None }
    }

    /// A dictionary in which each byte is its own code.
    pub fn of_bytes(size: u16) -> Self {
        let mut dictionary = Self::empty(size);
        (0..).zip(Link::single_bytes()).for_each(|(code, link)| dictionary.define(code, link));
        dictionary
    }

    pub fn define(&mut self, code: u16, link: Link) {
        self.links[usize::from(code)] = Some(link);
    }

    /// Forgets the strings from code 256 up to `end`, and starts afresh.
    pub fn clear(&mut self, end: u16) {
        self.links[256..end.into()].fill(None);
        self.previous = None;
    }

    fn get(&self, code: u16) -> Option<Link> {
        *self.links.get(usize::from(code))?
    }

    /// The codes of a string and of its ever shorter beginnings, each with its last byte.
    /// Where codes are reused the chain can loop, so it is cut at the dictionary's size.
    pub fn chain(&self, mut code: u16) -> impl Iterator<Item = (u16, u8)> {
        let next = move || {
            let link = self.get(code)?;
            Some((std::mem::replace(&mut code, link.parent), link.byte))
        };
        std::iter::from_fn(next).take(self.links.len())
    }

    /// Appends the string for `code`, and learns the previous string extended by its first byte,
    /// under the code that `choose` gives, if any.
    #[inline]
    pub fn decode(
        &mut self,
        code: u16,
        out: &mut Vec<u8>,
        choose: impl FnOnce(Link) -> Option<u16>,
    ) -> io::Result<()> {
        let (start, is_known) = (out.len(), self.get(code).is_some());
        // The encoder is one string ahead, and may use the very code that is about to be defined.
        let spelled = if is_known { code } else { self.previous.ok_or_else(undefined)? };
        out.extend(self.chain(spelled).map(|(_, byte)| byte));
        out[start..].reverse();
        let first = *out.get(start).ok_or_else(undefined)?;
        if !is_known {
            out.push(first);
        }
        if let Some(link) = self.previous.replace(code).map(|parent| Link { parent, byte: first })
            && let Some(new_code) = choose(link)
        {
            self.define(new_code, link);
        }
        self.get(code).map(drop).ok_or_else(undefined)
    }
}

/// Takes the next of the codes that are handed out in order, until they reach `end`.
pub(super) fn take_code(next: &mut u16, end: u16) -> Option<u16> {
    (*next < end).then(|| std::mem::replace(next, *next + 1))
}

pub(super) fn undefined() -> io::Error {
    invalid("it uses a code that is not defined")
}
