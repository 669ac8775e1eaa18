//! Making TR-DOS files of a draft's entries, or saying why that cannot be done.

use super::file::{BASIC, NAME_WIDTH, split_name};
use super::{
    AUTOSTART, DELETED, FIRST_SECTOR, MAX_SECTORS, PROGRAM_LENGTH, SECTOR, SECTORS, SLACK, START,
    STATED_LENGTH, TRACK, file, hobeta, trd,
};
use crate::archive::writer::{Outline, Review};
use crate::archive::{Archive, Attribute, Attributes, Entry, Origin, Place};
use crate::base::{Name, platform};

const CODE: u8 = b'C';
const SCREEN_LEN: u64 = 6912;
const SCREEN_ADDRESS: u16 = 16384;
/// The start of the memory that the video circuit does not slow down.
const USUAL_ADDRESS: u16 = 32768;

pub fn files(outline: &mut Outline, review: &mut Review) {
    if outline.original.is_none()
        && let Some(hidden) = trd::hidden_data(&outline.attributes)
    {
        review.warning(None, format!("the copy lacks {hidden}"));
    }
    let mut renamed = Vec::new();
    for (at, entry) in outline.entries.iter_mut().enumerate() {
        // Disks, SCL and Hobeta allow the same odd names.
        entry.established |= entry.attributes.integer(&SECTORS).is_some()
            || (outline.is_from_folder && is_named_by_manifest(entry));
        let is_replaced = !outline.is_from_folder && entry.attributes.integer(&SECTORS).is_none();
        if let (true, count @ 1..) = (is_replaced, file::tail_sectors(entry)) {
            let message = format!("it keeps the {count} sectors of trdos.tail after its contents");
            review.warning(&entry.name, format!("{message}; remove it first to drop them"));
        }
        if split_name(&entry.name).is_none()
            && (unwrap_hobeta(entry, review) || shorten_extension(entry, review))
        {
            renamed.push(at);
        }
        if let Some(kind) = check_name(&entry.name, review) {
            fit_attributes(entry, kind, review);
            check_size(entry, review);
        }
    }
    if outline.original.is_some() && outline.entries.len() <= 2 * super::MAX_FILES {
        replace_namesakes(&mut outline.entries, &renamed);
    }
}

fn is_named_by_manifest(entry: &Entry) -> bool {
    let name = platform::os_string(entry.name.as_bytes());
    matches!(&entry.place, Place::Disk(path) if !path.ends_with(name))
}

/// A file that is added under a name that it gets only now still replaces the file of that name.
fn replace_namesakes(entries: &mut Vec<Entry>, renamed: &[usize]) {
    let first_new = renamed.first().copied().unwrap_or(0);
    let mut replaced = Vec::new();
    for &at in renamed.iter().rev() {
        let is_namesake = |old: &Entry| old.established && old.name == entries[at].name;
        let old = entries[..first_new].iter().position(is_namesake);
        if let Some(old) = old.filter(|old| !replaced.contains(old)) {
            entries[old] = entries.remove(at);
            replaced.push(old);
        }
    }
}

/// Turns an entry such as `game.$C` into the file that it holds.
fn unwrap_hobeta(entry: &mut Entry, review: &mut Review) -> bool {
    if !matches!(entry.name.as_bytes(), [.., b'.', b'$', _]) || entry.size > hobeta::MAX_LEN {
        return false;
    }
    let index = Archive::gather(entry.name.to_string(), Default::default(), vec![entry.clone()]);
    let outer = Archive::new(index, None, Origin::None);
    let is_sound = |inner: &Archive| {
        inner.info().id == hobeta::ID && inner.entries().iter().all(|it| it.problem().is_none())
    };
    let Some(inner) = outer.open_nested(0).ok().filter(is_sound) else { return false };
    let inner = Entry { established: true, ..inner.lend(0) };
    review.warning(
        &entry.name,
        format!("this Hobeta file is stored as {}, which it holds", inner.name),
    );
    *entry = inner;
    true
}

