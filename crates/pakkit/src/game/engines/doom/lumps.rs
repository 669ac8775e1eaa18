//! How the lumps of a WAD make up maps, sprites and flats.

use std::borrow::Cow;

use crate::archive::Entry;
use crate::formats::doom_wad::map_len;
use crate::game::search::Unit;

/// The groups whose lumps are apart from all others of the same name, with their markers' prefix.
pub(super) const NAMESPACES: [(&str, &str); 2] = [("sprites", "S"), ("flats", "F")];

pub(super) fn namespace_of(lump: &Entry) -> Option<&'static str> {
    let group = lump.group.as_ref()?.as_bytes();
    NAMESPACES.iter().map(|(name, _)| *name).find(|name| name.as_bytes() == group)
}

fn request_for(lump: &Entry) -> Cow<'_, [u8]> {
    match namespace_of(lump) {
        Some(namespace) => [namespace.as_bytes(), b"/", lump.name.as_bytes()].concat().into(),
        None => lump.name.as_bytes().into(),
    }
}

pub(super) fn is_range_marker(lump: &Entry) -> bool {
    let name = lump.name.as_bytes().to_ascii_uppercase();
    let is_named_so = name.ends_with(b"_START") || name.ends_with(b"_END");
    is_named_so && (lump.size == 0 || lump.group.is_some())
}

/// The length of the map, set of GL nodes or single lump that `lumps` starts with.
fn unit_len(lumps: &[Entry]) -> usize {
    let is_nodes = |lump: &&Entry| {
        let names = ["GL_VERT", "GL_SEGS", "GL_SSECT", "GL_NODES", "GL_PVS"];
        names.iter().any(|name| lump.name.as_bytes() == name.as_bytes())
    };
    map_len(lumps).unwrap_or_else(|| 1 + lumps.iter().skip(1).take_while(is_nodes).count())
}

/// Each map and each other lump, without the markers of ranges.
pub(super) fn units(lumps: &[Entry]) -> Vec<Unit> {
    let (mut units, mut index) = (Vec::new(), 0);
    while let Some(lump) = lumps.get(index) {
        let len = unit_len(&lumps[index..]);
        if !is_range_marker(lump) {
            units.push(Unit { index, len, request: request_for(lump)[..].into() });
        }
        index += len;
    }
    units
}

pub(super) fn is_named(lump: &Entry, name: impl AsRef<[u8]>) -> bool {
    lump.name.as_bytes().eq_ignore_ascii_case(name.as_ref())
}
