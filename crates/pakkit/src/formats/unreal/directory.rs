//! The index, which gives each record its name.
//!
//! ```text
//! string mount point, u32 count, then
//! to version 9   count times: string name, record
//! from 10        u64 seed, optional table of path hashes, optional folder list,
//!                u32 length and the encoded records, u32 count and the records that did not fit
//! folder list    u32 count, each: string folder, u32 count, each: string name, i32 record
//! ```
//!
//! An optional part is a u32 flag and, if that is set, an offset, a length and a SHA-1.

use super::record::Record;
use super::{Footer, MOUNT_POINT, Sealed};
use crate::archive::{Checks, Entry, Index, Place, Source, Window};
use crate::base::{Error, Fields, Result};

/// Twice the engine's own limit on paths.
const LONGEST_STRING: u32 = 2048;

/// A length that counts a NUL, and the characters: UTF-16 if the length is negative.
fn string(fields: &mut Fields) -> Result<Vec<u8>> {
    let stated = fields.u32()?.cast_signed();
    let len = match stated.unsigned_abs() {
        len @ ..=LONGEST_STRING => len as usize,
        len => return Err(fields.damaged(format!("a name claims to be {len} characters long"))),
    };
    if stated >= 0 {
        return Ok(fields.name(len)?.as_bytes().into());
    }
    let units = fields.bytes(2 * len)?.as_chunks().0.iter().copied().map(u16::from_le_bytes);
    let units: Vec<u16> = units.take_while(|unit| *unit != 0).collect();
    Ok(String::from_utf16_lossy(&units).into())
}

/// The parts of the index that lie outside it, from version 10.
#[derive(Default)]
struct Annexes {
    path_hashes: Option<Sealed>,
    folders: Option<Sealed>,
}

/// Reads the mount point, the count and the annexes.
fn preamble(fields: &mut Fields, footer: &Footer) -> Result<(Vec<u8>, u32, Annexes)> {
    let (mount_point, count) = (string(fields)?, fields.u32()?);
    if footer.version < 10 {
        return Ok((mount_point, count, Annexes::default()));
    }
    fields.skip(8)?;
    let mut optional = || (fields.u32()? != 0).then(|| Sealed::read(fields)).transpose();
    Ok((mount_point, count, Annexes { path_hashes: optional()?, folders: optional()? }))
}

/// Like the engine, this trusts nothing in an index that fails its checksum.
fn load(what: &str, part: &Sealed, source: &Source) -> Result<Vec<u8>> {
    part.confirm(what, source, &mut Window::default())?;
    source.read(what, part.offset, part.len)
}

pub(super) fn list(source: &Source, footer: &Footer, index: &mut Index) -> Result<()> {
    let bytes = load("the index", &footer.index, source)?;
    let mut fields = Fields::new(&bytes, footer.index.offset);
    let (mount_point, count, annexes) = preamble(&mut fields, footer)?;
    index.attributes.set_text(&MOUNT_POINT, &mount_point);
    let mut deletions = 0u64;
    let mut add = |name: Vec<u8>, record: Result<Option<Record>>| match record {
        Ok(Some(record)) if !record.is_deleted() => {
            index.push(record.entry(name.into(), source, footer))
        }
        Ok(_) => {
            deletions += 1;
            Ok(())
        }
        Err(error) => index.push(Entry::new(name, 0, Place::Broken(error))),
    };
    if footer.version < 10 {
        for _ in 0..count {
            add(string(&mut fields)?, Ok(Some(Record::read(&mut fields, footer)?)))?;
        }
    } else {
        let records = Records::read(&mut fields, footer)?;
        let folders = annexes.folders.ok_or_else(|| {
            Error::unsupported("the index holds hashes of the names, but not the names")
                .advise("pack it again with the full directory index")
        })?;
        let bytes = load("the list of folders", &folders, source)?;
        let mut fields = Fields::new(&bytes, folders.offset);
        for _ in 0..fields.u32()? {
            let folder = string(&mut fields)?;
            let folder = folder.strip_prefix(b"/").unwrap_or(&folder);
            for _ in 0..fields.u32()? {
                let name = [folder, &string(&mut fields)?].concat();
                add(name, records.get(fields.u32()?.cast_signed()))?;
            }
        }
    }
    if deletions > 0 {
        let warning = format!("names that only hide files of other paks are left out: {deletions}");
        index.warnings.push(warning);
    }
    Ok(())
}

/// The records that the folder list refers to.
struct Records<'a> {
    encoded: Fields<'a>,
    plain: Vec<Record>,
}

impl<'a> Records<'a> {
    fn read(fields: &mut Fields<'a>, footer: &Footer) -> Result<Self> {
        let (len, offset) = (fields.u32()?, fields.offset());
        let encoded = Fields::new(fields.bytes(len as usize)?, offset);
        let plain = (0..fields.u32()?).map(|_| Record::read(fields, footer));
        Ok(Self { encoded, plain: plain.collect::<Result<_>>()? })
    }

    /// `reference` is an offset among the encoded records, or an inverted place among the others.
    /// The extreme values stand for a deleted file.
    fn get(&self, reference: i32) -> Result<Option<Record>> {
        let mut fields = self.encoded.clone();
        match reference {
            i32::MIN | i32::MAX => Ok(None),
            0.. => {
                fields.skip(reference as usize)?;
                Record::read_encoded(&mut fields).map(Some)
            }
            _ => match self.plain.get(!reference as usize) {
                Some(record) => Ok(Some(*record)),
                None => Err(fields.damaged("the index has no record for this name")),
            },
        }
    }
}

/// Compares the SHA-1 of each part of the index, even the one that listing does not need.
pub(super) fn check(source: &Source, footer: &Footer, checks: &mut Checks) -> Result<()> {
    let bytes = source.read("the index", footer.index.offset, footer.index.len)?;
    let (_, _, annexes) = preamble(&mut Fields::new(&bytes, footer.index.offset), footer)?;
    let parts = [
        ("the index", Some(footer.index)),
        ("the list of folders", annexes.folders),
        ("the table of path hashes", annexes.path_hashes),
    ];
    for (what, part) in parts {
        if let Some(part) = part {
            checks.passed += usize::from(part.confirm(what, source, &mut Window::default())?);
        }
    }
    Ok(())
}
