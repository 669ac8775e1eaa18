//! ARC's methods 5 to 7: LZW with 12-bit codes, where a string's code is its hash table slot.

use std::io;

use super::bits::HighFirst;
use super::dictionary::{Dictionary, Link};
use crate::archive::codec::{Input, Step};

const SLOTS: u16 = 4096;

pub(super) fn mid_square(key: u16) -> u16 {
    (u32::from(key | 0x800).pow(2) >> 6) as u16
}

pub(super) fn product(key: u16) -> u16 {
    key.wrapping_mul(15_073)
}

#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Free,
    Taken,
    /// Taken, and a string that collided here went to that slot.
    Leads(u16),
}

/// Repeats the choices of the encoder's hash table.
struct Table {
    hash: fn(u16) -> u16,
    slots: Vec<Slot>,
    free: u16,
}

impl Table {
    fn place(&mut self, link: Link) -> Option<u16> {
        self.free = self.free.checked_sub(1)?;
        let mut at = (self.hash)(link.parent.wrapping_add(link.byte.into())) % SLOTS;
        while let Slot::Leads(next) = self.slots[usize::from(at)] {
            at = next;
        }
        if self.slots[usize::from(at)] == Slot::Taken {
            let mut onwards = (at + 101..).map(|slot| slot % SLOTS);
            let free = onwards.find(|slot| self.slots[usize::from(*slot)] == Slot::Free)?;
            // ARC writes "no link" as 0, so it forgets a link to that slot.
            self.slots[usize::from(at)] = if free == 0 { Slot::Taken } else { Slot::Leads(free) };
            at = free;
        }
        self.slots[usize::from(at)] = Slot::Taken;
        Some(at)
    }
}

pub(super) struct HashedLzw {
    bits: HighFirst,
    dictionary: Dictionary,
    table: Table,
}

impl HashedLzw {
    pub fn new(input: Input, hash: fn(u16) -> u16) -> Self {
        let mut table = Table { hash, slots: vec![Slot::Free; SLOTS.into()], free: SLOTS };
        let mut dictionary = Dictionary::empty(SLOTS);
        for link in Link::single_bytes() {
            if let Some(code) = table.place(link) {
                dictionary.define(code, link);
            }
        }
        Self { bits: HighFirst::new(input), dictionary, table }
    }
}

impl Step for HashedLzw {
    fn step(&mut self, out: &mut Vec<u8>) -> io::Result<bool> {
        let Some(code) = self.bits.next(12)? else { return Ok(false) };
        self.dictionary.decode(code, out, |link| self.table.place(link))?;
        Ok(true)
    }
}
