//! The `GOTRES.DAT` of God of Thunder.
//!
//! ```text
//! record   name[9], u32 offset, stored size, size, u16 1 if it is compressed
//! ```
//!
//! There is no signature. The file begins with 256 records, whose byte `i` is XORed with
//! `128 + i`. Unused records are zeros.

use crate::archive::{Entry, Handler, Index, Info, Place, Probe, Source};
use crate::base::{Fields, Match, Result};
use crate::codecs::lzss::GOD_OF_THUNDER;

pub(super) const FORMATS: &[&dyn Handler] = &[&GodOfThunder];

const RECORD_LEN: usize = 23;
const TABLE_LEN: u64 = 256 * RECORD_LEN as u64;

static INFO: Info = Info {
    id: "got-dat",
    title: "God of Thunder DAT",
    extensions: &["dat"],
    has_folders: false,
    ignores_case: true,
    ..Info::FOLDER
};

struct GodOfThunder;

/// The records that are in use.
fn records(table: &[u8]) -> impl Iterator<Item = Result<Entry>> {
    let decrypt = |(number, record): (usize, &[u8; RECORD_LEN])| -> [u8; RECORD_LEN] {
        std::array::from_fn(|at| record[at] ^ (128 + number * RECORD_LEN + at) as u8)
    };
    let records = table.as_chunks().0.iter().enumerate().map(decrypt);
    records.filter(|record| record[0] != 0).map(|record| {
        let mut fields = Fields::new(&record, 0);
        let (name, offset, len) = (fields.name(9)?, fields.wide_u32()?, fields.wide_u32()?);
        Ok(match (fields.wide_u32()?, fields.u16()? & 1) {
            (size, 1) if len > 0 => Entry {
                codec: Some(&GOD_OF_THUNDER),
                ..Entry::new(name, size, Place::Range { offset, len })
            },
            _ => Entry::plain(name, offset, len),
        })
    })
}

impl Handler for GodOfThunder {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let mut first = u64::MAX;
        for entry in records(&probe.head) {
            let entry = entry.ok()?;
            entry.name.as_bytes().iter().all(u8::is_ascii_graphic).then_some(())?;
            if let Place::Range { offset, .. } = entry.place {
                first = first.min(offset);
            }
        }
        (first == TABLE_LEN)
            .then(|| Match::likely("its start decrypts to the directory of God of Thunder"))?
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        records(&source.read("the directory", 0, TABLE_LEN)?).try_for_each(|it| index.push(it?))
    }
}
