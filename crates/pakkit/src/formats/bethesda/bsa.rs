//! The BSA of Oblivion (103), Fallout 3 and Skyrim (104), and Skyrim's Special Edition (105).
//!
//! ```text
//! header   "BSA\0", u32 version, 36, flags, folder count, file count, length of all folder names,
//!          length of all file names, kinds of content
//! folder   u64 hash, u32 count, u32 offset; version 105 has 8 bytes more
//! then     for each folder: u8 length and name; for each of its files: u64 hash, u32 size, u32 offset
//! then     the files' names, with NULs
//! data     perhaps u8 length and the path; if compressed, u32 size and zlib, or an LZ4 frame in 105
//! ```
//!
//! A bit of the size inverts the archive's choice of compression. The root folder is named `.`.

use lz4_flex::frame::FrameDecoder;

use super::morrowind;
use crate::archive::{
    Attribute, Codec, Entry, Handler, Index, Info, Place, Probe, Role, Source, Window,
};
use crate::base::name::until_nul;
use crate::base::{Error, Fields, Match, Name, Result};
use crate::codecs::deflate::ZLIB;
use crate::formats::records::{Records, cstr};
use crate::formats::spelling::BACKSLASHES;

const SIGNATURE: &[u8] = b"BSA\0";
const HEADER_LEN: u64 = 36;
const FILE_LEN: u64 = 16;

const HAS_FOLDER_NAMES: u32 = 1;
const HAS_FILE_NAMES: u32 = 2;
const IS_COMPRESSED: u32 = 4;
const HAS_PATHS_IN_DATA: u32 = 0x100;
const USES_XMEM: u32 = 0x200;

const IS_INVERTED: u32 = 1 << 30;

static LZ4_FRAME: Codec = Codec::decoding("lz4", |input| Ok(Box::new(FrameDecoder::new(input))));

/// 256 for Morrowind's.
static VERSION: Attribute = Attribute::integer("bsa.version", 103, 256).role(Role::Derived);

static INFO: Info = Info {
    id: "bsa",
    title: "Bethesda BSA",
    extensions: &["bsa"],
    ignores_case: true,
    archive_attributes: &[&VERSION],
    ..Info::FOLDER
};

pub(super) struct Bsa;

struct Header {
    version: u32,
    flags: u32,
    folder_count: u64,
    file_count: u64,
}

struct File {
    folder: usize,
    hash: u64,
    /// With its flags.
    len: u32,
    offset: u64,
}

impl Header {
    fn parse(head: &[u8]) -> Result<Self> {
        let mut fields = Fields::new(head, 0);
        fields.skip(SIGNATURE.len())?;
        let (version, _, mut flags) = (fields.u32()?, fields.u32()?, fields.u32()?);
        match version {
            // Oblivion's archives set these bits and mean nothing by them.
            103 => flags &= !(HAS_PATHS_IN_DATA | USES_XMEM),
            104 | 105 => {}
            _ => {
                return Err(Error::unsupported(format!("this BSA has version {version}"))
                    .advise("BSArch may open it"));
            }
        }
        Ok(Self {
            version,
            flags,
            folder_count: fields.wide_u32()?,
            file_count: fields.wide_u32()?,
        })
    }

    fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    fn folder_len(&self) -> u64 {
        if self.version == 105 { 24 } else { 16 }
    }

    fn shortest_len(&self) -> u64 {
        HEADER_LEN + self.folder_count * self.folder_len() + self.file_count * FILE_LEN
    }

    /// Each folder's name and all the files, leaving `records` at the files' names.
    fn read_folders(&self, records: &mut Records, index: &Index) -> Result<(Vec<Name>, Vec<File>)> {
        let len = self.folder_count * self.folder_len();
        let table = index.source.read("the folders", HEADER_LEN, len)?;
        records.offset = HEADER_LEN + len;
        let (mut folders, mut files) = (Vec::new(), Vec::new());
        for record in table.chunks(self.folder_len() as usize) {
            let mut fields = Fields::new(record, 0);
            let (hash, count, folder) = (fields.u64()?, fields.wide_u32()?, folders.len());
            folders.push(match self.has(HAS_FOLDER_NAMES) {
                true => records.next(|fields| short_text(fields).map(Name::from))?,
                false => format!("{hash:016x}").into(),
            });
            index.source.require("the files", records.offset, count * FILE_LEN)?;
            index.job.check().and(index.limits.allow_entries(files.len() as u64 + count))?;
            for _ in 0..count {
                files.push(records.next(|fields| {
                    Ok(File {
                        folder,
                        hash: fields.u64()?,
                        len: fields.u32()?,
                        offset: fields.wide_u32()?,
                    })
                })?);
            }
        }
        Ok((folders, files))
    }

