//! Checks on the lumps of a Doom WAD.

use std::collections::HashSet;

use super::lumps::{NAMESPACES, is_named, units};
use crate::archive::{Archive, Entry, Value};
use crate::base::Remedy;
use crate::formats::doom_wad::map_len;
use crate::game::checks::{Check, Obstacle};
use crate::game::search::settings::VANILLA;
use crate::game::search::{Excess, Rule, Settings};

/// What follows a map's label. The engine counts its way to each.
const MAP_LUMPS: [&str; 10] = [
    "THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS", "SSECTORS", "NODES", "SECTORS", "REJECT",
    "BLOCKMAP",
];

fn is_iwad(archive: &Archive) -> bool {
    matches!(archive.attributes().get("wad.kind"), Some(Value::Text(kind)) if kind.as_bytes() == b"IWAD")
}

pub(super) fn too_many_lumps(settings: &Settings, wad: &Archive) -> Option<Obstacle> {
    /// The DOS game's limit on a PWAD, as Chocolate Doom imitates it.
    const MOST: usize = 4046;
    Obstacle::over_limit(wad, "Doom", MOST, Excess::Fatal)
        .filter(|_| settings.has(&VANILLA) && !is_iwad(wad))
}

pub(super) fn lumps(check: &mut Check) {
    let (lumps, mut seen) = (check.archive.entries(), HashSet::new());
    for unit in units(lumps) {
        let at = unit.index;
        let (name, bytes) = (&lumps[at].name, lumps[at].name.as_bytes());
        if bytes.len() > check.profile.max_path {
            let message = "a lump's name has 8 bytes at most, so this cannot be stored; shorten it";
            check.report_entry(Rule::LONG_PATH, name, message);
        } else if !bytes.is_ascii() {
            let message =
                "maps and scripts name lumps in ASCII, so nothing can refer to this; rename it";
            check.report_entry(Rule::NON_ASCII_NAME, name, message);
        } else if bytes.iter().any(u8::is_ascii_lowercase) {
            let message = "the original Doom finds only upper-case names; rename it to upper case";
            check.report_entry(Rule::NAME_CASE, name, message);
        }
        if !seen.insert(unit.request.as_bytes().to_ascii_uppercase()) {
            let message = "the name comes twice, and only the last is loaded; rename or remove one";
            check.report_entry(Rule::NAME_CLASH, name, message);
        }
        map(check, &lumps[at..]);
    }
    NAMESPACES.into_iter().for_each(|(group, prefix)| range(check, group, prefix));
}

fn map(check: &mut Check, lumps: &[Entry]) {
    let Some(len) = map_len(lumps).filter(|_| is_named(&lumps[1], "THINGS")) else { return };
    let is_in_place =
        |at: usize| lumps[1..len].get(at).is_some_and(|it| is_named(it, MAP_LUMPS[at]));
    if let Some(at) = (0..MAP_LUMPS.len()).find(|at| !is_in_place(*at)) {
        let message = format!(
            "{} is not lump {} after the label, where the engine reads it, and an earlier \
                 WAD's does not stand in; save the map again and build its nodes",
            MAP_LUMPS[at],
            at + 1
        );
        check.report_entry(Rule::INCOMPLETE_MAP, &lumps[0].name, message);
    }
}

fn range(check: &mut Check, group: &str, prefix: &str) {
    let last =
        |marker: String| check.archive.entries().iter().rposition(|it| is_named(it, &marker));
    let [start, end] = ["START", "END"].map(|edge| last(format!("{prefix}_{edge}")));
    let [doubled_start, doubled_end] =
        ["START", "END"].map(|edge| last(format!("{prefix}{prefix}_{edge}")));
    if start.max(doubled_start) > end.max(doubled_end) {
        let message = format!(
            "the {group} have no end marker, so all lumps after them count as {group}; add \
                 {prefix}_END"
        );
        check.report(Rule::MARKER_RANGE, message);
    } else if start.is_some() && !is_iwad(check.archive) {
        let message = format!(
            "in the original Doom, its {prefix}_START hides all the IWAD's {group}; load it \
                 in a port that merges them, or flatten the game with {}",
            Remedy::Action("convert")
        );
        check.report(Rule::MARKER_RANGE, message);
    }
}
