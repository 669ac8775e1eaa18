//! Writing an ASAR. The tree lists each folder's entries together, so they are gathered first.

use foldhash::HashMap;

use super::node::{Children, Node};
use super::{Asar, EXECUTABLE, Integrity, LONGEST_JSON, UNPACKED};
use crate::archive::writer::{Alphabet, Outline, Review, Rules, Sink, Unframed, Writer};
use crate::archive::{Archive, Attribute, Entry, Kind, LINK, MODE, Place};
use crate::base::{Error, PutFields, Result};
use crate::formats::digests::sum_bodies;

/// The JSON parser goes 128 levels deep, and a folder takes two.
const DEEPEST: usize = 60;

/// The most JSON for a file of one block, without its name.
const NODE_LEN: u64 = 272;

impl Writer for Asar {
    fn rules(&self) -> Rules {
        Rules {
            max_name: 4095,
            alphabet: Alphabet::Utf8,
            allows_repeats: false,
            keeps_folder_records: true,
            keeps_special_entries: true,
            max_entry_size: u32::MAX.into(),
            ..Rules::OPEN
        }
    }

    fn prepare(&self, outline: &mut Outline, review: &mut Review) {
        let original = outline.original.as_ref();
        outline.entries.retain_mut(|entry| prepare_entry(entry, original, review));
        let json_len =
            |entry: &Entry| NODE_LEN + steps(entry).last().map_or(0, |own| own.len() as u64);
        if outline.entries.iter().map(json_len).sum::<u64>() > LONGEST_JSON {
            review.violation(
                None,
                "the header would take over 128 MiB; split the files between two archives",
            );
        }
        let positions = tree_positions(&outline.entries, review);
        let files = positions.iter().zip(&outline.entries);
        if !files.filter(|(_, entry)| entry.kind != Kind::Folder).map(|(at, _)| at).is_sorted() {
            review.warning(None, "the order changes, since an ASAR lists each folder in one piece");
        }
        let mut placed: Vec<_> = positions.into_iter().zip(outline.entries.drain(..)).collect();
        placed.sort_by(|(a, _), (b, _)| a.cmp(b));
        outline.entries.extend(placed.into_iter().map(|(_, entry)| entry));
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        let files: Vec<&Entry> =
            archive.entries().iter().filter(|entry| is_packed(entry)).collect();
        let placeholders = files.iter().map(|entry| Integrity::placeholder(entry.size));
        sink.reserve(header(archive, placeholders)?.len() as u64)?;
        let bodies = sink.put_entries(archive, &files, &Unframed { alignment: 1 })?;
        let sums = sum_bodies(sink, &bodies, Integrity::of)?;
        sink.put_header(header(archive, sums.into_iter())?)
    }
}

fn is_packed(entry: &Entry) -> bool {
    !matches!(entry.kind, Kind::Folder | Kind::Special)
}

fn forget(entry: &mut Entry, unwanted: &Attribute) {
    entry.attributes.retain(|attribute, _| attribute.key != unwanted.key);
}

/// Says whether the entry is kept.
fn prepare_entry(entry: &mut Entry, original: Option<&Archive>, review: &mut Review) -> bool {
    let is_executable = entry.attributes.integer(&MODE).is_some_and(|mode| mode & 0o100 != 0);
    let (link, is_unpacked) =
        (entry.attributes.bytes(&LINK), entry.attributes.bytes(&UNPACKED).is_some());
    if link.is_some_and(|link| str::from_utf8(link).is_err()) {
        review.violation(&entry.name, "Electron ASAR needs a link's target in UTF-8");
    }
    let is_in_place = entry.established
        && matches!(&entry.place, Place::Borrowed { archive, .. } if original.is_some_and(|own| own.is_same(archive)));
    match (entry.kind, link.is_some()) {
        (Kind::Special, false) if !is_unpacked => {
            review.loss(&entry.name, "this device would be left out, since an ASAR cannot hold it");
            return false;
        }
        (Kind::Special, false) if !entry.established => {
            review.warning(&entry.name, "its file must lie under this name beside the archive");
        }
        // The file stays where it is, and only its node is written.
        (Kind::File, _) if is_unpacked && is_in_place => {
            (entry.kind, entry.size, entry.place) = (Kind::Special, 0, Place::Empty);
        }
        (Kind::File, _) if is_unpacked => {
            review.warning(&entry.name, "this lay beside the archive, and will now be inside it");
            forget(entry, &UNPACKED);
        }
        _ => {}
    }
    forget(entry, &MODE);
    if is_executable && is_packed(entry) {
        entry.attributes.set_integer(&MODE, EXECUTABLE);
    }
    true
}