    /// The entry without a name, or with the path from its data.
    fn entry(&self, file: &File, source: &Source, window: &mut Window) -> Result<Entry> {
        let is_compressed = self.has(IS_COMPRESSED) != (file.len & IS_INVERTED != 0);
        let len = u64::from(file.len & (IS_INVERTED - 1));
        if len == 0 || !(is_compressed || self.has(HAS_PATHS_IN_DATA)) {
            return Ok(Entry::plain("", file.offset, len));
        }
        source.require("the entry", file.offset, len)?;
        let mut fields =
            Fields::new(window.read(source, file.offset, len.min(260) as usize)?, file.offset);
        let path = if self.has(HAS_PATHS_IN_DATA) { short_text(&mut fields)? } else { b"" };
        let size = is_compressed.then(|| fields.wide_u32()).transpose()?;
        let (offset, len) = (fields.offset(), file.offset + len - fields.offset());
        let (codec, place) = match size {
            None => return Ok(Entry::plain(path, offset, len)),
            Some(0) => (None, Place::Empty),
            Some(_) if self.has(USES_XMEM) => {
                let xmem = Error::unsupported("the entry is compressed with the Xbox 360's XMem");
                (None, Place::Broken(xmem.advise("unpack it with that console's tools")))
            }
            Some(_) => (
                Some(if self.version == 105 { &LZ4_FRAME } else { &ZLIB }),
                Place::Range { offset, len },
            ),
        };
        Ok(Entry { codec, ..Entry::new(path, size.unwrap_or(len), place) })
    }
}

/// A text after its length in a byte, which may count a closing NUL.
fn short_text<'a>(fields: &mut Fields<'a>) -> Result<&'a [u8]> {
    let len = fields.u8()?;
    fields.bytes(len.into()).map(until_nul)
}

impl Handler for Bsa {
    fn info(&self) -> &Info {
        &INFO
    }

    fn probe(&self, probe: &Probe) -> Option<Match> {
        if probe.head.starts_with(morrowind::SIGNATURE) {
            return morrowind::probe(probe);
        }
        let fits =
            Header::parse(&probe.head).is_ok_and(|header| header.shortest_len() <= probe.len());
        probe.head.starts_with(SIGNATURE).then(|| Match::by_signature("BSA", fits))?
    }

    fn index(&self, source: &Source, index: &mut Index) -> Result<()> {
        if source.read("the header", 0, 4)? == morrowind::SIGNATURE {
            index.attributes.set_integer(&VERSION, 0x100);
            return morrowind::index(source, index);
        }
        let header = Header::parse(&source.read("the header", 0, HEADER_LEN)?)?;
        index.attributes.set_integer(&VERSION, header.version);
        let (mut records, mut window) = (Records::new(source, 0), Window::default());
        let (folders, files) = header.read_folders(&mut records, index)?;
        index.expect(files.len() as u64)?;
        for file in files {
            index.job.check()?;
            let own = match header.has(HAS_FILE_NAMES) {
                true => records.next(|fields| cstr(fields).map(Name::from))?,
                false => format!("{:016x}", file.hash).into(),
            };
            let entry = header.entry(&file, source, &mut window);
            let entry = entry.unwrap_or_else(|error| Entry::new("", 0, Place::Broken(error)));
            let has_both_names = header.has(HAS_FOLDER_NAMES) && header.has(HAS_FILE_NAMES);
            let path = match folders[file.folder].as_bytes() {
                _ if !has_both_names && entry.name.len() > 0 => entry.name.clone(),
                b"" | b"." => own,
                folder => Name::joined(&[folder, b"/", own.as_bytes()]),
            };
            index.push(Entry { name: (BACKSLASHES.listed)(path.as_bytes()), ..entry })?;
        }
        Ok(())
    }
}
