//! A mod's metadata: an attribute of its pak, and a file in the root of its folder.

use crate::archive::writer::{Outline, Review};
use crate::archive::{Archive, Attribute, Attributes, Domain, Entry, Kind, Origin, Role, Value};
use crate::base::{Error, ErrorKind, Limits, Name, Result};
use crate::codecs::starbound::Json;

/// Strict JSON on one line. A pak whose metadata is empty does not have it.
pub(super) static METADATA: Attribute =
    Attribute::new("starbound.metadata", Domain::Json).role(Role::Sidecar);

/// In the order that the game tries them.
const FILE_NAMES: [&str; 2] = ["_metadata", ".metadata"];
const MAX_FILE_SIZE: u64 = 16 << 20;

/// The metadata of a pak or of a mod's folder, as strict JSON.
pub(crate) fn metadata_of(archive: &Archive) -> Result<Option<String>> {
    if let Some(Value::Json(json)) = archive.attributes().get(METADATA.key) {
        return Ok(Some(json.clone()));
    }
    let files =
        archive.entries().iter().filter(|entry| archive.format().is_none() && is_file(entry));
    let Some(file) = files.min_by_key(|file| rank(file)) else { return Ok(None) };
    let json =
        read(archive, file).map_err(|error| error.in_entry(&file.name).in_file(archive.label()))?;
    Ok(Some(json.to_string()))
}

pub(super) fn is_file(entry: &Entry) -> bool {
    rank(entry).is_some()
}

/// Of several files, the lowest counts. Letter case only breaks ties, as on Windows.
fn rank(entry: &Entry) -> Option<(usize, bool)> {
    let name = entry.name.as_bytes();
    let at = FILE_NAMES.iter().position(|known| name.eq_ignore_ascii_case(known.as_bytes()))?;
    (entry.kind == Kind::File).then(|| (at, name != FILE_NAMES[at].as_bytes()))
}

fn read(archive: &Archive, file: &Entry) -> Result<Json> {
    if file.size > MAX_FILE_SIZE {
        return Err(Error::new(ErrorKind::Limit, "metadata may have 16 MiB at most"));
    }
    parse(&archive.read_entry(file)?)
}

fn parse(text: &[u8]) -> Result<Json> {
    match Json::parse_file(text)? {
        object @ Json::Object(_) => Ok(object),
        _ => Err(Error::damaged("metadata must be a JSON object").advise("put it between { and }")),
    }
}

pub(super) fn get(attributes: &Attributes) -> Result<Json> {
    parse(attributes.bytes(&METADATA).unwrap_or(b"{}"))
}

pub(super) fn set(attributes: &mut Attributes, json: Json) {
    attributes.retain(|attribute, _| attribute.key != METADATA.key);
    if json.as_object().is_some_and(|members| !members.is_empty()) {
        attributes.set(&METADATA, Value::Json(json.to_string()));
    }
}

/// The file that stands for the metadata in an extracted folder.
pub(super) fn sidecar(archive: &Archive) -> Option<(Name, Vec<u8>)> {
    let text = archive.attributes().bytes(&METADATA)?;
    // A repeated key does not parse, but is the user's to see and mend.
    let text = parse(text).map_or_else(|_| text.into(), |json| format!("{json:#}\n").into());
    Some((FILE_NAMES[0].into(), text))
}

/// Turns a metadata file among the new entries into the attribute, however it got there: from a
/// folder, from another format, or added by name. An entry that a pak already held stays one.
pub(super) fn gather(outline: &mut Outline, review: &mut Review) {
    let is_new_file = |entry: &mut Entry| !entry.established && is_file(entry);
    let mut files: Vec<Entry> = outline.entries.extract_if(.., is_new_file).collect();
    files.sort_by_key(rank);
    // A folder has no such attribute of its own, so this one was asked for.
    let is_overridden = outline.is_from_folder && outline.attributes.get(METADATA.key).is_some();
    let mut files = files.iter();
    let chosen = if is_overridden { None } else { files.next() };
    let name = chosen.map_or_else(|| METADATA.key.into(), |file| file.name.clone());
    for file in files {
        review.warning(&file.name, format!("this is left out, since {name} gives the metadata"));
    }
    let json = match chosen {
        Some(file) => {
            let index = Archive::gather(name.to_string(), Limits::default(), Vec::new());
            read(&Archive::new(index, None, Origin::None), file)
        }
        None => get(&outline.attributes),
    };
    match json {
        Ok(json) => {
            misfits(&json).for_each(|misfit| review.warning(&name, misfit));
            set(&mut outline.attributes, json);
        }
        Err(error) => review.violation(&name, error.to_string()),
    }
}

/// The keys that the game's loader reads, where their values are of the wrong type.
fn misfits(json: &Json) -> impl Iterator<Item = String> {
    json.as_object().into_iter().flatten().filter_map(|(key, value)| {
        let wanted = match (&**key, value) {
            ("name", Json::String(_)) | ("priority", Json::Integer(_) | Json::Float(_)) => {
                return None;
            }
            ("requires" | "includes", Json::Array(names))
                if names.iter().all(|name| name.as_str().is_some()) =>
            {
                return None;
            }
            ("name", _) => "a string",
            ("priority", _) => "a number",
            ("requires" | "includes", _) => "an array of names",
            _ => return None,
        };
        Some(format!("the game expects \"{key}\" to be {wanted}"))
    })
}
