//! Writing ustar, with an extension entry for whatever does not fit its header.

use std::borrow::Cow;

use ::tar::{EntryType, Header};

use super::original::{Output, outputs};
use super::pax::Overrides;
use super::{BLOCK, DEVICE, GID, GROUP, PAX, TYPE, Tar, UID, USER, pax, usual_mode};
use crate::archive::writer::{Alphabet, Body, Framing, Rules, Sink, Writer};
use crate::archive::{Archive, Attribute, Entry, Kind, LINK, MODE, MTIME};
use crate::base::Result;

const LARGEST_SHORT_FIELD: i64 = 0o7_777_777;
const LARGEST_LONG_FIELD: i64 = 0o77_777_777_777;

/// Marks the stand-in for a run of the old tar, whose contents have their headers already.
static IS_COPY: Attribute = Attribute::integer("tar.copy", 1, 1);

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
        let records = match sink.original() {
            Some(original) => {
                outputs(archive, original).into_iter().map(|it| record(it, original)).collect()
            }
            None => archive
                .records()
                .map(|(_, entry)| Ok(Cow::Borrowed(entry)))
                .collect::<Result<Vec<_>>>(),
        }?;
        let mut headers = Headers::default();
        headers.globals.take(global);
        sink.put_entries(archive, &records, &headers)?;
        sink.reserve(2 * BLOCK).map(drop)
    }
}

fn record<'a>(output: Output<'a>, original: &Archive) -> Result<Cow<'a, Entry>> {
    match output {
        Output::Afresh(entry) => Ok(Cow::Borrowed(entry)),
        Output::Copy(run) => {
            let bytes = original.index().source.slice(run.start, run.end - run.start)?;
            let mut entry = Entry::detached("", bytes);
            entry.attributes.set_integer(&IS_COPY, 1);
            Ok(Cow::Owned(entry))
        }
    }
}

#[derive(Default)]
struct Headers {
    /// Each entry must state for itself what these would otherwise override.
    globals: Overrides,
}

impl Framing for Headers {
    fn alignment(&self) -> u64 {
        BLOCK
    }

    fn header(&self, entry: &Entry, _: &Body, out: &mut Vec<u8>) -> Result<()> {
        let (attributes, globals) = (&entry.attributes, &self.globals);
        if attributes.integer(&IS_COPY).is_some() {
            return Ok(());
        }
        let mut header = Header::new_ustar();
        let mut pax = Vec::from(attributes.bytes(&PAX).unwrap_or_default());
        let mut number = |key: &str, value: Option<i64>, global: Option<i64>, largest: i64| {
            let value = value.unwrap_or(0);
            let fits = (0..=largest).contains(&value);
            if !fits || global.is_some() {
                pax::put_record(&mut pax, key.as_bytes(), value.to_string().as_bytes());
            }
            if fits { value.unsigned_abs() } else { 0 }
        };
        let (short, long) = (LARGEST_SHORT_FIELD, LARGEST_LONG_FIELD);
        header.set_size(number("size", entry.size.try_into().ok(), globals.size, long));
        header.set_mtime(number("mtime", attributes.integer(&MTIME), globals.mtime, long));
        header.set_uid(number("uid", attributes.integer(&UID), globals.uid, short));
        header.set_gid(number("gid", attributes.integer(&GID), globals.gid, short));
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
            for (field, key, attribute, global) in [
                (&mut ustar.uname, b"uname", &USER, &globals.user),
                (&mut ustar.gname, b"gname", &GROUP, &globals.group),
            ] {
                let name = attributes.bytes(attribute).unwrap_or_default();
                if !fill(&mut field[..31], name) || global.is_some() {
                    pax::put_record(&mut pax, key, name);
                }
            }
            // GNU's long names hold any bytes, where pax's must be UTF-8.
            let (name, link) = (entry.name.as_bytes(), attributes.bytes(&LINK).unwrap_or_default());
            for (field, kind, key, text, global) in [
                (&mut ustar.linkname, EntryType::GNULongLink, "linkpath", link, &globals.link),
                (&mut ustar.name, EntryType::GNULongName, "path", name, &globals.path),
            ] {
                match (fill(field, text), global) {
                    (_, Some(_)) => pax::put_record(&mut pax, key.as_bytes(), text),
                    (false, None) => put_extension(out, kind, &[text, b"\0"].concat()),
                    (true, None) => {}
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
