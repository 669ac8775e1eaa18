//! The tree: a list of extensions, each with a list of folders, each with a list of base names.
//!
//! Strings end in NUL, and lists in an empty string. After each base name comes:
//!
//! ```text
//! u32 CRC-32, u16 preload length, u16 part, u32 offset, u32 length, u16 0xFFFF, preload bytes
//! ```

use super::header::Header;
use crate::archive::Source;
use crate::base::{Fields, Name, PutFields, Result};

/// The part number of the directory file itself, where offsets count from the end of the tree.
pub const EMBEDDED: u16 = 0x7FFF;
/// Far beyond what Source opens. Names share their folder's bytes, so a small tree could
/// otherwise spell gigabytes of them.
pub const MAX_NAME: usize = 1024;
/// Stands for no extension, or for the root folder.
const NONE: &[u8] = b" ";
const END_OF_RECORD: u16 = 0xFFFF;

/// Where an entry's bytes are, apart from its preload bytes, and the checksum of them all.
#[derive(Clone, Copy)]
pub struct Record {
    pub crc32: u32,
    pub part: u16,
    pub offset: u64,
    pub len: u64,
}

impl Record {
    pub const EMPTY: Self = Self { crc32: 0, part: EMBEDDED, offset: 0, len: 0 };

    /// The numbered part that must be there to read the entry.
    pub fn needed_part(&self) -> Option<u16> {
        (self.part != EMBEDDED && self.len > 0).then_some(self.part)
    }
}

/// A name as the tree holds it.
#[derive(Clone, Copy)]
pub struct Path<'a> {
    pub extension: &'a [u8],
    pub folder: &'a [u8],
    base: &'a [u8],
}

impl<'a> Path<'a> {
    /// Splits only where joining gives the name back, so `.gitignore` is all base name.
    pub fn of(name: &'a Name) -> Self {
        let split = |bytes: &'a [u8], separator| {
            let at = bytes.iter().rposition(|byte| *byte == separator)?;
            Some((&bytes[..at], &bytes[at + 1..])).filter(|(a, b)| !a.is_empty() && !b.is_empty())
        };
        let name = name.as_bytes();
        let (folder, file) =
            split(name, b'/').filter(|(folder, _)| *folder != NONE).unwrap_or((NONE, name));
        let (base, extension) =
            split(file, b'.').filter(|(_, extension)| *extension != NONE).unwrap_or((file, NONE));
        Self { extension, folder, base }
    }

    fn pieces(&self) -> [&'a [u8]; 5] {
        let [folder, slash]: [&[u8]; 2] =
            if self.folder == NONE { [b"", b""] } else { [self.folder, b"/"] };
        let [dot, extension]: [&[u8]; 2] =
            if self.extension == NONE { [b"", b""] } else { [b".", self.extension] };
        [folder, slash, self.base, dot, extension]
    }

    pub fn to_name(self) -> Name {
        Name::joined(&self.pieces())
    }
}

/// One entry of a tree that is being read.
pub struct Leaf<'a> {
    pub path: Path<'a>,
    pub record: Record,
    /// In the directory file.
    pub preload_offset: u64,
    pub preload_len: u16,
}

/// Visits every entry in stored order, as far as the tree is sound.
pub fn walk(source: &Source, header: &Header, visit: impl FnMut(Leaf) -> Result<()>) -> Result<()> {
    let (start, end) = (header.tree.start, header.tree.end);
    let bytes = source.read("the tree", start, end.min(source.len()).saturating_sub(start))?;
    // Some tools write no terminator for a tree without entries.
    if !bytes.is_empty() {
        walk_fields(&mut Fields::new(&bytes, start), visit)?;
    }
    source.require("the tree", start, end - start)
}

fn walk_fields(fields: &mut Fields, mut visit: impl FnMut(Leaf) -> Result<()>) -> Result<()> {
    while let Some(extension) = string(fields)? {
        while let Some(folder) = string(fields)? {
            while let Some(base) = string(fields)? {
                visit(leaf(Path { extension, folder, base }, fields)?)?;
            }
        }
    }
    Ok(())
}

