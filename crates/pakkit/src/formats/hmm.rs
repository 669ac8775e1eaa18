//! The `.pak` of Haemimont's games, such as Celtic Kings and Imperivm.
//!
//! ```text
//! header   "HMMSYS PackFile\n", 0x1A, zeros up to 32, u32 count, size of the records
//! record   u8 name length, u8 bytes shared with the last name, the rest of it, u32 offset, size
//! ```
//!
//! A DOS time for each entry follows the records. Packs that are compressed whole are not read.

use super::dos_time;
use super::records::Records;
use super::spelling::{BACKSLASHES, SPELLING};
use crate::archive::{Entry, Handler, Index, Info, MTIME, Place, Probe, Source};
use crate::base::{Fields, Match, Result};

pub(super) const FORMATS: &[&dyn Handler] = &[&Hmm];

const SIGNATURE: &str = "HMMSYS PackFile";
const HEADER_LEN: u64 = 40;

static INFO: Info = Info {
    id: "hmm",
    title: "Haemimont pak",
    extensions: &["pak"],
    ignores_case: true,
    entry_attributes: &[&MTIME, &SPELLING],
    ..Info::FOLDER
};

struct Hmm;

/// The count, and the size of the records.
fn header(head: &[u8]) -> Result<(u64, u64)> {
    let mut fields = Fields::new(head, 0);
    fields.skip(32)?;
    Ok((fields.wide_u32()?, fields.wide_u32()?))
}

impl Handler for Hmm {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let fits = header(&probe.head).is_ok_and(|(_, len)| HEADER_LEN + len <= probe.len());
        let rest = probe.head.strip_prefix(SIGNATURE.as_bytes())?;
        rest.contains(&0).then(|| Match::by_signature(SIGNATURE, fits))?
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let (count, _) = header(&source.read("the header", 0, HEADER_LEN)?)?;
        let (mut records, mut name) = (Records::new(source, HEADER_LEN), Vec::new());
        records.list(index, count, 10, |fields, index| {
            let [len, shared] = fields.array()?.map(usize::from);
            if shared > len.min(name.len()) {
                return Err(fields.damaged("a name shares more with the last than there is"));
            }
            name.truncate(shared);
            name.extend(fields.bytes(len - shared)?);
            let entry = Entry::plain(&name[..], fields.wide_u32()?, fields.wide_u32()?);
            index.push(BACKSLASHES.list(entry))
        })?;
        // Modders' tools leave the times out.
        let end = records.offset + 4 * count;
        let is_in_the_way =
            |entry: &Entry| matches!(entry.place, Place::Range { offset, .. } if offset < end);
        if !index.problems.is_empty() || index.entries.iter().any(is_in_the_way) {
            return Ok(());
        }
        for entry in &mut index.entries {
            let Ok((time, date)) = records.next(|it| Ok((it.u16()?, it.u16()?))) else { break };
            if let Some(seconds) = dos_time::to_unix(date, time) {
                entry.attributes.set_integer(&MTIME, seconds);
            }
        }
        Ok(())
    }
}
