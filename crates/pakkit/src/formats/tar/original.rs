//! What an edit copies from the old tar as it is: hard links, holes, exact times and all.

use std::ops::Range;

use foldhash::HashMap;

use super::PAX;
use super::read::latest;
use super::walk::{Item, Walk};
use crate::archive::lookup::Lookup;
use crate::archive::{Archive, Entry, Kind, Place};
use crate::base::Name;

/// How one record of the new tar is written.
pub enum Output<'a> {
    Afresh(&'a Entry),
    /// Members of the old tar, one or several in a row.
    Copy(Range<u64>),
}

/// A member of the old tar that can be copied.
struct Old {
    span: Range<u64>,
    /// For a hard link to a file: that file's name and position.
    target: Option<(Name, usize)>,
}

/// Says for each of `archive`'s records whether it can be copied from `original`.
pub fn outputs<'a>(archive: &'a Archive, original: &Archive) -> Vec<Output<'a>> {
    if original.attributes().bytes(&PAX) != archive.attributes().bytes(&PAX) {
        return archive.records().map(|(_, entry)| Output::Afresh(entry)).collect();
    }
    let (files, folders) = members(original);
    // By new position: the old one, if the entry is copied.
    let (mut outputs, mut copied_from) = (Vec::new(), Vec::new());
    let entries = archive.entries();
    let mut lookup = Lookup::new(&[]);
    for (position, entry) in archive.records() {
        let (old_position, old) = match &entry.place {
            Place::Borrowed { archive: home, index } if home.is_same(original) => {
                (Some(*index), files.get(*index).map(|old| (&home.entries()[*index], old)))
            }
            _ if entry.kind == Kind::Folder => {
                (None, folders.get(&entry.name).map(|(entry, old)| (*entry, old)))
            }
            _ => (None, None),
        };
        // A hard link stays one only while its name leads to the same bytes.
        let finds = |(name, target): &(Name, usize)| {
            latest(&lookup, entries, name).is_some_and(|at| copied_from[at] == Some(*target))
        };
        let old = old.filter(|(was, old)| {
            was.name == entry.name
                && was.attributes == entry.attributes
                && old.target.iter().all(finds)
        });
        match (old, outputs.last_mut()) {
            (Some((_, old)), Some(Output::Copy(run))) if run.end == old.span.start => {
                run.end = old.span.end
            }
            (Some((_, old)), _) => outputs.push(Output::Copy(old.span.clone())),
            (None, _) => outputs.push(Output::Afresh(entry)),
        }
        if let Some(position) = position {
            copied_from.push(old.and(old_position));
            lookup.extend(&entries[..=position]);
        }
    }
    outputs
}

/// The members by position, and the folders by name, up to any damage or later global header.
fn members(original: &Archive) -> (Vec<Old>, HashMap<&Name, (&Entry, Old)>) {
    let (source, entries) = (&original.index().source, original.entries());
    let (mut files, mut folders, mut lookup) = (Vec::new(), HashMap::default(), Lookup::new(&[]));
    let (mut walk, mut records) = (Walk::new(source, 0), original.records());
    loop {
        let member = match walk.next() {
            Ok(Item::Member(member)) if member.span.end <= source.len() => member,
            Ok(Item::Global(_)) if files.is_empty() && folders.is_empty() => continue,
            _ => return (files, folders),
        };
        match records.next() {
            Some((Some(position), entry)) => {
                let link =
                    (member.is_hard_link() && entry.kind == Kind::File).then(|| member.link());
                let target =
                    link.and_then(|name| latest(&lookup, entries, &name).map(|at| (name, at)));
                files.push(Old { span: member.span, target });
                lookup.extend(&entries[..=position]);
            }
            Some((None, folder)) => {
                _ = folders.insert(&folder.name, (folder, Old { span: member.span, target: None }))
            }
            None => return (files, folders),
        }
    }
}