/// An entry's folders and its own name.
fn steps(entry: &Entry) -> Vec<&[u8]> {
    let name = entry.name.as_bytes();
    let name = name.strip_suffix(b"/").filter(|_| entry.kind == Kind::Folder).unwrap_or(name);
    name.split(|byte| *byte == b'/').collect()
}

/// For each entry, the nodes on its path, numbered by first appearance. These sort as the tree does.
fn tree_positions(entries: &[Entry], review: &mut Review) -> Vec<Vec<usize>> {
    // By its parent and its name, each node's number and whether it is a folder.
    let mut nodes = HashMap::default();
    let mut positions = Vec::with_capacity(entries.len());
    for entry in entries {
        let (steps, mut path) = (steps(entry), Vec::new());
        if steps.len() > DEEPEST {
            review.violation(&entry.name, format!("it lies over {DEEPEST} folders deep; move it"));
        }
        if !entry.established && steps.iter().any(|step| matches!(*step, b"" | b"." | b"..")) {
            review.violation(&entry.name, "a part of the name is empty or only dots; rename it");
        }
        for (depth, step) in (1..).zip(&steps) {
            let new = (nodes.len(), depth < steps.len() || entry.kind == Kind::Folder);
            let (number, is_folder) = *nodes.entry((path.last().copied(), *step)).or_insert(new);
            if is_folder != new.1 {
                review.violation(&entry.name, "a file and a folder have one name; rename one");
            }
            path.push(number);
        }
        positions.push(path);
    }
    positions
}

/// `sums` has one item for each file whose contents go into the archive.
fn header(archive: &Archive, mut sums: impl Iterator<Item = Integrity>) -> Result<Vec<u8>> {
    let (mut root, mut offset) = (Node { files: Some(Children::default()), ..Node::default() }, 0);
    for (_, entry) in archive.records() {
        let mut node = match entry.attributes.bytes(&UNPACKED) {
            Some(json) => serde_json::from_slice(json).map_err(|error| {
                Error::refused(format!("asar.unpacked is no node ({error})")).in_entry(&entry.name)
            })?,
            None => Node::default(),
        };
        match entry.kind {
            Kind::Folder => node.files = Some(Children::default()),
            Kind::Special => {
                node.link =
                    entry.attributes.bytes(&LINK).map(|to| String::from_utf8_lossy(to).into());
            }
            _ => {
                (node.size, node.offset) = (Some(entry.size), Some(format!("{offset}")));
                node.integrity = sums.next().map(Box::new);
                node.executable = entry.attributes.integer(&MODE).is_some();
                offset += entry.size;
            }
        }
        *steps(entry).into_iter().fold(&mut root, last_child) = node;
    }
    let json = root.to_json();
    let (mut header, padded) = (Vec::new(), json.len().next_multiple_of(4));
    [4, padded + 8, padded + 4, json.len()].into_iter().try_for_each(|len| header.put_u32(len))?;
    header.put_padded(json.as_bytes(), padded)?;
    Ok(header)
}

/// The child of this name. Entries come in the tree's order, so it is the last or a new one.
fn last_child<'a>(folder: &'a mut Node, name: &[u8]) -> &'a mut Node {
    let Children(children) = folder.files.get_or_insert_default();
    if children.last().is_none_or(|(last, _)| last.as_bytes() != name) {
        children.push((String::from_utf8_lossy(name).into(), Node::default()));
    }
    let last = children.len() - 1;
    &mut children[last].1
}
