//! A directory's records of 32 bytes, and the names that they spell.
//!
//! ```text
//! short   name[8], extension[3], u8 flags, u8 case, creation time at 14, high half of the cluster
//!         at 20, time at 22, u16 cluster at 26, u32 size
//! long    u8 number of the piece, flags 0x0F at 11, the short name's sum at 13, and 13 UTF-16
//!         units in the gaps
//! ```
//!
//! A long name's pieces come before the short record, the last one first.

use crate::base::text::charsets;
use crate::formats::dos_time;

pub const RECORD_LEN: usize = 32;
pub const DELETED: u8 = 0xE5;
pub const LABEL: u8 = 0x08;
pub const FOLDER: u8 = 0x10;
pub const MODIFIED: usize = 22;
pub const CREATED: usize = 14;

const LONG: u8 = 0x0F;
const LAST_PIECE: u8 = 0x40;
const UNIT_OFFSETS: [usize; 13] = [1, 3, 5, 7, 9, 14, 16, 18, 20, 22, 24, 28, 30];
const LOWER_STEM: u8 = 0x08;
const LOWER_EXTENSION: u8 = 0x10;
/// As a name's first byte, it stands for the one that would mark the record as deleted.
const ESCAPE: u8 = 0x05;
const FLAG_LETTERS: [(u8, u8); 4] = [(b'r', 1), (b'h', 2), (b's', 4), (b'a', 0x20)];

pub type ShortName = [u8; 11];

#[derive(Clone, Copy)]
pub struct Record(pub [u8; RECORD_LEN]);

impl Record {
    pub fn new(name: &ShortName, flags: u8) -> Self {
        let mut record = Self([0; RECORD_LEN]);
        record.0[11] = flags;
        record.set_name(name, 0);
        record.set_time(MODIFIED, None);
        record
    }

    pub fn is_long(&self) -> bool {
        self.0[11] & 0x3F == LONG
    }

    pub fn has(&self, flag: u8) -> bool {
        self.0[11] & flag != 0
    }

    pub fn short_name(&self) -> ShortName {
        std::array::from_fn(|at| self.0[at])
    }

    pub fn set_name(&mut self, name: &ShortName, case: u8) {
        self.0[..11].copy_from_slice(name);
        self.0[12] = case;
    }

    /// The name that it shows without a long one.
    pub fn name(&self) -> String {
        spell(&self.short_name(), self.0[12])
    }

    pub fn label(&self) -> String {
        charsets::from_dos(self.0[..11].trim_ascii_end())
    }

    fn half(&self, at: usize) -> u16 {
        u16::from_le_bytes([self.0[at], self.0[at + 1]])
    }

    fn set_half(&mut self, at: usize, half: u16) {
        self.0[at..at + 2].copy_from_slice(&half.to_le_bytes());
    }

    /// Before FAT32, the high half belonged to OS/2.
    pub fn cluster(&self, bits: u64) -> u32 {
        u32::from(if bits == 32 { self.half(20) } else { 0 }) << 16 | u32::from(self.half(26))
    }

    pub fn size(&self) -> u64 {
        u64::from(self.half(30)) << 16 | u64::from(self.half(28))
    }

    pub fn set_contents(&mut self, cluster: u32, size: u64, bits: u64) {
        if bits == 32 {
            self.set_half(20, (cluster >> 16) as u16);
        }
        self.set_half(26, cluster as u16);
        self.0[28..].copy_from_slice(&(size as u32).to_le_bytes());
    }

    pub fn time(&self, at: usize) -> Option<i64> {
        dos_time::to_unix(self.half(at + 2), self.half(at))
    }

    pub fn set_time(&mut self, at: usize, seconds: Option<i64>) {
        let (date, time) = dos_time::from_unix(seconds);
        self.set_half(at, time);
        self.set_half(at + 2, date);
    }

    /// Its flags as letters, or a dash for none.
    pub fn letters(&self) -> Vec<u8> {
        let set = FLAG_LETTERS.into_iter().filter(|(_, flag)| self.has(*flag));
        let letters: Vec<u8> = set.map(|(letter, _)| letter).collect();
        if letters.is_empty() { b"-".into() } else { letters }
    }

    pub fn usual_letters(&self) -> &'static [u8] {
        if self.has(FOLDER) { b"-" } else { b"a" }
    }

    pub fn set_letters(&mut self, letters: &[u8]) {
        for (letter, flag) in FLAG_LETTERS {
            let is_set = letters.iter().any(|other| other.eq_ignore_ascii_case(&letter));
            self.0[11] = self.0[11] & !flag | if is_set { flag } else { 0 };
        }
    }
}

