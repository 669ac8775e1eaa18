//! Writing a VPK: the order that its tree imposes, the contents, and the directory file.

mod contents;
mod parts;

use foldhash::{HashMap, HashMapExt};

use super::hashes::FILE_HASHES_LEN;
use super::header::Header;
use super::set::USUAL_PART_SIZE;
use super::tree::{EMBEDDED, MAX_NAME, Path};
use super::{PART_SIZE, PRELOAD, SIGNATURE, VERSION, Vpk, hashes};
use crate::archive::writer::{Outline, Review, Rules, Sink, Writer};
use crate::archive::{Archive, Entry};
use crate::base::Result;
use contents::{Contents, body_len, preload_len};

/// Offsets and lengths have 32 bits.
const MAX_DATA: u64 = u32::MAX as u64;

impl Writer for Vpk {
    fn rules(&self) -> Rules {
        Rules { max_name: MAX_NAME, max_entry_size: MAX_DATA, can_split: true, ..Rules::OPEN }
    }

    fn prepare(&self, outline: &mut Outline, review: &mut Review) {
        if outline.attributes.integer(&SIGNATURE).is_some() {
            review.loss(None, "the signature would be left out, since it takes its owner's key");
            outline.attributes.retain(|attribute, _| attribute.key != SIGNATURE.key);
        }
        for entry in &mut outline.entries {
            if entry.name.as_bytes().is_empty() {
                review.violation(None, "an entry has no name, which Valve VPK needs; rename it");
            }
            match preload_len(entry) {
                0 => entry.attributes.retain(|attribute, _| attribute.key != PRELOAD.key),
                len => entry.attributes.set_integer(&PRELOAD, len.cast_signed()),
            }
        }
        warn_of_capitals(&outline.entries, review);
        let was_ordered = group_for_tree(&mut outline.entries);
        if !was_ordered && !outline.is_from_folder && outline.original.is_none() {
            review.warning(
                None,
                "the order changes, since Valve VPK groups entries by extension and folder",
            );
        }
        split_if_too_large(outline, review);
        if let (Some(0), [first, ..]) = (outline.attributes.integer(&VERSION), &outline.entries[..])
            && first.name.as_bytes().iter().any(u8::is_ascii_control)
        {
            let cause = "a VPK without a header is told by its first name, which must be text";
            review.violation(&first.name, format!("{cause}; rename it"));
        }
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        let version = archive.attributes().integer(&VERSION).map_or(2, |version| version as u32);
        let mut contents = Contents::new(archive);
        let tree_len = contents.tree()?.len() as u64;
        let part_size = parts::size_to_use(archive, sink)?;
        sink.reserve(Header::len(version) + tree_len)?;
        let data_start = sink.position();
        let chunks = match part_size {
            Some(size) => parts::put(&mut contents, size, version == 2, sink)?,
            None => {
                let all: Vec<usize> = (0..archive.entries().len()).collect();
                contents.put(&all, EMBEDDED, sink)?;
                // The MD5 of the whole file covers the data, so it needs no chunk hashes.
                Vec::new()
            }
        };
        let (data_len, table) = (sink.position() - data_start, hashes::chunk_table(&chunks)?);
        let header =
            Header::new(version, [tree_len, data_len, table.len() as u64, FILE_HASHES_LEN, 0]);
        sink.patch(0, &header.to_bytes()?)?;
        sink.patch(header.tree.start, &contents.tree()?)?;
        if version == 2 {
            sink.put(&table)?;
            hashes::put_file_hashes(&header, sink)?;
        }
        Ok(())
    }
}

/// Source turns the name that it seeks into lower case, but not those in the tree.
fn warn_of_capitals(entries: &[Entry], review: &mut Review) {
    let has_capital = |entry: &&Entry| entry.name.as_bytes().iter().any(u8::is_ascii_uppercase);
    let mut new_names = entries.iter().filter(|entry| !entry.established).filter(has_capital);
    let Some(first) = new_names.next() else { return };
    let others = match new_names.count() {
        0 => "rename it".into(),
        count => format!("rename it and {count} more"),
    };
    let cause = "Source never finds an entry whose name has a capital letter";
    review.warning(&first.name, format!("{cause}; {others} in lower case"));
}

/// Moves each entry up to the earlier ones of its extension and folder, so that a tree that was
/// read keeps its order. Says whether all were in place already.
fn group_for_tree(entries: &mut Vec<Entry>) -> bool {
    let (mut extensions, mut folders) = (HashMap::new(), HashMap::new());
    let rank = |(at, entry)| {
        let Path { extension, folder, .. } = Path::of(Entry::name(entry));
        (
            *extensions.entry(extension).or_insert(at),
            *folders.entry((extension, folder)).or_insert(at),
        )
    };
    let ranks: Vec<(usize, usize)> = entries.iter().enumerate().map(rank).collect();
    if ranks.is_sorted() {
        return true;
    }
    let mut ranks = ranks.into_iter();
    let mut ranked: Vec<_> = entries.drain(..).map(|entry| (ranks.next(), entry)).collect();
    ranked.sort_by_cached_key(|(rank, _)| *rank);
    entries.extend(ranked.into_iter().map(|(_, entry)| entry));
    false
}

fn data_len(entries: &[Entry]) -> u64 {
    entries.iter().map(body_len).fold(0, u64::saturating_add)
}

fn split_if_too_large(outline: &mut Outline, review: &mut Review) {
    let len = data_len(&outline.entries);
    let too_large =
        format!("there are {len} bytes of contents, but one VPK file holds under 4 GiB");
    match outline.attributes.integer(&PART_SIZE) {
        _ if len <= MAX_DATA => {}
        Some(0) => review.violation(None, format!("{too_large}; choose a part size")),
        Some(_) => {}
        None => {
            review.warning(None, format!("{too_large}, so they go into parts of 200 MiB"));
            outline.attributes.set_integer(&PART_SIZE, USUAL_PART_SIZE.cast_signed());
        }
    }
}
