//! The LIB of Electronic Arts' flight simulators.
//!
//! ```text
//! header   "EALIB", u16 count
//! record   name[13], u8 method, u32 offset
//! ```
//!
//! An entry ends where the next begins, and one more record marks the end of the last. Methods 1
//! (LZSS) and 4 (PKWARE's DCL) begin with the u32 decoded size. Method 3 is a coding of pictures,
//! which are listed as they are stored.

use super::walk::damage;
use crate::archive::{Attribute, Entry, Handler, Index, Info, Place, Probe, Role, Source, Window};
use crate::base::{Fields, Match, Name, Result};
use crate::codecs::dcl::DCL;
use crate::codecs::lzss::ELECTRONIC_ARTS;

pub(super) const FORMATS: &[&dyn Handler] = &[&EaLib];

const SIGNATURE: &str = "EALIB";
const HEADER_LEN: u64 = 7;
const RECORD_LEN: u64 = 18;

/// A method that is not undone.
static METHOD: Attribute = Attribute::integer("ea-lib.method", 0, 255).role(Role::Incidental);

static INFO: Info = Info {
    id: "ea-lib",
    title: "Electronic Arts LIB",
    extensions: &["lib"],
    has_folders: false,
    ignores_case: true,
    entry_attributes: &[&METHOD],
    ..Info::FOLDER
};

struct EaLib;

fn count(head: &[u8]) -> Result<u64> {
    let mut fields = Fields::new(head, 0);
    fields.skip(SIGNATURE.len())?;
    fields.u16().map(u64::from)
}

fn record(fields: &mut Fields) -> Result<(Name, u8, u64)> {
    Ok((fields.name(13)?, fields.u8()?, fields.wide_u32()?))
}

/// Fills in an entry whose stored bytes are those from `offset` to `end`.
fn locate(
    entry: &mut Entry,
    method: u8,
    (offset, end): (u64, u64),
    source: &Source,
    window: &mut Window,
) -> Result<()> {
    let prefix = if matches!(method, 1 | 4) { 4 } else { 0 };
    let len = end.checked_sub(offset + prefix).ok_or_else(|| damage("it ends before it begins"))?;
    source.require("the entry", offset, end - offset)?;
    let mut size = || Fields::new(window.read(source, offset, 4)?, offset).wide_u32();
    (entry.size, entry.codec, entry.place) = match method {
        1 => (size()?, Some(&ELECTRONIC_ARTS), Place::Range { offset, len: len + prefix }),
        4 => (size()?, Some(&DCL), Place::Range { offset: offset + prefix, len }),
        _ => (len, None, Place::Range { offset, len }),
    };
    Ok(())
}

impl Handler for EaLib {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        let fits = count(&probe.head).is_ok_and(|it| HEADER_LEN + it * RECORD_LEN <= probe.len());
        let rest = probe.head.strip_prefix(SIGNATURE.as_bytes())?;
        rest.contains(&0).then(|| Match::by_signature(SIGNATURE, fits))?
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        let count = count(&source.read("the header", 0, HEADER_LEN)?)?;
        let table = source.read("the directory", HEADER_LEN, count * RECORD_LEN)?;
        let mut fields = Fields::new(&table, HEADER_LEN);
        let records = (0..count).map(|_| record(&mut fields)).collect::<Result<Vec<_>>>()?;
        // Some tools leave the last record out, and their data begins in its place.
        let last = fields.offset();
        let end = match records.first() {
            Some((.., first)) if *first >= last + RECORD_LEN => {
                record(&mut Fields::new(&source.read("the directory", last, RECORD_LEN)?, last))?.2
            }
            _ => source.len(),
        };
        let ends = records.iter().skip(1).map(|(.., offset)| *offset).chain([end]);
        let mut window = Window::default();
        for ((name, method, offset), end) in records.iter().zip(ends) {
            let mut entry = Entry::plain(name.clone(), 0, 0);
            if let Err(error) = locate(&mut entry, *method, (*offset, end), source, &mut window) {
                entry.place = Place::Broken(error);
            }
            if !matches!(method, 0 | 1 | 4) {
                entry.attributes.set_integer(&METHOD, *method);
            }
            index.push(entry)?;
        }
        Ok(())
    }
}
