//! The names that an archive's hashes stand for.

use foldhash::HashMap;

use super::read::Slot;
use super::{cipher, packed_tables};

pub(super) const LISTFILE: &[u8] = b"(listfile)";
pub(super) const ATTRIBUTES: &[u8] = b"(attributes)";
pub(super) const SIGNATURE: &[u8] = b"(signature)";
/// What separates the names in `(listfile)`.
pub(super) const SEPARATORS: &[u8] = b"\r\n;";

const UNNAMED: &str = "unnamed/";

/// The files that the games ask every map for, which protected maps leave out of their list.
const WELL_KNOWN: &[u8] = b"\
    (signature); staredit\\scenario.chk; scripts\\war3map.j; war3map.j; war3map.lua; war3map.doo;\
    war3map.imp; war3map.mmp; war3map.shd; war3map.w3a; war3map.w3b; war3map.w3c; war3map.w3d;\
    war3map.w3e; war3map.w3h; war3map.w3i; war3map.w3q; war3map.w3r; war3map.w3s; war3map.w3t;\
    war3map.w3u; war3map.wct; war3map.wpm; war3map.wtg; war3map.wts; war3mapExtra.txt;\
    war3mapMap.blp; war3mapMisc.txt; war3mapPreview.tga; war3mapSkin.txt; war3mapUnits.doo;";

/// How an archive's tables turn a name into a fingerprint.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hashing {
    Classic,
    Jenkins { width: u64 },
}

impl Hashing {
    pub fn fingerprint(self, name: &[u8]) -> u64 {
        match self {
            Self::Classic => cipher::fingerprint(name),
            Self::Jenkins { width } => packed_tables::fingerprint(name, width),
        }
    }

    /// The name for an entry that has none. A classic one says all that a writer needs, so it
    /// lasts through edits.
    pub fn stand_in(self, fingerprint: u64) -> String {
        let mark = if self == Self::Classic { "" } else { "het-" };
        format!("{UNNAMED}{mark}{fingerprint:016x}")
    }
}

/// Gives each of the `wanted` fingerprints the first name in `lists` that has it.
pub(super) fn find(
    hashing: Hashing,
    wanted: impl Iterator<Item = u64>,
    lists: [&[u8]; 3],
) -> HashMap<u64, Option<&[u8]>> {
    let mut names: HashMap<u64, Option<&[u8]>> = wanted.map(|print| (print, None)).collect();
    let lists = lists.into_iter().chain([WELL_KNOWN]);
    let lists = lists.map(|list| list.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(list));
    for name in lists.flat_map(|list| list.split(|byte| SEPARATORS.contains(byte))) {
        // Spaces at the edges may be the name's own, or an editor's.
        for name in [name, name.trim_ascii()] {
            if let Some(found) = names.get_mut(&hashing.fingerprint(name)) {
                found.get_or_insert(name);
                break;
            }
        }
    }
    names
}

/// Of the copies of a name, the one for no particular locale is what a game falls back on. It
/// changes places with the first, which is the one that the name finds.
pub(super) fn put_neutral_first<T>(items: &mut [T], slot_of: impl Fn(&T) -> Slot) {
    let mut first_localised = HashMap::default();
    for at in 0..items.len() {
        let slot = slot_of(&items[at]);
        if slot.locale != 0 {
            first_localised.entry(slot.fingerprint).or_insert(at);
        } else if let Some(first) = first_localised.remove(&slot.fingerprint) {
            items.swap(first, at);
        }
    }
}

/// The fingerprint in a classic stand-in.
pub(super) fn stood_in_for(name: &[u8]) -> Option<u64> {
    let digits = str::from_utf8(name.strip_prefix(UNNAMED.as_bytes())?).ok()?;
    let print = u64::from_str_radix(digits, 16).ok()?;
    (Hashing::Classic.stand_in(print).as_bytes() == name).then_some(print)
}
