//! What the descendants of Quake have in common.

use crate::base::{Error, ErrorKind, Name, Result};
use crate::decoders::formats::maps::bsp::{Bsp, Dialect, Header};
use crate::decoders::formats::maps::entities::{self, Entity};
use crate::decoders::formats::maps::paths::{
    between, file_name, has_extension, split_folder, wad_file, with_forward_slashes,
    without_extension,
};
use crate::decoders::formats::maps::source_text::MapSource;
use crate::game::references::{Class, Scan, Subject};
use crate::game::search::{CopyId, Layer, Rule, Stack};

/// These engines keep a path in 64 bytes, with its NUL.
pub(super) const LONGEST_PATH: usize = 63;

pub(super) fn subject(
    stack: &Stack,
    copy: CopyId,
    models: &[&str],
    others: &[&str],
) -> Option<Subject> {
    let kinds = [(&["bsp"][..], Subject::Map), (models, Subject::Model), (others, Subject::Other)];
    let name = stack.entry(copy).name.as_bytes();
    kinds.into_iter().find(|(extensions, _)| has_extension(name, extensions)).map(|(_, kind)| kind)
}

/// Whether a layer is one of `pak0` to `pak{last}` in the base game's folder.
pub(super) fn is_numbered_pack(stack: &Stack, layer: &Layer, last: u8, extension: &str) -> bool {
    let base = stack.settings.base.as_deref().unwrap_or(stack.profile.base.as_ref());
    let base = base.components().as_path().display();
    let source = &layer.location.source;
    (0..=last).any(|number| source.eq_ignore_ascii_case(&format!("{base}/pak{number}.{extension}")))
}

pub(super) fn dialect_of(bytes: &[u8]) -> Option<Dialect> {
    Header::signature(bytes).map(|(dialect, _)| dialect)
}

/// The engine that a `.map` is most likely for. GoldSrc's are read as Quake's are.
pub(super) fn dialect_of_source(name: &[u8], bytes: &[u8]) -> Option<Dialect> {
    let map = has_extension(name, &["map"]).then(|| MapSource::parse(bytes).ok())??;
    let is_quake3 =
        map.has_quake3_blocks || map.textures.iter().any(|it| it.starts_with(b"common/"));
    Some(match (is_quake3, map.has_surface_flags) {
        (true, _) => Dialect::Quake3,
        (_, true) => Dialect::Quake2,
        _ => Dialect::Quake,
    })
}

/// The scanned file as a map in the engine's own dialect.
pub(super) fn bsp<'a>(scan: &Scan<'a>, dialect: Dialect) -> Result<Bsp<'a>> {
    if dialect_of(scan.bytes) != Some(dialect) {
        let cause = format!("this is no map or model of {}", scan.files.stack.profile.title);
        return Err(Error::new(ErrorKind::UnknownFormat, cause));
    }
    Bsp::read(scan.bytes)
}

/// The scanned file's path, with `ending` in place of its extension.
pub(super) fn beside(scan: &Scan, ending: &str) -> Vec<u8> {
    between("", without_extension(scan.path), ending)
}

/// The scanned file's name without its folders and its extension.
pub(super) fn stem<'a>(scan: &Scan<'a>) -> &'a [u8] {
    without_extension(file_name(scan.path))
}

/// Reports a path from an entity that the engine cannot hold, or finds only on some systems.
pub(super) fn check_path(scan: &mut Scan, path: &[u8]) {
    let (name, limit) = (Name::from(path), scan.files.stack.profile.max_path);
    let limit = if limit == usize::MAX { LONGEST_PATH } else { limit };
    if path.len() > limit {
        let message = format!(
            "an entity names {name}, which has {} bytes where the engine holds {limit}; shorten it",
            path.len()
        );
        scan.report(Rule::LONG_REFERENCE, message);
    }
    if !path.is_ascii() {
        let message = format!(
            "an entity names {name}, which is not ASCII, so it is found only on some systems; \
             rename the file and the reference"
        );
        scan.report(Rule::NON_ASCII_REFERENCE, message);
    }
}

pub(super) fn from_entity(scan: &mut Scan, class: Class, path: &[u8]) {
    check_path(scan, path);
    scan.refer(class, path, &[path]);
}

