//! NARC, the archive of the DS.
//!
//! ```text
//! header   "NARC", byte order mark and version, u32 size, u16 16, u16 3
//! "BTAF"   u32 size, u16 count, 2 spare, then each file's u32 start and end
//! "BTNF"   u32 size, then each folder's u32 list offset, u16 first file and u16 parent; the lists
//! "GMIF"   u32 size, the data
//! ```
//!
//! In a list each name follows its length, and 0 ends it. With bit 0x80 it is a folder's, and
//! 0xF000 plus its number follows. Many archives have no names, and their files are numbered.

use super::sarc::between;
use super::yaz0::{self, WRAPPER};
use crate::archive::{Handler, Index, Info, Probe, Source};
use crate::base::{Fields, Match, Result};
use crate::formats::walk::{Paths, damage, survive};

const HEADER_LEN: u64 = 16;

static INFO: Info = Info {
    id: "narc",
    title: "Nintendo NARC",
    extensions: &["narc"],
    archive_attributes: &[&WRAPPER, &yaz0::SPARE],
    ..Info::FOLDER
};

pub struct Narc;

pub fn begins(head: &[u8]) -> bool {
    head.starts_with(b"NARC\xFE\xFF") || head.starts_with(b"NARC\xFF\xFE")
}

/// The body of the chunk at `offset`.
fn chunk(source: &Source, offset: u64, tag: &str) -> Result<Vec<u8>> {
    let header = source.read("the directory", offset, 8)?;
    let size = Fields::new(&header[4..], offset + 4).wide_u32()?;
    if !header.starts_with(tag.as_bytes()) || size < 8 {
        return Err(damage(format!("the chunk {tag} is missing")).at(offset));
    }
    source.read("the directory", offset + 8, size - 8)
}

/// Gives the files in `names` their paths.
fn name_files(table: &[u8], paths: &mut Paths, names: &mut [Option<Vec<u8>>]) -> Result<()> {
    let outside = || damage("a folder points outside the table of names");
    let at =
        |offset: usize| table.get(offset..).map(|rest| Fields::new(rest, 0)).ok_or_else(outside);
    let (mut pending, mut unread) = (vec![(0, Vec::new())], table.len());
    while let Some((number, folder)) = pending.pop() {
        let mut record = at(number * 8)?;
        let (offset, mut file) = (record.u32()? as usize, usize::from(record.u16()?));
        // Without names, the root's list is no more than a pointer into its own record.
        if offset < 8 || offset == table.len() {
            continue;
        }
        let mut list = at(offset)?;
        while let head @ 1.. = list.u8()? {
            let step = list.bytes(usize::from(head & 0x7F))?;
            unread = unread
                .checked_sub(1 + step.len())
                .ok_or_else(|| damage("its folders lead in a circle"))?;
            if head < 0x80 {
                *names.get_mut(file).ok_or_else(outside)? = Some(paths.file(&folder, step)?);
                file += 1;
            } else {
                pending.push((usize::from(list.u16()? & 0xFFF), paths.folder(&folder, step)?));
            }
        }
    }
    Ok(())
}

impl Handler for Narc {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        super::claim(probe, "a NARC archive", begins)
    }

    fn index(&self, _source: &Source, index: &mut Index) -> Result<()> {
        let source = yaz0::unwrap(index)?;
        let files = chunk(&source, HEADER_LEN, "BTAF")?;
        let offset = HEADER_LEN + 8 + files.len() as u64;
        let table = chunk(&source, offset, "BTNF")?;
        let data = offset + 8 + table.len() as u64 + 8;
        let mut fields = Fields::new(&files, HEADER_LEN + 8);
        let (count, _spare) = (fields.u16()?, fields.u16()?);
        let mut names = vec![None; count.into()];
        survive(index, name_files(&table, &mut Paths::new(&source), &mut names))?;
        for (number, name) in names.into_iter().enumerate() {
            let name = name.unwrap_or_else(|| format!("{number:04}").into());
            index.push(between(&name, data, &mut fields)?)?;
        }
        Ok(())
    }
}