/// Whether `head` begins with an entry of a tree: three strings of text, and a record's end mark.
pub fn begins(head: &[u8]) -> bool {
    let fields = &mut Fields::new(head, 0);
    let is_text = |text: &[u8]| text.len() <= MAX_NAME && !text.iter().any(u8::is_ascii_control);
    (0..3).all(|_| string(fields).is_ok_and(|text| text.is_some_and(is_text)))
        && fields.array::<18>().is_ok_and(|record| {
            let part = u16::from_le_bytes([record[6], record[7]]);
            part <= EMBEDDED && record.ends_with(&END_OF_RECORD.to_le_bytes())
        })
}

/// The length of a tree that begins the file, which only walking it tells. For a damaged one,
/// this is some length that takes in the damage.
pub fn measure(source: &Source) -> Result<u64> {
    const LONGEST_LEAF: usize = MAX_NAME + 64 + u16::MAX as usize;
    let mut len = source.len().min(1 << 20);
    loop {
        let bytes = source.read("the tree", 0, len)?;
        let mut fields = Fields::new(&bytes, 0);
        match walk_fields(&mut fields, |_| Ok(())) {
            Ok(()) => return Ok(fields.offset()),
            Err(_) if len == source.len() || fields.rest().len() > LONGEST_LEAF => return Ok(len),
            Err(_) => len = source.len().min(4 * len),
        }
    }
}

/// The next string of a list, or `None` at its end.
fn string<'a>(fields: &mut Fields<'a>) -> Result<Option<&'a [u8]>> {
    let rest = fields.rest();
    let len = rest.iter().position(|byte| *byte == 0).unwrap_or(rest.len());
    fields.skip(len + 1)?;
    Ok((len > 0).then(|| &rest[..len]))
}

fn leaf<'a>(path: Path<'a>, fields: &mut Fields) -> Result<Leaf<'a>> {
    let advice = "the tree is damaged, so restore the file from another copy";
    if path.pieces().iter().map(|piece| piece.len()).sum::<usize>() > MAX_NAME {
        return Err(fields.damaged(format!("a name has over {MAX_NAME} bytes")).advise(advice));
    }
    let (crc32, preload_len, part) = (fields.u32()?, fields.u16()?, fields.u16()?);
    let record = Record { crc32, part, offset: fields.wide_u32()?, len: fields.wide_u32()? };
    if fields.u16()? != END_OF_RECORD {
        let error = fields.damaged("the record does not end in FFFF").advise(advice);
        return Err(error.in_entry(&path.to_name()));
    }
    let preload_offset = fields.offset();
    fields.skip(preload_len.into())?;
    Ok(Leaf { path, record, preload_offset, preload_len })
}

/// The tree of names with their records and preload bytes, which come grouped as it lists them.
pub fn build<'a>(leaves: impl Iterator<Item = (&'a Name, Record, &'a [u8])>) -> Result<Vec<u8>> {
    let (mut tree, mut last) = (Vec::new(), None::<Path>);
    for (name, record, preload) in leaves {
        let path = Path::of(name);
        let (lists_ended, strings): (usize, &[&[u8]]) = match last.replace(path) {
            None => (0, &[path.extension, path.folder, path.base]),
            Some(last) if last.extension != path.extension => {
                (2, &[path.extension, path.folder, path.base])
            }
            Some(last) if last.folder != path.folder => (1, &[path.folder, path.base]),
            Some(_) => (0, &[path.base]),
        };
        tree.resize(tree.len() + lists_ended, 0);
        strings.iter().try_for_each(|string| tree.put_padded(string, string.len() + 1))?;
        tree.put_u32(record.crc32)?;
        tree.put_u16(preload.len())?;
        tree.put_u16(record.part)?;
        tree.put_u32(record.offset)?;
        tree.put_u32(record.len)?;
        tree.put_u16(END_OF_RECORD)?;
        tree.extend_from_slice(preload);
    }
    tree.resize(tree.len() + if last.is_some() { 3 } else { 1 }, 0);
    Ok(tree)
}

#[test]
fn every_short_name_survives_splitting() {
    let mut names = vec![Vec::new()];
    for _ in 0..6 {
        names =
            names.iter().flat_map(|name| b"a./ ".map(|end| [name, &[end][..]].concat())).collect();
        for name in names.iter().map(|name| Name::from(&name[..])) {
            let path = Path::of(&name);
            assert_eq!(path.to_name(), name);
            assert!([path.extension, path.folder, path.base].iter().all(|it| !it.is_empty()));
        }
    }
}
