//! The ids of names, and the list of names that XCC Mixer and its followers store.

use foldhash::{HashMap, HashSet};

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

/// The names that are in the archive's own list, or in the lines of `beside`. Nothing says which
/// of the two functions the file uses, so it is the one that explains more ids.
pub(super) fn by_id(records: &[Record], source: &Source, beside: &[u8]) -> HashMap<u32, Name> {
    let ids: HashSet<u32> = records.iter().map(|record| record.id).collect();
    let names_by = |id_of: fn(&[u8]) -> u32| {
        let own = own_list(records, id_of(LIST), source).unwrap_or_default();
        let lines = beside.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
        // Of two names with one id, the later is kept.
        let names = lines.chain(own.split(|byte| *byte == 0)).chain([LIST]);
        let names = names.filter(|name| !name.is_empty()).map(|name| (id_of(name), name));
        names.filter(|(id, _)| ids.contains(id)).map(|(id, name)| (id, name.into())).collect()
    };
    std::cmp::max_by_key(names_by(rotated_sum), names_by(padded_crc32), HashMap::len)
}

/// The names in the list with this id, each with its NUL.
fn own_list(records: &[Record], id: u32, source: &Source) -> Option<Vec<u8>> {
    let record = records.iter().find(|record| record.id == id)?;
    let list = source.read("the names", record.offset, record.size.min(LONGEST_LIST)).ok()?;
    list.get(LIST_HEADER_LEN..).filter(|_| list.starts_with(b"XCC by")).map(Vec::from)
}
