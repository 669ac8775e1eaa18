//! Checks on the lumps of a Doom WAD.

use foldhash::{HashMap, HashSet};

use super::lumps::{COMMON_NAMESPACES, is_named, marker_prefix, request_in, units};
use super::port::{Listing, Port, Role};
use crate::archive::{Archive, Entry};
use crate::base::{Name, Remedy};
use crate::formats::doom_wad::map_len;
use crate::game::checks::{Check, Obstacle};
use crate::game::engines::references::doom::is_iwad;
use crate::game::search::{Excess, Host, Location, Rule};

/// What follows a map's label. The engine counts its way to each.
const MAP_LUMPS: [&str; 10] = [
    "THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS", "SSECTORS", "NODES", "SECTORS", "REJECT",
    "BLOCKMAP",
];

pub(super) fn too_many_lumps(wad: &Archive) -> Option<Obstacle> {
    /// The DOS game's limit on a PWAD, as Chocolate Doom imitates it.
    const MOST: usize = 4046;
    Obstacle::over_limit(wad, "Doom", MOST, Excess::Fatal).filter(|_| !is_iwad(wad))
}

pub(super) fn lumps(check: &mut Check) {
    let (lumps, mut seen) = (check.archive.entries(), HashSet::default());
    // Every range is taken for a namespace, since a clash between two is none in most ports.
    let ranges = ["sprites", "flats", "colormaps", "acs", "textures", "voices", "hires", "voxels"];
    for unit in units(lumps, &ranges) {
        let (name, request) = (&lumps[unit.index].name, unit.request.as_bytes());
        if name.len() > 8 {
            let message = "a lump's name has 8 bytes at most, so this cannot be stored; shorten it";
            check.report_entry(Rule::LONG_PATH, name, message);
        } else if !name.as_bytes().is_ascii() {
            let message =
                "maps and scripts name lumps in ASCII, so nothing can refer to this; rename it";
            check.report_entry(Rule::NON_ASCII_NAME, name, message);
        }
        if !seen.insert(request.to_ascii_uppercase()) && !(check.profile.accumulates)(request) {
            let message = "the name comes twice, and only the last is loaded; rename or remove one";
            check.report_entry(Rule::NAME_CLASH, name, message);
        }
    }
    for (group, prefix) in common_ranges() {
        let last = |edge: &str| {
            let markers = [format!("{prefix}_{edge}"), format!("{prefix}{prefix}_{edge}")];
            lumps.iter().rposition(|lump| markers.iter().any(|marker| is_named(lump, marker)))
        };
        if last("START") > last("END") {
            let message = format!(
                "the {group} have no end marker, so all lumps after them count as {group}; add \
                 {prefix}_END"
            );
            check.report(Rule::MARKER_RANGE, message);
        }
    }
}

fn common_ranges() -> impl Iterator<Item = (&'static str, &'static str)> {
    COMMON_NAMESPACES
        .into_iter()
        .filter_map(|group| Some((group, marker_prefix(group.as_bytes())?)))
}

/// The names in a WAD, or else in an archive or a folder as `port` lists it.
pub(super) fn names(check: &mut Check, port: &Port) {
    let archive = check.archive;
    if archive.native_format().is_some_and(|format| format.id() == "doom-wad") {
        return lumps(check);
    }
    check.paths();
    let location =
        Location { is_folder: !check.is_packed, ..Location::outside(check.source.as_ref()) };
    let listing = Listing { archive, location: &location, iwad: None, host: Host::Linux };
    let mut seen: HashMap<Name, &Name> = HashMap::default();
    for (index, role) in (port.list)(&listing) {
        let own = &archive.entries()[index].name;
        let request = match role {
            Role::Lump { namespace, name, .. } => request_in(namespace, &name),
            Role::Missed(reason) if !check.is_in_game => {
                check.report_entry(Rule::IGNORED_FILE, own, reason);
                continue;
            }
            _ => continue,
        };
        let earlier = seen.insert(request.clone(), own);
        let earlier = earlier.filter(|it| !it.as_bytes().eq_ignore_ascii_case(own.as_bytes()));
        if let Some(earlier) = earlier.filter(|_| !(check.profile.accumulates)(request.as_bytes()))
        {
            let message = format!(
                "it and {earlier} both become the lump {request}, and this one wins; make their \
                 first 8 letters differ"
            );
            check.report_entry(Rule::NAME_CLASH, own, message);
        }
    }
}

pub(super) fn for_the_original(check: &mut Check) {
    let lumps = check.archive.entries();
    for name in units(lumps, &[]).iter().map(|unit| &lumps[unit.index].name) {
        let bytes = name.as_bytes();
        if bytes.len() <= 8 && bytes.is_ascii() && bytes.iter().any(u8::is_ascii_lowercase) {
            let message = "the original Doom finds only upper-case names; rename it to upper case";
            check.report_entry(Rule::NAME_CASE, name, message);
        }
    }
    for (group, prefix) in common_ranges() {
        if !is_iwad(check.archive)
            && lumps.iter().any(|lump| is_named(lump, format!("{prefix}_START")))
        {
            let message = format!(
                "in the original Doom, its {prefix}_START hides all the IWAD's {group}; load it \
                 in a port that merges them, or flatten the game with {}",
                Remedy::Action("convert")
            );
            check.report(Rule::MARKER_RANGE, message);
        }
    }
}

/// `may_be_read` if the engine's id also stands for ports that read PNG.
pub(super) fn png_lumps(check: &mut Check, may_be_read: bool) {
    let message = format!(
        "this is a PNG, which the original Doom and Chocolate Doom cannot read; store it in Doom's \
         own format with {}",
        Remedy::Action("import")
    );
    for (index, lump) in check.archive.entries().iter().enumerate() {
        if check.begins_with(index, b"\x89PNG") {
            let finding = Rule::PNG_LUMP.at(check.source, &message).about(&lump.name);
            check.findings.push(if may_be_read { finding.softened() } else { finding });
        }
    }
}

pub(super) fn maps(check: &mut Check) {
    let lumps = check.archive.entries();
    units(lumps, &[]).iter().for_each(|unit| map(check, &lumps[unit.index..]));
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
