//! A pack in a file or in memory, read through the `pkit` crate.

use std::borrow::Cow;
use std::ops::Range;

use pkit::layout::{Contents, Found, Header, Record, Records, STORED};

use super::{METHODS, PROGRAM_SIZE, find_pack, removals};
use crate::archive::{Checksum, Codec, Entry, Index, Place, Source};
use crate::base::{Error, Name, Remedy, Result};

const RESTORE: &str = "restore the pack from another copy";
const UPGRADE: &str = "read it with a newer pakkit";

/// A pack of which only the header has been read.
pub(crate) struct Pack {
    /// From the header on. Offsets count from there.
    source: Source,
    /// Of the header in the file, which may begin with a program.
    start: u64,
    header: Header,
}

impl Pack {
    pub fn open(file: Source) -> Result<Self> {
        let Range { start, end } = find_pack(&file).unwrap_or(0..file.len());
        let source = file.slice(start, end - start)?;
        let header = Header::parse(&source.read("the header", 0, Header::LEN as u64)?)
            .map_err(|error| explain(error).at(start))?;
        source.require("the directory", header.directory_offset, header.directory_len)?;
        Ok(Self { source, start, header })
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    /// An entry of the whole file.
    fn entry(&self, name: Name, contents: Contents) -> Entry {
        to_entry(name, Contents { offset: contents.offset.saturating_add(self.start), ..contents })
    }

    pub fn alignment(&self) -> u16 {
        self.header.alignment
    }

    /// A range of the file, borrowed if that is in memory. `what` names it in an error.
    #[inline]
    pub fn bytes(&self, what: &str, offset: u64, len: u64) -> Result<Cow<'_, [u8]>> {
        self.source.require(what, offset, len)?;
        match self.source.as_bytes() {
            Some(bytes) => Ok(Cow::Borrowed(&bytes[offset as usize..][..len as usize])),
            None => self.source.read(what, offset, len).map(Cow::Owned),
        }
    }

