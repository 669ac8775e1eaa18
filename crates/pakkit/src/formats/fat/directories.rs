//! The records that a tree's folders will hold, before any cluster is chosen.

use foldhash::{HashMap, HashSet};

use super::record::{self, CREATED, FOLDER, MODIFIED, Record, ShortName};
use super::volume::{Member, Scan};
use super::{FLAGS, SHORT_NAME};
use crate::archive::writer::Review;
use crate::archive::{Archive, Entry, MTIME, Place};
use crate::base::Name;
use crate::formats::tree::{Node, Tree};

const LONGEST_NAME: usize = 255;

/// What a node of the tree is stored as.
pub struct Listing<'a> {
    pub long_pieces: Vec<Record>,
    pub record: Record,
    /// The member of the edited disk whose clusters still hold its contents.
    pub in_place: Option<&'a Member>,
}

/// A listing for each node. The root's is never stored.
pub fn listings<'a>(
    tree: &Tree,
    old: Option<(&Archive, &'a Scan)>,
    review: &mut Review,
) -> Vec<Listing<'a>> {
    let members = old.map_or(&[][..], |(_, scan)| &scan.members);
    let by_path: HashMap<&[u8], &Member> = members.iter().map(|it| (&it.path[..], it)).collect();
    let mut files: Vec<_> = members.iter().filter(|it| !it.record.has(FOLDER)).map(Some).collect();
    let (mut listings, mut is_named) = (Vec::new(), Vec::new());
    for node in &tree.nodes {
        let entry = node.record.map(|(_, entry)| entry);
        let in_place = match (entry.map(|entry| &entry.place), old) {
            (Some(Place::Borrowed { archive, index }), Some((disk, _)))
                if archive.is_same(disk) =>
            {
                files.get_mut(*index).and_then(Option::take)
            }
            _ => None,
        };
        let earlier = in_place.or_else(|| by_path.get(node.path).copied());
        let fresh = Record::new(&[b' '; 11], if node.is_folder { FOLDER } else { 0 });
        let mut record = earlier.map_or(fresh, |member| member.record);
        entry.into_iter().for_each(|entry| apply_attributes(entry, &mut record, review));
        let has_old_name = |member: &&Member| {
            let asked = entry.and_then(|entry| entry.attributes.bytes(&SHORT_NAME));
            member.path == node.path && asked.is_none_or(|it| it == member.record.name().as_bytes())
        };
        let namesake = earlier.filter(has_old_name);
        let long_pieces = namesake.map(|member| member.long_pieces.clone()).unwrap_or_default();
        listings.push(Listing { long_pieces, record, in_place });
        is_named.push(namesake.is_some());
    }
    for folder in (0..tree.nodes.len()).filter(|&at| tree.nodes[at].is_folder) {
        let (named, unnamed): (Vec<_>, Vec<_>) = tree.members(folder).partition(|&at| is_named[at]);
        let taken = named.into_iter().map(|at| listings[at].record.short_name()).collect();
        name_members(tree, &unnamed, taken, &mut listings, review);
    }
    listings
}

fn apply_attributes(entry: &Entry, record: &mut Record, review: &mut Review) {
    let letters = entry.attributes.bytes(&FLAGS).unwrap_or(record.usual_letters());
    if !letters.iter().all(|letter| b"rhsa-".contains(&letter.to_ascii_lowercase())) {
        review.violation(&entry.name, "fat.flags takes the letters r, h, s and a, or a dash");
    }
    record.set_letters(letters);
    let modified = entry.attributes.integer(&MTIME);
    if modified != record.time(MODIFIED) {
        record.set_time(MODIFIED, modified);
        if modified.is_some() && record.time(MODIFIED).is_none() {
            review.warning(&entry.name, "its time is left out, since FAT's begin in 1980");
        }
    }
    let created = entry.attributes.integer(&super::CREATED);
    if created.is_some() && created != record.time(CREATED) {
        record.set_time(CREATED, created);
    }
}

/// Names of the 8.3 kind have the first claim on themselves, and aliases take what is left.
fn name_members(
    tree: &Tree,
    members: &[usize],
    mut taken: HashSet<ShortName>,
    listings: &mut [Listing],
    review: &mut Review,
) {
    let mut wishes: Vec<_> = members.iter().map(|&at| (Wish::of(&tree.nodes[at]), at)).collect();
    wishes.sort_by_key(|(wish, _)| (!wish.is_own, wish.short.is_none()));
    // One count for the whole folder keeps many similar names from being tried over and over.
    let mut numbers = 10..;
    for (Wish { name, short, is_own }, at) in wishes {
        let short = short.filter(|short| taken.insert(*short));
        if let Some(fault) = fault_in(name).or((is_own && short.is_none()).then_some(CLASH)) {
            review.violation(&Name::from(tree.nodes[at].path), format!("{fault}; rename it"));
            continue;
        }
        let short = short.or_else(|| {
            let mut aliases = (1..10).chain(&mut numbers).map(|it| record::alias(name, it));
            aliases.find(|alias| taken.insert(*alias))
        });
        let (short, listing) = (short.unwrap_or_default(), &mut listings[at]);
        let case = record::case_for(&short, name);
        listing.record.set_name(&short, case.unwrap_or(0));
        if case.is_none() {
            listing.long_pieces = record::pieces_for(name, &short);
        }
    }
}

const CLASH: &str = "another file has this as its short name";

struct Wish<'a> {
    name: &'a str,
    short: Option<ShortName>,
    /// The short name is the name itself.
    is_own: bool,
}

impl<'a> Wish<'a> {
    fn of(node: &Node<'a>) -> Self {
        let name = std::str::from_utf8(node.step).unwrap_or_default();
        let entry = node.record.map(|(_, entry)| entry);
        let is_established = entry.is_some_and(|entry| entry.established);
        // Only ASCII means the same in every code page.
        let own = record::short_form(name).filter(|_| is_established || name.is_ascii());
        // An entry that was renamed still has the short form of its old name.
        let stated = entry.filter(|entry| is_established || (entry.is_added && own.is_none()));
        let stated = stated.and_then(|entry| entry.attributes.bytes(&SHORT_NAME));
        let stated = stated.and_then(|text| record::short_form(std::str::from_utf8(text).ok()?));
        Self { name, short: stated.or(own), is_own: stated.is_none() && own.is_some() }
    }
}

fn fault_in(name: &str) -> Option<&'static str> {
    if name.is_empty() {
        Some("a FAT disk needs names in UTF-8, and none that is empty")
    } else if name.encode_utf16().count() > LONGEST_NAME {
        Some("a name on a FAT disk has up to 255 characters")
    } else if name.contains(|c: char| c.is_ascii_control() || r#""*:<>?\|"#.contains(c)) {
        Some(r#"a name on a FAT disk cannot hold a control character or one of "*:<>?\|"#)
    } else {
        name.ends_with(['.', ' ']).then_some("a name on a FAT disk cannot end in a dot or a space")
    }
}