/// By custom, the second and third letters of an extension take the place of the load address.
fn shorten_extension(entry: &mut Entry, review: &mut Review) -> bool {
    let name = entry.name.as_bytes();
    let Some(dot) = name.iter().rposition(|byte| *byte == b'.').filter(|dot| *dot <= NAME_WIDTH)
    else {
        return false;
    };
    let letters = match name[dot + 1..] {
        // As a type, B would make a BASIC program of a BIN or a BMP.
        [BASIC, ..] => return false,
        [_, second] => [second, b' '],
        [_, second, third] => [second, third],
        _ => return false,
    };
    let short = Name::from(&name[..dot + 2]);
    review
        .loss(&entry.name, format!("it would be named {short}, since a TR-DOS type is one letter"));
    if entry.attributes.integer(&START).is_none() {
        entry.attributes.set_integer(&START, u16::from_le_bytes(letters));
    }
    entry.name = short;
    true
}

/// The type, if the name fits.
fn check_name(name: &Name, review: &mut Review) -> Option<u8> {
    let objection = match split_name(name) {
        None => "a TR-DOS name has up to 8 bytes, a dot and a one-letter type, such as B for BASIC or C for code".into(),
        Some((stem, _)) if stem.len() > NAME_WIDTH => {
            format!("the name has {} bytes before its type, but TR-DOS allows {NAME_WIDTH}", stem.len())
        }
        Some(([.., b' '], _)) => "TR-DOS takes spaces at the end of a name for padding".into(),
        Some((_, kind)) => return Some(kind),
    };
    review.violation(name, objection + "; rename it");
    None
}

fn remove(attributes: &mut Attributes, unwanted: &Attribute) -> bool {
    let was_there = attributes.get(unwanted.key).is_some();
    attributes.retain(|attribute, _| attribute.key != unwanted.key);
    was_there
}

fn fit_attributes(entry: &mut Entry, kind: u8, review: &mut Review) {
    let foreign: &[&Attribute] =
        if kind == BASIC { &[&START] } else { &[&AUTOSTART, &PROGRAM_LENGTH] };
    for attribute in foreign {
        if remove(&mut entry.attributes, attribute) {
            review.loss(
                &entry.name,
                format!("a file of this type has no place for {}", attribute.key),
            );
        }
    }
    if kind == CODE && entry.attributes.integer(&START).is_none() {
        let address = if entry.size == SCREEN_LEN { SCREEN_ADDRESS } else { USUAL_ADDRESS };
        entry.attributes.set_integer(&START, address);
        review.warning(
            &entry.name,
            format!("it will load at {address}; trdos.start sets another address"),
        );
    }
    if matches!(kind, b'b' | b'c') && !entry.established {
        review.warning(&entry.name, "TR-DOS knows BASIC and code only by a capital B or C");
    }
    // A manifest still has these after the file that they describe has been edited.
    let (used, allocation) =
        (file::used_len(entry), file::sectors(entry).saturating_mul(SECTOR as u64));
    let slack = entry.attributes.bytes(&SLACK).map_or(0, |slack| slack.len() as u64);
    let stated = entry.attributes.integer(&STATED_LENGTH).map(i64::unsigned_abs);
    let stale = [
        (&SLACK, slack > used.wrapping_neg() % SECTOR as u64),
        (&STATED_LENGTH, stated.is_some_and(|len| len <= entry.size || entry.size != allocation)),
    ];
    for (attribute, _) in stale.into_iter().filter(|(_, is_stale)| *is_stale) {
        remove(&mut entry.attributes, attribute);
        review
            .warning(&entry.name, format!("{} no longer fits it, and is left out", attribute.key));
    }
    for attribute in [&TRACK, &FIRST_SECTOR, &DELETED] {
        remove(&mut entry.attributes, attribute);
    }
}

fn check_size(entry: &mut Entry, review: &mut Review) {
    match u8::try_from(file::sectors(entry)) {
        Ok(sectors) => entry.attributes.set_integer(&SECTORS, sectors),
        Err(_) => review.violation(
            &entry.name,
            format!(
                "its {} bytes take {} sectors, but a TR-DOS file has {MAX_SECTORS} at most ({} bytes); split it",
                entry.size,
                file::sectors(entry),
                MAX_SECTORS * SECTOR
            ),
        ),
    }
}