    fn directory(&self) -> Result<Cow<'_, [u8]>> {
        self.bytes("the directory", self.header.directory_offset, self.header.directory_len)
    }

    /// The contents under `name` or, failing that, under a name that differs in case, slashes or
    /// root and that `accepts`. They may be those of a removal. Reads a slot and a record or two.
    #[inline]
    pub fn find(
        &self,
        name: &[u8],
        accepts: impl FnOnce(&[u8]) -> bool,
    ) -> Result<Option<Contents>> {
        fn sift<B: AsRef<[u8]>>(
            found: Option<Found<B>>,
            accepts: impl FnOnce(&[u8]) -> bool,
        ) -> Option<Contents> {
            let found = found?;
            (found.is_exact || accepts(&found.bytes.as_ref()[found.name_range()]))
                .then_some(found.contents)
        }
        let start = self.header.directory_offset;
        if let Some(bytes) = self.source.as_bytes() {
            let found = search_in(&self.header, &bytes[start as usize..], name);
            return Ok(sift(found.map_err(explain)?, accepts));
        }
        let read = |offset, len| {
            self.source.read("the directory", start + offset, len as u64).map_err(Failure)
        };
        Ok(sift(self.header.search(name, read).map_err(|Failure(error)| error)?, accepts))
    }

    /// Lists just the entry that a person means by `wanted`, if there is one.
    pub(super) fn list_one(&self, wanted: &[u8], index: &mut Index) -> Result<()> {
        for mut name in [Name::from(wanted), Name::unescape(wanted)] {
            let mut stored_name = None;
            let found = self.find(name.as_bytes(), |own| {
                stored_name = Some(own.into());
                true
            })?;
            if let Some(contents) = found.filter(|found| !self.header.is_removal(found)) {
                name = stored_name.unwrap_or(name);
                return index.push(self.entry(name, contents));
            }
        }
        Ok(())
    }

    /// Lists every entry whose record is sound, and compares the directory's checksum.
    pub(super) fn list(
        &self,
        index: &mut Index,
        mut put: impl FnMut(&mut Index, Entry) -> Result<()>,
    ) -> Result<()> {
        let Header { entry_count, directory_offset, directory_crc32, .. } = self.header;
        index.expect(entry_count.into())?;
        let (directory, mut first_damage) = (self.directory()?, None);
        let (mut end, mut lost) = (directory_offset + directory.len() as u64, entry_count);
        for (offset, record) in Records::new(&self.header, &directory) {
            match record {
                Ok(Record { name, contents, .. }) => {
                    end = end.max(contents.offset.saturating_add(contents.stored_size));
                    lost -= 1;
                    put(index, self.entry(name.into(), contents))?
                }
                Err(_) => first_damage = first_damage.or(Some(offset)),
            }
        }
        let mut removed = Vec::new();
        let mut hides_removals = false;
        for (offset, record) in Records::removals(&self.header, &directory) {
            match record {
                Ok(record) => removed.push(record.name.into()),
                Err(_) => (first_damage, hides_removals) = (first_damage.or(Some(offset)), true),
            }
        }
        removals::add(&mut index.attributes, removed);
        if self.start > 0 {
            index.attributes.set_integer(&PROGRAM_SIZE, self.start.cast_signed());
        }
        // After a program, a pack's end is its trailer's business.
        index.end =
            end.checked_next_multiple_of(self.alignment().into()).filter(|_| self.start == 0);
        let directory_offset = self.start + directory_offset;
        if let Some(offset) = first_damage {
            let more = if hides_removals { " and some removals" } else { "" };
            let cause = format!(
                "the directory is damaged, which hides {lost} of {entry_count} entries{more}"
            );
            index.report(Error::damaged(cause).advise(RESTORE).at(directory_offset + offset));
        } else if crc32fast::hash(&directory) != directory_crc32 {
            index.report(
                Error::damaged("the directory fails its checksum, though every record is sound")
                    .suggest(Remedy::Action("convert --lossy"), "{} makes a sound copy")
                    .at(directory_offset),
            );
        }
        Ok(())
    }

    /// Checks what no checksum vouches for: that a game will find each entry, and find it aligned.
    pub(super) fn check(&self) -> Result<()> {
        let directory = self.directory()?;
        let entries = Records::new(&self.header, &directory).map(|record| (record, false));
        let removals = Records::removals(&self.header, &directory).map(|record| (record, true));
        for ((offset, record), is_removal) in entries.chain(removals) {
            let record = record.map_err(explain)?;
            let found = search_in(&self.header, &directory, record.name).map_err(explain)?;
            let fault = if found.is_none_or(|found| found.offset != offset) {
                "the hash table does not lead to this entry"
            } else if self.header.is_removal(&record.contents) != is_removal {
                "the records of entries and removals are mixed up"
            } else if !record.contents.offset.is_multiple_of(self.alignment().into()) {
                "the entry does not have the stated alignment"
            } else {
                continue;
            };
            return Err(Error::damaged(fault)
                .suggest(Remedy::Action("convert"), "{} makes a sound copy")
                .in_entry(&record.name.into()));
        }
        Ok(())
    }
}

#[inline]
fn search_in<'a>(
    header: &Header,
    directory: &'a [u8],
    name: &[u8],
) -> Result<Option<Found<&'a [u8]>>, pkit::Error> {
    header.search(name, |offset, len| Ok(&directory[offset as usize..][..len]))
}

pub(crate) fn codec_of(method: u16) -> Option<&'static Codec> {
    METHODS.iter().find(|(own, _)| *own == method).map(|(_, codec)| *codec)
}

pub(crate) fn to_entry(name: Name, contents: Contents) -> Entry {
    let Contents { crc32, offset, stored_size: len, size, method } = contents;
    let codec = codec_of(method);
    let place = match codec {
        None if method != STORED => Place::Broken(
            Error::unsupported(format!("compression method {method} is unknown")).advise(UPGRADE),
        ),
        None if size == 0 => Place::Empty,
        _ => Place::Range { offset, len },
    };
    Entry { codec, checksum: Some(Checksum::Crc32(crc32)), ..Entry::new(name, size, place) }
}

fn explain(error: pkit::Error) -> Error {
    match error {
        pkit::Error::UnknownVersion(_) | pkit::Error::UnknownFeatures(_) => {
            Error::unsupported(error.to_string()).advise(UPGRADE)
        }
        _ => Error::damaged(error.to_string()).advise(RESTORE),
    }
}

/// Lets a search fail with our error, without making the conversion public.
struct Failure(Error);

impl From<pkit::Error> for Failure {
    fn from(error: pkit::Error) -> Self {
        Self(explain(error))
    }
}
