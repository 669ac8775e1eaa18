//! The ids of names, and the list of names that XCC Mixer and its followers store.

use foldhash::HashMap;

use super::Record;
use crate::archive::Source;
use crate::base::Name;

const LIST: &[u8] = b"local mix database.dat";
const LIST_HEADER_LEN: usize = 52;
/// Room for 65,535 long names.
const LONGEST_LIST: u64 = 16 << 20;

/// Command & Conquer's and Red Alert's.
fn rotated_sum(name: &[u8]) -> u32 {
    name.to_ascii_uppercase().chunks(4).fold(0, |id: u32, group| {
        let word = group.iter().rev().fold(0, |word, byte| word << 8 | u32::from(*byte));
        id.rotate_left(1).wrapping_add(word)
    })
}

/// Tiberian Sun's and Red Alert 2's, which fill the last group of four in a way of their own.
fn padded_crc32(name: &[u8]) -> u32 {
    let (mut padded, spare) = (name.to_ascii_uppercase(), name.len() % 4);
    if spare > 0 {
        padded.push(spare as u8);
        padded.resize(name.len().next_multiple_of(4), padded[name.len() - spare]);
    }
    crc32fast::hash(&padded)
}

/// Nothing but the list's own id says which of the two functions the file uses.
pub(super) fn by_id(records: &[Record], source: &Source) -> HashMap<u32, Name> {
    let names_by = |id_of: fn(&[u8]) -> u32| {
        let own = id_of(LIST);
        let record = records.iter().find(|record| record.id == own)?;
        let list = source.read("the names", record.offset, record.size.min(LONGEST_LIST)).ok()?;
        let names = list.get(LIST_HEADER_LEN..).filter(|_| list.starts_with(b"XCC by"))?;
        let names = names.split(|byte| *byte == 0).filter(|name| !name.is_empty());
        let names = [LIST].into_iter().chain(names.take(1 << 17));
        Some(names.map(|name| (id_of(name), name.into())).collect())
    };
    names_by(rotated_sum).or_else(|| names_by(padded_crc32)).unwrap_or_default()
}
