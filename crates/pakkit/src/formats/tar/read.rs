//! Making entries of a tar's members.

use super::pax::Overrides;
use super::walk::{Item, Member, Walk, damaged, number, too_long};
use super::{DEVICE, GID, GROUP, LONGEST_EXTENSION, PAX, TYPE, UID, USER, sparse, usual_mode};
use crate::archive::lookup::Lookup;
use crate::archive::{
    Archive, Entry, Index, Kind, LINK, Locator, MODE, MTIME, Piece, Place, Stored, Window,
};
use crate::base::name::without_root;
use crate::base::{Error, ErrorKind, Name, Result};

/// `is_whole` says that the file is known not to be cut short, and `file_len` is its length before
/// it was unwrapped.
pub(super) fn index(index: &mut Index, is_whole: bool, file_len: u64) -> Result<()> {
    // Compression lets a small file spell more names than any memory holds.
    let (mut text_len, most_text) = (0, (128 << 20) + 8 * file_len);
    let source = index.source.clone();
    // The lookup is made only once a hard link asks for it.
    let (mut walk, mut lookup, mut globals) = (Walk::new(&source, 0), None, Vec::new());
    index.locator = Some(Box::new(SparseFiles));
    loop {
        let at = walk.at;
        match walk.next() {
            Ok(Item::Member(member)) => {
                index.job.check()?;
                let target = member.is_hard_link().then(|| {
                    let lookup = lookup.get_or_insert_with(|| Lookup::new(&index.entries));
                    latest(lookup, &index.entries, &member.link())
                });
                let entry = entry(&member, target.flatten().map(|at| &index.entries[at]));
                let texts = [&LINK, &USER, &GROUP, &PAX].map(|key| entry.attributes.bytes(key));
                text_len +=
                    entry.name.len() + texts.iter().flatten().map(|it| it.len()).sum::<usize>();
                if text_len as u64 > most_text {
                    return Err(too_long("the names and pax records", text_len as u64, most_text));
                }
                let is_listed = entry.kind != Kind::Folder;
                index.push(entry)?;
                lookup.iter_mut().filter(|_| is_listed).for_each(|it| it.extend(&index.entries));
            }
            Ok(Item::Global(records)) => {
                let is_leading = index.entries.is_empty() && index.folders.is_empty();
                note_globals(records, is_leading, &mut globals);
            }
            Ok(Item::End(end)) => {
                index.end = Some(end);
                if let len @ 1.. = source.len() - end {
                    let warning =
                        format!("{len} bytes follow the tar's end, and belong to no entry");
                    index.warnings.push(warning);
                }
                break;
            }
            Err(_) if is_whole && at == source.len() => {
                index.warnings.push("the tar lacks its end mark".into());
                break;
            }
            Err(error) if walk.at > 0 && error.kind() == ErrorKind::Damaged => {
                index.report(error.at(walk.at));
                break;
            }
            Err(error) => return Err(error.at(walk.at)),
        }
    }
    index.attributes.set_text(&PAX, &globals);
    Ok(())
}

/// A save puts all global records first, so of a later header it may keep only those that change
/// no entry. The others are in the entries' attributes.
fn note_globals(mut records: Vec<u8>, is_leading: bool, all: &mut Vec<u8>) {
    if !is_leading {
        let mut overrides = Overrides::default();
        overrides.take(&records);
        records = overrides.other_records;
    }
    let records = &records[..records.iter().rposition(|byte| *byte != 0).map_or(0, |at| at + 1)];
    if (all.len() + records.len()) as u64 <= LONGEST_EXTENSION {
        all.extend(records);
    }
}

/// The position of the last entry that `name` means on disk.
pub(super) fn latest(lookup: &Lookup, entries: &[Entry], name: &Name) -> Option<usize> {
    let name = without_root(name.as_bytes());
    lookup.alike(entries, name).find(|at| without_root(entries[*at].name.as_bytes()) == name)
}

fn entry(member: &Member, link_target: Option<&Entry>) -> Entry {
    let (name, len) = (member.name(), member.len);
    let mut entry = match (member.kind(), &member.overrides.sparse) {
        // D is a folder of an incremental backup, with a list of what it held.
        (b'5' | b'D', _) => Entry::bare(name, Kind::Folder),
        // A hard link is listed as a file.
        _ if member.is_hard_link() => match link_target.filter(|it| it.kind == Kind::File) {
            Some(target) => Entry::new(name, target.size, target.place.clone()),
            None => special(name, member),
        },
        // V is the label of a volume.
        (b'2'..=b'6' | b'V', _) => special(name, member),
        (b'M', _) => {
            let error = Error::unsupported("this is the rest of a file from an earlier volume");
            Entry::new(name, len, Place::Broken(error.advise("unpack all volumes with GNU tar")))
        }
        (_, Some(sparse)) => {
            Entry::new(name, sparse.size, Place::Located { key: member.span.start, len })
        }
        // Before ustar, a closing slash was all that marked a folder.
        (0 | b'0', _) if len == 0 && name.as_bytes().ends_with(b"/") => {
            Entry::bare(name, Kind::Folder)
        }
        _ => Entry::plain(name, member.data, len),
    };
    set_attributes(member, &mut entry);
    entry
}

fn special(name: Name, member: &Member) -> Entry {
    let mut entry = Entry::bare(name, Kind::Special);
    entry.attributes.set_text(&LINK, member.link().as_bytes());
    if member.kind() != b'2' {
        entry.attributes.set_integer(&TYPE, member.kind());
    }
    if let (Ok(Some(major @ ..0x8000_0000)), Ok(Some(minor))) =
        (member.header.device_major(), member.header.device_minor())
        && (major, minor) != (0, 0)
    {
        entry.attributes.set_integer(&DEVICE, i64::from(major) << 32 | i64::from(minor));
    }
    entry
}

fn set_attributes(Member { header, overrides, .. }: &Member, entry: &mut Entry) {
    let (attributes, old) = (&mut entry.attributes, header.as_old());
    let id = |field: &[u8]| number(field).filter(|id| *id > 0);
    for (attribute, value) in [
        (&MTIME, overrides.mtime.or(number(&old.mtime))),
        (&UID, overrides.uid.or(id(&old.uid))),
        (&GID, overrides.gid.or(id(&old.gid))),
    ] {
        value
            .filter(|it| *it != 0)
            .into_iter()
            .for_each(|it| attributes.set_integer(attribute, it));
    }
    let mode = number(&old.mode).map(|mode| mode & 0o7777);
    if let Some(mode) = mode.filter(|mode| *mode != i64::from(usual_mode(entry.kind))) {
        attributes.set_integer(&MODE, mode);
    }
    for (attribute, text) in [
        (&USER, overrides.user.as_deref().or(header.username_bytes())),
        (&GROUP, overrides.group.as_deref().or(header.groupname_bytes())),
        (&PAX, Some(&overrides.other_records[..])),
    ] {
        attributes.set_text(attribute, text.unwrap_or_default());
    }
}

/// Reads a sparse file's headers again when it is needed, so that no map stays in memory.
struct SparseFiles;

impl Locator for SparseFiles {
    fn locate<'a>(
        &'a self,
        archive: &'a Archive,
        _: &Entry,
        key: u64,
        _: &mut Window,
    ) -> Result<Stored<'a>> {
        let source = &archive.index().source;
        match Walk::new(source, key).next()? {
            Item::Member(member) => Ok(Piece::whole(sparse::expand(source, *member)?).into()),
            _ => Err(damaged("the entry's header is missing").at(key)),
        }
    }
}
