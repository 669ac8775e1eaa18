//! The Build engine's GRP, of Duke Nukem 3D and Shadow Warrior.
//!
//! ```text
//! header   "KenSilverman", i32 count
//! record   name[12], i32 size
//! ```
//!
//! Contents follow the directory in the same order, without gaps. A name may fill its field.

use crate::archive::writer::{Rules, Sink, Unframed, Writer};
use crate::archive::{Archive, Entry, Handler, Index, Info, Probe, Source, Winner};
use crate::base::{Fields, Match, PutFields, Result};

pub(super) const FORMATS: &[&dyn Handler] = &[&Grp];

const SIGNATURE: &str = "KenSilverman";
const NAME_WIDTH: usize = 12;
/// The header has the shape of a record.
const RECORD_LEN: u64 = 16;

static INFO: Info = Info {
    id: "grp",
    title: "Build GRP",
    extensions: &["grp"],
    has_folders: false,
    ignores_case: true,
    winner: Winner::Last,
    ..Info::FOLDER
};

struct Grp;

fn count(header: &[u8]) -> Result<u64> {
    let mut fields = Fields::new(header, 0);
    fields.skip(NAME_WIDTH)?;
    fields.wide_u32()
}

fn end_of_directory(count: u64) -> u64 {
    (count + 1) * RECORD_LEN
}

impl Handler for Grp {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let fits = count(&probe.head).is_ok_and(|count| end_of_directory(count) <= probe.len());
        probe
            .head
            .starts_with(SIGNATURE.as_bytes())
            .then(|| Match::by_signature(SIGNATURE, fits))?
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let count = count(&source.read("the header", 0, RECORD_LEN)?)?;
        let mut next = end_of_directory(count);
        index.lay_out(RECORD_LEN, RECORD_LEN, count * RECORD_LEN);
        index.read_table(RECORD_LEN, count, RECORD_LEN as usize, |mut fields| {
            let entry = Entry::plain(fields.name(NAME_WIDTH)?, next, fields.wide_u32()?);
            next = next.saturating_add(entry.size);
            Ok(entry)
        })
    }

    fn writer(&self) -> Option<&dyn Writer> {
        Some(self)
    }
}

impl Writer for Grp {
    fn rules(&self) -> Rules {
        Rules {
            max_name: NAME_WIDTH,
            max_file_size: i32::MAX as u64,
            header_len: RECORD_LEN,
            record_len: RECORD_LEN,
            ..Rules::OPEN
        }
    }

    fn write(&self, archive: &Archive, sink: &mut Sink) -> Result<()> {
        let entries = archive.entries();
        let header = (SIGNATURE.as_bytes(), entries.len() as u64);
        let records = entries.iter().map(|entry| (entry.name.as_bytes(), entry.size));
        for (name, number) in std::iter::once(header).chain(records) {
            sink.put_record(|record| {
                record.put_padded(name, NAME_WIDTH)?;
                record.put_u32(number)
            })?;
        }
        sink.put_entries(archive, entries, &Unframed { alignment: 1 }).map(drop)
    }
}
