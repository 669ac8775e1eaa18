//! Writing ustar, with an extension entry for whatever does not fit its header.

use ::tar::{EntryType, Header};

use super::{BLOCK, DEVICE, GID, GROUP, PAX, TYPE, Tar, UID, USER, usual_mode};
use crate::archive::writer::{Alphabet, Body, Framing, Rules, Sink, Writer};
use crate::archive::{Archive, Entry, Kind, LINK, MODE, MTIME};
use crate::base::Result;

const LARGEST_SHORT_FIELD: i64 = 0o7_777_777;
const LARGEST_LONG_FIELD: i64 = 0o77_777_777_777;

impl Writer for Tar {
    fn rules(&self) -> Rules {
        Rules {
            alphabet: Alphabet::Anything,
            keeps_folder_records: true,
            keeps_special_entries: true,
            ..Rules::OPEN
        }
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        let global = archive.attributes().bytes(&PAX).unwrap_or_default();
        sink.put_record(|out| {
            put_extension(out, EntryType::XGlobalHeader, global);
            Ok(())
        })?;
        let records: Vec<&Entry> = archive.records().map(|(_, entry)| entry).collect();
        sink.put_entries(archive, &records, self)?;
        sink.reserve(2 * BLOCK).map(drop)
    }
}

impl Framing for Tar {
    fn alignment(&self) -> u64 {
        BLOCK
    }

    fn header(&self, entry: &Entry, _: &Body, out: &mut Vec<u8>) -> Result<()> {
        let attributes = &entry.attributes;
        let mut header = Header::new_ustar();
        let mut pax = Vec::from(attributes.bytes(&PAX).unwrap_or_default());
        let mut number = |key: &str, value: Option<i64>, largest: i64| match value.unwrap_or(0) {
            value if (0..=largest).contains(&value) => value.unsigned_abs(),
            value => {
                put_pax_record(&mut pax, key.as_bytes(), value.to_string().as_bytes());
                0
            }
        };
        header.set_size(number("size", entry.size.try_into().ok(), LARGEST_LONG_FIELD));
        header.set_mtime(number("mtime", attributes.integer(&MTIME), LARGEST_LONG_FIELD));
        header.set_uid(number("uid", attributes.integer(&UID), LARGEST_SHORT_FIELD));
        header.set_gid(number("gid", attributes.integer(&GID), LARGEST_SHORT_FIELD));
        header
            .set_mode(attributes.integer(&MODE).map_or(usual_mode(entry.kind), |mode| mode as u32));
        header.set_entry_type(match entry.kind {
            Kind::Folder => EntryType::Directory,
            Kind::Special => attributes
                .integer(&TYPE)
                .map_or(EntryType::Symlink, |byte| EntryType::new(byte as u8)),
            _ => EntryType::Regular,
        });
        if let Some(ustar) = header.as_ustar_mut() {
            let device = attributes.integer(&DEVICE).unwrap_or(0);
            ustar.set_device_major((device >> 32) as u32);
            ustar.set_device_minor(device as u32);
            for (field, key, attribute) in
                [(&mut ustar.uname, b"uname", &USER), (&mut ustar.gname, b"gname", &GROUP)]
            {
                let name = attributes.bytes(attribute).unwrap_or_default();
                if !fill(&mut field[..31], name) {
                    put_pax_record(&mut pax, key, name);
                }
            }
            // GNU's long names hold any bytes, where pax's must be UTF-8.
            let link = attributes.bytes(&LINK).unwrap_or_default();
            for (field, kind, text) in [
                (&mut ustar.linkname, EntryType::GNULongLink, link),
                (&mut ustar.name, EntryType::GNULongName, entry.name.as_bytes()),
            ] {
                if !fill(field, text) {
                    put_extension(out, kind, &[text, b"\0"].concat());
                }
            }
        }
        put_extension(out, EntryType::XHeader, &pax);
        header.set_cksum();
        out.extend_from_slice(header.as_bytes());
        Ok(())
    }
}

/// Copies as much of `text` as fits, and says whether that was all.
fn fill(field: &mut [u8], text: &[u8]) -> bool {
    let len = field.len().min(text.len());
    field[..len].copy_from_slice(&text[..len]);
    len == text.len()
}

fn put_extension(out: &mut Vec<u8>, kind: EntryType, data: &[u8]) {
    if data.is_empty() {
        return;
    }
    let is_gnu = kind.is_gnu_longname() || kind.is_gnu_longlink();
    let mut header = if is_gnu { Header::new_gnu() } else { Header::new_ustar() };
    fill(&mut header.as_old_mut().name, if is_gnu { b"././@LongLink" } else { b"PaxHeader" });
    header.set_entry_type(kind);
    header.set_size(data.len() as u64);
    header.set_mode(usual_mode(Kind::File));
    header.set_uid(0);
    header.set_gid(0);
    header.set_cksum();
    out.extend_from_slice(header.as_bytes());
    out.extend_from_slice(data);
    out.resize(out.len() + data.len().next_multiple_of(BLOCK as usize) - data.len(), 0);
}

/// Appends `LENGTH KEY=VALUE\n`, where the length counts its own digits too.
pub(super) fn put_pax_record(out: &mut Vec<u8>, key: &[u8], value: &[u8]) {
    let rest = key.len() + value.len() + b" =\n".len();
    let digits = |number: usize| number.ilog10() as usize + 1;
    let len = rest + digits(rest + digits(rest));
    out.extend([len.to_string().as_bytes(), b" ", key, b"=", value, b"\n"].concat());
}
