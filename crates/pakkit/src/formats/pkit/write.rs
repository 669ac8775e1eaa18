//! Writing a pack, or an update after its end: the directory, then the contents.

use pkit::layout::{Contents, Header, LINK_UNIT, MAX_NAME, REMOVAL, STORED, trailer};

use super::directory::Directory;
use super::{ALIGNMENT, METHODS, Pkit, USUAL_ALIGNMENT, program, removals, twins};
use crate::archive::writer::{Alphabet, Body, Framing, Outline, Review, Rules, Sink, Writer};
use crate::archive::{Archive, Attributes, Codec, Entry};
use crate::base::{Error, Name, Remedy, Result};
use crate::codecs::lz4::LZ4;
use crate::codecs::zstd::ZSTD;

/// LZ4 comes first: it decodes faster than a disk delivers, and the `pkit` crate reads it unaided.
static CODECS: [&Codec; 2] = [&LZ4, &ZSTD];

/// Of an empty entry.
const NO_BODY: u32 = u32::MAX;

impl Writer for Pkit {
    fn rules(&self) -> Rules {
        Rules {
            max_name: MAX_NAME,
            alphabet: Alphabet::Utf8,
            allows_repeats: false,
            max_entries: u32::MAX.into(),
            codecs: &CODECS,
            can_append: true,
            note_removals: Some(removals::add),
            ..Rules::OPEN
        }
    }

    fn prepare(&self, outline: &mut Outline, review: &mut Review) {
        let alignment = alignment(&outline.attributes);
        if !alignment.is_power_of_two() {
            let next = alignment.next_power_of_two();
            review.violation(
                None,
                format!("the alignment {alignment} is no power of two; try {next}"),
            );
        }
        outline.attributes.set_integer(&ALIGNMENT, alignment);
        removals::prepare(outline, review);
        program::prepare(outline, review);
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        let (entries, alignment) = (archive.entries(), alignment(archive.attributes()));
        let removed: Vec<Name> = removals::names(archive.attributes()).collect();
        let names: Vec<&Name> = entries.iter().map(|entry| &entry.name).chain(&removed).collect();
        let directory = Directory::new(&names)?;
        let start = program::put(sink)?;
        sink.reserve_header(Header::LEN as u64)?;
        sink.align(LINK_UNIT)?;
        let directory_offset = sink.reserve(directory.len)?;

        let (unique, body_of) = share_bodies(archive, sink.threads());
        let bodies = sink.put_entries(archive, &unique, &Summed { alignment })?;
        if bodies.iter().any(|body| !body.offset.is_multiple_of(alignment.into())) {
            return Err(cannot_append("the entries that stay in place lack this alignment"));
        }

        drop(unique);
        let contents_of = |at: usize| match body_of.get(at) {
            Some(&NO_BODY) => Contents::default(),
            Some(&number) => contents(&bodies[number as usize], start, entries[at].size),
            None => Contents { method: REMOVAL, ..Contents::default() },
        };
        let (mut offset, mut sum) = (directory_offset, crc32fast::Hasher::new());
        directory.write(contents_of, |bytes| {
            sum.update(bytes);
            sink.patch(offset, bytes).map(|()| offset += bytes.len() as u64)
        })?;
        let header = Header {
            alignment,
            has_removals: !removed.is_empty(),
            directory_offset: directory_offset - start,
            directory_len: directory.len,
            entry_count: entries.len() as u32,
            slot_count: directory.slot_count,
            directory_crc32: sum.finalize(),
        };
        if start == 0 {
            return sink.put_header(header.to_bytes().into());
        }
        sink.patch(start, &header.to_bytes())?;
        sink.align(trailer::ALIGNMENT)?;
        sink.put(&trailer::to_bytes(start))
    }
}

/// The entries whose contents are to be written, and for each entry the number of its own among them.
fn share_bodies(archive: &Archive, threads: usize) -> (Vec<&Entry>, Vec<u32>) {
    let (entries, originals) = (archive.entries(), twins::find(archive, threads));
    let (mut unique, mut body_of) = (Vec::new(), vec![NO_BODY; entries.len()]);
    for (at, original) in originals.into_iter().enumerate().filter(|(at, _)| entries[*at].size > 0)
    {
        if body_of[original] == NO_BODY {
            body_of[original] = unique.len() as u32;
            unique.push(&entries[original]);
        }
        body_of[at] = body_of[original];
    }
    (unique, body_of)
}

pub(super) fn cannot_append(cause: &str) -> Error {
    Error::refused(cause).suggest(Remedy::Setting("append"), "save it without {}")
}

fn alignment(attributes: &Attributes) -> u16 {
    attributes
        .integer(&ALIGNMENT)
        .and_then(|stated| stated.try_into().ok())
        .unwrap_or(USUAL_ALIGNMENT)
}

fn contents(body: &Body, pack_start: u64, size: u64) -> Contents {
    let method = METHODS.iter().find(|(_, codec)| body.codec.is_some_and(|own| own.id == codec.id));
    Contents {
        crc32: body.crc32,
        offset: body.offset - pack_start,
        stored_size: body.len,
        size,
        method: method.map_or(STORED, |(number, _)| *number),
    }
}

/// Aligned contents with a checksum.
struct Summed {
    alignment: u16,
}

impl Framing for Summed {
    fn alignment(&self) -> u64 {
        self.alignment.into()
    }

    fn needs_crc32(&self) -> bool {
        true
    }

    /// A slighter gain is not worth the loss of seeking and of use in place.
    fn pays(&self, size: u64, encoded_len: u64) -> bool {
        encoded_len < size - size / 16
    }
}
