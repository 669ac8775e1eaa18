//! PKZIP's "shrink": LZW with codes of 9 to 13 bits, which forgets only the strings that no
//! other string extends. Code 256 is followed by 1 to widen the codes, or by 2 to forget.

use std::io;

use super::bits::LowFirst;
use super::dictionary::{Link, NO_PARENT, undefined};
use crate::archive::codec::{Input, Step, invalid};

const CONTROL: u16 = 256;
const WIDEST: u8 = 13;
const CODES: u16 = 1 << WIDEST;

pub(super) struct Shrink {
    bits: LowFirst,
    width: u8,
    links: Vec<Option<Link>>,
    /// The codes to hand out, the next one last.
    free: Vec<u16>,
    /// The last code, and the first byte of its string.
    previous: Option<Link>,
    clears: u64,
}

impl Shrink {
    pub fn new(input: Input) -> Self {
        let mut links: Vec<_> = Link::single_bytes().map(Some).collect();
        links.resize(CODES.into(), None);
        let (bits, free) = (LowFirst::new(input), (CONTROL + 1..CODES).rev().collect());
        Self { bits, width: 9, links, free, previous: None, clears: 0 }
    }

    fn obey(&mut self, order: u16) -> io::Result<()> {
        match order {
            1 if self.width < WIDEST => self.width += 1,
            // Forgetting takes a pass over all codes, so a stream may not consist of little else.
            2 if self.clears < 1024 + self.bits.position() / 64 => self.forget_leaves(),
            _ => return Err(invalid("a control code is out of place")),
        }
        Ok(())
    }

    fn forget_leaves(&mut self) {
        self.clears += 1;
        let mut is_extended = [false; CODES as usize];
        for link in self.links[CONTROL.into()..].iter().flatten() {
            is_extended[usize::from(link.parent)] = true;
        }
        self.free.clear();
        self.free.extend((CONTROL + 1..CODES).rev().filter(|code| !is_extended[*code as usize]));
        self.free.iter().for_each(|code| self.links[*code as usize] = None);
    }

    /// Appends the string for `code`, and returns its first byte.
    fn spell(&self, mut code: u16, out: &mut Vec<u8>) -> io::Result<u8> {
        let start = out.len();
        while code != NO_PARENT {
            // A reused code can be its own ancestor.
            let link = self.links[usize::from(code)].filter(|_| out.len() - start < CODES.into());
            let Link { parent, byte } = link.ok_or_else(undefined)?;
            out.push(byte);
            code = parent;
        }
        out[start..].reverse();
        Ok(out[start])
    }
}

impl Step for Shrink {
    fn step(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        let Some(code) = self.bits.next(self.width)? else { return Ok(false) };
        if code == CONTROL {
            let order = self.bits.take(self.width)?;
            return self.obey(order).map(|()| true);
        }
        // The encoder is one string ahead. If this code rests on that string, both begin as the
        // previous one did, so the guess is right whenever it is used.
        let new = self.previous.and_then(|guess| Some((usize::from(self.free.pop()?), guess)));
        new.into_iter().for_each(|(at, guess)| self.links[at] = Some(guess));
        let byte = self.spell(code, out)?;
        new.into_iter().for_each(|(at, guess)| self.links[at] = Some(Link { byte, ..guess }));
        self.previous = Some(Link { parent: code, byte });
        Ok(true)
    }
}
