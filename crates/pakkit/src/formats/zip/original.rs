//! What an edit or a copy takes from the old ZIP, beyond what its entries' attributes say.
//!
//! Readers derive names, times and permissions from many fields, each in its own way. So an entry
//! that is not changed keeps them all. Only its sizes move from a data descriptor into its header.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;

use super::directory::Directory;
use super::extra;
use super::method::Method;
use super::read::{local_header, starts_with_entry};
use super::record::{Coding, HAS_DESCRIPTOR, LOCAL_LEN, Maker, Record};
use crate::archive::source::BUFFER;
use crate::archive::writer::{Body, Sink};
use crate::archive::{Archive, Entry, Kind, Place, Source, Window};
use crate::base::{Name, Result};

/// With a signature and wide sizes.
const LONGEST_DESCRIPTOR: u64 = 24;

/// The fields of an entry's headers that its name, comment and contents leave open.
pub struct Spelling<'a> {
    pub maker: Maker,
    pub coding: Coding,
    /// Both without Zip64's.
    pub local_extra: Cow<'a, [u8]>,
    pub central_extra: Cow<'a, [u8]>,
    /// What a folder has for contents. Java deflates even those.
    pub empty_stream: &'a [u8],
}

struct Stored {
    maker: Maker,
    coding: Coding,
    /// The local and the central extra fields, and the empty stream, in `Original::bytes`.
    bounds: [usize; 4],
}

pub struct Original {
    archive: Archive,
    files: Vec<Stored>,
    /// Each with its position among the folder records.
    folders: HashMap<Name, (usize, Stored)>,
    bytes: Vec<u8>,
    preamble_len: u64,
    shift: u64,
    /// How many bytes lie between the records, not counting gaps that hold only zeros.
    pub stray_bytes: u64,
}

impl Original {
    /// Gives nothing for a ZIP without a sound directory, whose entries are all written afresh.
    pub fn read(archive: &Archive) -> Option<Self> {
        let source = &archive.index().source;
        let directory = Directory::find(source).ok().filter(|_| archive.problems().is_empty())?;
        let mut original = Self {
            archive: archive.clone(),
            files: Vec::with_capacity(archive.entries().len()),
            folders: HashMap::default(),
            bytes: Vec::new(),
            preamble_len: 0,
            shift: directory.shift,
            stray_bytes: 0,
        };
        let (mut window, mut runs) = (Window::default(), Vec::new());
        let records_end = directory.each_record(source, |record| {
            let (stored, run) = original.take_in(source, record, &mut window);
            if record.is_folder() {
                let position = runs.len() - original.files.len();
                original.folders.insert(record.entry_name().into(), (position, stored));
            } else {
                original.files.push(stored);
            }
            runs.push(run);
            Ok(())
        });
        runs.extend([directory.offset..records_end.ok()?, directory.end_records]);
        runs.sort_unstable_by_key(|run| run.start);
        if !starts_with_entry(source) {
            original.preamble_len = runs[0].start;
        }
        let mut reached = original.preamble_len;
        for run in runs {
            let gap = reached.min(source.len())..run.start.min(source.len());
            if !source.is_zeros(gap.clone(), &mut window).ok()? {
                original.stray_bytes += gap.end - gap.start;
            }
            reached = reached.max(run.end);
        }
        Some(original)
    }

    /// Notes a record's fields, and says which bytes its entry takes.
    fn take_in(
        &mut self,
        source: &Source,
        record: &Record,
        window: &mut Window,
    ) -> (Stored, Range<u64>) {
        // A local header that is damaged fails the save when its entry is copied.
        let local = local_header(source, record.header_offset, window).unwrap_or_default();
        let extra_at = record.header_offset.saturating_add((LOCAL_LEN + local.name_len) as u64);
        let has_empty_stream = record.is_folder() && record.len <= 64;
        let stream_len = if has_empty_stream { record.len as usize } else { 0 };
        let tail = window.read(source, extra_at, local.extra_len + stream_len).ok();
        let (local_extra, stream) = tail.map(|it| it.split_at(local.extra_len)).unwrap_or_default();

        let mut bounds = [self.bytes.len(); 4];
        let extras = [local_extra, record.extra].map(|it| extra::without(it, &[extra::ZIP64]));
        for (bound, bytes) in bounds[1..].iter_mut().zip([&extras[0], &extras[1], stream]) {
            self.bytes.extend_from_slice(bytes);
            *bound = self.bytes.len();
        }
        let mut coding = Coding { flags: record.coding.flags & !HAS_DESCRIPTOR, ..record.coding };
        if record.is_folder() && stream.len() as u64 != record.len {
            coding.method = 0;
        }
        let has_descriptor = (local.coding.flags | record.coding.flags) & HAS_DESCRIPTOR != 0;
        let after_data = if has_descriptor { LONGEST_DESCRIPTOR } else { 0 };
        let end = extra_at.saturating_add(local.extra_len as u64 + after_data);
        let run = record.header_offset..end.saturating_add(record.len);
        (Stored { maker: record.maker, coding, bounds }, run)
    }

    /// Copies what comes before the first entry. Returns how much of it offsets must not count.
    pub fn put_preamble(&self, sink: &mut Sink) -> Result<u64> {
        let (source, mut window) = (&self.archive.index().source, Window::default());
        for offset in (0..self.preamble_len).step_by(BUFFER) {
            let len = (self.preamble_len - offset).min(BUFFER as u64) as usize;
            sink.put(window.read(source, offset, len)?)?;
        }
        Ok(self.shift)
    }

    /// The headers that `entry` had, if nothing has changed that they speak of.
    pub fn spelling(&self, entry: &Entry, body: &Body) -> Option<Spelling<'_>> {
        let (old, stored) = match &entry.place {
            Place::Borrowed { archive, index } if archive.is_same(&self.archive) => {
                (&archive.entries()[*index], self.files.get(*index)?)
            }
            _ if entry.kind == Kind::Folder => {
                let (position, stored) = self.folders.get(&entry.name)?;
                (&self.archive.index().folders.get(*position)?.1, stored)
            }
            _ => return None,
        };
        // Only an ASCII name reads the same whatever the system and the flags say.
        let is_renamed = old.name != entry.name;
        if old.attributes != entry.attributes || (is_renamed && !entry.name.as_bytes().is_ascii()) {
            return None;
        }
        let piece = |at: usize| &self.bytes[stored.bounds[at]..stored.bounds[at + 1]];
        let [local_extra, central_extra] = [piece(0), piece(1)].map(|fields| match is_renamed {
            true => extra::without(fields, &[extra::UNICODE_PATH]).into(),
            false => fields.into(),
        });
        let is_copied = body.codec.map(std::ptr::from_ref) == old.codec.map(std::ptr::from_ref);
        Some(Spelling {
            maker: stored.maker,
            coding: if is_copied {
                stored.coding
            } else {
                Method::apply(body.codec, stored.coding)
            },
            local_extra,
            central_extra,
            empty_stream: piece(2),
        })
    }
}