pub fn spell(short: &ShortName, case: u8) -> String {
    let mut bytes = *short;
    if bytes[0] == ESCAPE {
        bytes[0] = DELETED;
    }
    let [stem, extension] = [(0..8, LOWER_STEM), (8..11, LOWER_EXTENSION)].map(|(part, lower)| {
        let text = charsets::from_dos(&bytes[part]);
        let text = text.trim_end_matches([' ', '\0']);
        if case & lower == 0 { text.to_owned() } else { text.to_lowercase() }
    });
    if extension.is_empty() { stem } else { format!("{stem}.{extension}") }
}

/// The case bits with which `short` spells `name`, so that it needs no long name.
pub fn case_for(short: &ShortName, name: &str) -> Option<u8> {
    let mut cases = [0, LOWER_STEM, LOWER_EXTENSION, LOWER_STEM | LOWER_EXTENSION].into_iter();
    cases.find(|case| (*case == 0 || name.is_ascii()) && spell(short, *case) == name)
}

fn is_allowed(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte >= 0x80 || b"!#$%&'()-@^_`{}~".contains(&byte)
}

fn padded(stem: &[u8], extension: &[u8]) -> ShortName {
    let mut short = [b' '; 11];
    short[..stem.len()].copy_from_slice(stem);
    short[8..][..extension.len()].copy_from_slice(extension);
    if short[0] == DELETED {
        short[0] = ESCAPE;
    }
    short
}

/// The name as DOS stores it, if it is of the 8.3 kind.
pub fn short_form(name: &str) -> Option<ShortName> {
    let (stem, extension) = name.split_once('.').unwrap_or((name, ""));
    let [stem, extension] = [stem, extension].map(|it| charsets::to_dos(&it.to_ascii_uppercase()));
    let (stem, extension) = (stem?, extension?);
    let fits = (1..=8).contains(&stem.len()) && extension.len() <= 3;
    let is_plain = stem.iter().chain(&extension).copied().all(is_allowed);
    (fits && is_plain).then(|| padded(&stem, &extension))
}

/// A short name such as `LONGNA~1.TXT`.
pub fn alias(name: &str, number: u32) -> ShortName {
    let name = name.trim_start_matches('.');
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let plain = |text: &str, most: usize| -> Vec<u8> {
        let letter = |c: char| if c.is_ascii() && is_allowed(c as u8) { c as u8 } else { b'_' };
        let kept = text.chars().filter(|c| !matches!(c, ' ' | '.')).take(most);
        kept.map(|c| letter(c.to_ascii_uppercase())).collect()
    };
    let tail = format!("~{}", number % 10_000_000).into_bytes();
    padded(&[plain(stem, 8 - tail.len()), tail].concat(), &plain(extension, 3))
}

pub fn label_form(label: &str) -> Option<ShortName> {
    let mut bytes =
        charsets::to_dos(label).filter(|it| it.len() <= 11 && it.first() != Some(&DELETED))?;
    bytes.resize(11, b' ');
    bytes.try_into().ok().filter(|bytes: &ShortName| bytes[0] != 0)
}

fn sum(short: &ShortName) -> u8 {
    short.iter().fold(0, |sum: u8, byte| sum.rotate_right(1).wrapping_add(*byte))
}

/// The records at the end of `before` that are the long name of `short`. DOS renames files without
/// regard to those, which the sum gives away.
pub fn long_pieces<'a>(before: &'a [Record], short: &Record) -> &'a [Record] {
    let sum = sum(&short.short_name());
    let is_piece = |(piece, number): &(&Record, u8)| {
        piece.is_long() && piece.0[0] & !LAST_PIECE == *number && piece.0[13] == sum
    };
    let mut pieces = before.iter().rev().zip(1..=20).take_while(is_piece);
    let last = pieces.find(|(piece, _)| piece.0[0] & LAST_PIECE != 0);
    &before[before.len() - last.map_or(0, |(_, count)| count.into())..]
}

pub fn long_name(pieces: &[Record]) -> String {
    charsets::from_utf16(pieces.iter().rev().flat_map(|it| UNIT_OFFSETS.map(|at| it.half(at))))
}

pub fn pieces_for(name: &str, short: &ShortName) -> Vec<Record> {
    let count = name.encode_utf16().count().div_ceil(UNIT_OFFSETS.len());
    let mut units = name.encode_utf16().chain([0]);
    let piece = |number: usize| {
        let mut piece = Record([0; RECORD_LEN]);
        piece.0[0] = number as u8 | if number == count { LAST_PIECE } else { 0 };
        (piece.0[11], piece.0[13]) = (LONG, sum(short));
        UNIT_OFFSETS.iter().for_each(|at| piece.set_half(*at, units.next().unwrap_or(0xFFFF)));
        piece
    };
    let mut pieces: Vec<Record> = (1..=count).map(piece).collect();
    pieces.reverse();
    pieces
}
