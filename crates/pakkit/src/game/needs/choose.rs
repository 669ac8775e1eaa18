//! Choosing the maps and models of a game by pattern.

use crate::archive::Entry;
use crate::archive::lookup::position_in;
use crate::base::{Error, Name, Result};
use crate::decoders::formats::maps::paths::{file_name, without_extension};
use crate::game::references::{Files, Subject};
use crate::game::search::CopyId;
use crate::jobs::pattern::Patterns;

/// The winning copy of each file that refers to others, sorted by name.
fn subjects(files: &Files) -> Vec<(CopyId, Subject)> {
    let with_kind = |copies: Vec<CopyId>| {
        Some((copies[0], (files.conventions.subject)(files.stack, copies[0])?))
    };
    let mut all: Vec<_> = files.stack.files().into_iter().filter_map(with_kind).collect();
    all.sort_by_cached_key(|(copy, _)| files.name(*copy));
    all
}

pub(super) fn maps(files: &Files) -> Vec<CopyId> {
    let maps = subjects(files).into_iter().filter(|(_, kind)| *kind == Subject::Map);
    maps.map(|(copy, _)| copy).collect()
}

/// Also gives the patterns that chose nothing.
pub(super) fn by_patterns(files: &Files, patterns: &[&[u8]]) -> Result<(Vec<CopyId>, Vec<String>)> {
    let all = subjects(files);
    let is_read_unasked =
        |(_, kind): &(CopyId, Subject)| patterns.is_empty() && *kind != Subject::Other;
    let mut is_chosen: Vec<bool> = all.iter().map(is_read_unasked).collect();
    let entries = all.iter().map(|(copy, _)| Entry {
        name: files.name(*copy),
        group: None,
        ..files.lend(*copy)
    });
    let (listing, mut unmatched) = (files.gather(entries.collect(), None), Vec::new());
    for pattern in patterns {
        if position_in(pattern).is_some() {
            return Err(
                Error::refused("a position does not choose a map here").advise("give its name")
            );
        }
        let mut found = Patterns::new([pattern])?.select(&listing).indexes;
        if found.is_empty() {
            let is_called_so = |at: &usize| {
                let name = without_extension(file_name(listing.entries()[*at].name.as_bytes()));
                all[*at].1 == Subject::Map && name.eq_ignore_ascii_case(pattern)
            };
            found.extend((0..all.len()).filter(is_called_so));
        }
        unmatched.extend(found.is_empty().then(|| Name::from(*pattern).to_string()));
        found.into_iter().for_each(|at| is_chosen[at] = true);
    }
    let chosen = all.iter().zip(is_chosen).filter(|(_, is_chosen)| *is_chosen);
    Ok((chosen.map(|((copy, _), _)| *copy).collect(), unmatched))
}
