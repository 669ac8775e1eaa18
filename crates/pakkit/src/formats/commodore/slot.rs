//! A slot of the directory, and the name that it is listed under.

use super::disk::PADDING;
use super::drive::Address;
use crate::base::Name;

pub const SLOT_LEN: usize = 32;
pub const NAME_WIDTH: usize = 16;
pub const CLOSED: u8 = 0x80;
pub const DEL: u8 = 0;
pub const REL: u8 = 4;
pub const PARTITION: u8 = 5;

/// By the low bits of the type.
const EXTENSIONS: [&[u8]; 8] = [b"del", b"seq", b"prg", b"usr", b"rel", b"cbm", b"dir", b"unk"];

#[derive(Clone, Copy)]
pub struct Slot(pub [u8; SLOT_LEN]);

impl Slot {
    /// Zero for a free slot.
    pub fn type_byte(&self) -> u8 {
        self.0[2]
    }

    pub fn kind(&self) -> u8 {
        self.type_byte() & 7
    }

    pub fn first(&self) -> Address {
        [self.0[3], self.0[4]]
    }

    pub fn side_sector(&self) -> Address {
        [self.0[21], self.0[22]]
    }

    /// Of a relative file. For GEOS, 1 means that the file is a table of chains.
    pub fn record_len(&self) -> u8 {
        self.0[23]
    }

    pub fn blocks(&self) -> u16 {
        u16::from_le_bytes([self.0[30], self.0[31]])
    }

    /// The name ends at the first padding. What follows that shows in a listing, as `,8,1` does.
    pub fn stem_and_tail(&self) -> (&[u8], &[u8]) {
        let field = without_padding(&self.0[5..][..NAME_WIDTH]);
        let len = field.iter().position(|byte| *byte == PADDING).unwrap_or(field.len());
        (&field[..len], field.get(len + 1..).unwrap_or_default())
    }

    pub fn name(&self) -> Name {
        join_name(self.stem_and_tail().0, self.kind())
    }

    pub fn set_name(&mut self, type_byte: u8, stem: &[u8], tail: &[u8]) {
        self.0[2] = type_byte;
        self.0[5..][..NAME_WIDTH]
            .copy_from_slice(&padded(&[stem, &[PADDING], tail].concat(), NAME_WIDTH));
    }

    pub fn set_sectors(&mut self, first: Address, side_sector: Address, record_len: u8) {
        self.0[3..5].copy_from_slice(&first);
        self.0[21..23].copy_from_slice(&side_sector);
        self.0[23] = record_len;
    }

    pub fn set_blocks(&mut self, count: u16) {
        self.0[30..].copy_from_slice(&count.to_le_bytes());
    }
}

pub fn without_padding(field: &[u8]) -> &[u8] {
    &field[..field.iter().rposition(|byte| *byte != PADDING).map_or(0, |last| last + 1)]
}

pub fn padded(text: &[u8], width: usize) -> Vec<u8> {
    text.iter().copied().chain(std::iter::repeat(PADDING)).take(width).collect()
}

pub fn join_name(stem: &[u8], kind: u8) -> Name {
    Name::joined(&[stem, b".", EXTENSIONS[usize::from(kind)]])
}

/// The stored name and the kind in a name such as `GAME.prg`.
pub fn split_name(name: &Name) -> Option<(&[u8], u8)> {
    let (stem, [b'.', extension @ ..]) = name.as_bytes().split_last_chunk::<4>()? else {
        return None;
    };
    Some((stem, EXTENSIONS.iter().position(|own| own.eq_ignore_ascii_case(extension))? as u8))
}
