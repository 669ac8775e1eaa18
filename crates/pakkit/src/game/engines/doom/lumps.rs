//! How the lumps of a WAD make up maps, sprites and flats.

use crate::archive::Entry;
use crate::base::Name;
use crate::formats::doom_wad::map_len;
use crate::game::search::{CopyId, Stack, Unit};

/// The ranges whose lumps every port keeps apart from others of the same name.
pub(super) const COMMON_NAMESPACES: [&str; 2] = ["sprites", "flats"];

/// The X of a range's `X_START` and `X_END`.
pub(super) fn marker_prefix(group: &[u8]) -> Option<&'static str> {
    Some(match group {
        b"sprites" => "S",
        b"flats" => "F",
        b"patches" => "P",
        b"colormaps" => "C",
        b"acs" => "A",
        b"actors" => "AC",
        b"textures" => "TX",
        b"voices" => "V",
        b"hires" => "HI",
        b"voxels" => "VX",
        _ => return None,
    })
}

pub(super) fn request_in(namespace: &str, name: &Name) -> Name {
    match namespace {
        "" | "maps" => name.clone(),
        _ => Name::joined(&[namespace.as_bytes(), b"/", name.as_bytes()]),
    }
}

/// The lump that a file becomes: its name up to the first dot, in 8 capitals at most.
pub(super) fn lump_name(path: &[u8]) -> Name {
    let stem = file_name(path).iter().take_while(|byte| **byte != b'.').take(8);
    stem.map(u8::to_ascii_uppercase).collect::<Vec<u8>>().into()
}

pub(super) fn file_name(path: &[u8]) -> &[u8] {
    path.rsplit(|byte| *byte == b'/').next().unwrap_or_default()
}

pub(super) fn has_extension(path: &[u8], extension: &str) -> bool {
    let dot = path.iter().rposition(|byte| *byte == b'.');
    dot.is_some_and(|dot| path[dot + 1..].eq_ignore_ascii_case(extension.as_bytes()))
}

pub(super) fn is_patch_file(path: &[u8]) -> bool {
    has_extension(path, "deh") || has_extension(path, "bex")
}

pub(super) fn unit_of(stack: &Stack, copy: CopyId) -> Option<&Unit> {
    stack.layers[copy.layer].unit(copy.index)
}

pub(super) fn namespace_of(stack: &Stack, copy: CopyId) -> &'static str {
    unit_of(stack, copy).map_or("", |unit| unit.namespace)
}

/// Empty for a file that has only a path.
pub(super) fn short_name(stack: &Stack, copy: CopyId) -> &[u8] {
    unit_of(stack, copy).and_then(|unit| unit.short_name.as_ref()).map_or(&[], Name::as_bytes)
}

/// The units that the engine can find, the last one loaded first.
pub(super) fn visible(stack: &Stack) -> Vec<CopyId> {
    let all = stack.sequence.iter().flatten().copied();
    all.filter(|copy| stack.why_unseen(*copy).is_none()).collect()
}

pub(super) fn is_in_group(lump: &Entry, group: &[u8]) -> bool {
    lump.group.as_ref().is_some_and(|own| own.as_bytes().eq_ignore_ascii_case(group))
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
pub(super) fn units(lumps: &[Entry], namespaces: &[&'static str]) -> Vec<Unit> {
    let (mut units, mut index) = (Vec::new(), 0);
    while let Some(lump) = lumps.get(index) {
        let len = unit_len(&lumps[index..]);
        if !is_range_marker(lump) {
            let own = namespaces.iter().find(|name| len == 1 && is_in_group(lump, name.as_bytes()));
            let (namespace, short_name) = (*own.unwrap_or(&""), Some(lump.name.clone()));
            let request = request_in(namespace, &lump.name);
            units.push(Unit { index, len, request, namespace, short_name, path: None });
        }
        index += len;
    }
    units
}

pub(super) fn is_named(lump: &Entry, name: impl AsRef<[u8]>) -> bool {
    lump.name.as_bytes().eq_ignore_ascii_case(name.as_ref())
}
