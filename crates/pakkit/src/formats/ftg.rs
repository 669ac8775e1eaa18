//! The FTG of Dark Reign.
//!
//! ```text
//! header   "BOTG", u32 directory offset, count
//! record   name[28], u32 offset, size
//! ```

use super::spelling::{BACKSLASHES, SPELLING};
use crate::archive::{Entry, Handler, Index, Info, Probe, Source};
use crate::base::{Fields, Match, Result};

pub(super) const FORMATS: &[&dyn Handler] = &[&Ftg];

const SIGNATURE: &str = "BOTG";
const RECORD_LEN: usize = 36;

static INFO: Info = Info {
    id: "ftg",
    title: "Dark Reign FTG",
    extensions: &["ftg"],
    ignores_case: true,
    entry_attributes: &[&SPELLING],
    ..Info::FOLDER
};

struct Ftg;

/// The directory's offset and count.
fn header(head: &[u8]) -> Result<(u64, u64)> {
    let mut fields = Fields::new(head, 0);
    fields.skip(SIGNATURE.len())?;
    Ok((fields.wide_u32()?, fields.wide_u32()?))
}

impl Handler for Ftg {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let fits = header(&probe.head)
            .is_ok_and(|(offset, count)| offset + count * RECORD_LEN as u64 <= probe.len());
        let rest = probe.head.strip_prefix(SIGNATURE.as_bytes())?;
        rest.contains(&0).then(|| Match::by_signature(SIGNATURE, fits))?
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let (offset, count) = header(&source.read("the header", 0, 12)?)?;
        index.read_table(offset, count, RECORD_LEN, |mut fields| {
            let entry = Entry::plain(fields.name(28)?, fields.wide_u32()?, fields.wide_u32()?);
            Ok(BACKSLASHES.list(entry))
        })
    }
}