/// The file that a value of any key stands for, going by how it ends.
pub(super) fn by_extension(value: &[u8], models: &[&str]) -> Option<Vec<u8>> {
    let path = with_forward_slashes(value.trim_ascii());
    if has_extension(&path, &["wav"]) {
        return Some(between("sound/", path.strip_prefix(b"*").unwrap_or(&path), ""));
    }
    has_extension(&path, models).then_some(path)
}

/// Has `read` go through the entities of the `.ent` file that replaces a map's, or else its own.
pub(super) fn with_entities(
    scan: &mut Scan,
    bsp: &Bsp,
    read: impl Fn(&mut Scan, &[Entity]),
) -> Result<()> {
    let text = bsp.entity_text()?;
    let sum = crc16(text.split_last().map_or(&[], |(_, rest)| rest));
    let paths = [beside(scan, &format!("@{sum:04x}.ent")), beside(scan, ".ent")];
    let read = |scan: &mut Scan, text: &[u8]| entities::parse(text).map(|all| read(scan, &all));
    match scan.if_there(&paths) {
        None => read(scan, &text),
        file => scan.inside(file, Class::Needed, read),
    }
}

/// CRC-16/IBM-3740, which ties an `.ent` file to one build of a map.
fn crc16(bytes: &[u8]) -> u16 {
    let shift = |sum: u16, _| if sum >> 15 == 1 { sum << 1 ^ 0x1021 } else { sum << 1 };
    bytes.iter().fold(0xFFFF, |sum, byte| (0..8).fold(sum ^ u16::from(*byte) << 8, shift))
}

/// The track that the world's `sounds` key names.
pub(super) fn music(scan: &mut Scan, world: &Entity, extensions: &[&str]) {
    let track = world.get("sounds").and_then(crate::decoders::formats::maps::tokens::number::<u8>);
    let paths = |track| -> Vec<String> {
        extensions.iter().map(|extension| format!("music/track{track:02}.{extension}")).collect()
    };
    scan.if_there(&track.filter(|track| *track > 0).map(paths).unwrap_or_default());
}

/// The WADs of a map's source, which name them by their author's folders.
pub(super) fn wads_of_source(scan: &mut Scan, map: &MapSource) {
    let entries = entities::wads(&map.entities);
    let find = |entry: &&[u8]| {
        let written = with_forward_slashes(entry);
        let beside = [split_folder(scan.path).0, &written].concat();
        let tails = (0..written.len()).filter(|at| *at == 0 || written[at - 1] == b'/');
        let tails = tails.rev().take(8).map(|at| written[at..].to_vec());
        let mut paths: Vec<Vec<u8>> =
            [wad_file(entry)].into_iter().chain(tails).chain([beside]).collect();
        paths.reverse();
        scan.under(Rule::MISSING_WAD, |scan| scan.refer(Class::Needed, &written, &paths))
    };
    let wads: Vec<Option<CopyId>> = entries.iter().map(find).collect();
    check_textures(scan, &wads, map.textures.iter().copied().filter(|name| *name != b"__TB_empty"));
}

/// Reports the textures that none of the WADs has. That is known only if all can be opened.
pub(super) fn check_textures<'a>(
    scan: &mut Scan,
    wads: &[Option<CopyId>],
    textures: impl Iterator<Item = &'a [u8]>,
) {
    let mut wads = wads.to_vec();
    wads.sort_unstable();
    wads.dedup();
    let opened = wads.iter().map(|wad| scan.files.open((*wad)?).ok());
    let Some(wads) = opened.collect::<Option<Vec<_>>>() else { return };
    let names: std::collections::BTreeSet<Name> = textures.map(Name::from).collect();
    for name in names.iter().filter(|name| wads.iter().all(|wad| wad.find(name).is_none())) {
        let message = format!("the texture {name} is in none of its WADs; add it, or embed it");
        scan.report(Rule::MISSING_TEXTURE, message);
    }
}

#[cfg(test)]
#[test]
fn the_checksum_of_entities_has_its_catalogued_check_value() {
    assert_eq!(crc16(b"123456789"), 0x29B1);
}
