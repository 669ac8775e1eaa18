//! RARC, the archive of the GameCube, and its little-endian twin.
//!
//! ```text
//! header   "RARC", u32 size, 32, data offset, 16 more bytes
//! tables   u32 count and offset of the folders, of the records, and of the names' bytes
//! folder   tag[4], u32 name offset, u16 hash, u16 record count, u32 first record
//! record   u16 id, u16 hash, u8 flags, u24 name offset, u32 offset or folder, u32 size, 4 spare
//! ```
//!
//! Offsets count from byte 32, and a file's from the data. The first folder is the root, and its
//! name begins every path. Names are Shift JIS, and are listed in UTF-8. A file that is itself
//! compressed is listed as it is stored.

use super::yaz0::{self, WRAPPER};
use crate::archive::{Attribute, Entry, Handler, Index, Info, Probe, Role, Source};
use crate::base::{Fields, Match, Result, text};
use crate::formats::walk::{Paths, damage, folder_record, name_at, survive};

const BASE: u64 = 32;
const FOLDER_LEN: usize = 16;
const RECORD_LEN: usize = 20;

/// Games find some files by this number.
static ID: Attribute = Attribute::integer("rarc.id", 0, 0xFFFF).role(Role::Incidental);
/// Whether a file is compressed, and which memory it is loaded into.
static FLAGS: Attribute =
    Attribute::integer("rarc.flags", 0, 0xFF).role(Role::Incidental).usually("17");

static INFO: Info = Info {
    id: "rarc",
    title: "Nintendo RARC",
    extensions: &["rarc", "arc", "szs"],
    ignores_case: true,
    archive_attributes: &[&WRAPPER, &yaz0::SPARE],
    entry_attributes: &[&ID, &FLAGS],
    ..Info::FOLDER
};

pub struct Rarc;

pub fn begins(head: &[u8]) -> bool {
    matches!(
        head,
        [b'R', b'A', b'R', b'C', _, _, _, _, 0, 0, 0, 32, ..]
            | [b'C', b'R', b'A', b'R', _, _, _, _, 32, 0, 0, 0, ..]
    )
}

impl Handler for Rarc {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        super::claim(probe, "a RARC archive", begins)
    }

    fn index(&self, _source: &Source, index: &mut Index) -> Result<()> {
        let source = yaz0::unwrap(index)?;
        let header = source.read("the header", 0, BASE + 24)?;
        let is_big_endian = !header.starts_with(b"CRAR");
        let mut fields = Fields::new(&header, 0).big_endian(is_big_endian);
        fields.skip(12)?;
        let data = BASE + fields.wide_u32()?;
        fields.skip(16)?;
        let mut table = |width: usize| {
            let (count, offset) = (fields.wide_u32()?, fields.wide_u32()?);
            source.read("the directory", BASE + offset, count * width as u64)
        };
        let (folders, records, names) = (table(FOLDER_LEN)?, table(RECORD_LEN)?, table(1)?);
        let mut walk = Walk {
            tables: Tables { folders: &folders, records: &records, names: &names, is_big_endian },
            data,
            paths: Paths::new(&source),
            is_listed: vec![false; records.len() / RECORD_LEN],
            pending: Vec::new(),
        };
        let root = walk.tables.name(walk.tables.folder(0)?.0)?;
        walk.pending.push((0, walk.paths.folder(b"", &root)?));
        while let Some((number, path)) = walk.pending.pop() {
            let waiting = walk.pending.len();
            let outcome = walk.list_folder(number, &path, index);
            survive(index, outcome)?;
            walk.pending[waiting..].reverse();
        }
        Ok(())
    }
}

struct Tables<'a> {
    folders: &'a [u8],
    records: &'a [u8],
    names: &'a [u8],
    is_big_endian: bool,
}

impl<'a> Tables<'a> {
    fn row(&self, table: &'a [u8], width: usize, number: u64) -> Result<Fields<'a>> {
        let row = usize::try_from(number).ok().and_then(|at| table.chunks(width).nth(at));
        let row = row.ok_or_else(|| damage("a folder points outside the directory"))?;
        Ok(Fields::new(row, BASE).big_endian(self.is_big_endian))
    }

    /// A folder's name offset, and the numbers of its records.
    fn folder(&self, number: u64) -> Result<(u64, std::ops::Range<u64>)> {
        let mut fields = self.row(self.folders, FOLDER_LEN, number)?;
        let (_tag, name, _hash) = (fields.u32()?, fields.wide_u32()?, fields.u16()?);
        let (count, first) = (fields.u16()?, fields.wide_u32()?);
        Ok((name, first..first + u64::from(count)))
    }

    fn name(&self, offset: u64) -> Result<Vec<u8>> {
        let stored = name_at(self.names, offset)?;
        let decoded = text::decode_as(encoding_rs::SHIFT_JIS, stored);
        Ok(decoded.map_or_else(|_| stored.into(), |name| name.as_bytes().into()))
    }
}

struct Walk<'a> {
    tables: Tables<'a>,
    data: u64,
    paths: Paths,
    /// By record.
    is_listed: Vec<bool>,
    /// The folders that are yet to be listed, the next one last.
    pending: Vec<(u64, Vec<u8>)>,
}

impl Walk<'_> {
    fn list_folder(&mut self, number: u64, path: &[u8], index: &mut Index) -> Result<()> {
        const FOLDER: u32 = 2;
        let mut is_empty = true;
        for number in self.tables.folder(number)?.1 {
            let mut fields = self.tables.row(self.tables.records, RECORD_LEN, number)?;
            if std::mem::replace(&mut self.is_listed[number as usize], true) {
                return Err(damage("its folders lead in a circle"));
            }
            let (id, _hash, flags_and_name) = (fields.u16()?, fields.u16()?, fields.u32()?);
            let (flags, offset) = (flags_and_name >> 24, fields.wide_u32()?);
            let name = self.tables.name((flags_and_name & 0xFF_FFFF).into())?;
            if flags & FOLDER == 0 {
                let path = self.paths.file(path, &name)?;
                let mut entry = Entry::plain(path, self.data + offset, fields.wide_u32()?);
                entry.attributes.set_integer(&ID, id);
                entry.attributes.set_integer(&FLAGS, flags);
                index.push(entry)?;
            } else if matches!(&name[..], b"." | b"..") {
                continue;
            } else {
                self.pending.push((offset, self.paths.folder(path, &name)?));
            }
            is_empty = false;
        }
        if is_empty { index.push(folder_record(path)) } else { Ok(()) }
    }
}
